//! The budget lab.
