//! The figures in a lesson's text.
