//! Hides what is private before anything is drawn.
