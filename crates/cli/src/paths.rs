//! Does for paths on the command line what `cmd` and PowerShell do not: `~` and wildcards.

use std::any::TypeId;
use std::path::PathBuf;

use clap::Arg;
use clap::builder::{PathBufValueParser, StringValueParser, TypedValueParser};
use ctxview_disk::{user_folders, wildcards};

/// Gives every path argument its `~`, and a REF its wildcards too.
pub fn with_expansion(argument: Arg) -> Arg {
    if argument.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
        argument.value_parser(PathBufValueParser::new().map(|path| user_folders::expand(&path)))
    } else if argument
        .get_value_names()
        .is_some_and(|names| names == ["REF"])
    {
        argument.value_parser(StringValueParser::new().try_map(only_match))
    } else {
        argument
    }
}

fn only_match(reference: String) -> Result<String, String> {
    let pattern = user_folders::expand(reference.as_ref());
    match &wildcards::expand(&pattern)[..] {
        [same] if *same == pattern => Ok(reference),
        [only] => Ok(only.display().to_string()),
        several => Err(format!("it matches {} files. Name one.", several.len())),
    }
}
