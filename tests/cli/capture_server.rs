//! Captures in which the request is not what the model received.

use serde_json::{Value, json};

use crate::claude_log::{message, read_call, text, tool, tool_result};
use crate::home::{Home, assert_says, column, json_lines};

fn user(content: &str) -> Value {
    json!({"role": "user", "content": content})
}

fn answer(text: &str) -> Value {
    json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
}

fn problem_lines(home: &Home) -> Value {
    column(&home.report()["problems"], "line")
}

#[test]
fn an_anthropic_thread_is_joined_and_a_gap_stays_in_its_later_calls() {
    let turn = |id: &str, previous: &str, prompt: &str| {
        let thread = json!({"type": "continue", "previous_message_id": previous});
        json!({"request": {"thread": thread, "messages": [user(prompt)]},
               "response": {"id": id, "content": [text(&format!("Reply {id}"))]}})
    };
    let mut first = turn("m1", "", "Figs?");
    first["request"]["thread"] = json!({"type": "create"});
    first["request"]["system"] = "Be brief.".into();
    let whole = Home::with(json_lines(&[first, turn("m2", "m1", "Plums?")]));
    assert_eq!(whole.texts(2), ["Be brief.", "Figs?", "Reply m1", "Plums?"]);
    assert_eq!(whole.calls("missing"), json!([[], []]));

    let late = Home::with(json_lines(&[
        turn("m2", "m1", "Plums?"),
        turn("m3", "m2", "Pears?"),
    ]));
    assert_eq!(late.texts(2), ["Plums?", "Reply m2", "Pears?"]);
    assert_eq!(late.calls("missing")[1][0], "earlier_messages");
    assert_eq!(problem_lines(&late), json!([1]));
}

#[test]
fn an_openai_conversation_is_whole_if_its_creation_or_its_count_shows_so() {
    let turn = |prompt: &str, tokens: u32| {
        json!({"request": {"model": "gpt-5", "conversation": {"id": "c1"}, "input": prompt},
               "response": {"id": "", "output": [answer("Yes.")], "usage": {"input_tokens": tokens}}})
    };
    let creation = json!({"url": "/v1/conversations", "request": {"items": [user("Figs?")]}, "response": {"id": "c1"}});
    let created = Home::with(json_lines(&[
        creation,
        turn("Plums?", 900),
        turn("Pears?", 910),
    ]));
    assert_eq!(created.texts(2), ["Figs?", "Plums?", "Yes.", "Pears?"]);
    assert_eq!(problem_lines(&created), json!([]));
    assert_eq!(created.calls("response_id"), json!([null, null]));

    assert_eq!(Home::with(turn("Plums?", 9)).calls("missing"), json!([[]]));
    assert_eq!(
        Home::with(turn("Plums?", 900)).calls("missing")[0][0],
        "earlier_messages"
    );
}

#[test]
fn reasoning_has_its_reported_size_when_it_comes_back_by_reference() {
    let reasoning = json!({"type": "reasoning", "id": "rs1", "summary": [{"text": "A plan"}]});
    let call = json!({"type": "function_call", "call_id": "c1", "name": "read", "arguments": "{}"});
    let usage = json!({"input_tokens": 9, "output_tokens_details": {"reasoning_tokens": 700}});
    let input = json!([user("Look"), {"type": "item_reference", "id": "rs1"}, call,
                       {"type": "function_call_output", "call_id": "c1", "output": "ok"}]);
    let home = Home::with(json_lines(&[
        json!({"request": {"model": "gpt-5", "input": "Look"},
               "response": {"id": "r1", "output": [reasoning, call], "usage": usage}}),
        json!({"model": "gpt-5", "input": input}),
    ]));

    assert_eq!(home.texts(2), ["Look", "", "{}", "ok"]);
    assert_eq!(home.ids(2), ["b1", "b2", "b3", "b4"]);
    assert_eq!(home.calls("categories")[1]["thinking"], 700);
}

#[test]
fn geminis_cached_content_is_joined_or_missing() {
    let contents = |text: &str| json!([{"role": "user", "parts": [{"text": text}]}]);
    let creation = json!({"request": {"model": "gemini-2.5-pro", "contents": contents("A book"),
                                      "systemInstruction": {"parts": [{"text": "Be brief."}]}},
                          "response": {"name": "cachedContents/a"}});
    let request = json!({"cachedContent": "cachedContents/a", "contents": contents("Sum up")});

    let joined = Home::with(json_lines(&[creation, request.clone()]));
    assert_eq!(joined.texts(1), ["Be brief.", "A book", "Sum up"]);
    assert_eq!(joined.calls("missing"), json!([[]]));
    let alone = Home::with(request);
    assert_eq!(alone.json("find log.jsonl book")["answer"], "cannot_tell");
    assert_eq!(problem_lines(&alone), json!([1]));
}

