use crate::Failure;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_arguments: &Arguments, _output: &mut Output) -> Result<(), Failure> {
    Ok(())
}
