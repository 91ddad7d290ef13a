//! The open session's commands.

use std::sync::Arc;
use std::time::Duration;

use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::{BlockId, Tokens};
use ctxview_disk::{
    Answer, Question, Session, Settings, ThreadRef, Viewer, ViewerUpdate, Watch, model_table,
};
use ctxview_views::{BlockDetail, ByteView, TokenPage};
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::ipc::Channel;
use tauri::{AppHandle, State};
use tokio::sync::{Mutex, watch};
use tokio::task::block_in_place;
use tokio::time::timeout;

/// The longest wait for the window to draw an update. A hidden window draws nothing.
const LONGEST_DRAWING: Duration = Duration::from_secs(1);

/// Both locks are fair, so a question waits for at most one batch of counting.
#[derive(Default)]
pub struct Viewing(Mutex<Option<Open>>);

struct Open {
    viewer: Arc<Mutex<Viewer>>,
    updates: Channel<ViewerUpdate>,
    following: JoinHandle<()>,
    /// The revision of the last update that the window has drawn.
    drawn: watch::Sender<u32>,
}

impl Drop for Open {
    fn drop(&mut self) {
        self.following.abort();
    }
}

impl Viewing {
    pub async fn ask<T>(&self, question: impl FnOnce(&mut Viewer) -> T) -> Result<T, String> {
        let open = self.0.lock().await;
        let open = open.as_ref().ok_or("no session is open")?;
        Ok(work(&open.viewer, &open.updates, question).await)
    }

    /// For work that can do without a session.
    pub async fn ask_if_open<T>(&self, question: impl FnOnce(Option<&mut Viewer>) -> T) -> T {
        match &*self.0.lock().await {
            Some(open) => work(&open.viewer, &open.updates, |viewer| question(Some(viewer))).await,
            None => block_in_place(|| question(None)),
        }
    }

    /// For work whose words may leave the machine.
    pub async fn ask_masked<T>(
        &self,
        question: impl FnOnce(&mut Viewer, &Mask) -> T,
    ) -> Result<T, String> {
        let with_mask = |viewer: &mut Viewer| {
            let mask = viewer.session().mask(Privacy::Masked);
            mask.map(|mask| question(viewer, &mask))
        };
        self.ask(with_mask)
            .await?
            .map_err(|error| error.to_string())
    }
}

/// Does some work on the viewer, and sends the window whatever that changed.
async fn work<T>(
    viewer: &Mutex<Viewer>,
    updates: &Channel<ViewerUpdate>,
    job: impl FnOnce(&mut Viewer) -> T,
) -> T {
    let mut viewer = viewer.lock().await;
    block_in_place(|| {
        let answer = job(&mut viewer);
        if let Some(update) = viewer.take_update() {
            // It fails only when the window has gone.
            let _ = updates.send(update);
        }
        answer
    })
}

async fn follow(
    viewer: Arc<Mutex<Viewer>>,
    updates: Channel<ViewerUpdate>,
    mut watch: Option<Watch>,
    mut drawn: watch::Receiver<u32>,
) {
    // Counting takes every core, which the window needs first.
    if viewer.lock().await.is_counting() {
        wait_until_drawn(&viewer, &mut drawn).await;
    }
    loop {
        let catch_up = |viewer: &mut Viewer| {
            viewer.refresh();
            viewer.count_some();
            viewer.is_counting()
        };
        match (work(&viewer, &updates, catch_up).await, &mut watch) {
            (true, _) => tokio::task::yield_now().await,
            (false, Some(watch)) => {
                // In a burst of writes, updates would otherwise queue up faster than they are drawn.
                wait_until_drawn(&viewer, &mut drawn).await;
                watch.changed().await;
            }
            (false, None) => return,
        }
    }
}

async fn wait_until_drawn(viewer: &Mutex<Viewer>, drawn: &mut watch::Receiver<u32>) {
    let sent = viewer.lock().await.revision();
    let _ = timeout(LONGEST_DRAWING, drawn.wait_for(|drawn| *drawn >= sent)).await;
}

