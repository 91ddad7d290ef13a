//! Hides what is private before anything is drawn.

mod assignments;
mod censor;
mod patterns;
mod phrases;
mod private_keys;
mod span;
mod stand_ins;
mod twin;
mod value;

#[cfg(test)]
mod tests;

use std::borrow::Cow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use censor::Censor;
pub use twin::Twin;

use self::phrases::Phrases;
use self::span::Span;
use crate::model::{Problem, Step};

/// From this length on, the searches through one text are worth spreading over the cores.
const LONG_TEXT_BYTES: usize = 256 * 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Privacy {
    /// Everything is shown.
    #[default]
    Full,
    /// Keys, passwords, e-mail addresses and home folder names are hidden.
    Masked,
    /// No word of the log is shown, as patterns cannot catch private prose.
    Structure,
}

#[derive(Clone, Debug, Default)]
pub struct Mask {
    privacy: Privacy,
    phrases: Phrases,
}

impl Mask {
    /// `extra` are further phrases to hide, wherever they stand and whatever their case.
    pub fn new(privacy: Privacy, extra: &[String]) -> Self {
        Self {
            privacy,
            phrases: Phrases::new(extra),
        }
    }

    pub fn privacy(&self) -> Privacy {
        self.privacy
    }

    /// Masks by pattern alone, even under `Structure`, so it suits our own sentences. Lines are kept.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.privacy == Privacy::Full {
            return Cow::Borrowed(text);
        }
        // Where two find the same place, the earlier one names it.
        let searches: [&(dyn Fn() -> Vec<Span> + Sync); 4] = [
            &|| private_keys::find(text),
            &|| patterns::find(text),
            &|| assignments::find(text),
            &|| self.phrases.find(text),
        ];
        let spans = if text.len() < LONG_TEXT_BYTES {
            searches.iter().flat_map(|search| search()).collect()
        } else {
            searches.par_iter().flat_map(|search| search()).collect()
        };
        span::cover(text, spans)
    }

    /// For free text from a log, of which `Structure` leaves nothing.
    pub fn prose<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.privacy {
            Privacy::Structure => Cow::Borrowed(""),
            Privacy::Full | Privacy::Masked => self.text(text),
        }
    }

    /// A problem may quote the record that caused it.
    pub fn problem(&self, problem: &Problem) -> Problem {
        let Problem { line, message } = problem;
        Problem {
            line: *line,
            message: match self.privacy {
                Privacy::Structure => "this part of the log could not be read".into(),
                Privacy::Full | Privacy::Masked => self.text(message).into_owned(),
            },
        }
    }

    /// A step's words were written for the room, so they are only masked by pattern.
    pub fn step(&self, step: &Step) -> Step {
        let Step {
            find,
            caption,
            detail,
            question,
            notes,
            // The window finds the lesson's sessions by the ids in these two.
            session: _,
            against: _,
            call: _,
            view: _,
            lens: _,
            layer: _,
            template: _,
            panel: _,
            loop_stage: _,
            budget: _,
            tab: _,
            highlight: _,
            select: _,
        } = step;
        let masked = |text: &String| self.text(text).into_owned();
        Step {
            find: find.iter().map(masked).collect(),
            caption: masked(caption),
            detail: detail.as_ref().map(masked),
            question: question.as_ref().map(masked),
            notes: notes.as_ref().map(masked),
            ..step.clone()
        }
    }
}

impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        self.privacy == other.privacy && self.phrases.list() == other.phrases.list()
    }
}
