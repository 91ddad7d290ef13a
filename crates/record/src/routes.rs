//! The upstreams to which requests may go, each behind an address that only the agent is told.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use url::{Position, Url};

/// The agent's own extension names a route so, after it has written the upstream to a file of that name.
pub const ADDED_PREFIX: &str = "added-";

#[derive(Clone)]
struct Route {
    /// Without a last part such as `/v1`, which the agent's address has too.
    root: Url,
    /// Where a request goes instead if it carries this header.
    by_header: Option<(&'static str, Url)>,
}

#[derive(Clone)]
pub struct Routes {
    pub address: SocketAddr,
    /// The first part of every path. Without it, the proxy is of no use.
    secret: String,
    /// What the user named in place of every upstream.
    pub chosen: Option<Url>,
    routes: Vec<Route>,
    /// The private folder with the files of added routes.
    pub added_in: Option<PathBuf>,
    /// For a harness that tries a WebSocket first, and uses HTTP at once on status 426.
    pub refuses_sockets: bool,
}

/// Where one request goes.
pub struct Target {
    pub url: String,
    /// The part of the path that the agent added to its address. A gateway's own part may hold a login.
    pub path: String,
}

pub fn parse_upstream(text: &str) -> Result<Url, String> {
    let url = Url::parse(text.trim()).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| "an address starts with http:// or https://".into())
}

/// Clients go by such a last part, to tell an API's version or its kind.
fn split_ending(url: &Url) -> (&str, &str) {
    let path = url.path().trim_end_matches('/');
    let (root, ending) = path.split_at(path.rfind('/').unwrap_or(path.len()));
    match ending {
        "/v1" | "/v1beta" | "/anthropic" => (root, ending),
        _ => (path, ""),
    }
}

impl Routes {
    pub fn new(address: SocketAddr, chosen: Option<Url>) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        Ok(Self {
            address,
            // Digits cannot spell a provider's name, for which some harnesses search the address.
            secret: u128::from_ne_bytes(secret).to_string(),
            chosen,
            routes: Vec::new(),
            added_in: None,
            refuses_sockets: false,
        })
    }

    /// What the agent's addresses start with.
    pub fn base(&self) -> String {
        format!("http://{}/{}", self.address, self.secret)
    }

    /// The user's choice in the form of `usual`: some clients want `/v1` in an address, and others add it.
    pub fn chosen_like(&self, usual: &str) -> Option<Url> {
        let mut url = self.chosen.clone()?;
        let wants_version = usual.ends_with("/v1");
        match split_ending(self.chosen.as_ref()?) {
            ("", "") if wants_version => url.set_path("/v1"),
            (root, "/v1") if Url::parse(usual).is_ok_and(|usual| usual.path() == "/") => {
                url.set_path(root);
            }
            _ => {}
        }
        Some(url)
    }

    /// Gives the address that the agent is to use in place of `upstream`.
    pub fn add(&mut self, upstream: &Url) -> String {
        let (path, ending) = split_ending(upstream);
        let mut root = upstream.clone();
        root.set_path(path);
        // The client makes a login or a query of its address into part of each request, as it would have.
        let login = &upstream[Position::BeforeUsername..Position::BeforeHost];
        let query = upstream
            .query()
            .map(|it| format!("?{it}"))
            .unwrap_or_default();
        let (address, secret, number) = (self.address, &self.secret, self.routes.len());
        self.routes.push(Route {
            root,
            by_header: None,
        });
        format!("http://{login}{address}/{secret}/{number}{ending}{query}")
    }

    /// Sends the requests of the last route that carry `header` to `upstream` instead.
    pub fn divert_last(&mut self, header: &'static str, upstream: Url) {
        if let Some(route) = self.routes.last_mut() {
            route.by_header = Some((header, upstream));
        }
    }

    /// None unless the path leads to an upstream, and stays below it.
    pub fn target(&self, path: &str, has_header: impl Fn(&str) -> bool) -> Option<Target> {
        let (secret, rest) = path.strip_prefix('/')?.split_once('/')?;
        let (name, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        if !self.is_secret(secret) || leads_upwards(path) {
            return None;
        }
        let (root, rest) = match name.strip_prefix(ADDED_PREFIX) {
            Some(number) => (self.added(number.parse().ok()?)?, path),
            None => {
                let route = self.routes.get(name.parse::<usize>().ok()?)?;
                match route
                    .by_header
                    .as_ref()
                    .filter(|(name, _)| has_header(name))
                {
                    Some((_, other)) => (other.clone(), path.strip_prefix("/v1").unwrap_or(path)),
                    None => (route.root.clone(), path),
                }
            }
        };
        let origin = root.origin().ascii_serialization();
        Some(Target {
            url: format!("{origin}{}{rest}", root.path().trim_end_matches('/')),
            path: path.to_owned(),
        })
    }

    fn added(&self, number: usize) -> Option<Url> {
        let file = self
            .added_in
            .as_ref()?
            .join(format!("{ADDED_PREFIX}{number}"));
        let usual = std::fs::read_to_string(file).ok()?;
        self.chosen_like(&usual).or(parse_upstream(&usual).ok())
    }

    /// Takes as long wherever a guess goes wrong.
    fn is_secret(&self, guess: &str) -> bool {
        let pairs = guess.bytes().zip(self.secret.bytes());
        let difference = pairs.fold(0, |sum, (a, b)| sum | (a ^ b));
        difference == 0 && guess.len() == self.secret.len()
    }
}

