//! Connections to the upstreams: with the system's certificates, and through the user's own proxy if there is one.

use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

use hyper::Request;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::legacy::connect::{Connect, HttpConnector};
use hyper_util::client::legacy::{Client, ResponseFuture};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use rustls::crypto::aws_lc_rs;
use rustls::{ClientConfig, RootCertStore};

use super::copy::Body;
use crate::settings::variable;

pub struct Clients {
    tls: ClientConfig,
    direct: Client<HttpsConnector<HttpConnector>, Body>,
    proxies: Matcher,
    tunnelled: OnceLock<Client<HttpsConnector<Tunnel<HttpConnector>>, Body>>,
}

impl Clients {
    pub fn new() -> io::Result<Self> {
        let tls = tls_config().map_err(io::Error::other)?;
        Ok(Self {
            direct: client(with_tls(&tls, connector())),
            proxies: Matcher::from_env(),
            tunnelled: OnceLock::new(),
            tls,
        })
    }

    /// It follows no redirect, and sets no time limit: both are the agent's to decide.
    pub fn send(&self, request: Request<Body>) -> ResponseFuture {
        let uri = request.uri();
        let is_local = matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let may_tunnel = uri.scheme_str() == Some("https") && !is_local;
        match self.proxies.intercept(uri).filter(|_| may_tunnel) {
            Some(proxy) => {
                let connect = || client(with_tls(&self.tls, tunnel(&proxy)));
                self.tunnelled.get_or_init(connect).request(request)
            }
            None => self.direct.request(request),
        }
    }
}

fn connector() -> HttpConnector {
    let mut connector = HttpConnector::new();
    connector.enforce_http(false);
    connector.set_nodelay(true);
    connector
}

fn tunnel(proxy: &Intercept) -> Tunnel<HttpConnector> {
    let tunnel = Tunnel::new(proxy.uri().clone(), connector());
    match proxy.basic_auth() {
        Some(login) => tunnel.with_auth(login.clone()),
        None => tunnel,
    }
}

fn with_tls<C>(tls: &ClientConfig, connector: C) -> HttpsConnector<C> {
    let builder = HttpsConnectorBuilder::new().with_tls_config(tls.clone());
    builder
        .https_or_http()
        .enable_http1()
        .wrap_connector(connector)
}

fn client<C: Connect + Clone>(connector: C) -> Client<C, Body> {
    Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .http1_preserve_header_case(true)
        .build(connector)
}

/// Trusts what the agents trust: Mozilla's authorities, the system's, and those that Node or Python are given.
fn tls_config() -> Result<ClientConfig, rustls::Error> {
    let mut roots = RootCertStore::from_iter(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    for name in ["NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE"] {
        let file = variable(name).map(PathBuf::from);
        let extra = rustls_native_certs::load_certs_from_paths(file.as_deref(), None);
        roots.add_parsable_certificates(extra.certs);
    }
    let builder = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions()?;
    Ok(builder.with_root_certificates(roots).with_no_client_auth())
}
