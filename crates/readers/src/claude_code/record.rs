//! The fields of a log's record that ctxview uses. All others, about half of a log, are passed over.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::long_strings::LongStrings;
use super::record_fields::{Rare, Text};
use crate::record::parse_records;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Record<'a> {
    #[serde(rename = "type")]
    pub kind: Text<'a>,
    pub subtype: Text<'a>,
    pub uuid: Text<'a>,
    pub parent_uuid: Text<'a>,
    pub logical_parent_uuid: Text<'a>,
    pub session_id: Text<'a>,
    pub request_session_id: Text<'a>,
    pub forked_from: Rare,
    pub agent_id: Text<'a>,
    pub is_sidechain: Value,
    pub timestamp: Text<'a>,
    pub cwd: Text<'a>,
    pub version: Text<'a>,

    pub message: Option<Message<'a>>,
    pub request_id: Text<'a>,
    pub request_ref: Text<'a>,
    pub requested_model: Text<'a>,
    #[serde(rename = "costUSD")]
    pub cost: Rare,
    pub is_api_error_message: Rare,
    pub is_meta: Rare,
    pub is_compact_summary: Rare,
    #[serde(rename = "sourceToolUseID")]
    pub source_tool_use_id: Text<'a>,

    pub attachment: Rare,
    pub rendered: Rare,
    pub rendered_role: Text<'a>,

    pub content: Rare,
    pub is_display_only: Rare,
    pub compact_metadata: Rare,
    pub microcompact_metadata: Rare,
    pub context_usage: Rare,
    pub model_usage: Rare,
    pub custom_title: Text<'a>,
    pub ai_title: Text<'a>,

    /// The harness's own copy of a tool's result, which is not sent.
    tool_use_result: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Message<'a> {
    pub id: Text<'a>,
    pub model: Text<'a>,
    pub content: Value,
    pub stop_reason: Text<'a>,
    /// Unparsed, because the lines of a reply mostly repeat it.
    pub usage: Option<&'a RawValue>,
    pub context_management: Rare,
    pub diagnostics: Rare,
}

impl Record<'_> {
    /// Gives the record in `json` to `read`. None if `json` is some other value than an object.
    pub fn with<T>(
        json: &str,
        read: impl FnOnce(&mut Record) -> T,
    ) -> serde_json::Result<Option<T>> {
        let is_object = json.starts_with('{');
        if is_object
            && let Some((rest, long)) = LongStrings::take_out(json)
            && let Ok(record) = &mut serde_json::from_str::<Record>(&rest)
            && record.put_back(long)
        {
            return Ok(Some(read(record)));
        }
        match serde_json::from_str(json) {
            Ok(ref mut record) if is_object => return Ok(Some(read(record))),
            Err(error) if !error.is_data() => return Err(error),
            _ => {}
        }
        // Valid JSON may still repeat a key, or have a `message` that is no object.
        let Value::Object(mut fields) = serde_json::from_str(json)? else {
            return Ok(None);
        };
        fields.retain(|key, value| key != "message" || value.is_object());
        let json = Value::Object(fields).to_string();
        Ok(Some(read(&mut serde_json::from_str(&json)?)))
    }

    /// Tells whether the record is whole again.
    fn put_back(&mut self, mut long: LongStrings) -> bool {
        long.pass_over(self.tool_use_result.map_or("", RawValue::get));
        let content = self.message.as_mut().map(|it| &mut it.content);
        let others = [&mut self.attachment, &mut self.rendered, &mut self.content];
        let others = others.into_iter().filter_map(Rare::get_mut);
        let mut fields = content.into_iter().chain(others);
        fields.all(|field| long.put_back(field).is_some()) && long.are_all_found()
    }

    /// For a look at a line whose damage is not reported.
    pub fn peek(line: &[u8], mut read: impl FnMut(&mut Record)) {
        let json = str::from_utf8(line.trim_ascii()).unwrap_or_default();
        if Record::with(json, &mut read).is_ok() {
            return;
        }
        for record in parse_records(line) {
            // What `Value` wrote is valid JSON.
            let _ = Record::with(&record.to_string(), &mut read);
        }
    }

    pub fn is_of_side_request(&self) -> bool {
        // Some versions log a summary or a suggested prompt as a sub-agent with such an id.
        const ID_STARTS: [&str; 2] = ["acompact-", "aprompt_suggestion-"];
        let id = self.agent_id.get().unwrap_or_default();
        ID_STARTS.iter().any(|start| id.starts_with(start))
    }

    pub fn is_dialogue(&self) -> bool {
        matches!(self.kind.get(), Some("user" | "assistant"))
    }

    pub fn message_id(&self) -> Option<&str> {
        self.message.as_ref()?.id.get()
    }

    pub fn message_content(&self) -> &Value {
        self.message.as_ref().map_or(&Value::Null, |it| &it.content)
    }

    pub fn model(&self) -> Option<&str> {
        self.message.as_ref()?.model.get()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_long_text_is_whole_in_whichever_field() {
        let long = "a \"line\"\n".repeat(200);
        let read = |fields: Value| {
            let texts = |it: &mut Record| (it.message_content().clone(), it.ai_title.owned());
            Record::with(&fields.to_string(), texts).unwrap().unwrap()
        };
        let mut fields = json!({"message": {"content": [long]}, "toolUseResult": {"stdout": long}});
        assert_eq!(read(fields.clone()), (json!([long]), None));
        fields["aiTitle"] = long.as_str().into();
        assert_eq!(read(fields), (json!([long]), Some(long)));
    }

    #[test]
    fn an_odd_field_costs_that_field_only() {
        let read = |json: &str| {
            let fields = |record: &mut Record| (record.cwd.owned(), record.message.is_some());
            Record::with(json, fields).unwrap()
        };
        let expected = Some((Some(r"C:\lab".to_owned()), false));
        assert_eq!(read(r#"{"cwd": "C:\\lab", "uuid": [7]}"#), expected);
        assert_eq!(read(r#"{"cwd": "x", "cwd": "C:\\lab"}"#), expected);
        assert_eq!(read(r#"{"message": "hi", "cwd": "C:\\lab"}"#), expected);
        assert_eq!(read(r#"{"cwd": " ", "message": {}}"#), Some((None, true)));
        assert_eq!(read(r#"["user"]"#), None);
    }
}
