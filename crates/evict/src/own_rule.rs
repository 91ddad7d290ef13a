//! The strategy that ranks by a student's script. It acts as `largest-first` does, so the shared rules hold.

use std::cell::RefCell;
use std::collections::HashMap;

use ctxview_core::model::Category;
use ctxview_core::text::excerpt;

use crate::context::{Context, Rule};
use crate::entry::Unit;
use crate::keys::attached_file;
use crate::misses::Needs;
use crate::script::{Facts, Script, ScriptFault};

/// Well within the longest string of a script.
const LONGEST_NAME: usize = 500;

pub fn start<'a>(source: &str, needs: &'a Needs) -> Rule<'a> {
    let script = Script::compile(source);
    let names = RefCell::default();
    Box::new(move |context: &mut Context| {
        let made_room =
            script
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|script| match context.fits() {
                    true => Ok(()),
                    false => make_room(context, script, needs, &mut names.borrow_mut()),
                });
        context.fault = made_room.err();
    })
}

/// `names` keeps what never changes about each unit.
fn make_room(
    context: &mut Context,
    script: &Script,
    needs: &Needs,
    names: &mut HashMap<u32, Facts>,
) -> Result<(), ScriptFault> {
    let (now, mut scored) = (context.call(), Vec::new());
    for unit in context.middle() {
        let named = names
            .entry(unit.place.unit)
            .or_insert_with(|| names_of(context, &unit));
        let facts = Facts {
            tokens: unit.tokens.0.try_into().unwrap_or(i64::MAX),
            age: now as i64 - i64::from(unit.place.call),
            idle: now as i64 - needs.last_use(unit.place, now) as i64,
            uses: needs.uses(unit.place, now) as i64,
            ..named.clone()
        };
        scored.push((script.score(facts)?, unit));
    }
    scored.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    let units: Vec<_> = scored.into_iter().map(|(_, unit)| unit).collect();
    context.remove_until_it_fits(&units);
    Ok(())
}

/// A step is named by its results, and by its first tool and file.
fn names_of(context: &Context, unit: &Unit) -> Facts {
    let blocks: Vec<_> = context.blocks_of(unit).collect();
    let has = |category: &Category| blocks.iter().any(|block| block.category == *category);
    let category = [
        Category::ToolResults,
        Category::ToolCalls,
        Category::Assistant,
    ]
    .into_iter()
    .find(has);
    let mut tool_calls = blocks
        .iter()
        .filter(|block| block.category == Category::ToolCalls);
    let file = blocks.iter().find_map(|block| match &block.file_access {
        Some(access) => access.files.first().cloned(),
        None => attached_file(block, context.thread()),
    });
    let short = |name: Option<String>| excerpt(&name.unwrap_or_default(), LONGEST_NAME).into();
    Facts {
        category: category.unwrap_or(unit.category).key().into(),
        tool: short(tool_calls.find_map(|block| block.name.clone())),
        file: short(file),
        ..Facts::default()
    }
}
