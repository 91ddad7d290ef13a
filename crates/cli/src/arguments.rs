use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::parsers::parse_count;

/// Shows what a coding agent's model received, call by call.
#[derive(Parser)]
#[command(version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print JSON in place of a table
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the sessions under some folders, or else in the harnesses' usual places
    List {
        #[arg(value_name = "DIR")]
        folders: Vec<PathBuf>,
    },
    /// Run an agent behind a proxy on this computer, and record its whole requests
    Record(crate::record::Arguments),
    /// Give each call's size and what it is made of, or the size of a text
    Report {
        #[arg(value_name = "REF")]
        reference: String,
    },
    /// Tell where a session's tokens and money went
    Profile {
        #[arg(value_name = "REF")]
        reference: String,
    },
    /// Give the blocks that the model received on one call, in order
    Show {
        #[arg(value_name = "REF")]
        reference: String,
        /// The call, from 1 [default: the last]
        #[arg(long, value_name = "N", value_parser = parse_count)]
        call: Option<usize>,
        /// Print each block's whole text in place of the table
        #[arg(long)]
        text: bool,
    },
    /// Measure one call's request in bytes, by its captured form alone
    Inspect {
        #[arg(value_name = "REF")]
        reference: String,
        /// The call, from 1 [default: the last]
        #[arg(long, value_name = "N", value_parser = parse_count)]
        call: Option<usize>,
        /// List each category's messages and parts
        #[arg(long)]
        expand: bool,
    },
    /// Tell whether a phrase was in the window
    Find(crate::find::Arguments),
    /// Replay a session under an eviction strategy and a budget
    Simulate(crate::simulate::Arguments),
    /// Write a session as a page, a figure, a table or a lesson
    Export(crate::export::Arguments),
    /// Measure a project folder's instruction, memory and skill files as they are today
    Budget(crate::budget::Arguments),
    /// Gather a folder of hand-ins or sessions into one table
    Collect(crate::collect::Arguments),
    /// Give a lesson's steps, with their placeholders filled in
    Steps {
        #[arg(value_name = "REF")]
        reference: String,
    },
    /// Print the script that makes a shell complete ctxview's commands
    Completions { shell: clap_complete::Shell },
}
