//! Turns the steps of version 1, in lessons and in drafts, into today's. Version 1 had a `lens` and
//! a `layer` where there is now a zoom and a filter, and showed sub-agents and compactions outside the profile.

use ctxview_views::{Panel, ProfileTable};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::Fault;
use crate::file::VERSION;
use crate::step::{Filter, Step, StepView, Zoom};

const NEW_FIELDS: [&str; 5] = ["zoom", "span", "place", "beat", "filter"];

/// The fields that decided what a step of version 1 showed.
#[derive(Default, Deserialize)]
#[serde(default)]
struct OldStep {
    view: StepView,
    lens: Lens,
    layer: Option<u8>,
    panel: Option<String>,
    select: Option<Value>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Lens {
    #[default]
    Sent,
    Chat,
    Layers,
    Plain,
    Roles,
    Messages,
    Template,
    Cache,
    Log,
}

/// Brings a lesson's file up to our version. What is no lesson's shape is left for the parser to name.
pub(crate) fn lesson(file: &mut Value) -> Result<(), Fault> {
    if (file["ctxview_lesson"].as_u64()).is_none_or(|version| version >= VERSION) {
        return Ok(());
    }
    file["ctxview_lesson"] = VERSION.into();
    for (index, fields) in steps_in(file).enumerate() {
        step(fields).map_err(|fault| format!("steps[{index}].{fault}"))?;
    }
    Ok(())
}

/// Brings up to date the `steps` of the app's work on a lesson, which spell out every field.
/// A damaged step is left as it is.
pub fn drafted_steps(work: &mut Value) {
    for fields in steps_in(work) {
        // The app compares steps as text, so their fields get the order of a `Step`.
        if let (Ok(()), Value::Object(mut whole)) = (step(fields), json!(Step::default())) {
            whole.append(fields);
            *fields = whole;
        }
    }
}

fn steps_in(holder: &mut Value) -> impl Iterator<Item = &mut Map<String, Value>> {
    let steps = holder.get_mut("steps").and_then(Value::as_array_mut);
    steps.into_iter().flatten().filter_map(Value::as_object_mut)
}

/// A fault starts with the name of its field.
fn step(fields: &mut Map<String, Value>) -> Result<(), Fault> {
    if fields.get("view").is_some_and(|view| view == "agents") {
        fields.insert("view".into(), json!(StepView::Profile));
        fields.insert("table".into(), json!(ProfileTable::Agents));
    }
    if fields.get("tab").is_some_and(|tab| tab == "compactions") {
        fields.remove("tab");
        if fields.get("view") == Some(&json!(StepView::Eviction)) {
            fields.insert("view".into(), json!(StepView::Profile));
            fields.insert("table".into(), json!(ProfileTable::Compactions));
        }
    }
    let old: OldStep = serde_path_to_error::deserialize(&*fields).map_err(|it| it.to_string())?;
    if old.layer.is_some_and(|layer| !(1..=4).contains(&layer)) {
        return Err("layer: there is no such layer; give one from 1 to 4".into());
    }
    // An author who uses today's fields means today's defaults, whatever version the file states.
    let is_new = NEW_FIELDS.iter().any(|field| fields.contains_key(*field))
        || matches!(old.panel.as_deref(), Some("categories" | "log"));
    let opens_text = old.select.is_some() && !is_new;

    fields.remove("lens");
    fields.remove("layer");
    if old.has_old_panel() {
        fields.remove("panel");
    }
    // No other view showed a lens or a panel.
    if old.view != StepView::Sequence {
        return Ok(());
    }
    let (zoom, filter) = old.zoom_and_filter(opens_text);
    fields.entry("zoom").or_insert(json!(zoom));
    fields.entry("filter").or_insert(json!(filter));
    let shows_categories = match old.panel.as_deref() {
        Some(panel) => panel == "tenants" && old.lens.left_room_for_default_panel(),
        None => !is_new && old.lens.left_room_for_default_panel(),
    };
    if old.lens == Lens::Log {
        fields.insert("panel".into(), json!(Panel::Log));
    } else if opens_text {
        fields.remove("panel");
    } else if shows_categories {
        fields.insert("panel".into(), json!(Panel::Categories));
    }
    Ok(())
}

impl OldStep {
    fn has_old_panel(&self) -> bool {
        matches!(self.panel.as_deref(), Some("tenants" | "map" | "messages"))
    }

