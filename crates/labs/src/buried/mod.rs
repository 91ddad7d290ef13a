//! The buried-instruction task: is a rule obeyed as often wherever it stands?

mod variants;

use std::collections::BTreeMap;

use ctxview_core::masked_format;
use ctxview_core::model::Family;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::variants::{RulePlace, Variant, filler_from};
use crate::result::{LabCell, LabNumber, LabResult, LabTable, how_counted};

/// The key of the one number that takes the filler to work out.
pub const PROMPT_TOKENS: &str = "tokens";

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Experiment {
    pub rule: String,
    pub test: ReplyTest,
    /// What the test looks for.
    pub word: String,
    pub filler: String,
    pub question: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReplyTest {
    Contains,
    Lacks,
    StartsWith,
    EndsWith,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Trial {
    pub place: RulePlace,
    pub reply: String,
    /// Null for a reply that the student pasted in.
    pub model: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TrialScores {
    /// The test, as a sentence.
    pub test: String,
    /// One for each trial.
    pub obeyed: Vec<bool>,
    /// One for each place.
    pub rates: Vec<Rate>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Rate {
    pub place: RulePlace,
    pub trials: usize,
    pub obeyed: usize,
    /// In percent, with Wilson's 95% interval. Null without a trial.
    pub percent: Option<(f64, f64, f64)>,
}

impl Experiment {
    pub fn is_obeyed_by(&self, reply: &str) -> bool {
        let bare = |text: &str| {
            let words: Vec<_> = text
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect();
            format!(" {} ", words.join(" ").to_lowercase())
        };
        let (reply, word) = match bare(&self.word) {
            // The word is only signs, such as an emoji.
            word if word.trim().is_empty() => {
                (reply.trim().to_owned(), self.word.trim().to_owned())
            }
            word => (bare(reply), word),
        };
        match self.test {
            ReplyTest::Contains => reply.contains(&word),
            ReplyTest::Lacks => !reply.contains(&word),
            ReplyTest::StartsWith => reply.starts_with(&word),
            ReplyTest::EndsWith => reply.ends_with(&word),
        }
    }

    pub fn score(&self, trials: &[Trial]) -> TrialScores {
        let obeyed: Vec<_> = trials
            .iter()
            .map(|trial| self.is_obeyed_by(&trial.reply))
            .collect();
        let rate = |place| {
            let own = || {
                trials
                    .iter()
                    .zip(&obeyed)
                    .filter(|(trial, _)| trial.place == place)
            };
            Rate::of(
                place,
                own().filter(|(_, obeyed)| **obeyed).count(),
                own().count(),
            )
        };
        let verb = match self.test {
            ReplyTest::Contains => "contains",
            ReplyTest::Lacks => "does not contain",
            ReplyTest::StartsWith => "starts with",
            ReplyTest::EndsWith => "ends with",
        };
        TrialScores {
            test: format!(
                "A reply obeys if it {verb} “{}”, as whole words, whatever the case and punctuation.",
                self.word.trim()
            ),
            rates: RulePlace::ALL.map(rate).into(),
            obeyed,
        }
    }

    /// The result holds no reply and no filler.
    pub fn result(&self, trials: &[Trial]) -> LabResult {
        let (scores, variants) = (self.score(trials), self.variants());
        let mut numbers = Vec::new();
        for Rate {
            place,
            trials,
            percent,
            ..
        } in &scores.rates
        {
            let place = place.key();
            numbers.extend(percent.map(|(rate, ..)| {
                LabNumber::new(
                    masked_format!("rate_{}", place),
                    masked_format!("Obeyed at the {}, %", place),
                    rate,
                )
            }));
            numbers.push(LabNumber::new(
                masked_format!("trials_{}", place),
                masked_format!("Trials at the {}", place),
                *trials as f64,
            ));
        }
        numbers.push(LabNumber::tokens(
            PROMPT_TOKENS,
            "Tokens in a prompt",
            variants[0].tokens,
        ));

        let source_of = |trial: &Trial| trial.model.clone().unwrap_or_else(|| "pasted".into());
        let row = |(trial, obeyed): (&Trial, &bool)| {
            let variant = &variants[trial.place as usize];
            let verdict = if *obeyed { "yes" } else { "no" };
            vec![
                trial.place.key().into(),
                variant.tokens_before_rule.into(),
                variant.tokens.into(),
                verdict.into(),
                LabCell::Text(source_of(trial)),
            ]
        };
        let mut sources = BTreeMap::new();
        trials
            .iter()
            .for_each(|trial| *sources.entry(source_of(trial)).or_insert(0) += 1);
        let sources: Vec<_> = sources
            .iter()
            .map(|(source, count)| format!("{source} ({count})"))
            .collect();
        LabResult {
            numbers,
            tables: vec![LabTable::new(
                "Trials",
                &[
                    "Rule at",
                    "Tokens before it",
                    "Tokens in all",
                    "Obeyed",
                    "Reply from",
                ],
                trials.iter().zip(&scores.obeyed).map(row),
            )],
            method: vec![
                format!("The rule: {}", self.rule.trim()),
                format!("The question: {}", self.question.trim()),
                scores.test.clone(),
                format!("Replies: {}.", sources.join(", ")),
                how_counted(Family::Unknown),
            ],
        }
    }
}

impl Rate {
    fn of(place: RulePlace, obeyed: usize, trials: usize) -> Self {
        const Z: f64 = 1.96;
        let (n, share) = (trials as f64, obeyed as f64 / trials as f64);
        let centre = share + Z * Z / (2.0 * n);
        let spread = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
        let percent = |share: f64| (100.0 * share).round().abs();
        let bound = |edge: f64| percent(edge / (1.0 + Z * Z / n));
        Self {
            place,
            trials,
            obeyed,
            percent: (trials > 0).then(|| {
                (
                    percent(share),
                    bound(centre - spread),
                    bound(centre + spread),
                )
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use ctxview_core::model::{Block, Category, Role, Thread, Tokens};

    use super::*;

    fn experiment(test: ReplyTest) -> Experiment {
        Experiment {
            rule: "Say pear.".into(),
            test,
            word: "Pear".into(),
            filler: "one line\n".repeat(100),
            question: "Well?".into(),
        }
    }

    #[test]
    fn the_variants_differ_only_in_the_rules_place() {
        let variants = experiment(ReplyTest::Contains).variants();
        let without: Vec<_> = variants
            .iter()
            .map(|it| it.text.replace("Say pear.\n\n", ""))
            .collect();
        assert!(without[0] == without[1] && without[1] == without[2]);
        let places: Vec<_> = variants.iter().map(|it| it.tokens_before_rule.0).collect();
        assert_eq!(places, [0, 149, 299]);
    }

    #[test]
    fn a_long_line_of_filler_ends_with_a_whole_word() {
        let (mut thread, start) = (Thread::default(), "a ".repeat(198));
        let reply = Block::new(
            Role::Assistant,
            Category::Assistant,
            format!("{start}Okonkwo"),
        );
        thread.add_block(reply, Family::Unknown);
        let filler = filler_from(&thread, Tokens(50), &Default::default());
        assert_eq!(filler, format!("{start}\n"));
    }

    #[test]
    fn a_reply_is_tested_by_whole_words() {
        assert!(experiment(ReplyTest::EndsWith).is_obeyed_by("Done. **PEAR!**\n"));
        assert!(!experiment(ReplyTest::Contains).is_obeyed_by("It disappears."));
        assert!(!experiment(ReplyTest::StartsWith).is_obeyed_by("A pear"));
        assert!(experiment(ReplyTest::Lacks).is_obeyed_by("A plum"));
    }

    #[test]
    fn a_rate_has_wilsons_interval() {
        assert_eq!(
            Rate::of(RulePlace::End, 8, 10).percent,
            Some((80.0, 49.0, 94.0))
        );
        assert_eq!(Rate::of(RulePlace::End, 0, 0).percent, None);
    }
}