#[test]
fn a_compaction_by_the_server_removes_what_the_request_still_holds() {
    let reply = [
        json!({"type": "compaction", "content": "Fruit so far."}),
        text("On."),
    ];
    let messages = [
        user("Figs?"),
        message("assistant", &[text("Yes.")]),
        user("Go on."),
        message("assistant", &reply),
        user("More."),
    ];
    let passes = json!([{"type": "compaction", "input_tokens": 400}, {"type": "message", "input_tokens": 20}]);
    let request = |length: usize| json!({"system": "Be brief.", "messages": messages[..length]});
    let home = Home::with(json_lines(&[
        json!({"request": request(1), "response": {"content": [text("Yes.")]}}),
        json!({"request": request(3), "response": {"content": reply, "usage": {"iterations": passes}}}),
        request(5),
    ]));

    assert_eq!(home.texts(2), ["Be brief.", "Fruit so far."]);
    assert_eq!(
        home.texts(3),
        ["Be brief.", "Fruit so far.", "On.", "More."]
    );
    assert_eq!(home.calls("reported_tokens"), json!([null, 20, null]));
    assert_eq!(home.calls("compacted"), json!([false, true, false]));
    assert_eq!(home.calls("prompt"), json!([1, 2, 3]));
    assert_eq!(home.json("find log.jsonl Figs")["answer"], "removed");
    assert_eq!(
        column(&home.json("report log.jsonl#side")["calls"], "kind"),
        json!(["compaction"])
    );
    let summarised = &home.json("show log.jsonl#side --call 1")["blocks"];
    assert_eq!(
        column(summarised, "origin"),
        json!(["start", "typed", "model", "typed"])
    );
}

#[test]
fn the_edits_in_a_streamed_reply_clear_the_oldest_results_that_are_not_excluded() {
    let memory = json!({"type": "tool_use", "id": "t0", "name": "memory", "input": {}});
    let messages = [
        user("Look"),
        message(
            "assistant",
            &[memory, read_call("t1", "a"), read_call("t2", "b")],
        ),
        message(
            "user",
            &[
                tool_result("t0", "notes"),
                tool_result("t1", "figs"),
                tool_result("t2", "plums"),
            ],
        ),
    ];
    let edit = json!({"type": "clear_tool_uses_20250919", "exclude_tools": ["memory"], "cleared_tool_uses": 1});
    let request = json!({"messages": messages, "context_management": {"edits": [edit]}});
    let event = json!({"type": "message_delta", "context_management": {"applied_edits": [edit]}});
    let home = Home::with(json_lines(&[
        request.clone(),
        json!({"request": request, "response": format!("data: {event}\n\n")}),
    ]));

    assert_eq!(home.texts(2)[4..], ["notes", "", "plums"]);
    assert_eq!(home.json("find log.jsonl figs")["answer"], "removed");
}

#[test]
fn an_edit_keeps_the_thinking_of_the_last_turns() {
    let thought = |words: &str| {
        message(
            "assistant",
            &[json!({"type": "thinking", "thinking": words})],
        )
    };
    let edit =
        json!({"type": "clear_thinking_20251015", "keep": {"type": "thinking_turns", "value": 1}});
    let home = Home::with(
        json!({"model": "claude-opus-4-6", "context_management": {"edits": [edit]},
        "messages": [user("A"), thought("old"), user("B"), thought("new"), user("C")]}),
    );

    assert_eq!(home.texts(1), ["A", "B", "new", "C"]);
}

#[test]
fn anthropics_hosted_results_are_input_and_load_deferred_tools() {
    let result = |kind: &str, content: Value| json!({"type": format!("{kind}_tool_result"), "tool_use_id": kind, "content": content});
    let pdf = json!({"type": "document", "source": {"type": "base64", "data": "QUJD".repeat(500)}});
    let parts = [
        result(
            "web_search",
            json!([{"type": "web_search_result", "title": "Figs", "encrypted_content": "QUJD".repeat(500)}]),
        ),
        result(
            "web_fetch",
            json!({"type": "web_fetch_result", "content": pdf}),
        ),
        result(
            "bash_code_execution",
            json!({"type": "bash_code_execution_result", "stdout": "4", "stderr": "", "content": []}),
        ),
        result(
            "tool_search",
            json!({"type": "tool_search_tool_search_result", "tool_references": [{"type": "tool_reference", "tool_name": "Prune"}]}),
        ),
    ];
    let deferred = |name| {
        let mut tool = tool(name);
        tool["defer_loading"] = true.into();
        tool
    };
    let tools = [
        json!({"type": "web_search_20250305", "name": "web_search"}),
        deferred("Prune"),
        deferred("Sow"),
    ];
    let home = Home::with(json!({"model": "claude-opus-4-6", "tools": tools,
        "messages": [user("Look"), message("assistant", &parts), user("Thanks")]}));

    assert_eq!(home.texts(1)[4..], ["Figs", "", "", "4", "Prune", "Thanks"]);
    let tokens = column(&home.blocks(1), "tokens");
    assert_eq!([1, 2, 5].map(|at| tokens[at] != 0), [true, false, true]);
    assert_eq!(home.calls("missing"), json!([["hosted_tools"]]));
}

