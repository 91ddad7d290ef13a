//! The author's names for blocks. A block has the same id in every session of a lesson.

use std::collections::HashMap;

use ctxview_core::model::BlockId;

use super::Fault;
use super::file::LessonFile;

pub struct Ids<'a>(HashMap<&'a str, BlockId>);

impl<'a> Ids<'a> {
    pub fn of(file: &'a LessonFile) -> Result<Self, Fault> {
        let mut ids = HashMap::new();
        for (index, block) in file.blocks.iter().enumerate() {
            let name = block.id.as_str();
            if ids.insert(name, BlockId::at(index)).is_some() {
                return Err(format!("two blocks have the id `{name}`; rename one"));
            }
        }
        Ok(Self(ids))
    }

    pub fn one(&self, name: &str, place: &str) -> Result<BlockId, Fault> {
        self.0.get(name).copied().ok_or_else(|| {
            format!("{place} names `{name}`, which is no block's id; correct it, or add the block")
        })
    }

    pub fn all(&self, names: &[impl AsRef<str>], place: &str) -> Result<Vec<BlockId>, Fault> {
        let one = |name| self.one(name, place);
        names.iter().map(AsRef::as_ref).map(one).collect()
    }
}