    /// `opens_text` says whether the selected block's text stood in place of the panel.
    fn zoom_and_filter(&self, opens_text: bool) -> (Zoom, Filter) {
        let shows_messages = self.panel.as_deref() == Some("messages") && !opens_text;
        let (zoom, filter) = match (self.lens, self.layer) {
            (Lens::Chat, _) => (Zoom::Text, Filter::Conversation),
            (Lens::Layers, Some(1)) => (Zoom::Whole, Filter::Conversation),
            (Lens::Layers, Some(2)) => (Zoom::Whole, Filter::ToolUse),
            (Lens::Layers, Some(3)) => (Zoom::Whole, Filter::Notes),
            (Lens::Plain, _) => (Zoom::Whole, Filter::Plain),
            (Lens::Cache, _) => (Zoom::Whole, Filter::Cache),
            (Lens::Template, _) => (Zoom::Tokens, Filter::Roles),
            (Lens::Messages, _) => (Zoom::Text, Filter::Roles),
            (Lens::Sent | Lens::Layers | Lens::Roles, _) if shows_messages => {
                (Zoom::Text, Filter::Roles)
            }
            (Lens::Roles, _) => (Zoom::Whole, Filter::Roles),
            (Lens::Sent | Lens::Layers | Lens::Log, _) => (Zoom::Whole, Filter::All),
        };
        match zoom {
            Zoom::Whole if opens_text => (Zoom::Text, filter),
            _ => (zoom, filter),
        }
    }
}

impl Lens {
    fn left_room_for_default_panel(self) -> bool {
        matches!(self, Self::Sent | Self::Layers | Self::Roles | Self::Cache)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::file_of;

    /// What a step with these fields, in a file of this version, is saved as, less its call and caption.
    fn migrated(version: u64, mut fields: Value) -> Result<Value, Fault> {
        (fields["call"], fields["caption"]) = (json!(1), json!("Look"));
        let file = file_of(json!({
            "ctxview_lesson": version, "title": "Tea", "blocks": [], "calls": [], "steps": [fields],
        }))?;
        assert_eq!(file.ctxview_lesson, VERSION);
        let mut step = json!(file.steps[0]);
        let fields = step.as_object_mut().unwrap();
        fields.retain(|key, _| key != "call" && key != "caption");
        Ok(step)
    }

    /// Each pair is a step of version 1, and what it becomes.
    fn check(pairs: Value) {
        for pair in pairs.as_array().unwrap() {
            assert_eq!(migrated(1, pair[0].clone()).unwrap(), pair[1], "{pair}");
        }
    }

    #[test]
    fn each_lens_becomes_a_zoom_and_a_filter() {
        check(json!([
            [{"lens": "sent"}, {"panel": "categories"}],
            [{"lens": "chat"}, {"zoom": "text", "filter": "conversation"}],
            [{"lens": "layers", "layer": 1}, {"filter": "conversation", "panel": "categories"}],
            [{"lens": "layers", "layer": 2}, {"filter": "tool_use", "panel": "categories"}],
            [{"lens": "layers", "layer": 3}, {"filter": "notes", "panel": "categories"}],
            [{"lens": "layers", "layer": 4}, {"panel": "categories"}],
            [{"lens": "layers"}, {"panel": "categories"}],
            [{"lens": "plain"}, {"filter": "plain"}],
            [{"lens": "roles"}, {"filter": "roles", "panel": "categories"}],
            [{"lens": "messages"}, {"zoom": "text", "filter": "roles"}],
            [{"lens": "template", "template": "chatml"},
                {"zoom": "tokens", "filter": "roles", "template": "chatml"}],
            [{"lens": "cache", "panel": "growth"}, {"filter": "cache", "panel": "growth"}],
            [{"lens": "log"}, {"panel": "log"}],
        ]));
    }

    #[test]
    fn sub_agents_and_compactions_are_tables_of_the_profile() {
        check(json!([
            [{"view": "agents"}, {"view": "profile", "table": "agents"}],
            [{"view": "eviction", "tab": "compactions"}, {"view": "profile", "table": "compactions"}],
            [{"view": "bytes", "tab": "compactions"}, {"view": "bytes"}],
        ]));
    }

    #[test]
    fn a_panel_stays_where_it_was_visible() {
        check(json!([
            [{}, {"panel": "categories"}],
            [{"panel": "tenants"}, {"panel": "categories"}],
            [{"panel": "map"}, {}],
            [{"panel": "messages"}, {"zoom": "text", "filter": "roles"}],
            [{"lens": "plain", "panel": "tenants"}, {"filter": "plain"}],
            [{"lens": "plain", "panel": "tools"}, {"filter": "plain", "panel": "tools"}],
            [{"lens": "log", "panel": "files"}, {"panel": "log"}],
            [{"view": "eviction", "lens": "chat", "panel": "tenants"}, {"view": "eviction"}],
        ]));
        for panel in "loop growth find files versions tools skills sizes".split(' ') {
            check(json!([[{"panel": panel}, {"panel": panel}]]));
        }
    }

    #[test]
    fn a_selected_blocks_text_is_still_read() {
        check(json!([
            [{"select": "a"}, {"select": "a", "zoom": "text"}],
            [{"select": "a", "panel": "files"}, {"select": "a", "zoom": "text"}],
            [{"select": "a", "panel": "messages"}, {"select": "a", "zoom": "text"}],
            [{"select": "a", "lens": "log"}, {"select": "a", "zoom": "text", "panel": "log"}],
            [{"select": "a", "view": "agents"},
                {"select": "a", "view": "profile", "table": "agents"}],
        ]));
    }

    #[test]
    fn todays_fields_hold_in_a_file_that_says_version_one() {
        check(json!([
            [{"zoom": "tokens"}, {"zoom": "tokens"}],
            [{"select": "a", "span": 900, "panel": "files"},
                {"select": "a", "span": 900, "panel": "files"}],
            [{"select": "a", "panel": "categories"}, {"select": "a", "panel": "categories"}],
            [{"lens": "chat", "zoom": "blocks"}, {"zoom": "blocks", "filter": "conversation"}],
            [{"beat": "sent", "panel": "tenants"}, {"beat": "sent", "panel": "categories"}],
        ]));
    }

    #[test]
    fn version_two_is_taken_as_it_is() {
        assert_eq!(migrated(2, json!({})), Ok(json!({})));
        let fault = migrated(2, json!({"lens": "chat"})).unwrap_err();
        assert!(fault.contains("unknown field `lens`"), "{fault}");
    }
}
