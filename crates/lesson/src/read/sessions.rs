//! Turns each of a lesson's sessions into a thread.

use std::collections::HashSet;
use std::sync::Arc;

use ctxview_core::count::harmony;
use ctxview_core::model::{
    Block, BlockId, Call, Category, Compaction, Content, Delegation, Evidence, Family, Fidelity,
    FileAccess, Lesson, Origin, Provenance, Thread, Tokens, Usage,
};
use ctxview_core::paths::short_path;
use ctxview_core::text::SavedText;
use ctxview_readers::{as_text, tool_call};

use crate::Fault;
use crate::file::{
    BlockEntry, BlockNames, CallEntry, FIRST_SESSION, FrozenBlock, FrozenCall, FrozenDelegation,
    Ids, LessonFile, SavedValue, plain,
};
use crate::step::Step;

/// What the file says of one session, be it the first or a further one.
pub struct SessionSpec<'a> {
    pub id: Option<&'a str>,
    pub calls: &'a [CallEntry],
    /// None where it draws on the first session's.
    pub own_blocks: Option<&'a [BlockEntry]>,
    name: Option<&'a str>,
    is_sub_agent: bool,
    delegation: Option<&'a FrozenDelegation>,
    model: Option<&'a str>,
    window: Option<Tokens>,
    reply_reserve: Option<Tokens>,
    unsent_files: &'a [SavedText],
    log: &'a [SavedValue],
    /// The ids of the blocks that its calls name.
    used: HashSet<&'a str>,
}

