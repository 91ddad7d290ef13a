//! Drafts, phrases and settings in the browser's storage, which other pages of the site can read.
//!
//! Each file is encrypted with a key from its path, and stored under a name that does not tell the path.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, ErrorKind};

use base64::prelude::{BASE64_STANDARD, Engine};
use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{ChaCha20Poly1305, Nonce};
use ctxview_disk::UNSTORED_FOLDER;
use sha2::{Digest, Sha256};

use crate::host;

const NONCE_BYTES: usize = size_of::<Nonce>();

thread_local! {
    static UNSTORED: RefCell<HashMap<String, String>> = RefCell::default();
}

pub fn read(path: &str) -> io::Result<String> {
    if path.starts_with(UNSTORED_FOLDER) {
        let text = UNSTORED.with_borrow(|files| files.get(path).cloned());
        return text.ok_or(ErrorKind::NotFound.into());
    }
    let sealed = host::read_own(&stored_name(path)).ok_or(ErrorKind::NotFound)?;
    let damaged = || io::Error::other("another page has changed it; clear this site's data");
    unseal(path, &sealed).ok_or_else(damaged)
}

pub fn write(path: &str, text: &str) {
    if path.starts_with(UNSTORED_FOLDER) {
        UNSTORED.with_borrow_mut(|files| files.insert(path.into(), text.into()));
    } else {
        host::write_own(&stored_name(path), &seal(path, text));
    }
}

fn hash(parts: &[&str]) -> [u8; 32] {
    Sha256::digest(parts.join("\0")).into()
}

fn stored_name(path: &str) -> String {
    BASE64_STANDARD.encode(hash(&["name", path]))
}

fn cipher(path: &str) -> ChaCha20Poly1305 {
    ChaCha20Poly1305::new(&hash(&["key", path]).into())
}

/// The nonce is a hash of the text, so no two texts share one.
fn seal(path: &str, text: &str) -> String {
    let hash = hash(&["nonce", path, text]);
    let nonce: &[u8; NONCE_BYTES] = hash.first_chunk().expect("a hash is longer than a nonce");
    let sealed = cipher(path).encrypt(nonce.into(), text.as_bytes());
    let sealed = sealed.expect("no text in memory is too long for the cipher");
    BASE64_STANDARD.encode([&nonce[..], &sealed].concat())
}

fn unseal(path: &str, sealed: &str) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(sealed).ok()?;
    let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
    String::from_utf8(cipher(path).decrypt(nonce.into(), sealed).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_path_opens_a_file() {
        let sealed = seal("drafts/a.json", "größe");
        assert_eq!(unseal("drafts/a.json", &sealed).unwrap(), "größe");
        assert_eq!(unseal("drafts/b.json", &sealed), None);
        assert_eq!(unseal("drafts/a.json", &sealed[4..]), None);
    }
}
