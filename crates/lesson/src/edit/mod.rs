//! A lesson while it is edited: its sessions, and the changes to their blocks.

mod calls;
mod figures;

use std::collections::HashSet;

use ctxview_core::Analysis;
use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::{Category, Owner, Role, Tokens};
use ctxview_core::text::{SavedText, excerpt};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::figures::FigureChoice;
use crate::file::{BlockEntry, CallEntry, LessonFile};
use crate::freeze::{Error, Plan, frozen_file};

const LONGEST_LABEL: usize = 80;

/// What an author sets of a block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct BlockContent {
    pub role: Role,
    pub category: Category,
    /// A tool's name or a file's path. May be empty.
    pub name: SavedText,
    pub source: SavedText,
    pub owner: Option<Owner>,
    pub text: SavedText,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct BlockEdit {
    /// Null for the first session.
    pub session: Option<String>,
    /// The block's id in the file.
    pub block: String,
    #[serde(flatten)]
    pub change: BlockChange,
}

/// A block that is put after another arrives and leaves with it. After null, it is first in every call.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum BlockChange {
    Add {
        after: Option<String>,
        content: BlockContent,
        /// A count that stands until the text changes.
        tokens: Option<Tokens>,
        /// Whether its text is a log's, and so is masked like one.
        #[serde(default)]
        is_copied: bool,
    },
    Move {
        after: Option<String>,
    },
    Rewrite {
        content: BlockContent,
    },
    Switch {
        on: bool,
    },
}

/// One line of the editor's list.
#[derive(Debug, Serialize, TS)]
pub struct ListedBlock {
    pub id: String,
    pub role: Role,
    pub category: Category,
    /// Its name, or else how its text starts.
    pub label: String,
    pub on: bool,
    pub is_reply: bool,
}

/// A block's id, with the session that owns its list of blocks. None is the first session.
type BlockKey = (Option<String>, String);

/// A lesson without its steps, in which the blocks that are off still have their places.
#[derive(Clone)]
pub struct EditedLesson {
    file: LessonFile,
    off: HashSet<BlockKey>,
    written: HashSet<BlockKey>,
    /// The blocks with which a call no longer sends what was recorded.
    changed: HashSet<BlockKey>,
}

impl EditedLesson {
    /// `sessions` are as for [`freeze`](crate::freeze()). Without any, the lesson is blank.
    pub fn of(sessions: &[Analysis]) -> Result<Self, Error> {
        let mut file = match sessions.first().map(|it| &it.thread().lesson) {
            None => LessonFile::blank(),
            Some(Some(lesson)) => serde_json::from_str(&lesson.file)
                .map_err(|error| Error::Damaged(error.to_string()))?,
            Some(None) => {
                frozen_file(sessions, &[], &Plan::whole(Privacy::Full), &Mask::default())?.0
            }
        };
        (file.steps, file.assignment) = (Vec::new(), None);
        Ok(Self {
            file,
            off: HashSet::new(),
            written: HashSet::new(),
            changed: HashSet::new(),
        })
    }

    /// An edit of a block that is no longer there is skipped. `model` is null for the lesson's own.
    pub fn with(&self, edits: &[BlockEdit], model: Option<&SavedText>) -> Self {
        let mut edited = self.clone();
        edits.iter().for_each(|edit| _ = edited.apply(edit));
        if let Some(model) = model {
            edited.file.model = model.trimmed();
        }
        edited
    }

    /// The session whose list holds this session's blocks.
    fn owner(&self, session: Option<&str>) -> Option<String> {
        let mut sessions = self.file.sessions.iter();
        let own = sessions.find(|it| Some(it.id.as_str()) == session && it.blocks.is_some());
        own.map(|it| it.id.clone())
    }

    fn blocks(&self, owner: &Option<String>) -> &[BlockEntry] {
        let mut sessions = self.file.sessions.iter();
        let own = sessions.find(|it| Some(&it.id) == owner.as_ref());
        own.and_then(|it| it.blocks.as_ref())
            .unwrap_or(&self.file.blocks)
    }

