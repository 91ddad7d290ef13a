//! What leaves the machine. Every format takes its figures from the one accounting.

mod error;
mod figures;
mod input;
mod markup;

mod page;
pub mod review;
pub mod spreadsheet;
pub mod tables;
mod worksheet;

use clap::ValueEnum;
use ctxview_core::mask::Privacy;
use ctxview_core::model::Tokens;
use ctxview_evict::{Options, StrategyName};
use ctxview_lesson::{Frozen, Plan};
use ctxview_session::Session;
use ctxview_views::{CallRange, Grouping};
use serde::Deserialize;
use ts_rs::TS;

pub use self::error::Error;
use self::input::ExportInput;
pub use self::page::{PageAnswers, PageContent};
use self::review::Words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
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

/// What a figure or a table shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum ExportView {
    Call,
    Timeline,
    Profile,
    Eviction,
    Bytes,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct ExportRequest {
    pub format: ExportFormat,
    pub view: ExportView,
    pub privacy: Privacy,
    /// From 1. Null for the last.
    pub call: Option<usize>,
    /// The calls of the profile, and of the timeline's figure. Null for all.
    pub range: Option<CallRange>,
    /// For the profile's figure and CSV.
    pub by: Grouping,
    /// Null for the one at which the eviction view opens.
    pub budget: Option<Tokens>,
    /// Empty for the basic ones.
    pub strategies: Vec<StrategyName>,
    pub options: Options,
}

/// What a program embeds for its exports, so that this crate does not wait for the UI's build.
pub struct Assets {
    /// The UI, built for a page.
    pub script: &'static str,
    /// With its fonts inside.
    pub style: &'static str,
    /// Inter, regular and bold, as TrueType.
    pub fonts: [&'static [u8]; 2],
}

/// A lesson's words were written to be shared. A real session's leave only on request.
pub fn default_privacy(session: &Session) -> Privacy {
    match session.thread().lesson {
        Some(_) => Privacy::Masked,
        None => Privacy::Structure,
    }
}

/// An export whose words are masked, and which is yet to be drawn.
pub struct Export<'a> {
    session: &'a Session,
    request: &'a ExportRequest,
    content: Content<'a>,
}

enum Content<'a> {
    Frozen(Box<Frozen>),
    Input(Box<ExportInput<'a>>),
}

impl<'a> Export<'a> {
    pub fn of(session: &'a Session, request: &'a ExportRequest) -> Result<Self, Error> {
        let content = match request.format {
            ExportFormat::Lesson | ExportFormat::Html => {
                let plan = Plan {
                    for_students: request.format == ExportFormat::Html,
                    ..Plan::whole(request.privacy)
                };
                Content::Frozen(session.freeze(&plan)?.into())
            }
            _ => Content::Input(ExportInput::of(session, request)?.into()),
        };
        Ok(Self {
            session,
            request,
            content,
        })
    }

    /// All the words of the session that the file will hold.
    pub fn words(&self) -> Result<Words, Error> {
        match &self.content {
            Content::Frozen(frozen) => Ok(Words::of_lesson(frozen)),
            Content::Input(input) => {
                let mut words = input.words();
                if figures::has_text(input) {
                    words.append(input.words_of_blocks());
                }
                Ok(words)
            }
        }
    }

    pub fn into_bytes(self, assets: &Assets) -> Result<Vec<u8>, Error> {
        let format = self.request.format;
        Ok(match self.content {
            Content::Frozen(frozen) if format == ExportFormat::Html => {
                page::render(*frozen, self.session, self.request.budget, assets)?.into()
            }
            Content::Frozen(frozen) => frozen.text.into(),
            Content::Input(input) => match format {
                ExportFormat::Png => figures::png(&figures::svg(&input, assets)?, assets)?,
                ExportFormat::Csv => tables::csv(&input)?,
                ExportFormat::Json => tables::json(&input).into(),
                ExportFormat::Worksheet => worksheet::sheet(&input).into(),
                ExportFormat::Answers => worksheet::key(&input).into(),
                _ => figures::svg(&input, assets)?.into(),
            },
        })
    }
}
