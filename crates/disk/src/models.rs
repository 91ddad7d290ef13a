//! `models.json`, in which users correct or extend the table of models.

use ctxview_core::model_table::ModelTable;

use crate::Error;
use crate::own_files::{config_file, invalid, read_if_present};

/// The bundled table with the user's laid over it, and what was wrong with theirs, if anything.
pub fn model_table() -> (ModelTable, Option<Error>) {
    let path = config_file("models.json");
    let mut table = ModelTable::bundled();
    let invalid = |error| invalid(&path, error);
    let outcome = read_if_present(&path)
        .and_then(|own| own.map_or(Ok(()), |own| table.override_with(&own).map_err(invalid)));
    (table, outcome.err())
}
