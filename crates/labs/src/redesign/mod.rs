//! The redesign lab.
