use ctxview_core::count::Family;
use ctxview_core::model_table::ModelTable;

/// A name for `model` that tells no more than `shown`, its masked name, and is counted like it.
pub fn public_name(model: &str, shown: &str, table: &ModelTable) -> String {
    if model == shown {
        return model.to_owned();
    }
    let family = Family::of(Some(model));
    let in_table = table
        .public_name(model)
        .filter(|name| Family::of(Some(name)) == family);
    in_table.unwrap_or_else(|| family.example().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_name_gives_way_to_a_public_one_of_its_family() {
        let name = |model| public_name(model, "model 1", &ModelTable::bundled());
        assert_eq!(name("orchard/claude-haiku-4-5"), "claude-haiku-4-5");
        assert_eq!(name("orchard/claude-haiku-9"), "claude-haiku-9");
        for model in [
            "x-claude-3",
            "claude-x-9-9",
            "x-gpt-x",
            "gpt-3-x",
            "x-gemma",
            "x-qwen",
            "x-mistral",
            "x",
        ] {
            assert!(!name(model).contains('x'));
            assert_eq!(Family::of(Some(&name(model))), Family::of(Some(model)));
        }
    }
}
