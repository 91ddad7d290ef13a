//! Answers one request: with the upstream's reply, or with the reason why there is none.

use std::convert::Infallible;
use std::error::Error;
use std::sync::mpsc::Sender;

use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{CONNECTION, CONTENT_TYPE, HOST, HeaderValue, ORIGIN, UPGRADE};
use hyper::upgrade::OnUpgrade;
use hyper::{HeaderMap, Method, Request, Response, StatusCode, Uri, Version};
use hyper_util::rt::TokioIo;
use serde_json::json;

use super::copy::{Body, CopiedBody, Event, Exchange, Pending};
use super::upstream::Clients;
use crate::routes::Routes;

/// Headers that belong to one connection, and not to the request.
const OF_CONNECTION: [&str; 5] = [
    "connection",
    "keep-alive",
    "proxy-connection",
    "proxy-authorization",
    "transfer-encoding",
];

pub struct Forwarder {
    routes: Routes,
    clients: Clients,
    events: Sender<Event>,
}

impl Forwarder {
    pub fn new(routes: Routes, clients: Clients, events: Sender<Event>) -> Self {
        Self {
            clients,
            routes,
            events,
        }
    }

    pub async fn answer(&self, request: Request<Incoming>) -> Result<Response<Body>, Infallible> {
        let Some((uri, path)) = self.target_of(&request) else {
            return Ok(refusal(
                StatusCode::FORBIDDEN,
                "this proxy serves only the agent that it started",
            ));
        };
        let wants_socket = request.headers().get(UPGRADE);
        let wants_socket =
            wants_socket.is_some_and(|it| it.as_bytes().eq_ignore_ascii_case(b"websocket"));
        if wants_socket && self.routes.refuses_sockets {
            return Ok(refusal(
                StatusCode::UPGRADE_REQUIRED,
                "only HTTP is recorded",
            ));
        }
        let host = uri.authority().map(ToString::to_string).unwrap_or_default();
        let reply = self.forward(request, uri, path, wants_socket).await;
        Ok(reply.unwrap_or_else(|error| {
            let causes = std::iter::successors(Some(&error as &dyn Error), |it| (*it).source());
            let cause = format!("{host} ({})", causes.last().unwrap_or(&error));
            let reply = refusal(
                StatusCode::BAD_GATEWAY,
                &format!("the request did not reach {cause}"),
            );
            self.tell(Event::Unreached(cause));
            reply
        }))
    }

    /// A browser names the page that asks, and a page that borrowed our address names its own host.
    fn target_of(&self, request: &Request<Incoming>) -> Option<(Uri, String)> {
        let headers = request.headers();
        let is_from_page = headers.contains_key(ORIGIN) || headers.contains_key("sec-fetch-site");
        let is_for_us = *headers.get(HOST)? == self.routes.address.to_string();
        if is_from_page || !is_for_us {
            return None;
        }
        let target = self
            .routes
            .target(request.uri().path(), |it| headers.contains_key(it))?;
        let query = request.uri().query().map(|it| format!("?{it}"));
        let uri = format!("{}{}", target.url, query.unwrap_or_default());
        Some((uri.parse().ok()?, target.path))
    }

    async fn forward(
        &self,
        mut request: Request<Incoming>,
        uri: Uri,
        path: String,
        wants_socket: bool,
    ) -> Result<Response<Body>, hyper_util::client::legacy::Error> {
        let time = jiff::Timestamp::now();
        let socket = wants_socket.then(|| hyper::upgrade::on(&mut request));
        let is_post = request.method() == Method::POST;
        let sent = CopiedBody::new(request.headers());
        let (mut head, body) = request.into_parts();
        (head.uri, head.version) = (uri, Version::HTTP_11);
        head.headers.remove(HOST);
        remove_connection_headers(&mut head.headers, wants_socket);
        let mut response = self
            .clients
            .send(Request::from_parts(head, sent.of(body, None)))
            .await?;

        let is_socket = response.status() == StatusCode::SWITCHING_PROTOCOLS;
        if let Some(socket) = socket.filter(|_| is_socket) {
            tokio::spawn(join(socket, hyper::upgrade::on(&mut response)));
            self.tell(Event::Socket);
        }
        let (mut head, body) = response.into_parts();
        // With an upstream's HTTP/1.0, the end of a reply could not be told from its breaking off.
        head.version = Version::HTTP_11;
        remove_connection_headers(&mut head.headers, is_socket);
        let received = CopiedBody::new(&head.headers);
        let exchange = Exchange {
            time,
            path,
            status: head.status.as_u16(),
            request: sent,
            response: received.clone(),
        };
        let pending = is_post.then(|| Pending::new(exchange, self.events.clone()));
        Ok(Response::from_parts(head, received.of(body, pending)))
    }

    fn tell(&self, event: Event) {
        // Without a recorder, the agent still goes on.
        let _ = self.events.send(event);
    }
}

fn remove_connection_headers(headers: &mut HeaderMap, is_socket: bool) {
    for name in OF_CONNECTION {
        headers.remove(name);
    }
    match is_socket {
        true => headers.insert(CONNECTION, HeaderValue::from_static("Upgrade")),
        false => headers.remove(UPGRADE),
    };
}

async fn join(agent: OnUpgrade, upstream: OnUpgrade) {
    if let (Ok(agent), Ok(upstream)) = tokio::join!(agent, upstream) {
        let (mut agent, mut upstream) = (TokioIo::new(agent), TokioIo::new(upstream));
        // Either side sees the other's end.
        let _ = tokio::io::copy_bidirectional(&mut agent, &mut upstream).await;
    }
}

/// In the shape in which the providers' clients show an error.
fn refusal(status: StatusCode, reason: &str) -> Response<Body> {
    let error = json!({"type": "api_error", "message": format!("ctxview: {reason}")});
    let body = Full::from(json!({"type": "error", "error": error}).to_string());
    let mut response = Response::new(body.map_err(|never| match never {}).boxed());
    *response.status_mut() = status;
    let json = HeaderValue::from_static("application/json");
    response.headers_mut().insert(CONTENT_TYPE, json);
    response
}
