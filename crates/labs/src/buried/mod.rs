//! The buried-instruction lab.
