//! Black-box tests of the `ctxview` program, on miniature logs that they write themselves.

mod claude_log;
mod home;

mod branches;
mod budget;
mod capture_ids;
mod capture_shapes;
mod capture_threads;
mod captures;
mod codex;
mod collect;
mod compaction;
mod copilot;
mod export;
mod extremes;
mod failures;
mod find;
mod freeze;
mod gemini;
mod generations;
mod har;
mod hermes;
mod inspect;
mod journal;
mod lessons;
mod limits;
mod opencode;
mod opencode2;
mod pi;
mod project_context;
mod raw_bodies;
mod simulate;
mod sub_agents;
mod tables;
mod usage;
mod workshop;
