//! How one agent is started so that its requests come to the proxy. None of the user's files is changed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use url::Url;

use crate::error::Error;
use crate::routes::{Routes, parse_upstream};
use crate::settings::variable;

pub struct Plan {
    /// The agent's short name, for the recording's.
    pub name: String,
    /// The program, and any words by which it starts the agent, as `npx` does.
    pub launcher: Vec<OsString>,
    /// The agent's own arguments.
    pub arguments: Vec<OsString>,
    pub routes: Routes,
    pub notes: Vec<String>,
    /// Why no request may arrive.
    pub likely_cause: &'static str,
    variables: BTreeMap<&'static str, OsString>,
    /// Only its owner can enter it. It is removed with the plan.
    folder: Option<TempDir>,
}

impl Plan {
    pub fn new(name: &str, launcher: &[OsString], arguments: &[OsString], routes: Routes) -> Self {
        Self {
            name: name.to_owned(),
            launcher: launcher.to_vec(),
            arguments: arguments.to_vec(),
            routes,
            notes: Vec::new(),
            likely_cause: "",
            variables: BTreeMap::new(),
            folder: None,
        }
    }

    /// Where requests would go without the proxy: to the address that was `found` in the setting `name`, or to the `usual` one.
    pub fn upstream(&self, name: &str, found: Option<&str>, usual: &str) -> Result<Url, Error> {
        if let Some(chosen) = self.routes.chosen_like(usual) {
            return Ok(chosen);
        }
        parse_upstream(found.unwrap_or(usual)).map_err(|cause| Error::Settings {
            place: name.to_owned(),
            cause,
        })
    }

    /// Gives the address that stands for that [`upstream`](Self::upstream).
    pub fn route(&mut self, name: &str, found: Option<&str>, usual: &str) -> Result<String, Error> {
        let upstream = self.upstream(name, found, usual)?;
        Ok(self.routes.add(&upstream))
    }

    /// Sets a variable to its [`route`](Self::route), and gives that.
    pub fn redirect(
        &mut self,
        name: &'static str,
        found: Option<&str>,
        usual: &str,
    ) -> Result<String, Error> {
        let address = self.route(name, found, usual)?;
        self.set(name, &address);
        Ok(address)
    }

    /// What was read from the agent's settings. With an upstream named, it can do without.
    pub fn read<T: Default>(&self, settings: Result<T, Error>) -> Result<T, Error> {
        settings.or_else(|error| {
            self.routes
                .chosen
                .as_ref()
                .map(|_| T::default())
                .ok_or(error)
        })
    }

    pub fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.insert(name, value.into());
    }

    /// Each place at which one of the agent's options has its value, with that value.
    pub fn option_places(&self, names: &[&str]) -> Vec<(usize, String)> {
        let words = self.arguments.iter().map(|word| word.to_string_lossy());
        let words: Vec<_> = words.take_while(|word| word != "--").collect();
        let value_at = |at: usize| match words[at].split_once('=') {
            Some((name, value)) if names.contains(&name) => Some((at, value.to_owned())),
            _ if names.contains(&&*words[at]) => Some((at + 1, words.get(at + 1)?.to_string())),
            _ => None,
        };
        (0..words.len()).filter_map(value_at).collect()
    }

    pub fn option(&self, names: &[&str]) -> Option<String> {
        Some(self.option_places(names).pop()?.1)
    }

    /// Gives an option this value, in place of any that the user gave.
    pub fn set_option(&mut self, name: &str, value: impl Into<OsString>) {
        let Some((at, _)) = self.option_places(&[name]).pop() else {
            self.arguments.splice(..0, [name.into(), value.into()]);
            return;
        };
        let is_joined = self.arguments[at]
            .to_string_lossy()
            .starts_with(&format!("{name}="));
        self.arguments.splice(
            at - usize::from(!is_joined)..=at,
            [name.into(), value.into()],
        );
    }

    /// A folder for files that hold the proxy's address, which other users could read among the arguments.
    pub fn private_folder(&mut self) -> Result<PathBuf, Error> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("ctxview-record-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = self.folder.take().map_or_else(|| builder.tempdir(), Ok);
        Ok(self
            .folder
            .insert(folder.map_err(Error::Setup)?)
            .path()
            .into())
    }

    pub fn private_file(&mut self, name: &str, text: &str) -> Result<PathBuf, Error> {
        let path = self.private_folder()?.join(name);
        std::fs::write(&path, text).map_err(Error::Setup)?;
        Ok(path)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.launcher[0]);
        command.args(&self.launcher[1..]).args(&self.arguments);
        command.envs(&self.variables);
        // Clients would send even loopback traffic to the user's own proxy.
        let direct = variable("no_proxy").or(variable("NO_PROXY"));
        if direct.as_deref() != Some("*") {
            let hosts: Vec<_> = direct.into_iter().chain(["127.0.0.1".into()]).collect();
            command.envs(["no_proxy", "NO_PROXY"].map(|name| (name, hosts.join(","))));
        }
        command
    }
}
