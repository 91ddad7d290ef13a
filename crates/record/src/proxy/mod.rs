//! The proxy: it listens on loopback, and passes requests and replies on unchanged.

mod copy;
mod forward;
#[cfg(target_os = "linux")]
mod owner;
mod upstream;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;

pub use self::copy::{CopiedBody, Event, Exchange};
use self::forward::Forwarder;
use self::upstream::Clients;
use crate::routes::Routes;

pub struct Listener {
    pub address: SocketAddr,
    socket: std::net::TcpListener,
}

pub struct Proxy(Runtime);

impl Listener {
    pub fn bind() -> io::Result<Self> {
        let socket = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let address = socket.local_addr()?;
        Ok(Self { address, socket })
    }

    pub fn serve(self, routes: Routes, events: Sender<Event>) -> io::Result<Proxy> {
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime = runtime.worker_threads(1).enable_all().build()?;
        let listener = runtime.block_on(async { TcpListener::from_std(self.socket) })?;
        let forwarder = Arc::new(Forwarder::new(routes, Clients::new()?, events));
        runtime.spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => _ = tokio::spawn(serve(stream, forwarder.clone())),
                    // No more files can be opened just now.
                    Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
                }
            }
        });
        Ok(Proxy(runtime))
    }
}

impl Proxy {
    /// Replies that are still under way are recorded as far as they have come.
    pub fn stop(self) {
        // The lookup of a host's name cannot be cancelled.
        self.0.shutdown_timeout(Duration::from_secs(1));
    }
}

async fn serve(stream: TcpStream, forwarder: Arc<Forwarder>) {
    #[cfg(target_os = "linux")]
    match (stream.local_addr(), stream.peer_addr()) {
        (Ok(own), Ok(peer)) if !owner::is_other_user(own, peer) => {}
        _ => return,
    }
    // Without it, each piece of a reply could wait for the one before to be acknowledged.
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| forwarder.answer(request));
    let mut server = http1::Builder::new();
    server.preserve_header_case(true).auto_date_header(false);
    let connection = server.serve_connection(TokioIo::new(stream), service);
    // The agent sees a broken connection as it would have without the proxy.
    let _ = connection.with_upgrades().await;
}
