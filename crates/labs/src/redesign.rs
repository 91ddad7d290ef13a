//! The redesign task: an instruction file's sections, each kept or moved, and the effect over a session.

use ctxview_core::Analysis;
use ctxview_core::count::count_text;
use ctxview_core::model::{Block, BlockId, Category, Family, Thread, Tokens};
use ctxview_core::text::excerpt;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::markdown;
use crate::result::{LabNumber, LabResult, LabTable, how_counted};

/// A frozen copy of a file. The file itself is never changed.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Redesign {
    pub name: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Section {
    pub original: String,
    pub text: String,
    pub destination: Destination,
    /// For a skill: the line that every call carries.
    pub description: String,
    /// For a skill: words, between commas, of which a prompt must hold one.
    pub triggers: String,
    pub folder: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    Keep,
    Skill,
    Subfolder,
    Delete,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RedesignEffect {
    pub sections: Vec<SectionEffect>,
    /// How many calls carry the file.
    pub calls: usize,
    pub before: Tokens,
    /// What each of those calls carries afterwards.
    pub after: Tokens,
    pub paid_before: Tokens,
    pub paid_after: Tokens,
    /// All that the session sent.
    pub sent: Tokens,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SectionEffect {
    pub heading: String,
    pub before: Tokens,
    /// What every call carries of the section.
    pub always: Tokens,
    /// What only the calls that need the section carry.
    pub on_demand: Tokens,
    pub needed_in: usize,
    /// The first call that needs the section, from 1.
    pub first_needed: Option<usize>,
    pub paid: Tokens,
}

impl Redesign {
    pub fn of(name: &str, text: &str) -> Self {
        let section = |text: &str| Section {
            original: text.into(),
            text: text.into(),
            destination: Destination::Keep,
            description: String::new(),
            triggers: String::new(),
            folder: String::new(),
            reason: String::new(),
        };
        Self {
            name: name.into(),
            sections: markdown::sections(text).into_iter().map(section).collect(),
        }
    }

    /// The first version of each instruction file that the session sent.
    pub fn all_in(thread: &Thread) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for block in thread
            .blocks()
            .iter()
            .filter(|it| it.category == Category::Instructions && !it.text.is_empty())
        {
            if all.iter().all(|known| known.name != name_of(block)) {
                all.push(Self::of(name_of(block), &block.text));
            }
        }
        all
    }

    pub fn effect(&self, analysis: &Analysis) -> RedesignEffect {
        let (thread, presence) = (analysis.thread(), analysis.presence());
        let calls_with = |calls: &[usize], is_wanted: &dyn Fn(&Block) -> bool| {
            let blocks: Vec<_> = (0..thread.blocks().len())
                .map(BlockId::at)
                .filter(|id| is_wanted(thread.block(*id)))
                .collect();
            let carries = |call: &usize| blocks.iter().any(|id| presence.carries(*id, *call));
            calls.iter().copied().filter(carries).collect::<Vec<_>>()
        };
        let conversation: Vec<_> = (0..thread.calls().len())
            .filter(|call| !thread.is_beside(*call))
            .collect();
        let mut calls = calls_with(&conversation, &|it| {
            it.category == Category::Instructions && name_of(it) == self.name
        });
        if calls.is_empty() {
            calls = conversation;
        }
        let family = thread.latest_family();
        let effect = |section: &Section| {
            let needing = calls_with(&calls, &|block| section.is_triggered_by(block));
            section.effect(family, calls.len(), &needing)
        };
        let sections: Vec<_> = self.sections.iter().map(effect).collect();
        let sum = |of: fn(&SectionEffect) -> Tokens| sections.iter().map(of).sum::<Tokens>();
        RedesignEffect {
            calls: calls.len(),
            before: sum(|it| it.before),
            after: sum(|it| it.always),
            paid_before: sum(|it| it.before) * calls.len(),
            paid_after: sum(|it| it.paid),
            sent: analysis.accounts().iter().map(|it| it.tokens).sum(),
            sections,
        }
    }

    /// Each section before and after, the changed ones first, for the person who marks it.
    pub fn texts(&self, has_after: bool) -> LabTable {
        let row = |(number, section): (usize, &Section)| {
            let Section {
                text,
                description,
                triggers,
                folder,
                ..
            } = section;
            let after = match section.destination {
                _ if !has_after => String::new(),
                Destination::Keep if *text == section.original => "Kept".into(),
                Destination::Keep => text.clone(),
                Destination::Skill => {
                    format!("Skill: {description}\nLoaded on: {triggers}\n\n{text}")
                }
                Destination::Subfolder => format!("In the folder {folder}\n\n{text}"),
                Destination::Delete => "Deleted".into(),
            };
            let texts = [&section.reason, &section.original, &after];
            let cells = texts.map(|text| text.trim().into());
            [number.into()].into_iter().chain(cells).collect()
        };
        let headings = ["Section", "Reason", "Before", "After"];
        let mut sections: Vec<_> = (1..).zip(&self.sections).collect();
        sections.sort_by_key(|(_, section)| !section.is_changed());
        LabTable::new(
            "The file, section by section",
            &headings,
            sections.into_iter().map(row),
        )
    }

    /// Sections go by number, as a heading is the file's own text.
    pub fn result(&self, analysis: &Analysis) -> LabResult {
        let (effect, family) = (self.effect(analysis), analysis.thread().latest_family());
        let row = |(number, (section, own)): (usize, (&Section, &SectionEffect))| {
            let change = match section.destination {
                Destination::Keep if section.text == section.original => "kept",
                Destination::Keep => "edited",
                Destination::Skill => "moved to a skill",
                Destination::Subfolder => "moved to a subfolder",
                Destination::Delete => "deleted",
            };
            vec![
                number.into(),
                change.into(),
                own.before.into(),
                own.always.into(),
                own.on_demand.into(),
                own.needed_in.into(),
            ]
        };
        let headings = [
            "Section",
            "Change",
            "Before",
            "In every call",
            "On demand",
            "Calls that need it",
        ];
        let saved = effect.paid_before.signed_difference(effect.paid_after) as f64;
        LabResult {
            numbers: vec![
                LabNumber::tokens("before", "In every call, before", effect.before),
                LabNumber::tokens("after", "In every call, after", effect.after),
                LabNumber::tokens("paid_before", "Over the session, before", effect.paid_before),
                LabNumber::tokens("paid_after", "Over the session, after", effect.paid_after),
                LabNumber::new("saved_percent", "Saved, in % of the file's cost", (1000.0 * saved / effect.paid_before.0.max(1) as f64).round() / 10.0),
                LabNumber::new("calls", "Calls", effect.calls as f64),
            ],
            tables: vec![LabTable::new("Before and after", &headings, (1..).zip(self.sections.iter().zip(&effect.sections)).map(row))],
            method: vec![
                "A skill's description is in every call, and its body in those that carry a prompt with one of its words.".into(),
                "A subfolder's section is in the calls that carry a read or an edit of a file in that folder.".into(),
                how_counted(family),
            ],
        }
    }
}

fn name_of(block: &Block) -> &str {
    block.name.as_deref().unwrap_or("Instruction file")
}

impl Section {
    pub fn is_changed(&self) -> bool {
        self.destination != Destination::Keep || self.text != self.original
    }

    fn is_triggered_by(&self, block: &Block) -> bool {
        match (self.destination, block.category) {
            (Destination::Skill, Category::User) => {
                let prompt = block.text.to_lowercase();
                let mut words = self
                    .triggers
                    .split(',')
                    .map(str::trim)
                    .filter(|word| !word.is_empty());
                words.any(|word| prompt.contains(&word.to_lowercase()))
            }
            (Destination::Subfolder, Category::ToolCalls) => {
                let folder = self.folder.trim().replace('\\', "/");
                let folder = format!("/{}/", folder.trim_start_matches("./").trim_matches('/'));
                let mut files = block.file_access.iter().flat_map(|access| &access.files);
                files.any(|file| format!("/{file}").contains(&folder))
            }
            _ => false,
        }
    }

    fn effect(&self, family: Family, calls: usize, needing: &[usize]) -> SectionEffect {
        let count = |text: &str| count_text(text, family);
        let (always, on_demand) = match self.destination {
            Destination::Keep => (count(&self.text), Tokens::ZERO),
            Destination::Skill => (count(&self.description), count(&self.text)),
            Destination::Subfolder => (Tokens::ZERO, count(&self.text)),
            Destination::Delete => (Tokens::ZERO, Tokens::ZERO),
        };
        let first_line = self.original.trim().lines().next().unwrap_or_default();
        SectionEffect {
            heading: excerpt(first_line.trim_start_matches('#'), 60),
            before: count(&self.original),
            always,
            on_demand,
            needed_in: needing.len(),
            first_needed: needing.first().map(|call| call + 1),
            paid: always * calls + on_demand * needing.len(),
        }
    }
}