    fn apply(&mut self, edit: &BlockEdit) -> Option<()> {
        let key = (self.owner(edit.session.as_deref()), edit.block.clone());
        let (blocks, sessions) = calls::parts_of(&mut self.file, &key.0);
        let place = blocks.iter().position(|it| it.id == edit.block);
        // An added block goes into one session, even where several share the blocks.
        let own_calls = |sessions: Vec<_>| calls::of_session(sessions, edit.session.as_deref());
        match (&edit.change, place) {
            (
                BlockChange::Add {
                    after,
                    content,
                    tokens,
                    is_copied,
                },
                None,
            ) => {
                let mut block =
                    BlockEntry::new(key.1.clone(), content.role, content.category, &content.text);
                content.write_to(&mut block);
                (block.tokens, block.tool_call_id) = (*tokens, pairing(&block, blocks));
                calls::insert(own_calls(sessions)?, &block, after.as_deref());
                blocks.push(block);
                self.written.extend((!is_copied).then(|| key.clone()));
            }
            (BlockChange::Move { after }, Some(place)) => {
                let calls = own_calls(sessions)?;
                calls::remove(calls, |id| id == edit.block);
                calls::insert(calls, &blocks[place], after.as_deref());
            }
            (BlockChange::Rewrite { content }, Some(place)) => {
                let block = &mut blocks[place];
                let is_sent_alike =
                    *content.text == block.text.text() && content.role == block.role;
                content.write_to(block);
                if is_sent_alike {
                    return Some(());
                }
            }
            (BlockChange::Switch { on }, Some(_)) => {
                self.off.remove(&key);
                self.off.extend((!on).then_some(key));
                return Some(());
            }
            _ => return None,
        }
        self.changed.insert(key);
        Some(())
    }

    /// The lesson as it is shown and saved, in which nothing is left of a block that is off.
    pub fn file(&self) -> LessonFile {
        let mut file = self.file.clone();
        let owners: HashSet<_> = self
            .changed
            .union(&self.off)
            .map(|(owner, _)| owner)
            .collect();
        for owner in owners {
            let key = |id: &str| (owner.clone(), id.to_owned());
            let is_off = |id: &str| self.off.contains(&key(id));
            let (blocks, sessions) = calls::parts_of(&mut file, owner);
            blocks.retain(|block| !is_off(&block.id));
            for block in blocks {
                block.line = None;
                if let Some(frozen) = &mut block.frozen {
                    frozen.replaces.take_if(|id| is_off(id));
                }
            }
            for (_, calls) in sessions {
                calls::forget_records(calls, |id| is_off(id) || self.changed.contains(&key(id)));
                calls::remove(calls, is_off);
            }
            // A log that an author wrote would quote the blocks as they were.
            file.log.clear();
            for session in &mut file.sessions {
                session.log = None;
                if let (Some(frozen), None) = (&mut session.frozen, owner) {
                    frozen.came_back.take_if(|id| is_off(id));
                    session.frozen.take_if(|it| is_off(&it.went_in));
                }
            }
        }
        file
    }

    /// The blocks that the author added.
    pub fn written(&self) -> impl Iterator<Item = &BlockKey> {
        self.written.iter()
    }

    /// What the call at `index` sends, and then its reply.
    pub fn list(&self, session: Option<&str>, index: usize) -> Vec<ListedBlock> {
        let owner = self.owner(session);
        let further = self
            .file
            .sessions
            .iter()
            .find(|it| Some(it.id.as_str()) == session);
        let calls: &[CallEntry] = further.map_or(&self.file.calls, |it| &it.calls);
        let blocks = self.blocks(&owner).iter();
        let by_id: std::collections::HashMap<_, _> =
            blocks.map(|it| (it.id.as_str(), it)).collect();
        let reply = calls.get(index).map_or(&[][..], |call| &call.reply);
        let listed = |id: &str| {
            let block = by_id.get(id)?;
            let label = block
                .name
                .as_deref()
                .map_or_else(|| block.text.text(), str::to_owned);
            Some(ListedBlock {
                id: block.id.clone(),
                role: block.role,
                category: block.category,
                label: excerpt(&label, LONGEST_LABEL),
                on: !self.off.contains(&(owner.clone(), block.id.clone())),
                is_reply: reply.contains(&block.id),
            })
        };
        calls::sequence_and_reply(calls, index)
            .into_iter()
            .filter_map(listed)
            .collect()
    }

    pub fn content(&self, session: Option<&str>, id: &str) -> Option<BlockContent> {
        let block = self
            .blocks(&self.owner(session))
            .iter()
            .find(|it| it.id == id)?;
        Some(BlockContent {
            role: block.role,
            category: block.category,
            name: block.name.clone().unwrap_or_default(),
            source: block.source.clone().unwrap_or_default(),
            owner: block.owner,
            text: Mask::default().show(block.text.text()).into(),
        })
    }
}

impl BlockContent {
    /// A stored count stays while the text does, as a lesson without words has nothing else to count.
    fn write_to(&self, block: &mut BlockEntry) {
        if *self.text != block.text.text() {
            block.text = BlockEntry::new(String::new(), self.role, self.category, &self.text).text;
            (block.tokens, block.frozen) = (None, None);
        }
        if self.category != block.category {
            block.origin = None;
        }
        (block.role, block.category, block.owner) = (self.role, self.category, self.owner);
        (block.name, block.source) = (self.name.trimmed(), self.source.trimmed());
    }
}

