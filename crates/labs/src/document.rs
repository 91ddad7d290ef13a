//! Every kind of file that the app saves, so that one review and one guard serve them all.

use std::error::Error;

use ctxview_core::mask::Privacy;
use ctxview_disk::phrases;
use ctxview_disk::saving::Inputs;
use ctxview_disk::user_folders::expand;
use ctxview_export::review::{Review, Words};
use ctxview_export::{Assets, Export, ExportRequest, spreadsheet};
use ctxview_lesson::Plan;
use ctxview_lesson::talk::Talk;
use ctxview_session::{Editor, Session};
use serde::Deserialize;
use ts_rs::TS;

use crate::assignment::Submission;
use crate::budget::Policy;
use crate::class::{Class, ClassQuery, GradebookFormat};

/// A failure's message gives the cause and the remedy.
type Failure = Box<dyn Error + Send + Sync>;

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Document {
    Export {
        request: ExportRequest,
    },
    /// The lesson in the editor.
    Lesson {
        plan: Plan,
    },
    HandIn {
        submission: Submission,
    },
    Policy {
        policy: Policy,
    },
    ClassTable {
        query: ClassQuery,
    },
    Gradebook {
        query: ClassQuery,
        format: GradebookFormat,
    },
    Talk {
        talk: Talk,
    },
}

/// What a document may be made from.
#[derive(Clone, Copy)]
pub struct Open<'a> {
    pub session: Option<&'a Session>,
    pub editor: Option<&'a Editor>,
}

impl<'a> Open<'a> {
    fn session(self) -> Result<&'a Session, Failure> {
        Ok(self
            .session
            .ok_or_else(ctxview_session::Failure::no_session)?)
    }

    fn editor(self) -> Result<&'a Editor, Failure> {
        Ok(self
            .editor
            .ok_or("No lesson is being edited. Open the editor first.")?)
    }
}

impl Document {
    pub fn bytes(&self, open: Open, assets: &Assets) -> Result<Vec<u8>, Failure> {
        Ok(match self {
            Self::Export { request } => Export::of(open.session()?, request)?.into_bytes(assets)?,
            Self::Lesson { plan } => open.editor()?.freeze(plan)?.text.into(),
            Self::HandIn { submission } => submission.to_json(open.session()?)?.into(),
            Self::Policy { policy } => policy.to_json().into(),
            Self::Talk { talk } => talk.to_json().into(),
            Self::ClassTable { query } => spreadsheet::csv(Class::collect(query)?.table())?,
            Self::Gradebook { query, format } => Class::collect(query)?.gradebook(*format)?,
        })
    }

    pub fn inputs(&self, open: Open) -> Inputs {
        let source = open.editor.and_then(Editor::source);
        match (self, source, open.session) {
            (Self::ClassTable { query } | Self::Gradebook { query, .. }, ..) => {
                Inputs::of_folder(&expand(&query.path))
            }
            // The students' copy never takes the place of the one with the key.
            (Self::Lesson { plan }, Some(source), _) if plan.for_students => {
                Inputs::of_session(source.log())
            }
            (Self::Lesson { plan }, Some(source), _) => {
                let masks_nothing = phrases::of(source.log()).is_ok_and(|it| it.is_empty());
                let is_whole =
                    plan.privacy == Privacy::Full && plan.calls.is_none() && masks_nothing;
                Inputs::of_edited(source.log(), !is_whole)
            }
            (_, _, Some(session)) => Inputs::of_session(session.log()),
            (_, _, None) => Inputs::default(),
        }
    }

    pub fn review(&self, open: Open) -> Result<Review, Failure> {
        let mut session = open.session()?;
        let (words, privacy) = match self {
            Self::Export { request } => (Export::of(session, request)?.words()?, request.privacy),
            Self::Lesson { plan } => {
                let editor = open.editor()?;
                session = editor.source().unwrap_or(session);
                (Words::of_lesson(&editor.freeze(plan)?), plan.privacy)
            }
            Self::HandIn { submission } => (submission.words(session)?, Privacy::Masked),
            Self::Policy { .. }
            | Self::ClassTable { .. }
            | Self::Gradebook { .. }
            | Self::Talk { .. } => Default::default(),
        };
        Ok(Review::of(words, session, privacy)?)
    }
}