#[tauri::command]
pub async fn open_session(
    app: AppHandle,
    viewing: State<'_, Viewing>,
    reference: String,
    privacy: Privacy,
    updates: Channel<ViewerUpdate>,
) -> Result<(), String> {
    let mut open = viewing.0.lock().await;
    *open = None;
    let reference = ThreadRef::parse(&reference);
    let window = Settings::load()
        .ok()
        .and_then(|settings| settings.window_of(&reference));
    let session = block_in_place(|| Session::open(reference)).map_err(|error| error.to_string())?;
    let files = session.is_live().then(|| Watch::files(&session.files()));
    let recent = session.is_live().then(|| session.reference().clone());
    let viewer = block_in_place(|| Viewer::new(session, Arc::new(model_table().0), window));
    let viewer = Arc::new(Mutex::new(viewer));
    // The first update waits for one batch of counting, which spares it a correction of every call.
    let prepare = |viewer: &mut Viewer| {
        viewer.set_privacy(privacy);
        viewer.count_some();
    };
    work(&viewer, &updates, prepare).await;
    let drawn = watch::Sender::new(0);
    let following = spawn(follow(
        viewer.clone(),
        updates.clone(),
        files,
        drawn.subscribe(),
    ));
    *open = Some(Open {
        viewer,
        updates,
        following,
        drawn,
    });
    drop(open);
    // The session is open, whether or not the list of recent files can be kept.
    if recent
        .is_some_and(|recent| Settings::change(|settings| settings.note_opened(&recent)).is_ok())
    {
        let _ = crate::menu::list_recent(&app);
    }
    Ok(())
}

#[tauri::command]
pub async fn set_privacy(viewing: State<'_, Viewing>, privacy: Privacy) -> Result<(), String> {
    viewing.ask(|viewer| viewer.set_privacy(privacy)).await
}

#[tauri::command]
pub async fn turn_to(viewing: State<'_, Viewing>, thread: Option<String>) -> Result<(), String> {
    viewing.ask(|viewer| viewer.turn_to(thread)).await
}

#[tauri::command]
pub async fn explain(viewing: State<'_, Viewing>, question: Question) -> Result<Answer, String> {
    viewing.ask(|viewer| viewer.answer(question)).await?
}

#[tauri::command]
pub async fn close_session(viewing: State<'_, Viewing>) -> Result<(), String> {
    *viewing.0.lock().await = None;
    Ok(())
}

#[tauri::command]
pub async fn look_at(viewing: State<'_, Viewing>, call: usize) -> Result<(), String> {
    viewing.ask(|viewer| viewer.look_at(call)).await
}

#[tauri::command]
pub async fn note_drawn(viewing: State<'_, Viewing>, revision: u32) -> Result<(), String> {
    if let Some(open) = &*viewing.0.lock().await {
        open.drawn.send_replace(revision);
    }
    Ok(())
}

#[tauri::command]
pub async fn declare_window(
    viewing: State<'_, Viewing>,
    window: Option<Tokens>,
) -> Result<(), String> {
    let declare = |viewer: &mut Viewer| {
        viewer.declare_window(window);
        Settings::change(|settings| settings.declare_window(viewer.session().reference(), window))
    };
    viewing
        .ask(declare)
        .await?
        .map_err(|error| error.to_string())
}

#[tauri::command]
pub async fn block_detail(
    viewing: State<'_, Viewing>,
    block: BlockId,
    call: usize,
    from: usize,
) -> Result<Option<BlockDetail>, String> {
    viewing
        .ask(|viewer| viewer.block_detail(block, call, from))
        .await
}

#[tauri::command]
pub async fn block_tokens(
    viewing: State<'_, Viewing>,
    block: BlockId,
    call: usize,
    from: usize,
) -> Result<Option<TokenPage>, String> {
    viewing
        .ask(|viewer| viewer.block_tokens(block, call, from))
        .await
}

#[tauri::command]
pub async fn bytes(viewing: State<'_, Viewing>, call: usize) -> Result<Option<ByteView>, String> {
    viewing.ask(|viewer| viewer.session().bytes(call)).await
}
