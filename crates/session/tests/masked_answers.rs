//! Every text in an answer is `MaskedText`, so that no view can hand out a word which no mask has seen.

use std::any::{TypeId, type_name};
use std::collections::HashSet;

use ctxview_core::mask::MaskedText;
use ctxview_core::model::Problem;
use ctxview_session::Response;
use ctxview_views::{SessionUpdate, Tail, ThreadReference};
use ts_rs::{Config, TS, TypeVisitor};

/// Collects the types that carry text which no mask has seen.
#[derive(Default)]
struct BareText {
    seen: HashSet<TypeId>,
    path: Vec<&'static str>,
    found: Vec<String>,
}

impl TypeVisitor for BareText {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let allowed = [
            TypeId::of::<MaskedText>(),
            TypeId::of::<&'static str>(),
            // Visited as what `&'static str` points to. An `Arc<str>` is found by itself.
            TypeId::of::<str>(),
            TypeId::of::<ThreadReference>(),
        ];
        if allowed.contains(&TypeId::of::<T>()) {
            return;
        }
        self.path.push(type_name::<T>());
        if T::name(&Config::new()) == "string" {
            self.found.push(self.path.join(" > "));
        } else if self.seen.insert(TypeId::of::<T>()) {
            T::visit_dependencies(self);
            T::visit_generics(self);
        }
        self.path.pop();
    }
}

fn bare_text_in<T: TS + 'static>() -> Vec<String> {
    let mut visitor = BareText::default();
    visitor.visit::<T>();
    visitor.found
}

#[test]
fn no_answer_has_a_bare_string() {
    assert_eq!(bare_text_in::<(Response, SessionUpdate)>(), [""; 0]);
}

#[test]
fn a_string_is_found_deep_in_a_type() {
    assert!(!bare_text_in::<Tail<Option<Problem>>>().is_empty());
}
