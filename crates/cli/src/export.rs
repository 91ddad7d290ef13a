use std::path::PathBuf;

use clap::ValueEnum;
use ctxview_core::evict::{Options, StrategyName};
use ctxview_core::mask::Privacy;
use ctxview_core::model::Tokens;
use ctxview_export::{Error, ExportFormat, ExportRequest, ExportView, export};
use ctxview_store::saving;
use serde_json::json;

use crate::arguments::{parse_tokens, strategy_parser};
use crate::output::Output;
use crate::{Failure, Opened};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "REF")]
    pub reference: String,
    #[arg(long)]
    format: Format,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How much of the session's text leaves with it
    #[arg(long, default_value = "masked")]
    text: Text,
    /// Mask this phrase too; may be repeated
    #[arg(long, value_name = "PHRASE")]
    mask: Vec<String>,
    /// What a figure or a table shows [default: call for a figure; timeline for a table, or call with --call]
    #[arg(long)]
    view: Option<View>,
    /// The call of a figure, a table or a worksheet, from 1 [default: the last]
    #[arg(long, value_name = "N")]
    call: Option<usize>,
    /// For eviction [default: one at which the basic strategies differ]
    #[arg(long, value_name = "N", value_parser = parse_tokens, allow_negative_numbers = true)]
    budget: Option<Tokens>,
    /// For eviction; may be repeated [default: the three basic ones]
    #[arg(long, value_name = "NAME", value_parser = strategy_parser(), hide_possible_values = true)]
    strategy: Vec<StrategyName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A page that plays the session in any browser, offline
    Html,
    /// A figure for slides
    Svg,
    /// The same, 1920×1080
    Png,
    /// A table
    Csv,
    /// The same, with more detail
    Json,
    /// A frozen copy that ctxview opens
    Lesson,
    /// Questions to print, as HTML
    Worksheet,
    /// The worksheet's answer key, as HTML
    Answers,
}

#[derive(Clone, Copy, ValueEnum)]
enum Text {
    /// Without keys, passwords, e-mail addresses and home folder names
    Masked,
    /// All of it
    Full,
    /// Only structure and numbers
    None,
}

#[derive(Clone, Copy, ValueEnum)]
enum View {
    Call,
    Timeline,
    Eviction,
    Bytes,
}

impl Arguments {
    fn request(&self) -> ExportRequest {
        let is_table = matches!(self.format, Format::Csv | Format::Json);
        ExportRequest {
            format: match self.format {
                Format::Html => ExportFormat::Html,
                Format::Svg => ExportFormat::Svg,
                Format::Png => ExportFormat::Png,
                Format::Csv => ExportFormat::Csv,
                Format::Json => ExportFormat::Json,
                Format::Lesson => ExportFormat::Lesson,
                Format::Worksheet => ExportFormat::Worksheet,
                Format::Answers => ExportFormat::Answers,
            },
            view: match self.view {
                Some(View::Timeline) => ExportView::Timeline,
                Some(View::Eviction) => ExportView::Eviction,
                Some(View::Bytes) => ExportView::Bytes,
                None if is_table && self.call.is_none() => ExportView::Timeline,
                Some(View::Call) | None => ExportView::Call,
            },
            privacy: match self.text {
                Text::Masked => Privacy::Masked,
                Text::Full => Privacy::Full,
                Text::None => Privacy::Structure,
            },
            phrases: self.mask.clone(),
            call: self.call,
            budget: self.budget,
            strategies: self.strategy.clone(),
            options: Options::default(),
        }
    }
}

pub fn run(opened: &Opened, arguments: &Arguments, output: &mut Output) -> Result<(), Failure> {
    if matches!(arguments.text, Text::Full) && !arguments.mask.is_empty() {
        return Err(Failure::Usage(
            "--text full masks nothing. Leave it out, or leave out --mask.".into(),
        ));
    }
    opened.call_number(arguments.call)?;
    let save = |bytes: Vec<u8>| Ok(saving::save(&arguments.output, &bytes).map(|()| bytes.len())?);
    let bytes = export(opened.source(), &arguments.request())
        .and_then(save)
        .map_err(|error: Error| Failure::Input(error.to_string()))?;
    if output.wants_json {
        output.json(json!({"path": arguments.output.to_string_lossy(), "bytes": bytes}))?;
    }
    Ok(())
}
