use std::path::PathBuf;

use ctxview_core::text::excerpt;
use ctxview_labs::class::{Class, ClassGroup};
use ctxview_store::{model_table, saving};

use crate::Failure;
use crate::output::{Output, warn};

const LONGEST_NAME: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also write every number and answer to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<(), Failure> {
    let failed = |error: &dyn std::error::Error| Failure::Input(error.to_string());
    let class =
        Class::collect(&arguments.folder, &model_table().0).map_err(|error| failed(&error))?;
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
        let csv = class.csv().map_err(|error| failed(&error))?;
        saving::save(path, &csv).map_err(|error| failed(&error))?;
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
    let figure = |value: Option<f64>| {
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
            .chain(row.values.iter().copied().map(figure))
            .collect()
    });
    let medians = group
        .columns
        .iter()
        .map(|column| figure(column.histogram.as_ref().map(|each| each.median)));
    let last = ["Median".into(), String::new()]
        .into_iter()
        .chain(medians)
        .collect();

    output.line(&format!("{}: {}\n", group.key(), group.rows.len()))?;
    output.table(&headings, rows.chain([last]))?;
    Ok(output.line("")?)
}
