//! What leaves the machine. Every format takes its figures from the one accounting.

mod error;
mod figures;
pub mod freeze;
mod markup;
mod matter;
mod page;
mod preview;
pub mod spreadsheet;
pub mod tables;
mod worksheet;

use ctxview_core::evict::{Options, StrategyName};
use ctxview_core::mask::Privacy;
use ctxview_core::model::Tokens;
use ctxview_store::Source;
use serde::Deserialize;
use ts_rs::TS;

pub use self::error::Error;
use self::freeze::{Plan, freeze};
use self::matter::Matter;
pub use self::page::{PageContent, PageViews};
pub use self::preview::Preview;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Html,
    Svg,
    Png,
    Csv,
    Json,
    Lesson,
    Worksheet,
    Answers,
}

/// What a figure or a table shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportView {
    Call,
    Timeline,
    Eviction,
    Bytes,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct ExportRequest {
    pub format: ExportFormat,
    pub view: ExportView,
    pub privacy: Privacy,
    /// Further text to mask.
    pub phrases: Vec<String>,
    /// From 1. Null for the last.
    pub call: Option<usize>,
    /// Null for the one at which the eviction view opens.
    pub budget: Option<Tokens>,
    /// Empty for the basic ones.
    pub strategies: Vec<StrategyName>,
    pub options: Options,
}

pub fn export(source: Source, request: &ExportRequest) -> Result<Vec<u8>, Error> {
    let matter = || Matter::of(source, request);
    let frozen = || {
        let plan = Plan {
            privacy: request.privacy,
            phrases: request.phrases.clone(),
            ..Plan::default()
        };
        freeze(source, &plan)
    };
    Ok(match request.format {
        ExportFormat::Lesson => frozen()?.text.into(),
        ExportFormat::Html => page::render(frozen()?.session, source, request.budget)?.into(),
        ExportFormat::Svg => figures::svg(&matter()?).into(),
        ExportFormat::Png => figures::png(&figures::svg(&matter()?))?,
        ExportFormat::Csv => tables::csv(&matter()?)?,
        ExportFormat::Json => tables::json(&matter()?).into(),
        ExportFormat::Worksheet => worksheet::sheet(&matter()?)?.into(),
        ExportFormat::Answers => worksheet::key(&matter()?)?.into(),
    })
}
