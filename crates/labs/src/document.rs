//! Every kind of file that the app saves, so that one review and one guard serve them all.

use std::error::Error;
use std::path::PathBuf;

use ctxview_core::mask::Privacy;
use ctxview_disk::phrases;
use ctxview_disk::saving::Inputs;
use ctxview_disk::user_folders::expand;
use ctxview_export::review::{Review, Words};
use ctxview_export::{Assets, Export, ExportRequest};
use ctxview_lesson::talk::Talk;
use ctxview_lesson::{Frozen, Plan};
use ctxview_session::Session;
use serde::Deserialize;
use ts_rs::TS;

use crate::budget::Policy;
use crate::class::Class;
use crate::hand_in::{HandIn, LabWork};
use crate::written::WrittenWindow;

/// A failure's message gives the cause and the remedy.
type Failure = Box<dyn Error + Send + Sync>;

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
    Talk {
        talk: Talk,
    },
}

impl Document {
    /// `session` is the open session, if there is one.
    pub fn bytes(&self, session: Option<&Session>, assets: &Assets) -> Result<Vec<u8>, Failure> {
        let open = session.ok_or_else(ctxview_session::Failure::no_session);
        Ok(match self {
            Self::Export { request } => Export::of(open?, request)?.into_bytes(assets)?,
            Self::Lesson { plan } => open?.freeze(plan)?.text.into(),
            Self::Written { written, privacy } => {
                let mask = session.map(|it| it.mask(*privacy)).transpose()?;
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
                let lesson = transcript(open.clone()?, *with_transcript)?;
                let lesson = lesson
                    .map(|it| serde_json::from_str(&it.text))
                    .transpose()?;
                let mask = open?.mask(Privacy::Masked)?;
                HandIn::new(work.clone(), lesson, &mask).to_json()?.into()
            }
            Self::Policy { policy } => policy.to_json().into(),
            Self::Talk { talk } => talk.to_json().into(),
            Self::ClassTable { folder } => Class::collect(&expand(folder))?.csv()?,
        })
    }

    pub fn inputs(&self, session: Option<&Session>) -> Inputs {
        match (self, session) {
            (Self::ClassTable { folder }, _) => Inputs::of_folder(folder),
            (Self::Lesson { plan }, Some(session)) => {
                let masks_nothing = phrases::of(session.log()).is_ok_and(|it| it.is_empty());
                let is_whole =
                    plan.privacy == Privacy::Full && plan.calls.is_none() && masks_nothing;
                Inputs::of_edited(session.log(), !is_whole)
            }
            (_, Some(session)) => Inputs::of_session(session.log()),
            (_, None) => Inputs::default(),
        }
    }

    pub fn review(&self, session: &Session) -> Result<Review, Failure> {
        let (words, privacy) = match self {
            Self::Export { request } => (Export::of(session, request)?.words()?, request.privacy),
            Self::Lesson { plan } => (Words::of_lesson(&session.freeze(plan)?), plan.privacy),
            Self::Written { written, privacy } => {
                let lesson = written.masked(&session.mask(*privacy)?).lesson()?;
                let mut words =
                    Words::of_lesson(&Frozen::of(&lesson, session.analysis().models())?);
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
                let mut words = work.clone().words(&session.mask(Privacy::Masked)?);
                if let Some(lesson) = transcript(session, *with_transcript)? {
                    words.append(Words::of_lesson(&lesson));
                }
                (words, Privacy::Masked)
            }
            Self::Policy { .. } | Self::ClassTable { .. } | Self::Talk { .. } => Default::default(),
        };
        Ok(Review::of(words, session, privacy)?)
    }
}

fn transcript(
    session: &Session,
    is_wanted: bool,
) -> Result<Option<Frozen>, ctxview_session::Failure> {
    let plan = Plan {
        drops_notes: true,
        ..Plan::whole(Privacy::Masked)
    };
    is_wanted.then(|| session.freeze(&plan)).transpose()
}
