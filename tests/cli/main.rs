//! Black-box tests of the `ctxview` program, on miniature logs that they write themselves.

mod claude_log;
mod home;

mod branches;
mod capture_ids;
mod captures;
mod compaction;
mod failures;
mod generations;
mod journal;
mod lessons;
mod limits;
mod simulate;
mod sub_agents;
mod tables;
mod usage;
mod workshop;
