//! The work of the four larger tasks: what of it goes into a hand-in, and what follows from that.

use ctxview_core::Analysis;
use ctxview_core::mask::Mask;
use ctxview_core::text::SavedText;
use ctxview_lesson::TaskKind;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::budget::{BudgetSheet, BudgetWork};
use crate::buried::{Experiment, PROMPT_TOKENS, RulePlace, Trial};
use crate::redesign::{Destination, Redesign, Section};
use crate::result::{LabResult, LabTable};
use crate::written::{Predictions, WrittenWindow};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Evidence {
    Budget {
        work: BudgetWork,
    },
    Buried {
        experiment: Experiment,
        trials: Vec<Trial>,
        /// Whether the student agreed to hand in the model's replies.
        has_replies: bool,
    },
    Redesign {
        redesign: Redesign,
        shared: SharedTexts,
    },
    Window {
        written: WrittenWindow,
        predictions: Predictions,
    },
}

/// The texts of a redesign that the student agreed to hand in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
pub struct SharedTexts {
    pub before: bool,
    pub after: bool,
    pub reasons: bool,
}

/// What grading finds in the evidence.
#[derive(Default)]
pub struct Finding {
    /// Only what could be worked out again.
    pub result: LabResult,
    /// The work in one line.
    pub summary: String,
    /// Whether the work has all that the task asks for. If not, a person marks it.
    pub earns_points: bool,
    /// What rests on the student's word, or is missing.
    pub note: String,
    pub is_on_word: bool,
}

impl Evidence {
    pub fn kind(&self) -> TaskKind {
        match self {
            Self::Budget { .. } => TaskKind::Budget,
            Self::Buried { .. } => TaskKind::Buried,
            Self::Redesign { .. } => TaskKind::Redesign,
            Self::Window { .. } => TaskKind::Window,
        }
    }

    /// All numbers, from the whole work.
    pub fn result(&self, analysis: &Analysis) -> LabResult {
        match self {
            Self::Budget { work } => BudgetSheet::of(analysis, work)
                .map(|sheet| sheet.result(analysis, work))
                .unwrap_or_default(),
            Self::Buried {
                experiment, trials, ..
            } => experiment.result(trials),
            Self::Redesign { redesign, .. } => redesign.result(analysis),
            Self::Window {
                written,
                predictions,
            } => written.result(*predictions),
        }
    }

    /// Takes out the student's files and session, and the texts that they did not agree to.
    pub fn withhold(&mut self) {
        match self {
            Self::Budget { work } => work.folder = None,
            Self::Buried {
                experiment,
                trials,
                has_replies,
            } => {
                experiment.filler.clear();
                let withheld = trials.iter_mut().filter(|_| !*has_replies);
                withheld.for_each(|trial| trial.reply.clear());
            }
            Self::Redesign { redesign, shared } => {
                if !shared.before {
                    redesign.name.clear();
                }
                redesign
                    .sections
                    .iter_mut()
                    .for_each(|it| shared.withhold(it));
            }
            Self::Window { written, .. } => *written = written.without_copied_text(),
        }
    }

    /// Masks every text, and gives what each was before.
    pub fn mask(&mut self, mask: &Mask) -> Vec<String> {
        let (mut plain, mut saved): (Vec<&mut String>, Vec<&mut SavedText>) = Default::default();
        // No `..` here, so that a new text cannot escape masking.
        match self {
            Self::Budget {
                work:
                    BudgetWork {
                        call: _,
                        policy: _,
                        guesses: _,
                        folder,
                    },
            } => *folder = None,
            Self::Buried {
                experiment,
                trials,
                has_replies: _,
            } => {
                let Experiment {
                    rule,
                    test: _,
                    word,
                    filler,
                    question,
                } = experiment;
                plain.extend([rule, word, filler, question]);
                for Trial {
                    place: _,
                    reply,
                    model,
                } in trials
                {
                    plain.extend([reply].into_iter().chain(model));
                }
            }
            Self::Redesign {
                redesign: Redesign { name, sections },
                shared: _,
            } => {
                plain.push(name);
                for Section {
                    original,
                    text,
                    destination: _,
                    description,
                    triggers,
                    folder,
                    reason,
                } in sections
                {
                    plain.extend([original, text, description, triggers, folder, reason]);
                }
            }
            Self::Window {
                written,
                predictions: _,
            } => {
                saved.push(&mut written.model);
                for block in &mut written.blocks {
                    let content = &mut block.content;
                    saved.extend([&mut content.name, &mut content.source, &mut content.text]);
                }
            }
        }
        let mut originals = Vec::new();
        for text in plain {
            originals.push(std::mem::replace(text, mask.show(text.as_str()).into()));
        }
        for text in saved {
            originals.push(text.to_string());
            *text = mask.show(&**text).into();
        }
        originals
    }