impl<'a> SessionSpec<'a> {
    pub fn all_in(file: &'a LessonFile) -> Result<Vec<Self>, Fault> {
        let mut sessions = vec![Self {
            id: None,
            calls: &file.calls,
            name: file.name.as_deref(),
            own_blocks: None,
            is_sub_agent: file.sub_agent,
            delegation: None,
            model: file.model.as_deref(),
            window: file.window,
            reply_reserve: file.reply_reserve,
            unsent_files: &file.unsent_files,
            log: &file.log,
            used: file.calls.iter().flat_map(blocks_in).collect(),
        }];
        for entry in &file.sessions {
            let id = entry.id.as_str();
            if sessions.iter().any(|session| session.key() == id) {
                return Err(format!("two sessions have the id `{id}`; rename one"));
            }
            // Such an id could not stand in a placeholder or a ref.
            if id.contains([' ', ':', '@', '#']) || id.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(format!(
                    "a session has the id `{id}`; give it a word without spaces, `:`, `@` or `#`"
                ));
            }
            sessions.push(Self {
                id: Some(id),
                calls: &entry.calls,
                name: Some(&entry.name),
                own_blocks: entry.blocks.as_deref(),
                is_sub_agent: entry.sub_agent,
                delegation: entry.frozen.as_ref(),
                model: entry.model.as_deref().or(file.model.as_deref()),
                window: entry.window.or(file.window),
                reply_reserve: entry.reply_reserve.or(file.reply_reserve),
                unsent_files: entry.unsent_files.as_ref().unwrap_or(&file.unsent_files),
                log: entry.log.as_ref().unwrap_or(&file.log),
                used: entry.calls.iter().flat_map(blocks_in).collect(),
            });
        }
        Ok(sessions)
    }

    /// What steps and placeholders call the session.
    pub fn key(&self) -> &'a str {
        self.id.unwrap_or(FIRST_SESSION)
    }

    /// Whether one of its calls names the block.
    pub fn uses(&self, block: &str) -> bool {
        self.used.contains(block)
    }

    pub fn thread(
        &self,
        file: &LessonFile,
        json: &Arc<str>,
        names: &BlockNames,
        all: &[Self],
        steps: &[Step],
    ) -> Result<Thread, Fault> {
        let ids = names.in_session(self.id);
        let shares_blocks = |other: &&Self| self.own_blocks.or(other.own_blocks).is_none();
        let sharing: Vec<_> = all.iter().filter(shares_blocks).collect();
        let mut thread = Thread::default();
        let opening: HashSet<_> = self.calls.iter().take(1).flat_map(blocks_in).collect();
        let own_steps = steps
            .iter()
            .filter(|it| it.state.session.as_deref() == self.id);
        let selected: HashSet<_> = own_steps.filter_map(|step| step.state.select).collect();
        for (index, entry) in self.own_blocks.unwrap_or(&file.blocks).iter().enumerate() {
            let uses = |session: &Self| session.uses(&entry.id);
            let is_own = uses(self) || selected.contains(&BlockId::at(index));
            // Another session's block leaves a blank, so that the ids agree and no search finds it here.
            let block = if is_own || !sharing.iter().copied().any(uses) {
                let block = Block {
                    line: self.line_of(entry)?,
                    ..block_of(entry, opening.contains(entry.id.as_str()))
                };
                match &entry.frozen {
                    Some(frozen) => frozen.restore(block, index, ids)?,
                    None => block,
                }
            } else {
                Block::new(entry.role, Category::Other, "")
            };
            let counted_as = entry
                .frozen
                .as_ref()
                .and_then(|it| it.counted_as.as_deref());
            thread.add_block(block, Family::of(counted_as.or(self.model)));
        }
        self.add_calls(&mut thread, ids)?;
        harmony::apply(&mut thread);
        thread.title = Some(file.title.to_string());
        thread.is_sub_agent = self.is_sub_agent;
        let windows = file.recorded_windows.iter();
        thread.recorded_windows = windows
            .map(|(model, size)| (model.to_string(), *size))
            .collect();
        thread.lesson = Some(Lesson {
            id: self.id.map(str::to_owned),
            description: plain(&file.description),
            name: self.name.map(str::to_owned),
            delegation: self.delegation(names.in_session(None))?,
            simulates_usage: file.simulated_usage,
            window: self.window,
            unsent_files: self.unsent_files.iter().map(|it| it.to_string()).collect(),
            log: self.log.iter().map(|it| as_text(it.json())).collect(),
            file: json.clone(),
        });
        Ok(thread)
    }

    fn delegation(&self, parent: &Ids) -> Result<Option<Delegation>, Fault> {
        let id_of = |name: &String| parent.one(name, &format!("session `{}`", self.key()));
        let restore = |stored: &FrozenDelegation| {
            Ok(Delegation {
                went_in: id_of(&stored.went_in)?,
                came_back: stored.came_back.as_ref().map(id_of).transpose()?,
            })
        };
        self.delegation.map(restore).transpose()
    }

    /// A session without a log may share its blocks with one that has one.
    fn line_of(&self, entry: &BlockEntry) -> Result<Option<u32>, Fault> {
        let lines = self.log.len();
        match entry.line.filter(|_| lines > 0) {
            Some(line) if !(1..=lines).contains(&(line as usize)) => Err(format!(
                "block `{}` is on line {line} of the log of `{}`; give a line from 1 to {lines}",
                entry.id,
                self.key()
            )),
            line => Ok(line),
        }
    }

    fn add_calls(&self, thread: &mut Thread, ids: &Ids) -> Result<(), Fault> {
        let mut sequence = Vec::new();
        let mut carried = HashSet::new();
        // How many blocks, from the first, are known to be as the call before sent them.
        let mut sent = 0;
        let mut prompts = HashSet::new();
        let mut prompt = 0;
        for (index, entry) in self.calls.iter().enumerate() {
            let place = match self.id {
                Some(id) => format!("call {} of `{id}`", index + 1),
                None => format!("call {}", index + 1),
            };
            // Most calls only add, and checking all that they carry would take quadratic time.
            let only_adds = entry.blocks.is_none() && entry.remove.is_empty();
            if !only_adds {
                if let Some(blocks) = &entry.blocks {
                    sequence = ids.all(blocks, &place)?;
                }
                let removed: HashSet<_> = ids.all(&entry.remove, &place)?.into_iter().collect();
                sequence.retain(|id| !removed.contains(id));
                (carried, sent) = (HashSet::new(), 0);
            }
            sequence.extend(ids.all(&entry.add, &place)?);
            let reply = ids.all(&entry.reply, &place)?;
            let mut unchecked = sequence[carried.len()..].iter().chain(&reply);
            if !unchecked.all(|id| carried.insert(*id)) {
                return Err(format!(
                    "{place} holds a block twice; give the second copy an id of its own"
                ));
            }
            let known_prompts = prompts.len();
            let is_prompt = |id: &BlockId| thread.block(*id).category == Category::User;
            prompts.extend(sequence[sent..].iter().copied().filter(is_prompt));
            prompt += u32::from(prompts.len() > known_prompts);
            let call = Call {
                prompt: prompt.max(1),
                model: self.model.map(str::to_owned),
                line: reply.iter().find_map(|id| thread.block(*id).line),
                pause: entry.pause,
                usage: entry.reported_tokens.map(Usage::of_input),
                reply_reserve: self.reply_reserve,
                follows: index.checked_sub(1),
                compaction: entry.compaction.then(Compaction::default),
                fidelity: Fidelity::Authored,
                missing: entry.missing.clone(),
                reply: reply.clone(),
                ..Call::default()
            };
            let call = match &entry.frozen {
                Some(frozen) => frozen.restore(call, index, ids, &place)?,
                None => call,
            };
            thread.add_call_keeping(call, sent, &sequence[sent..]);
            sent = sequence.len();
            sequence.extend(reply);
        }
        Ok(())
    }
}

