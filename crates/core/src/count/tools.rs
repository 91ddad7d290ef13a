//! Tool calls and definitions as a model sees them, which is seldom the JSON that a request holds.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::Value;

use super::count_text;
use crate::model::{Block, Category, Content, Family, HarmonyPart, Tokens};

/// How a provider writes tools into the sequence.
#[derive(Clone, Copy, Debug)]
pub enum ToolSyntax {
    /// Definitions as JSON. Each argument as its key and raw value, with this much framing.
    Tagged { per_parameter: Tokens },
    /// Definitions as TypeScript, and arguments as the JSON that the model wrote.
    Harmony,
}

/// A block's text in the form in which it is counted, without its framing.
pub fn text_as_seen(block: &Block, family: Family) -> Cow<'_, str> {
    let rewritten = match (block.category, family.calibration().tool_syntax) {
        _ if block.content == Content::Deferred => Some(String::new()),
        (Category::ToolDefinitions, ToolSyntax::Harmony) => {
            typescript_function(&block.text).map(|function| in_namespace(function, block))
        }
        (Category::ToolCalls, ToolSyntax::Tagged { .. }) => raw_arguments(&block.text),
        _ => None,
    };
    rewritten.map_or(Cow::Borrowed(&block.text), Cow::Owned)
}

/// Each argument starts a line, with its value free of JSON's escapes. None without arguments.
fn raw_arguments(arguments: &str) -> Option<String> {
    let arguments: serde_json::Map<_, _> = serde_json::from_str(arguments).ok()?;
    let line = |(key, value): (String, Value)| match value {
        Value::String(text) => format!("{key}: {text}"),
        other => format!("{key}: {other}"),
    };
    let lines: Vec<_> = arguments.into_iter().map(line).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

pub fn count_call(block: &Block, family: Family) -> Tokens {
    let calibration = family.calibration();
    let mut as_seen = block.name.clone().unwrap_or_default();
    let mut framing = calibration.per_tool_call;
    if let ToolSyntax::Tagged { per_parameter } = calibration.tool_syntax
        && let Ok(Value::Object(arguments)) = serde_json::from_str(&block.text)
    {
        framing += per_parameter * arguments.len();
        for (key, value) in arguments {
            match value {
                Value::String(text) => as_seen.extend([" ", &key, " ", &text]),
                other => as_seen.extend([" ", &key, " ", &other.to_string()]),
            }
        }
    } else {
        as_seen.extend([" ", &block.text]);
    }
    count_text(&as_seen, family) + framing
}

pub fn count_definition(block: &Block, family: Family) -> Tokens {
    count_text(&text_as_seen(block, family), family)
}

fn typescript_function(definition: &str) -> Option<String> {
    let tool: Value = serde_json::from_str(definition).ok()?;
    let function = tool.get("function").unwrap_or(&tool);
    let name = function["name"].as_str()?;
    let parameters = typescript_type(function.get("parameters")?);
    let comment = comment(function);
    Some(format!(
        "{comment}type {name} = (_: {parameters}) => any;\n\n"
    ))
}

/// Where a thread is counted by its template, the definitions share out the text of their namespace.
fn in_namespace(function: String, block: &Block) -> String {
    // One token spans this and the `//` after it, so the later definition holds it.
    const FUNCTION_END: &str = ";\n\n";
    let Some(HarmonyPart::Definition { is_first, is_last }) = block.harmony else {
        return function;
    };
    let start = match is_first {
        true => "# Tools\n\n## functions\n\nnamespace functions {\n\n",
        false => FUNCTION_END,
    };
    match is_last {
        true => [start, &function, "} // namespace functions"].concat(),
        false => [start, function.trim_end_matches(FUNCTION_END)].concat(),
    }
}

fn typescript_type(schema: &Value) -> String {
    let union = |types: Vec<String>| types.join(" | ");
    if let Some(values) = schema["enum"].as_array() {
        return union(values.iter().map(Value::to_string).collect());
    }
    if let Some(options) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        return union(options.iter().map(typescript_type).collect());
    }
    if let Some(items) = schema.get("items") {
        return typescript_type(items) + "[]";
    }
    let Some(properties) = schema["properties"].as_object() else {
        return match schema["type"].as_str() {
            Some("integer") => "number".to_owned(),
            other => other.unwrap_or("any").to_owned(),
        };
    };
    let required = schema["required"].as_array().into_iter().flatten();
    let required: HashSet<_> = required.filter_map(Value::as_str).collect();
    let mut text = String::from("{\n");
    for (key, property) in properties {
        let colon = if required.contains(key.as_str()) {
            ": "
        } else {
            "?: "
        };
        text.extend([
            &comment(property),
            key,
            colon,
            &typescript_type(property),
            ",\n",
        ]);
    }
    text + "}"
}

