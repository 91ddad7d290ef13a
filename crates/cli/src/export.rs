use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use ctxview_core::mask::Privacy;
use ctxview_core::model::Tokens;
use ctxview_disk::phrases;
use ctxview_disk::saving::Inputs;
use ctxview_evict::{Options, StrategyName};
use ctxview_export::review::Review;
use ctxview_export::{Export, ExportFormat, ExportRequest, ExportView, default_privacy};
use ctxview_session::Session;
use ctxview_views::Grouping;
use serde_json::json;

use crate::output::{Output, warn};
use crate::parsers::{grouping_parser, parse_count, parse_tokens, strategy_parser};
use crate::{Failure, opening, review, saving};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "REF")]
    pub reference: String,
    #[arg(long, value_parser = format_parser())]
    format: ExportFormat,
    /// The file to write
    #[arg(short, long, value_name = "FILE", required_unless_present = "review")]
    output: Option<PathBuf>,
    /// Replace the file even if it is a lesson with steps, a hand-in or a policy
    #[arg(long)]
    force: bool,
    /// How much of the session's text leaves with it [default: none, or masked for a lesson]
    #[arg(long)]
    text: Option<Text>,
    /// Print the text as it will appear, what is hidden, and the suspects that are not
    #[arg(long)]
    review: bool,
    /// Mask this phrase in this session, now and in every later export; may be repeated
    #[arg(long, value_name = "PHRASE")]
    mask: Vec<String>,
    /// Stop masking a phrase in this session; may be repeated
    #[arg(long, value_name = "PHRASE")]
    unmask: Vec<String>,
    /// What a figure or a table shows [default: call for a figure; timeline for a table, or call with --call]
    #[arg(long)]
    view: Option<ExportView>,
    /// The call of a figure, a table or a worksheet, from 1 [default: the last]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    call: Option<usize>,
    /// For the profile's figure and CSV: what the blocks are grouped by
    #[arg(long, value_name = "GROUPING", default_value = "file", value_parser = grouping_parser())]
    by: Grouping,
    /// For eviction [default: one at which the basic strategies differ]
    #[arg(long, value_name = "N", value_parser = parse_tokens, allow_negative_numbers = true)]
    budget: Option<Tokens>,
    /// For eviction; may be repeated [default: the three basic ones]
    #[arg(long, value_name = "NAME", value_parser = strategy_parser(), hide_possible_values = true)]
    strategy: Vec<StrategyName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Text {
    /// Only structure and numbers
    None,
    /// Without secrets and personal details
    Masked,
    /// All of it, but for the phrases that you mask
    Full,
}

/// Also knows the formats of slides, which need a browser, in order to say where they are made.
fn format_parser() -> impl TypedValueParser<Value = ExportFormat> {
    let formats = ExportFormat::value_variants().iter();
    let own: Vec<_> = formats.filter_map(ValueEnum::to_possible_value).collect();
    let names: Vec<_> = own.iter().map(PossibleValue::get_name).collect();
    let remedy = format!(
        "slides are made in the app. Open the lesson in ctxview-app and choose Export, \
         or open the talk and choose Slides. The formats here are {}.",
        names.join(", ")
    );
    let slides = ["pdf", "gif"].map(|name| PossibleValue::new(name).hide(true));
    PossibleValuesParser::new(own.into_iter().chain(slides))
        .try_map(move |name| ExportFormat::from_str(&name, false).map_err(|_| remedy.clone()))
}

impl Arguments {
    fn request(&self, usual: Privacy) -> ExportRequest {
        let is_table = matches!(self.format, ExportFormat::Csv | ExportFormat::Json);
        ExportRequest {
            format: self.format,
            view: match self.view {
                Some(view) => view,
                None if is_table && self.call.is_none() => ExportView::Timeline,
                None => ExportView::Call,
            },
            privacy: match self.text {
                Some(Text::None) => Privacy::Structure,
                Some(Text::Masked) => Privacy::Masked,
                Some(Text::Full) => Privacy::Full,
                None => usual,
            },
            call: self.call,
            range: None,
            by: self.by,
            budget: self.budget,
            strategies: self.strategy.clone(),
            options: Options::default(),
        }
    }
}

pub fn run(session: &Session, arguments: &Arguments, output: &mut Output) -> Result<(), Failure> {
    let log = session.log();
    opening::call_number(session, arguments.call)?;
    if !arguments.mask.is_empty() || !arguments.unmask.is_empty() {
        let absent = phrases::change(log, &arguments.mask, &arguments.unmask);
        for phrase in absent.map_err(Failure::input)? {
            warn(&format!(
                "“{phrase}” stands nowhere in this session. Check its spelling."
            ));
        }
        let count = phrases::of(log).map_err(Failure::input)?.len();
        warn(&format!(
            "phrases masked in this session from now on: {count}. --unmask removes one."
        ));
    }

    let request = arguments.request(default_privacy(session));
    let export = Export::of(session, &request).map_err(Failure::input)?;
    let has_private_words =
        request.privacy != Privacy::Structure && session.thread().lesson.is_none();
    let review = (has_private_words || arguments.review)
        .then(|| Review::of(export.words()?, session, request.privacy));
    let review = review.transpose().map_err(Failure::input)?;

    let mut body = json!({});
    if let Some(path) = &arguments.output {
        let bytes = export
            .into_bytes(&ctxview_ui::ASSETS)
            .map_err(Failure::input)?;
        saving::save(path, &bytes, &Inputs::of_session(log), arguments.force)?;
        body["path"] = json!(path.to_string_lossy());
        body["bytes"] = json!(bytes.len());
    }
    match &review {
        Some(review) if arguments.review && output.wants_json => {
            body["review"] = review::to_json(review)
        }
        Some(review) if arguments.review => review::print(review, output)?,
        Some(review) => review::summarise(&review.summary),
        None if arguments.text.is_none() && request.privacy == Privacy::Structure => {
            warn(
                "the file holds structure and numbers only. --text masked adds the session's words.",
            );
        }
        None if request.privacy == Privacy::Structure && session.thread().lesson.is_some() => {
            warn("the lesson's steps are words too, and are left out.");
        }
        None => {}
    }
    if output.wants_json {
        output.json(body)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_of_slides_is_refused_with_where_they_are_made() {
        let command = clap::Command::new("export");
        let parse = |name: &str| format_parser().parse_ref(&command, None, name.as_ref());
        assert_eq!(parse("png").unwrap(), ExportFormat::Png);
        for name in ["pdf", "gif"] {
            let message = parse(name).unwrap_err().to_string();
            assert!(message.contains("slides are made in the app"), "{message}");
        }
    }
}
