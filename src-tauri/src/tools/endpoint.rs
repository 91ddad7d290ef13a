//! The model endpoint, which is off until the user sets it up.

use std::sync::atomic::{AtomicU32, Ordering};

use ctxview_core::mask::Mask;
use ctxview_core::model::Tokens;
use ctxview_disk::{Endpoint, Settings, Viewer};
use ctxview_evict::{Options, Run, StrategyName};
use ctxview_labs::digests::DigestRequest;
use ctxview_labs::endpoint::Client;
use tauri::State;
use tokio::task::block_in_place;

use super::message;
use crate::viewing::Viewing;

/// How often the user has cancelled. A request stops waiting when it rises.
#[derive(Default)]
pub struct Cancellations(AtomicU32);

fn client(endpoint: Endpoint) -> Result<Client, String> {
    Client::new(endpoint, |name| std::env::var(name).ok()).map_err(message)
}

#[tauri::command]
pub fn endpoint() -> Result<Option<Endpoint>, String> {
    Ok(Settings::load().map_err(message)?.endpoint)
}

/// Null switches it off.
#[tauri::command]
pub fn endpoint_set(endpoint: Option<Endpoint>) -> Result<(), String> {
    endpoint.clone().map(client).transpose()?;
    Settings::change(|settings| settings.endpoint = endpoint).map_err(message)
}

#[tauri::command]
pub async fn endpoint_ask(
    cancellations: State<'_, Cancellations>,
    prompt: String,
) -> Result<String, String> {
    let count = || cancellations.0.load(Ordering::Relaxed);
    let before = count();
    let client = client(endpoint()?.ok_or("No model endpoint is set up. Set one up first.")?)?;
    block_in_place(|| client.ask(&prompt, &|| count() != before)).map_err(message)
}

#[tauri::command]
pub fn endpoint_cancel(cancellations: State<Cancellations>) {
    cancellations.0.fetch_add(1, Ordering::Relaxed);
}

#[tauri::command]
pub async fn digest_request(
    viewing: State<'_, Viewing>,
    budget: Tokens,
    options: Options,
    digest: usize,
) -> Result<Option<DigestRequest>, String> {
    let run = Run {
        strategy: StrategyName::Summarise,
        budget,
        options: &options,
        fact: None,
    };
    let request = |viewer: &mut Viewer, mask: &Mask| {
        let digests = viewer.digests(run)?;
        DigestRequest::of(viewer.source(), digests.get(..=digest)?, mask)
    };
    viewing.ask_masked(request).await
}
