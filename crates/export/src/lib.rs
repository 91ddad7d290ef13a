//! What leaves the machine. Every format takes its figures from the one accounting.

pub mod documents;
pub mod freeze;
pub mod page;
pub mod spreadsheet;