#[test]
fn openais_hosted_results_lists_and_schemas_are_input() {
    let schema = json!({"type": "json_schema", "schema": {"type": "object"}});
    let home = Home::with(
        json!({"model": "gpt-5", "text": {"format": schema}, "input": [
            user("Look"),
            {"type": "mcp_list_tools", "tools": [{"name": "look"}]},
            {"type": "mcp_call", "id": "m1", "name": "look", "arguments": "{}", "output": "figs"},
            {"type": "file_search_call", "id": "f1", "queries": ["a"], "results": [{"filename": "a.txt", "text": "plums"}]},
        ]}),
    );

    let expected = [
        "system system Response schema",
        "user user",
        "developer tool_definitions look",
        "assistant tool_calls look",
        "tool tool_results look",
        "assistant tool_calls file_search",
        "tool tool_results file_search",
    ];
    assert_eq!(home.labels(1), expected);
    assert_eq!(home.texts(1)[4..], ["figs", r#"["a"]"#, "a.txt\nplums"]);
}

#[test]
fn ollamas_streams_give_the_count_the_window_the_reply_and_the_time() {
    let stream = |pieces: [Value; 2]| {
        let last = json!({"done": true, "created_at": "2026-10-01T00:00:00.5Z", "prompt_eval_count": 12, "context": [1, 2]});
        json_lines(&[&pieces[..], &[last]].concat())
    };
    let generated = stream(["Fi", "gs"].map(|text| json!({"response": text, "done": false})));
    let generate = Home::with(json_lines(&[
        json!({"url": "/api/generate", "request": {"model": "m", "prompt": "A fruit?", "options": {"num_ctx": 2048}}, "response": generated}),
        json!({"url": "/api/generate", "request": {"model": "m", "prompt": "More?", "context": [1, 2]}}),
    ]));
    assert_eq!(generate.texts(2), ["A fruit?", "Figs", "More?"]);
    let call = &generate.report()["calls"][0];
    assert_eq!(call["reported_tokens"], 12);
    assert_eq!(call["limit"]["window"], 2048);

    let calls = json!([{"function": {"name": "look", "arguments": {}}}]);
    let pieces = [json!({"content": "Wait"}), json!({"tool_calls": calls})];
    let said = stream(pieces.map(|message| json!({"message": message, "done": false})));
    let history = json!([user("Look"), {"role": "assistant", "content": "Wait", "tool_calls": calls}, {"role": "tool", "content": "figs"}]);
    let chat = Home::with(json_lines(&[
        json!({"request": {"model": "m", "messages": [user("Look")]}, "response": {"body": said}}),
        json!({"model": "m", "messages": history}),
    ]));
    assert_eq!(chat.ids(2), ["b1", "b2", "b3", "b4"]);
    assert_eq!(
        column(&chat.blocks(2), "tool_call_id"),
        json!([null, null, "look", "look"])
    );
}

#[test]
fn an_unknown_part_is_kept_and_reported_once_in_every_shape() {
    let part = json!({"type": "hologram", "data": "QUJD".repeat(100)});
    let in_result = json!({"type": "tool_result", "tool_use_id": "t1", "content": [part]});
    for request in [
        json!({"messages": [user("Look"), {"role": "user", "content": [part]}]}),
        json!({"messages": [user("Look"), {"role": "user", "content": [in_result]}]}),
        json!({"messages": [user("Look"), {"role": "hologram", "content": "Hi"}]}),
        json!({"model": "gpt-5", "input": [user("Look"), part]}),
        json!({"contents": [{"parts": [{"text": "Look"}, {"hologram": {}}]}]}),
    ] {
        let home = Home::with(json_lines(&[request.clone(), request]));
        let (block, problems) = (&home.blocks(1)[1], &home.report()["problems"]);
        assert_eq!(block["category"], "other");
        assert!(!block["text"].to_string().contains("QUJD"));
        assert_eq!(column(problems, "line"), json!([1]));
        assert_says(&problems.to_string(), "`hologram`");
    }
}

#[test]
fn the_other_threads_of_a_file_are_named_and_are_no_problem() {
    let request = |prompt| json!({"messages": [user(prompt)]});
    let home = Home::with(json_lines(&["Figs?", "Plums?"].map(request)));

    assert_says(&home.run("report log.jsonl").stderr, "log.jsonl#2");
    assert_eq!(home.report()["other_threads"], json!(["log.jsonl#2"]));
    assert_eq!(home.report()["problems"], json!([]));
    assert_eq!(
        home.json("report log.jsonl#2")["other_threads"],
        json!(["log.jsonl"])
    );
}
