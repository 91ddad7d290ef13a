//! Finding a session's parent and sub-agents.

use std::fs;
use std::path::{Path, PathBuf};

use ctxview_disk::{AgentFamily, Library, Session, ThreadRef};
use serde_json::json;

use crate::claude_log::Log;
use crate::samples::Sample;

fn family(reference: &str) -> AgentFamily {
    AgentFamily::of(
        &Session::open(ThreadRef::parse(reference)).unwrap(),
        &ctxview_core::model_table::ModelTable::bundled().into(),
    )
}

fn children(family: &AgentFamily) -> Vec<&str> {
    family
        .children
        .iter()
        .map(|child| &*child.reference)
        .collect()
}

fn write(folder: &Path, path: &str, text: impl ToString) -> String {
    let path: PathBuf = folder.join(path).components().collect();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text.to_string()).unwrap();
    path.display().to_string()
}

#[test]
fn parent_and_child_find_each_other_in_separate_files() {
    for place in [
        "agent-a1.jsonl",
        "main/subagents/agent-a1.jsonl",
        "main/subagents/workflows/w/agent-a1.jsonl",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let parent = write(
            folder.path(),
            "main.jsonl",
            Log::new().user("Delegate").reply(100, "Yes"),
        );
        let mut log = Log::new();
        log.user("Search")
            .reply(40, "Found")
            .set_on_all(json!({"isSidechain": true, "agentId": "a1"}));
        let child = write(folder.path(), place, &log);

        let families = [family(&parent), family(&child)];
        for family in &families {
            assert_eq!(
                (&family.parent.reference, children(family)),
                (&parent, vec![&*child])
            );
            assert_eq!(
                family.agents(&Default::default()).unwrap().children[0]
                    .agent
                    .first
                    .0,
                40
            );
            assert!(!family.is_stale());
        }
        write(folder.path(), place, log.user("More"));
        assert!(families.iter().all(AgentFamily::is_stale));
    }
}

#[test]
fn a_sub_agent_that_starts_after_midnight_is_found() {
    let rollout = |header: serde_json::Value| {
        let message = json!({"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Go"}]});
        let line = |kind, payload| json!({"timestamp": "2026-03-31T23:59:00Z", "type": kind, "payload": payload});
        format!(
            "{}\n{}\n",
            line("session_meta", header),
            line("response_item", message)
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let parent = write(
        folder.path(),
        "2026/03/31/a.jsonl",
        rollout(json!({"id": "a"})),
    );
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": "a"}}});
    let child = write(
        folder.path(),
        "2026/04/01/b.jsonl",
        rollout(json!({"id": "b", "source": source})),
    );
    assert_eq!(children(&family(&parent)), [&child]);
    assert_eq!(family(&child).parent.reference, parent);
}

#[test]
fn a_lessons_sub_agents_belong_to_its_first_session() {
    let calls = json!([{"add": ["ask"]}]);
    let lesson = json!({
        "ctxview_lesson": 1,
        "title": "Two",
        "blocks": [{"id": "ask", "role": "user", "category": "user", "text": "Look"}],
        "calls": calls,
        "sessions": [
            {"id": "other", "name": "Other", "calls": calls},
            {"id": "helper", "name": "Helper", "sub_agent": true, "calls": calls},
        ],
    });
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "lesson.json", lesson);
    let helper = format!("{path}#helper");
    assert_eq!(children(&family(&path)), [&helper]);
    assert_eq!(family(&helper).parent.reference, path);
    assert!(family(&format!("{path}#other")).children.is_empty());
}

#[test]
fn every_sub_agent_that_a_sample_lists_is_in_its_parents_family() {
    let mut found = 0;
    for sample in Sample::all() {
        let store = sample.store();
        let mut library = Library::default();
        library.scan(&[store.refs()[0].path.clone()]);
        for entry in library.listing().sessions {
            if let Some(parent) = &entry.parent {
                assert!(
                    children(&family(parent)).contains(&&*entry.reference),
                    "{entry:?}"
                );
                found += 1;
            }
        }
    }
    assert!(found > 3, "{found}");
}
