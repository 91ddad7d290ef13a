//! OpenAI Responses requests that send only what is new, and name the response that they continue.

use std::collections::HashMap;

use ctxview_core::model::{Call, Fidelity};
use serde_json::{Value, json};

use crate::json::Fields;

/// What the server keeps of one request: its input and output, but not its instructions or tools.
struct Link {
    /// Always an earlier link, so a chain cannot loop.
    previous: Option<usize>,
    items: Vec<Value>,
    has_output: bool,
}

#[derive(Default)]
pub struct Chains {
    links: Vec<Link>,
    by_response: HashMap<String, usize>,
}

impl Chains {
    /// Puts the turns that the server holds before the input. Returns whether they are all known.
    pub fn complete(&mut self, body: &mut Value, response: &Value, call: &mut Call) -> bool {
        let named = body.text("previous_response_id");
        let previous = named.and_then(|id| self.by_response.get(id)).copied();
        let is_whole = named.is_none() || previous.is_some_and(|at| self.links[at].has_output);
        if named.is_some() {
            call.fidelity = Fidelity::Rebuilt;
        }
        let input = match &body["input"] {
            Value::String(text) => vec![json!({"role": "user", "content": text})],
            _ => body.list("input").to_vec(),
        };
        if let (Some(_), Some(field)) = (previous, body.get_mut("input")) {
            *field = [self.history(previous), input.clone()].concat().into();
        }
        if let Some(id) = call.response_id.clone().filter(|_| body["store"] != false) {
            self.by_response.insert(id, self.links.len());
            self.links.push(Link {
                previous,
                items: [&input, response.list("output")].concat(),
                has_output: response["output"].is_array(),
            });
        }
        is_whole
    }

    fn history(&self, last: Option<usize>) -> Vec<Value> {
        let chain: Vec<_> = std::iter::successors(last, |at| self.links[*at].previous).collect();
        let links = chain.into_iter().rev().map(|at| &self.links[at]);
        links.flat_map(|link| link.items.iter().cloned()).collect()
    }
}
