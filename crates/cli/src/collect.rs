use std::path::PathBuf;

use ctxview_core::text::excerpt;
use ctxview_disk::saving::Inputs;
use ctxview_labs::class::{Class, ClassGroup};

use crate::output::{Output, warn};
use crate::{Failure, saving};

const LONGEST_NAME: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also write every number and answer to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Replace that file even if it is a lesson with steps, a hand-in or a policy outside DIR
    #[arg(long, requires = "csv")]
    force: bool,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<(), Failure> {
    let class = Class::collect(&arguments.folder).map_err(Failure::input)?;
    class
        .problems
        .iter()
        .for_each(|problem| warn(&problem.message));
    if class.groups.is_empty() {
        return Err(Failure::Input(format!(
            "{} holds no hand-in and no session that can be read. Unpack any archives in it, or name another folder.",
            arguments.folder.display()
        )));
    }
    if let Some(path) = &arguments.csv {
        let csv = class.csv().map_err(Failure::input)?;
        saving::save(
            path,
            &csv,
            &Inputs::of_folder(&arguments.folder),
            arguments.force,
        )?;
    }
    if output.wants_json {
        return Ok(output.json(&class)?);
    }
    class
        .groups
        .iter()
        .try_for_each(|group| print(group, output))
}

fn print(group: &ClassGroup, output: &mut Output) -> Result<(), Failure> {
    let rounded = |value: Option<f64>| {
        value.map_or("-".into(), |value| {
            ((value * 100.0).round() / 100.0).to_string()
        })
    };
    let keys: Vec<_> = group
        .columns
        .iter()
        .map(|column| format!(">{}", excerpt(&column.key, LONGEST_NAME)))
        .collect();
    let headings: Vec<_> = ["Student", "File"]
        .into_iter()
        .chain(keys.iter().map(String::as_str))
        .collect();
    let rows = group.rows.iter().map(|row| {
        let who = [&row.student, &row.file].map(|name| excerpt(name, LONGEST_NAME));
        who.into_iter()
            .chain(row.values.iter().copied().map(rounded))
            .collect()
    });
    let medians = group
        .columns
        .iter()
        .map(|column| rounded(column.histogram.as_ref().map(|each| each.median)));
    let last = ["Median".into(), String::new()]
        .into_iter()
        .chain(medians)
        .collect();

    output.line(&format!("{}: {}\n", group.key(), group.rows.len()))?;
    output.table(&headings, rows.chain([last]))?;
    Ok(output.line("")?)
}
