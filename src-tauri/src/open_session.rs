//! The open session: who may use it when, and the task that counts it and follows its log.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use ctxview_backend::{locked, opening};
use ctxview_core::mask::Privacy;
use ctxview_disk::watching::Watch;
use ctxview_disk::{model_table, parse_ref};
use ctxview_session::{Failure, Request, Response, Session, ThreadRef, Update};
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, Window};
use tokio::sync::{Mutex, watch};
use tokio::task::block_in_place;
use tokio::time::timeout;

use crate::editing;
use crate::presenting::NOTES;

/// The longest wait for the UI to draw an update. A hidden app draws nothing.
const LONGEST_DRAWING: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct OpenSessions(std::sync::Mutex<HashMap<Slot, Arc<OpenSession>>>);

/// Each slot holds one session, which no other disturbs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Main,
    /// The one that the speaker notes draw the next picture from.
    Preview,
    /// One that slides are drawn from, off screen. The UI numbers its stages.
    Stage(u32),
}

impl Slot {
    fn of(window: &Window, stage: Option<u32>) -> Self {
        match stage {
            Some(number) => Self::Stage(number),
            None if window.label() == NOTES => Self::Preview,
            None => Self::Main,
        }
    }
}

/// Both locks are fair, so a request waits for at most one batch of counting.
#[derive(Default)]
struct OpenSession {
    current: Mutex<Option<Followed>>,
    /// How many simulations were asked for. A newer one cancels all simulating.
    simulations: AtomicU32,
}

struct Followed {
    shared: Arc<Shared>,
    task: JoinHandle<()>,
}

struct Shared {
    session: Mutex<Session>,
    updates: Channel<Update>,
    /// The revision of the last update that the UI has drawn.
    drawn: watch::Sender<u32>,
}

impl Drop for Followed {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Shared {
    /// Does some work on the session, and sends the UI whatever that changed.
    fn work<T>(&self, job: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = self.session.blocking_lock();
        let outcome = job(&mut session);
        if let Some(update) = session.take_update() {
            // Sending fails only when the UI has gone.
            let _ = self.updates.send(update);
        }
        outcome
    }

    async fn wait_until_drawn(&self) {
        let sent = self.session.lock().await.revision();
        let mut drawn = self.drawn.subscribe();
        let _ = timeout(LONGEST_DRAWING, drawn.wait_for(|drawn| *drawn >= sent)).await;
    }

    async fn follow(self: Arc<Self>, mut watch: Option<Watch>) {
        // Counting takes every core, which the first picture needs more.
        if self.session.lock().await.is_counting() {
            self.wait_until_drawn().await;
        }
        let catch_up = |session: &mut Session| {
            session.refresh();
            session.count_some();
            session.is_counting()
        };
        loop {
            match (block_in_place(|| self.work(catch_up)), &mut watch) {
                (true, _) => tokio::task::yield_now().await,
                (false, Some(watch)) => {
                    // In a burst of writes, updates would otherwise queue up faster than they are drawn.
                    self.wait_until_drawn().await;
                    watch.changed().await;
                }
                (false, None) => return,
            }
        }
    }
}

impl OpenSession {
    /// A slot that was never opened, or was closed, gives one without a session.
    fn of(app: &AppHandle, slot: Slot) -> Arc<Self> {
        let slots = locked(&app.state::<OpenSessions>().inner().0);
        slots.get(&slot).cloned().unwrap_or_default()
    }

    fn to_fill(app: &AppHandle, slot: Slot) -> Arc<Self> {
        let mut slots = locked(&app.state::<OpenSessions>().inner().0);
        slots.entry(slot).or_default().clone()
    }

    fn with<T>(&self, job: impl FnOnce(Option<&mut Session>) -> T) -> T {
        match &*self.current.blocking_lock() {
            Some(followed) => followed.shared.work(|session| job(Some(session))),
            None => job(None),
        }
    }
}

/// For work that can do without a session.
pub fn with_optional<T>(app: &AppHandle, job: impl FnOnce(Option<&mut Session>) -> T) -> T {
    OpenSession::of(app, Slot::Main).with(job)
}

pub fn note_drawn(app: &AppHandle, revision: u32) {
    if let Some(followed) = &*OpenSession::of(app, Slot::Main).current.blocking_lock() {
        followed.shared.drawn.send_replace(revision);
    }
}

pub fn close(app: &AppHandle) {
    *OpenSession::of(app, Slot::Main).current.blocking_lock() = None;
    editing::stop(app);
}

pub fn close_preview(app: &AppHandle) {
    let open = OpenSession::of(app, Slot::Preview);
    spawn(async move { *open.current.lock().await = None });
}

pub fn close_stage(app: &AppHandle, stage: u32) {
    // The session is freed after the lock, for which every request waits.
    let closed = locked(&app.state::<OpenSessions>().inner().0).remove(&Slot::Stage(stage));
    drop(closed);
}

#[tauri::command]
pub async fn ask(
    app: AppHandle,
    window: Window,
    stage: Option<u32>,
    request: Request,
) -> Result<Response, Failure> {
    let open = OpenSession::of(&app, Slot::of(&window, stage));
    let simulations = &open.simulations;
    let added = u32::from(matches!(request, Request::Simulate { .. }));
    let own = simulations.fetch_add(added, Ordering::Relaxed) + added;
    let is_cancelled = || simulations.load(Ordering::Relaxed) != own;
    let answer = |session: Option<&mut Session>| {
        session
            .ok_or_else(Failure::no_session)?
            .ask_until(request, &is_cancelled)
    };
    block_in_place(|| open.with(answer))
}

/// Gives the ref if it is that of a file on screen, which belongs among the recent ones.
pub async fn open(
    app: &AppHandle,
    window: &Window,
    stage: Option<u32>,
    reference: &str,
    privacy: Privacy,
    updates: Channel<Update>,
) -> Result<Option<ThreadRef>, Failure> {
    let slot = Slot::of(window, stage);
    let open = OpenSession::to_fill(app, slot);
    let mut current = open.current.lock().await;
    *current = None;
    block_in_place(|| {
        let reference = parse_ref(reference);
        let session = if editing::is_edited_lesson(&reference) {
            let (log, window) = editing::with(app, |it| (it.log(None), it.window))?;
            Session::new(log?, model_table().0.into(), window)
        } else {
            if slot == Slot::Main {
                editing::stop(app);
            }
            opening::session(&reference)?
        };
        let is_live = session.log().is_live();
        // Slides show a log as it was when they were asked for.
        let watch = (is_live && stage.is_none()).then(|| Watch::files(&session.log().files()));
        let shared = Arc::new(Shared {
            session: Mutex::new(session),
            updates,
            // Only the main window tells what it has drawn, so no other slot is waited for.
            drawn: watch::Sender::new(if slot == Slot::Main { 0 } else { u32::MAX }),
        });
        // The first update waits for one batch of counting, which spares it a correction of every call.
        shared.work(|session| {
            session.set_privacy(privacy);
            session.count_some();
        });
        let task = spawn(shared.clone().follow(watch));
        *current = Some(Followed { shared, task });
        Ok((is_live && slot == Slot::Main).then_some(reference))
    })
}