fn leads_upwards(path: &str) -> bool {
    let path = path.to_ascii_lowercase().replace("%2e", ".");
    let path = path.replace("%2f", "/").replace("%5c", "/");
    path.split(['/', '\\']).any(|part| part.starts_with(".."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn routes(chosen: Option<&str>) -> Routes {
        let chosen = chosen.map(|it| parse_upstream(it).unwrap());
        Routes::new(([127, 0, 0, 1], 1).into(), chosen).unwrap()
    }

    fn reached(routes: &Routes, address: &str, header: &str) -> Option<String> {
        let path = &address[address.find(":1/")? + 2..];
        Some(routes.target(path, |name| name == header)?.url)
    }

    #[test]
    fn a_request_reaches_what_it_would_have_without_the_proxy() {
        for upstream in [
            "https://a.test",
            "https://a.test:8/b/v1",
            "http://a.test/b/c",
        ] {
            let mut routes = routes(None);
            let address = routes.add(&parse_upstream(&format!("{upstream}/")).unwrap());
            assert_eq!(address.ends_with("/v1"), upstream.ends_with("/v1"));
            assert!(!address.contains("test"));
            let url = reached(&routes, &format!("{address}/x%20y"), "");
            assert_eq!(url, Some(format!("{upstream}/x%20y")));
        }
    }

    #[test]
    fn nothing_else_is_reached() {
        let mut routes = routes(None);
        let address = routes.add(&parse_upstream("https://a.test/b").unwrap());
        let base = routes.base();
        for wrong in [
            format!("{address}/../c"),
            format!("{address}/%2E%2e%2Fc"),
            format!("{address}@c.test/"),
            format!("{base}/1/c"),
            format!("{base}/added-0/c"),
            format!("{base}0/0/c"),
            "http://127.0.0.1:1//0/c".into(),
        ] {
            assert_eq!(reached(&routes, &wrong, ""), None, "{wrong}");
        }
    }

    #[test]
    fn a_header_chooses_between_two_upstreams() {
        let mut routes = routes(None);
        let address = format!(
            "{}/c",
            routes.add(&parse_upstream("https://a.test/v1").unwrap())
        );
        routes.divert_last("login", parse_upstream("https://b.test/d").unwrap());
        let urls = ["", "login"].map(|header| reached(&routes, &address, header).unwrap());
        assert_eq!(urls, ["https://a.test/v1/c", "https://b.test/d/c"]);
    }

    #[test]
    fn a_chosen_upstream_takes_the_form_that_its_client_expects() {
        for (chosen, usual, right) in [
            ("http://a.test", "https://b.test/v1", "http://a.test/v1"),
            ("http://a.test/c/v1", "https://b.test", "http://a.test/c"),
            ("http://a.test/c", "https://b.test/v1", "http://a.test/c"),
        ] {
            let url = routes(Some(chosen)).chosen_like(usual).unwrap();
            assert_eq!(url.as_str(), right);
        }
    }
}
