//! Finding a session's parent and sub-agents.

use std::fs;
use std::path::{Path, PathBuf};

use ctxview_disk::{Library, open_log, parse_ref};
use ctxview_session::{Session, relatives, request};
use serde_json::json;

use crate::claude_log::Log;
use crate::files::session_of;
use crate::samples::Sample;

/// The refs of the parent and of its sub-agents.
fn relatives_of(reference: &str) -> (String, Vec<String>) {
    let (parent, sub_agents) =
        relatives::parent_and_sub_agents(&open_log(&parse_ref(reference)).unwrap());
    (
        parent.to_string(),
        sub_agents.iter().map(ToString::to_string).collect(),
    )
}

fn total_sent_by_sub_agent(session: &mut Session) -> u64 {
    let agents = session.ask(request::Agents {}).unwrap().unwrap();
    agents.children[0].agent.totals.sent.0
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

        let mut sessions = [&parent, &child].map(|reference| {
            assert_eq!(
                relatives_of(reference),
                (parent.clone(), vec![child.clone()])
            );
            session_of(open_log(&parse_ref(reference)).unwrap())
        });
        assert_eq!(sessions.each_mut().map(total_sent_by_sub_agent), [40, 40]);

        log.user("More")
            .reply(60, "Found more")
            .set_on_all(json!({"isSidechain": true, "agentId": "a1"}));
        write(folder.path(), place, &log);
        sessions.iter_mut().for_each(Session::refresh);
        assert_eq!(sessions.each_mut().map(total_sent_by_sub_agent), [100, 100]);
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
    assert_eq!(relatives_of(&parent).1, [&*child]);
    assert_eq!(relatives_of(&child).0, parent);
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
    assert_eq!(relatives_of(&path).1, [&*helper]);
    assert_eq!(relatives_of(&helper).0, path);
    assert!(relatives_of(&format!("{path}#other")).1.is_empty());
}

#[test]
fn every_sub_agent_that_a_sample_lists_is_found_from_its_parent() {
    let mut found = 0;
    for sample in Sample::all() {
        let store = sample.store();
        let mut library = Library::default();
        library.scan(&[store.refs()[0].path.clone()]);
        for entry in library.listing().sessions {
            if let Some(parent) = &entry.parent {
                assert!(
                    relatives_of(parent).1.contains(&entry.reference),
                    "{entry:?}"
                );
                found += 1;
            }
        }
    }
    assert!(found > 3, "{found}");
}