    /// The texts that the numbers and their tables leave out, for a person to read.
    pub fn texts(&self) -> Option<LabTable> {
        match self {
            Self::Buried {
                trials,
                has_replies: true,
                ..
            } => {
                let row =
                    |trial: &Trial| vec![trial.place.key().into(), trial.reply.as_str().into()];
                Some(LabTable::new(
                    "Replies",
                    &["Rule at", "Reply"],
                    trials.iter().map(row),
                ))
            }
            Self::Redesign { redesign, shared } => Some(redesign.texts(shared.after)),
            _ => None,
        }
    }

    /// `is_own` says whether the session is the student's, which may have come without its words.
    pub fn examine(&self, analysis: &Analysis, is_own: bool) -> Finding {
        let result = self.result(analysis);
        let mut finding = match self {
            Self::Budget { work } => Finding {
                summary: format!("Limits set: {}", work.policy.limits.len()),
                earns_points: !work.policy.limits.is_empty(),
                result,
                ..Finding::default()
            },
            Self::Buried {
                trials,
                has_replies,
                ..
            } => examine_trials(trials, *has_replies, result),
            Self::Redesign { redesign, shared } => shared.examine(redesign, is_own, result),
            Self::Window {
                written,
                predictions,
            } => examine_window(written, *predictions, result),
        };
        // A person marks a redesign by its texts.
        let at = match self {
            Self::Redesign { .. } => 0,
            _ => finding.result.tables.len(),
        };
        finding.result.tables.splice(at..at, self.texts());
        finding
    }
}

fn examine_trials(trials: &[Trial], has_replies: bool, result: LabResult) -> Finding {
    let mut numbers = result.numbers;
    numbers.retain(|it| has_replies && *it.key != *PROMPT_TOKENS);
    let is_tried = |place: &RulePlace| trials.iter().any(|trial| trial.place == *place);
    Finding {
        result: LabResult {
            numbers,
            ..LabResult::default()
        },
        summary: format!("Trials: {}", trials.len()),
        earns_points: RulePlace::ALL.iter().all(is_tried),
        note: match has_replies {
            true => "The rates follow from replies that the student gave.",
            false => "The student held back the replies.",
        }
        .into(),
        is_on_word: true,
    }
}

fn examine_window(written: &WrittenWindow, predictions: Predictions, result: LabResult) -> Finding {
    let report = written.report();
    let has_predicted = predictions
        .without_history
        .and(predictions.without_passages)
        .is_some();
    let parts = report
        .checklist
        .into_iter()
        .chain([("both predictions", has_predicted)]);
    let lacking: Vec<_> = parts
        .filter(|(_, is_done)| !is_done)
        .map(|(part, _)| part)
        .collect();
    let is_copied = written.blocks.iter().any(|block| block.copied.is_some());
    Finding {
        result,
        summary: format!("A window of ≈{} tokens", report.whole),
        earns_points: lacking.is_empty(),
        note: match lacking.is_empty() {
            true => String::new(),
            false => format!("It lacks {}.", lacking.join(", ")),
        },
        is_on_word: is_copied,
    }
}

impl SharedTexts {
    fn withhold(self, section: &mut Section) {
        if !self.before {
            section.original.clear();
        }
        // A deleted section's text is part of the file before.
        if !self.after || section.destination == Destination::Delete {
            section.text = section.original.clone();
        }
        if !self.after {
            (section.description, section.triggers, section.folder) = Default::default();
        }
        if !self.reasons {
            section.reason.clear();
        }
    }

    fn examine(self, redesign: &Redesign, is_own: bool, mut result: LabResult) -> Finding {
        let has_both = self.before && self.after;
        // What a skill or a subfolder costs depends on the session's prompts and paths.
        let is_whole = has_both && !is_own;
        result.numbers.retain(|number| match &*number.key {
            "before" => self.before,
            "after" => self.after,
            _ => is_whole,
        });
        result.tables.retain(|_| is_whole);
        let texts = [
            ("the file before", self.before),
            ("the file after", self.after),
            ("the reasons", self.reasons),
        ];
        let withheld: Vec<_> = texts
            .iter()
            .filter(|(_, is_shared)| !is_shared)
            .map(|(text, _)| *text)
            .collect();
        Finding {
            result,
            summary: match has_both {
                true => format!(
                    "Sections changed: {} of {}",
                    redesign
                        .sections
                        .iter()
                        .filter(|it| it.is_changed())
                        .count(),
                    redesign.sections.len()
                ),
                false => format!("Sections: {}", redesign.sections.len()),
            },
            earns_points: false,
            note: match withheld.is_empty() {
                true => String::new(),
                false => format!("The student held back {}.", withheld.join(", ")),
            },
            is_on_word: !is_whole,
        }
    }
}
