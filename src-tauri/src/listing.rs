//! Keeps the start screen's list of sessions up to date.

use std::path::PathBuf;

use ctxview_disk::ListingUpdate;
use tauri::ipc::Channel;
use tokio::sync::watch;

use crate::home::HomeEvent;

pub async fn keep_listing(places: watch::Receiver<Vec<PathBuf>>, events: Channel<HomeEvent>) {
    // Sending fails only when the window has gone.
    ctxview_disk::keep_listing(places, |update| _ = events.send(event_of(update))).await;
}

fn event_of(update: ListingUpdate) -> HomeEvent {
    match update {
        ListingUpdate::Places(roots) => HomeEvent::Places {
            places: roots
                .iter()
                .map(|root| root.display().to_string())
                .collect(),
        },
        ListingUpdate::Listing { listing, unread } => HomeEvent::Listing { listing, unread },
    }
}
