//! The one list of the panels that stand beside the picture.

pub mod files;
pub mod outside;
pub mod sizes;
pub mod skills;
pub mod tools;
pub mod versions;

use ctxview_core::Analysis;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Each line is a panel's name and, if the panel has an answer of its own, the answer's type. That
/// type has a function `of`, from an analysis and a call's index.
macro_rules! panels {
    ($($panel:ident $(($answer:ty) )?,)*) => {
        /// What stands beside the picture.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
        #[serde(rename_all = "snake_case")]
        pub enum Panel {
            $($panel,)*
        }

        impl Panel {
            pub const ALL: &[Self] = &[$(Self::$panel,)*];
        }

        #[derive(Clone, Debug, PartialEq, Serialize, TS)]
        #[serde(tag = "kind", content = "value", rename_all = "snake_case")]
        pub enum PanelAnswer {
            $($($panel($answer),)?)*
        }

        /// None if there is no such call, or if the panel has no answer of its own.
        pub fn answer(panel: Panel, analysis: &Analysis, call: usize) -> Option<PanelAnswer> {
            match panel {
                $($(Panel::$panel => <$answer>::of(analysis, call).map(PanelAnswer::$panel),)?)*
                _ => None,
            }
        }
    };
}

panels! {
    Categories,
    Loop,
    Growth,
    Find,
    Files(files::FileTree),
    Versions(versions::Versions),
    Tools(tools::ToolList),
    Skills(skills::SkillCosts),
    Outside(outside::Outside),
    Sizes(sizes::WindowSizes),
    Log,
}
