//! The eviction view's commands.

use std::sync::atomic::{AtomicU32, Ordering};

use ctxview_core::model::Tokens;
use ctxview_disk::EvictionReply;
use ctxview_evict::{CompactionView, Options, Run, StrategyName};
use ctxview_views::{EvictionQuery, Sweep};
use tauri::State;

use crate::viewing::Viewing;

/// The number of the newest simulation that was asked for. Work for any other stops.
#[derive(Default)]
pub struct Newest(AtomicU32);

impl Newest {
    fn is_past(&self, number: u32) -> bool {
        self.0.load(Ordering::Relaxed) != number
    }
}

/// Null if a newer request has cancelled it.
#[tauri::command]
pub async fn simulate(
    viewing: State<'_, Viewing>,
    newest: State<'_, Newest>,
    query: EvictionQuery,
    known: Option<u32>,
) -> Result<Option<EvictionReply>, String> {
    let own = newest.0.fetch_add(1, Ordering::Relaxed).wrapping_add(1);
    viewing
        .ask(|viewer| viewer.simulate(&query, known, &|| newest.is_past(own)))
        .await
}

/// It gives way to any simulation, as the slider must not wait for the chart.
#[tauri::command]
pub async fn sweep(
    viewing: State<'_, Viewing>,
    newest: State<'_, Newest>,
    options: Options,
) -> Result<Option<Sweep>, String> {
    let last = newest.0.load(Ordering::Relaxed);
    viewing
        .ask(|viewer| viewer.sweep(&options, &|| newest.is_past(last)))
        .await
}

#[tauri::command]
pub async fn digest_text(
    viewing: State<'_, Viewing>,
    strategy: StrategyName,
    budget: Tokens,
    options: Options,
    digest: usize,
) -> Result<Option<String>, String> {
    let run = Run {
        strategy,
        budget,
        options: &options,
        fact: None,
    };
    viewing.ask(|viewer| viewer.digest_text(run, digest)).await
}

#[tauri::command]
pub async fn compaction(
    viewing: State<'_, Viewing>,
    call: usize,
) -> Result<Option<CompactionView>, String> {
    viewing.ask(|viewer| viewer.compaction(call)).await
}
