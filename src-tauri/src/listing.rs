//! Keeps the start screen's list of sessions up to date.

use std::path::PathBuf;

use ctxview_store::{Library, Listing, Watch};
use tauri::ipc::Channel;
use tokio::sync::watch;
use tokio::task::block_in_place;

use crate::home::HomeEvent;

pub async fn keep_listing(mut places: watch::Receiver<Vec<PathBuf>>, events: Channel<HomeEvent>) {
    let mut library = Library::default();
    loop {
        let roots = places.borrow_and_update().clone();
        let names = roots.iter().map(|root| root.display().to_string());
        // Sending fails only when the window has gone.
        let _ = events.send(HomeEvent::Places {
            places: names.collect(),
        });
        tokio::select! {
            biased;
            Ok(()) = places.changed() => {}
            () = follow(&mut library, &roots, &events) => {}
        }
    }
}

/// Sends a listing after each batch of files and each change, if it differs from the last.
async fn follow(library: &mut Library, roots: &[PathBuf], events: &Channel<HomeEvent>) {
    let mut watch = block_in_place(|| Watch::folders(roots));
    let mut sent: Option<(Listing, usize)> = None;
    block_in_place(|| library.begin_scan(roots));
    loop {
        block_in_place(|| {
            library.scan_on();
            let news = (library.listing(), library.unread());
            if sent.as_ref() != Some(&news) {
                let (listing, unread) = sent.insert(news).clone();
                let _ = events.send(HomeEvent::Listing { listing, unread });
            }
        });
        if library.unread() > 0 {
            tokio::task::yield_now().await;
            continue;
        }
        match watch.changed().await {
            Some(paths) => block_in_place(|| library.rescan(&paths)),
            None => block_in_place(|| library.begin_scan(roots)),
        }
    }
}
