//! Every kind of file that the window saves, so that one review and one guard serve them all.

use std::error::Error;
use std::path::PathBuf;

use ctxview_core::mask::Privacy;
use ctxview_disk::user_folders::expand;
use ctxview_disk::{Source, phrases};
use ctxview_export::review::{Review, Words};
use ctxview_export::saving::Inputs;
use ctxview_export::{Assets, Export, ExportRequest};
use ctxview_lesson::{Frozen, Plan};
use serde::Deserialize;
use ts_rs::TS;

use crate::budget::Policy;
use crate::class::Class;
use crate::hand_in::{HandIn, LabWork};
use crate::window::WrittenWindow;

/// Its message gives the cause and the remedy.
type Failure = Box<dyn Error + Send + Sync>;

const NO_SESSION: &str = "No session is open. Open one first.";

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Document {
    Export {
        request: ExportRequest,
    },
    Lesson {
        plan: Plan,
    },
    /// `privacy` is that of the blocks that were copied from the open session.
    Written {
        written: WrittenWindow,
        privacy: Privacy,
    },
    HandIn {
        work: LabWork,
        with_transcript: bool,
    },
    Policy {
        policy: Policy,
    },
    ClassTable {
        folder: PathBuf,
    },
}

impl Document {
    /// `source` is the open session, if there is one.
    pub fn bytes(&self, source: Option<Source>, assets: &Assets) -> Result<Vec<u8>, Failure> {
        let open = source.ok_or(NO_SESSION);
        Ok(match self {
            Self::Export { request } => Export::of(open?, request)?.into_bytes(assets)?,
            Self::Lesson { plan } => open?.freeze(plan)?.text.into(),
            Self::Written { written, privacy } => {
                let mask = source.map(|it| it.session.mask(*privacy)).transpose()?;
                written
                    .masked(&mask.unwrap_or_default())
                    .lesson()?
                    .to_json()
                    .into()
            }
            Self::HandIn {
                work,
                with_transcript,
            } => {
                let lesson = transcript(open?, *with_transcript)?;
                let lesson = lesson
                    .map(|it| serde_json::from_str(&it.text))
                    .transpose()?;
                let mask = open?.session.mask(Privacy::Masked)?;
                HandIn::new(work.clone(), lesson, &mask).to_json()?.into()
            }
            Self::Policy { policy } => policy.to_json().into(),
            Self::ClassTable { folder } => Class::collect(&expand(folder))?.csv()?,
        })
    }

    pub fn inputs(&self, source: Option<Source>) -> Inputs {
        match (self, source) {
            (Self::ClassTable { folder }, _) => Inputs::of_folder(folder),
            (Self::Lesson { plan }, Some(source)) => {
                let masks_nothing = phrases::of(source.session).is_ok_and(|it| it.is_empty());
                let is_whole =
                    plan.privacy == Privacy::Full && plan.calls.is_none() && masks_nothing;
                Inputs::of_edited(source.session, !is_whole)
            }
            (_, Some(source)) => Inputs::of_session(source.session),
            (_, None) => Inputs::default(),
        }
    }

    pub fn review(&self, source: Source) -> Result<Review, Failure> {
        let (words, privacy) = match self {
            Self::Export { request } => (Export::of(source, request)?.words()?, request.privacy),
            Self::Lesson { plan } => (Words::of_lesson(&source.freeze(plan)?), plan.privacy),
            Self::Written { written, privacy } => {
                let lesson = written.masked(&source.session.mask(*privacy)?).lesson()?;
                let mut words = Words::of_lesson(&Frozen::of(&lesson, source.analysis.models())?);
                let copied = written
                    .blocks
                    .iter()
                    .filter(|it| it.on && it.copied.is_some());
                copied.for_each(|block| words.add_original(&block.text));
                (words, *privacy)
            }
            Self::HandIn {
                work,
                with_transcript,
            } => {
                let mut words = work.clone().words(&source.session.mask(Privacy::Masked)?);
                if let Some(lesson) = transcript(source, *with_transcript)? {
                    words.append(Words::of_lesson(&lesson));
                }
                (words, Privacy::Masked)
            }
            Self::Policy { .. } | Self::ClassTable { .. } => Default::default(),
        };
        Ok(Review::of(words, source.session, privacy)?)
    }
}

fn transcript(source: Source, is_wanted: bool) -> Result<Option<Frozen>, ctxview_disk::Error> {
    let plan = Plan {
        drops_notes: true,
        ..Plan::whole(Privacy::Masked)
    };
    is_wanted.then(|| source.freeze(&plan)).transpose()
}
