//! Tests of following and watching real files.

#[expect(dead_code, reason = "the command line's tests use the rest of it")]
#[path = "../../../../tests/cli/claude_log.rs"]
mod claude_log;
mod files;
mod invariants;
mod samples;

mod every_reader;
mod following;
mod log_lines;
mod mutations;
mod relatives;
mod texts;
mod updates;
mod watching;