/// An added result answers the oldest tool call that has none yet.
fn pairing(block: &BlockEntry, others: &[BlockEntry]) -> Option<SavedText> {
    let ids_of = |category| {
        let blocks = others.iter().filter(move |it| it.category == category);
        blocks.filter_map(|it| it.tool_call_id.as_ref())
    };
    match block.category {
        Category::ToolCalls => Some(Mask::default().show(block.id.as_str()).into()),
        Category::ToolResults => {
            let answered: HashSet<_> = ids_of(Category::ToolResults).collect();
            ids_of(Category::ToolCalls)
                .find(|id| !answered.contains(id))
                .cloned()
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use ctxview_core::model_table::ModelTable;
    use serde_json::{Value, json};

    use super::*;
    use crate::read::file_of;
    use crate::{Frozen, analyses};

    fn lesson() -> EditedLesson {
        let block =
            |id: &str, role: &str| json!({"id": id, "role": role, "category": role, "text": id});
        let file = file_of(json!({
            "ctxview_lesson": 2, "title": "Tea",
            "blocks": [block("s", "system"), block("u", "user"), block("a", "assistant"), block("v", "user")],
            "calls": [
                {"add": ["s", "u"], "reply": ["a"], "reported_tokens": 90},
                {"add": ["v"], "reported_tokens": 120},
                {"remove": ["u"], "reported_tokens": 100},
            ],
        }));
        let models = ModelTable::bundled().into();
        let open = Frozen::of(&file.unwrap(), &models).unwrap();
        EditedLesson::of(&analyses(&open.reading.threads(), &models)).unwrap()
    }

    fn add(block: &str, role: &str, after: Option<&str>) -> Value {
        let content =
            json!({"role": role, "category": role, "name": "", "source": "", "text": block});
        json!({"kind": "add", "block": block, "after": after, "content": content})
    }

    /// Each call's texts, its reply after a `>`, and its recorded total.
    fn calls_after(lesson: &EditedLesson, edits: Value) -> Vec<String> {
        let edits: Vec<BlockEdit> = serde_json::from_value(edits).unwrap();
        let open = Frozen::of(&lesson.with(&edits, None).file(), &Default::default()).unwrap();
        let thread = open.reading.thread(None).unwrap();
        let texts = |ids: &[_]| {
            ids.iter()
                .map(|id| &*thread.block(*id).text)
                .collect::<String>()
        };
        let line = |(index, call): (usize, &ctxview_core::model::Call)| {
            let total = call.reported_tokens().map(|it| it.to_string());
            let sent = texts(&thread.sequences().at(index));
            format!("{sent}>{}{}", texts(&call.reply), total.unwrap_or_default())
        };
        thread.calls().iter().enumerate().map(line).collect()
    }

    #[test]
    fn an_added_block_arrives_and_leaves_with_the_one_before_it() {
        let added = |after| calls_after(&lesson(), json!([add("X", "user", after)]));
        assert_eq!(added(Some("u")), ["suX>a", "suXav>", "sav>"]);
        assert_eq!(added(None), ["Xsu>a", "Xsuav>", "Xsav>"]);
        assert_eq!(added(Some("a")), ["su>a90", "suaXv>", "saXv>"]);
    }

    #[test]
    fn a_block_that_is_off_leaves_no_trace_and_comes_back_with_the_records() {
        let switch = |on| json!({"kind": "switch", "block": "v", "on": on});
        assert_eq!(
            calls_after(&lesson(), json!([switch(false)])),
            ["su>a90", "sua>", "sa>"]
        );
        let back = calls_after(&lesson(), json!([switch(false), switch(true)]));
        assert_eq!(back, ["su>a90", "suav>120", "sav>100"]);
        let off = lesson().with(&[serde_json::from_value(switch(false)).unwrap()], None);
        assert!(!off.file().to_json().contains(r#""v""#));
        assert_eq!(
            json!(off.list(None, 1).last().map(|it| (&it.id, it.on))),
            json!(["v", false])
        );
    }

    #[test]
    fn in_a_written_session_each_reply_ends_a_call() {
        let edits = json!([
            add("q", "user", None),
            add("r", "assistant", Some("q")),
            add("p", "user", Some("r")),
            add("t", "assistant", Some("p")),
            add("s", "system", Some("q")),
            {"kind": "move", "block": "s", "after": null},
        ]);
        let blank = EditedLesson::of(&[]).unwrap();
        assert_eq!(calls_after(&blank, edits), ["sq>r", "sqrp>t"]);
    }
}
