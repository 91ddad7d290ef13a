//! One HTML file that plays a session.