/// Whether [`typescript_function`] writes this definition just as Harmony does. Harmony has
/// spellings of its own for nested objects, unions, defaults and examples.
pub fn has_plain_schema(definition: &str) -> bool {
    let tool: Value = serde_json::from_str(definition).unwrap_or_default();
    let function = tool.get("function").unwrap_or(&tool);
    let schema = &function["parameters"];
    let keys = ["type", "properties", "required", "additionalProperties"];
    let properties = schema["properties"].as_object();
    function["name"].is_string()
        && schema["type"] == "object"
        && has_only(schema, &keys)
        && properties.is_some_and(|all| all.values().all(is_plain_property))
}

fn is_plain_property(schema: &Value) -> bool {
    let is_one_line = |text: &Value| text.as_str().is_some_and(|it| it.lines().eq([it]));
    let needs_no_escape = |value: &Value| {
        let text = value.as_str();
        text.is_some_and(|it| !it.contains(['"', '\\']) && !it.contains(char::is_control))
    };
    let is_plain_enum = |values: &Value| {
        let values = values.as_array();
        values.is_some_and(|all| !all.is_empty() && all.iter().all(needs_no_escape))
    };
    let (own_keys, is_plain): (&[&str], bool) = match schema["type"].as_str() {
        Some("string") => (
            &["enum", "format"],
            schema.get("enum").is_none_or(is_plain_enum),
        ),
        Some("number" | "integer") => (&["minimum", "maximum"], true),
        Some("boolean") => (&[], true),
        Some("array") => (&["items"], is_plain_property(&schema["items"])),
        _ => return false,
    };
    is_plain
        && has_only(
            schema,
            &[["type", "description"].as_slice(), own_keys].concat(),
        )
        && schema.get("description").is_none_or(is_one_line)
}

fn has_only(schema: &Value, keys: &[&str]) -> bool {
    let fields = schema.as_object();
    fields.is_some_and(|all| all.keys().all(|key| keys.contains(&key.as_str())))
}

fn comment(schema: &Value) -> String {
    let lines = schema["description"].as_str().unwrap_or_default().lines();
    lines.flat_map(|line| ["// ", line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::Role;

    #[test]
    fn claude_sees_raw_values_and_gpt_sees_json() {
        let arguments = r#"{"command":"echo\nhello"}"#;
        let block = Block::new(Role::Assistant, Category::ToolCalls, arguments).named("Run");
        let raw = count_text("Run command echo\nhello", Family::ClaudeTo46);
        assert_eq!(
            count_call(&block, Family::ClaudeTo46),
            raw + Tokens(40 + 15)
        );
        let json = count_text(&format!("Run {arguments}"), Family::Gpt);
        let framing = Family::Gpt.calibration().per_tool_call;
        assert_eq!(count_call(&block, Family::Gpt), json + framing);
    }

    #[test]
    fn gpt_sees_a_definition_as_typescript() {
        let properties = json!({
            "paths": {"type": "array", "items": {"type": "string"}, "description": "Where"},
            "mode": {"type": "string", "enum": ["fast", "all"]},
        });
        let parameters = json!({"type": "object", "properties": properties, "required": ["paths"]});
        let function = json!({"name": "find", "description": "Finds.", "parameters": parameters});
        let definition = json!({"type": "function", "function": function}).to_string();
        let seen = "// Finds.\ntype find = (_: {\n// Where\npaths: string[],\n\
                    mode?: \"fast\" | \"all\",\n}) => any;\n\n";
        assert_eq!(typescript_function(&definition).unwrap(), seen);
        assert_eq!(typescript_function(r#"{"type":"web_search"}"#), None);
    }
}
