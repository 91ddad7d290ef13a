//! The markers by which the parts of pi's captured requests are told apart.

use ctxview_core::model::{Block, Category};

use super::messages::split_skill;
use super::system::{FILE_START, instruction_files};
use crate::markers::{Element, cut, cut_at_elements};

const SECTIONS: [Element; 4] = [
    ("project_context", Category::Instructions, "AGENTS.md"),
    ("skills", Category::Skills, "Skill list"),
    ("model", Category::Environment, "Model"),
    ("cwd", Category::Environment, "Working folder"),
];

pub fn split_text(block: Block) -> Vec<Block> {
    let text = block.text.clone();
    match block.category {
        Category::System if text.contains(FILE_START) || text.contains(" inside pi, ") => {
            let sections = cut_at_elements(block, &SECTIONS).into_iter();
            sections.flat_map(split_files).collect()
        }
        Category::User => match split_skill(&text) {
            Some((skill, "")) => cut(&text, vec![(0, skill)]),
            Some((skill, typed)) => cut(&text, vec![(0, skill), (text.len() - typed.len(), block)]),
            None => vec![block],
        },
        _ => vec![block],
    }
}

fn split_files(section: Block) -> Vec<Block> {
    if section.category != Category::Instructions {
        return vec![section];
    }
    let files = instruction_files(&section.text, None).into_iter();
    let role = section.role;
    files.map(|file| Block { role, ..file }).collect()
}
