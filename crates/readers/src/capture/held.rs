//! What a provider's server holds between requests, which then only name it.

use std::collections::HashMap;
use std::sync::Arc;

use ctxview_core::count::count_block;
use ctxview_core::model::{Call, Family, Fidelity, Missing, Tokens};
use serde_json::{Value, json};

use super::profile::hash;
use super::shape::Shape;
use super::socket::SOCKET_REQUEST;
use crate::json::{Fields, one_or_many};
use crate::wire::openai_responses::{ReasoningSizes, request_blocks};

const LACKS_TURNS: &str = "this request continues a conversation that the server holds and the capture \
    does not, so the earlier turns are not shown; start the capture before the conversation";
const LACKS_ITEMS: &str = "this request refers to items that the server holds and the capture does not, \
    so they are not shown; start the capture before the conversation";
const LACKS_CACHE: &str = "this request uses cached content whose creation the capture does not hold, \
    so that content is not shown";
/// More than a provider puts around one block.
const MOST_FRAMING: Tokens = Tokens(12);

/// What the server keeps of one request: its messages and its reply.
#[derive(Default)]
struct Link {
    /// Always an earlier link, so a chain cannot loop.
    previous: Option<usize>,
    items: Vec<Value>,
    /// The `system` and the `tools` of an Anthropic thread.
    head: Arc<Value>,
    /// The capture lacks something of this link or of an earlier one.
    has_gap: bool,
    lacks_reply: bool,
}

#[derive(Default)]
pub struct Held {
    links: Vec<Link>,
    /// By the id of a response, or of the conversation that the link ends.
    by_name: HashMap<String, usize>,
    /// The link of each item that has an id, and the item's place in it.
    items: HashMap<String, (usize, usize)>,
    /// The requests that made Gemini's caches, by the cache's id.
    caches: HashMap<String, Value>,
    pub reasoning: ReasoningSizes,
}

/// How a request is tied to the others that the server holds.
struct Ties {
    /// The field of the request that has its messages.
    field: &'static str,
    continued: Option<String>,
    /// The names by which later requests can continue this one.
    names: Vec<String>,
    reply: Option<Vec<Value>>,
}

impl Held {
    /// Takes note of a request that only stores something, and says whether it was one.
    pub fn store(&mut self, path: &str, request: &Value, response: &Value) -> bool {
        let cache = response.text("name").and_then(cache_id);
        if cache.is_some() || path.ends_with("/cachedContents") {
            // Reading a cache, or changing its expiry, gives its name too.
            if let Some(id) = cache {
                let made = self.caches.entry(id.to_owned());
                made.or_insert_with(|| request.clone());
            }
            return true;
        }
        let is_created = path.ends_with("/conversations") || response["object"] == "conversation";
        let extended = (path.strip_suffix("/items"))
            .and_then(|path| path.rsplit_once("/conversations/"))
            .map(|(_, id)| id);
        let Some(id) = extended.or(response.text("id").filter(|_| is_created)) else {
            return false;
        };
        let previous = self.by_name.get(id).copied();
        let starts = path.is_empty() || path.ends_with("/conversations");
        let link = Link {
            previous,
            items: request.list("items").to_vec(),
            has_gap: previous.map_or(!starts, |at| self.lacks_something(at)),
            ..Link::default()
        };
        self.add(link, vec![id.to_owned()]);
        true
    }

    /// Puts what the server holds into the request, and names in the call what is not known.
    /// Returns a problem for the first call that lacks it.
    pub fn complete(
        &mut self,
        shape: Shape,
        body: &mut Value,
        response: &Value,
        call: &mut Call,
    ) -> Option<&'static str> {
        let ties = match shape {
            Shape::Gemini => return self.join_cache(body, call),
            Shape::Responses => responses_ties(body, response, call),
            Shape::Messages => thread_ties(body, response, call),
            Shape::Prompt => context_ties(body, response),
        };
        if ties.continued.is_none() && ties.names.is_empty() && shape != Shape::Responses {
            return None;
        }
        let mut input = match body.take_field(ties.field) {
            Value::String(text) => vec![json!({"role": "user", "content": text})],
            Value::Array(items) => items,
            _ => Vec::new(),
        };
        let has_items = self.resolve_references(&mut input, call);
        let previous = ties.continued.as_ref().and_then(|it| self.by_name.get(it));
        let previous = previous.copied();
        body[ties.field] = [self.history(previous), input.clone()].concat().into();
        let head = self.join_head(body, previous);