fn blocks_in(call: &CallEntry) -> impl Iterator<Item = &str> {
    let lists = call.blocks.iter().chain([&call.add, &call.reply]);
    lists.flatten().map(String::as_str)
}

fn block_of(entry: &BlockEntry, in_first_call: bool) -> Block {
    let text = entry.text.text();
    let base = match entry.category {
        Category::ToolCalls => tool_call(None, entry.name.as_deref(), &text.into(), None),
        category => Block::new(entry.role, category, text),
    };
    let usual_origin = match base.origin {
        Origin::Injected if in_first_call => Origin::Start,
        origin => origin,
    };
    // The file has no field for a skill list, so its author says so in the name.
    let name = entry.name.as_deref().unwrap_or_default().to_lowercase();
    let endings = [" list", " listing", " descriptions"];
    Block {
        is_skill_list: entry.category == Category::Skills
            && endings.iter().any(|end| name.ends_with(end)),
        role: entry.role,
        origin: entry.origin.unwrap_or(usual_origin),
        evidence: Evidence::Declared,
        content: if entry.deferred {
            Content::Deferred
        } else {
            Content::Text
        },
        name: plain(&entry.name),
        cause: plain(&entry.cause),
        tool_call_id: plain(&entry.tool_call_id),
        stored_tokens: entry.tokens,
        opens_message: entry.opens_message,
        provenance: (entry.source.is_some() || entry.owner.is_some()).then(|| {
            Box::new(Provenance {
                source: plain(&entry.source),
                owner: entry.owner,
            })
        }),
        ..base
    }
}

impl FrozenBlock {
    /// Gives a block back what its reader knew of it.
    fn restore(&self, block: Block, index: usize, ids: &Ids) -> Result<Block, Fault> {
        let place = format!("block {}", index + 1);
        let replaces = self
            .replaces
            .as_ref()
            .map(|id| ids.one(id, &place))
            .transpose()?;
        if replaces.is_some_and(|other| other >= BlockId::at(index)) {
            return Err(format!(
                "{place} replaces one that is not before it; put that block first"
            ));
        }
        // The keys outlast masking, and the text may not.
        let file_access = self.keys.action.map(|action| FileAccess {
            action,
            files: self
                .keys
                .files
                .iter()
                .map(|file| short_path(file, None))
                .collect(),
            lines_from_top: block
                .file_access
                .as_ref()
                .and_then(|access| access.lines_from_top),
        });
        Ok(Block {
            file_access: file_access.map(Box::new),
            evidence: self.evidence,
            content: self.content,
            subject: plain(&self.subject),
            mark: self.mark,
            replaces,
            keys: Some(Box::new(self.keys.with_files(|file| file.to_string()))),
            ..block
        })
    }
}

impl FrozenCall {
    fn restore(&self, call: Call, index: usize, ids: &Ids, place: &str) -> Result<Call, Fault> {
        let follows = self.follows.map(|number| number as usize);
        if follows.is_some_and(|number| !(1..=index).contains(&number)) {
            return Err(format!(
                "{place} follows no earlier call; correct `follows`, or leave it out"
            ));
        }
        let compaction = Compaction {
            automatic: self.automatic,
            swept: ids.all(&self.swept, place)?,
        };
        Ok(Call {
            prompt: self.prompt,
            fidelity: self.fidelity,
            follows: follows.map(|number| number - 1),
            kind: self.kind,
            model: plain(&self.model),
            reply_reserve: self.reply_reserve,
            inherited: self.inherited,
            compaction: call.compaction.as_ref().map(|_| compaction),
            time: self.time,
            output_only: self.output_only,
            usage: match &self.usage {
                Some(usage) => usage.to_usage(call.reported_tokens()),
                None => call.usage,
            },
            ..call
        })
    }
}
