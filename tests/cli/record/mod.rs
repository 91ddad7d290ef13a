//! `ctxview record`. The agent is a shell script that tells how it was started, and the test sends its requests.

mod agent;
mod harnesses;
mod model;
mod process;
mod traffic;