        let has_turns = match previous {
            Some(at) => !self.links[at].lacks_reply,
            None => ties.continued.is_none() || self.starts_conversation(body, call),
        };
        let has_gap =
            !(has_items && has_turns) || previous.is_some_and(|at| self.links[at].has_gap);
        if ties.continued.is_some() {
            call.fidelity = Fidelity::Rebuilt;
        }
        call.missing
            .extend(has_gap.then_some(Missing::EarlierMessages));
        if !ties.names.is_empty() {
            let lacks_reply = ties.reply.is_none();
            input.extend(ties.reply.unwrap_or_default());
            let link = Link {
                previous,
                items: input,
                head,
                has_gap,
                lacks_reply,
            };
            self.add(link, ties.names);
        }
        match (has_turns, has_items) {
            (false, _) => Some(LACKS_TURNS),
            (_, false) => Some(LACKS_ITEMS),
            _ => None,
        }
    }

    fn add(&mut self, link: Link, names: Vec<String>) {
        let at = self.links.len();
        for (place, item) in link.items.iter().enumerate() {
            if let Some(id) = id_in(&item["id"]).filter(|_| !is_reference(item)) {
                self.items.insert(id, (at, place));
            }
        }
        self.by_name
            .extend(names.into_iter().map(|name| (name, at)));
        self.links.push(link);
    }

    fn lacks_something(&self, link: usize) -> bool {
        self.links[link].has_gap || self.links[link].lacks_reply
    }

    fn history(&self, last: Option<usize>) -> Vec<Value> {
        let chain: Vec<_> = std::iter::successors(last, |at| self.links[*at].previous).collect();
        let links = chain.into_iter().rev().map(|at| &self.links[at]);
        links.flat_map(|link| link.items.iter().cloned()).collect()
    }

    /// Returns whether all the items that are referred to are known.
    fn resolve_references(&self, input: &mut [Value], call: &mut Call) -> bool {
        let mut has_all = true;
        for item in input.iter_mut().filter(|item| is_reference(item)) {
            call.fidelity = Fidelity::Rebuilt;
            match item.text("id").and_then(|id| self.items.get(id)) {
                Some((link, place)) => *item = self.links[*link].items[*place].clone(),
                None => {
                    item["type"] = "item_reference".into();
                    has_all = false;
                }
            }
        }
        has_all
    }

    /// A request in an Anthropic thread that has no `system` or no `tools` is taken to keep the thread's.
    fn join_head(&self, body: &mut Value, previous: Option<usize>) -> Arc<Value> {
        if !body["thread"].is_object() {
            return Arc::default();
        }
        let before = previous.map_or_else(Arc::default, |at| self.links[at].head.clone());
        for key in ["system", "tools"] {
            if body[key].is_null() {
                body[key] = before[key].clone();
            }
        }
        let head = json!({"system": body["system"], "tools": body["tools"]});
        if head == *before { before } else { head.into() }
    }

    /// Whether an OpenAI conversation that is met for the first time was empty: the provider counted
    /// no more than this request holds.
    fn starts_conversation(&self, body: &Value, call: &Call) -> bool {
        let reported = call.reported_tokens();
        let Some(reported) = reported.filter(|_| conversation_of(body).is_some()) else {
            return false;
        };
        let family = Family::of(call.model.as_deref());
        let blocks = request_blocks(body, &self.reasoning);
        let sizes = blocks
            .iter()
            .map(|it| count_block(it, family) + MOST_FRAMING);
        reported <= sizes.sum()
    }

    fn join_cache(&self, body: &mut Value, call: &mut Call) -> Option<&'static str> {
        let name = body
            .first_of(&["cachedContent", "cached_content"])
            .and_then(id_in)?;
        call.fidelity = Fidelity::Rebuilt;
        let Some(cache) = self.caches.get(cache_id(&name).unwrap_or(&name)) else {
            call.missing.extend([
                Missing::SystemPrompt,
                Missing::ToolDefinitions,
                Missing::EarlierMessages,
            ]);
            return Some(LACKS_CACHE);
        };
        for key in ["systemInstruction", "system_instruction", "tools"] {
            if let Some(value) = cache.first_of(&[key]) {
                body[key] = value.clone();
            }
        }
        let contents = [&cache["contents"], &body["contents"]].map(one_or_many);
        body["contents"] = contents.concat().into();
        None
    }
}

/// A blank id names nothing.
pub fn id_in(id: &Value) -> Option<String> {
    let id = id.as_str().filter(|id| !id.trim().is_empty())?;
    Some(id.to_owned())
}

pub fn conversation_of(body: &Value) -> Option<String> {
    id_in(&body["conversation"]).or_else(|| id_in(&body["conversation"]["id"]))
}

fn cache_id(name: &str) -> Option<&str> {
    Some(name.rsplit_once("cachedContents/")?.1)
}

/// A reference may leave out its type.
fn is_reference(item: &Value) -> bool {
    let is_bare = item["id"].is_string() && item.first_of(&["type", "role"]).is_none();
    is_bare || item["type"] == "item_reference"
}

/// OpenAI keeps the input and the output, but not the instructions or the tools.
fn responses_ties(body: &Value, response: &Value, call: &Call) -> Ties {
    let conversation = conversation_of(body);
    // A WebSocket holds its responses even where nothing is stored.
    let is_held = body["store"] != false || body["type"] == SOCKET_REQUEST;
    let stored = call.response_id.clone().filter(|_| is_held);
    let warm_up = (body["generate"] == false).then(Vec::new);
    Ties {
        field: "input",
        continued: id_in(&body["previous_response_id"]).or(conversation.clone()),
        names: stored.into_iter().chain(conversation).collect(),
        reply: response["output"].as_array().cloned().or(warm_up),
    }
}

fn thread_ties(body: &Value, response: &Value, call: &Call) -> Ties {
    let thread = &body["thread"];
    let continues = thread["type"] == "continue";
    let is_held = continues || thread["type"] == "create";
    let content = response.first_of(&["content"]).filter(|_| is_held);
    Ties {
        field: "messages",
        continued: continues.then(|| id_in(&thread["previous_message_id"]).unwrap_or_default()),
        names: Vec::from_iter(call.response_id.clone().filter(|_| is_held)),
        reply: content.map(|content| vec![json!({"role": "assistant", "content": content})]),
    }
}

/// Ollama returns the history as token ids, which the next request sends back.
fn context_ties(body: &Value, response: &Value) -> Ties {
    let name_of = |holder: &Value| {
        let tokens = Some(holder.list("context")).filter(|tokens| !tokens.is_empty())?;
        Some(format!("context {}", hash(tokens)))
    };
    let text = response.text("response");
    Ties {
        field: "messages",
        continued: name_of(body),
        names: Vec::from_iter(name_of(response)),
        reply: text.map(|text| vec![json!({"role": "assistant", "content": text})]),
    }
}
