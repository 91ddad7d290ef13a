use std::path::PathBuf;

use ctxview_core::text::excerpt;
use ctxview_disk::saving::Inputs;
use ctxview_disk::user_folders::expand;
use ctxview_export::spreadsheet;
use ctxview_labs::class::{Class, ClassGroup, ClassQuery, GradebookFormat, Student};

use crate::output::{Output, warn};
use crate::{Failure, saving};

const LONGEST_NAME: usize = 40;
const LONGEST_NOTES: usize = 160;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("output").multiple(true)))]
pub struct Arguments {
    /// The zip from Moodle or Canvas, or a folder
    #[arg(value_name = "DIR_OR_ZIP")]
    path: PathBuf,
    /// Your copy of an assignment, to grade by. The bundled labs need none. May be repeated
    #[arg(long, value_name = "FILE")]
    assignment: Vec<String>,
    /// A session that the students have not seen, to run their eviction rules on as well
    #[arg(long, value_name = "REF")]
    kept_back: Option<String>,
    /// Write one row for each student to this file: xlsx if its name ends so, and else CSV
    #[arg(long, value_name = "FILE", group = "output")]
    gradebook: Option<PathBuf>,
    /// Write every number and answer to this CSV file
    #[arg(long, value_name = "FILE", group = "output")]
    csv: Option<PathBuf>,
    /// Replace such a file even if it is a lesson with steps, a hand-in or a policy outside DIR
    #[arg(long, requires = "output")]
    force: bool,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<(), Failure> {
    let query = ClassQuery {
        path: arguments.path.clone(),
        assignments: arguments.assignment.clone(),
        kept_back: arguments.kept_back.clone(),
    };
    let class = Class::collect(&query).map_err(Failure::Input)?;
    class
        .problems
        .iter()
        .for_each(|problem| warn(&problem.message));
    if class.groups.is_empty() && class.students.is_empty() {
        return Err(Failure::Input(format!(
            "{} holds no hand-in and no session that can be read. Name another folder or zip.",
            arguments.path.display()
        )));
    }
    for group in class.groups.iter().filter(|group| group.is_ungraded()) {
        warn(&format!(
            "“{}” is not graded. Name your copy of it with --assignment.",
            excerpt(&group.title, LONGEST_NAME)
        ));
    }
    if arguments.kept_back.is_none() && class.groups.iter().any(|it| !it.rankings.is_empty()) {
        warn(
            "the rules ran on the lab's session only. Add --kept-back REF to grade them on a second.",
        );
    }
    let inputs = Inputs::of_folder(&expand(&arguments.path));
    if let Some(path) = &arguments.csv {
        let csv = spreadsheet::csv(class.table()).map_err(Failure::input)?;
        saving::save(path, &csv, &inputs, arguments.force)?;
    }
    if let Some(path) = &arguments.gradebook {
        let bytes = class
            .gradebook(GradebookFormat::of(path))
            .map_err(Failure::input)?;
        saving::save(path, &bytes, &inputs, arguments.force)?;
    }
    if output.wants_json {
        return Ok(output.json(&class)?);
    }
    class
        .groups
        .iter()
        .try_for_each(|group| print(group, output))?;
    print_grades(&class, output)
}

fn print_grades(class: &Class, output: &mut Output) -> Result<(), Failure> {
    if class.students.is_empty() {
        return Ok(());
    }
    let row = |student: &Student| {
        vec![
            excerpt(&student.name, LONGEST_NAME),
            student.total.map_or("-".into(), |total| total.to_string()),
            excerpt(&student.notes.join(" "), LONGEST_NOTES),
        ]
    };
    let headings = ["Student", &format!(">Of {}", class.out_of), "Notes"];
    Ok(output.table(&headings, class.students.iter().map(row))?)
}

fn print(group: &ClassGroup, output: &mut Output) -> Result<(), Failure> {
    let rounded = |value: Option<f64>| {
        value.map_or("-".into(), |value| {
            ((value * 100.0).round() / 100.0).to_string()
        })
    };
    // A question's id says nothing, and its words are too long.
    let heading = |key: &str| match group.tasks.iter().position(|task| task.id == key) {
        Some(at) => format!(">Q{}", at + 1),
        None => format!(">{}", excerpt(key, LONGEST_NAME)),
    };
    let keys: Vec<_> = group
        .columns
        .iter()
        .map(|column| heading(&column.key))
        .collect();
    let headings: Vec<_> = ["Student", "File"]
        .into_iter()
        .chain(keys.iter().map(String::as_str))
        .collect();
    let rows = group.rows.iter().map(|row| {
        let who = [&row.student, &row.file].map(|name| excerpt(name, LONGEST_NAME));
        let values = row.values.iter().zip(&row.on_word);
        let values =
            values.map(|(value, on_word)| rounded(*value) + if *on_word { "*" } else { "" });
        who.into_iter().chain(values).collect()
    });
    let medians = group
        .columns
        .iter()
        .map(|column| rounded(column.histogram.as_ref().map(|each| each.median)));
    let last = ["Median".into(), String::new()]
        .into_iter()
        .chain(medians)
        .collect();

    output.line(&format!(
        "{}: {}\n",
        excerpt(&group.title, LONGEST_NAME),
        group.rows.len()
    ))?;
    output.table(&headings, rows.chain([last]))?;
    if group.rows.iter().any(|row| row.on_word.contains(&true)) {
        output.line("* On the student's word.")?;
    }
    Ok(output.line("")?)
}
