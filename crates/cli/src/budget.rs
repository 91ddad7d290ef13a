use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use ctxview_core::model::Tokens;
use ctxview_core::number;
use ctxview_core::text::estimate;
use ctxview_labs::budget::{FolderCheck, FolderQuery, MeasuredFolder, Policy, harnesses};
use serde_json::json;

use crate::Failure;
use crate::output::{Output, warn};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Whose loading rules apply [default: the one whose files the folder has]
    #[arg(long, value_parser = PossibleValuesParser::new(harnesses()))]
    harness: Option<String>,
    /// Count as this model does [default: as the harness's usual ones]
    #[arg(long)]
    model: Option<String>,
    /// The limits; exit with 3 if one is exceeded [default: ctxview-policy.json in DIR, if it is there]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// A limit on instructions, memory, skills or total, which goes before the policy's; may be repeated
    #[arg(long, value_name = "CATEGORY=N", value_parser = parse_limit)]
    limit: Vec<(String, Tokens)>,
    /// Leave out your own files in the home folder, and any above the repository
    #[arg(long)]
    project_only: bool,
}

fn parse_limit(text: &str) -> Result<(String, Tokens), String> {
    let (tenant, tokens) = text.split_once('=').unwrap_or_default();
    if !["instructions", "memory", "skills", "total"].contains(&tenant.trim()) {
        return Err("give instructions, memory, skills or total, and a whole number of tokens, such as instructions=2000".into());
    }
    Ok((tenant.trim().to_owned(), Tokens(number::parse(tokens)?)))
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<(), Failure> {
    let query = FolderQuery {
        folder: arguments.folder.clone(),
        harness: arguments.harness.clone(),
        model: arguments.model.clone(),
        personal: !arguments.project_only,
    };
    let measured = query.measure().map_err(Failure::Input)?;
    let usual = Some(arguments.folder.join(Policy::FILE_NAME))
        .filter(|path| path.symlink_metadata().is_ok());
    let policy = arguments
        .policy
        .clone()
        .or(usual)
        .map(|path| Policy::read(&path));
    let mut policy = policy
        .transpose()
        .map_err(Failure::Input)?
        .unwrap_or_default();
    policy.limits.extend(arguments.limit.iter().cloned());
    let checks = measured.checks(&policy);
    measured.problems.iter().for_each(|problem| warn(problem));

    if output.wants_json {
        let mut body = json!(measured);
        body["checks"] = json!(checks);
        output.json(body)?;
    } else {
        print(&measured, &checks, output)?;
    }
    let excess = |check: &FolderCheck| {
        let limit = check.limit.filter(|_| check.exceeded)?;
        Some(format!(
            "{} has {} of {limit}",
            check.tenant,
            estimate(check.tokens)
        ))
    };
    match &checks.iter().filter_map(excess).collect::<Vec<_>>()[..] {
        [] if measured.all_read => Ok(()),
        [] => Err(Failure::Input(
            "the totals leave out what could not be read, so the folder does not pass. Mend or remove the files named above.".into(),
        )),
        over => Err(Failure::Exceeded(format!(
            "the policy is exceeded: {}. Shorten the files, move parts to a skill or a subfolder, or raise the limit.",
            over.join("; ")
        ))),
    }
}

fn print(
    measured: &MeasuredFolder,
    checks: &[FolderCheck],
    output: &mut Output,
) -> std::io::Result<()> {
    output.line(&format!("{}\n", measured.label))?;
    let size = |tokens| {
        if tokens == Tokens::ZERO {
            "-".into()
        } else {
            String::from(estimate(tokens))
        }
    };
    let files = measured.files.iter();
    let rows = files.map(|file| {
        vec![
            file.path.clone(),
            size(file.at_start),
            size(file.later),
            file.when.clone(),
        ]
    });
    match measured.files.is_empty() {
        true => output.line("It loads no file here. --harness picks other rules.")?,
        false => output.table(&["File", ">At the start", ">Later", "Loaded"], rows)?,
    }
    output.line("")?;
    let row = |check: &FolderCheck| {
        let limit = check.limit.map_or("-".into(), |limit| limit.to_string());
        vec![
            check.tenant.into(),
            estimate(check.tokens).into(),
            limit,
            if check.exceeded { "exceeded" } else { "" }.into(),
        ]
    };
    output.table(
        &["Category", ">In every call", ">Limit", ""],
        checks.iter().map(row),
    )
}
