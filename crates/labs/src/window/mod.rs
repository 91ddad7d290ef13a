//! A session written by hand.
