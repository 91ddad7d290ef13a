//! What the readers of databases and their exports share: a session is at hand whole.

pub mod export;
pub mod pieces;
pub mod transcript;
