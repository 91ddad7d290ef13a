//! What is inside one thread.
