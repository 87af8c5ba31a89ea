//! The commands that need no cluster, run as a user would run them.

mod authoring;
mod input;
mod install;
mod scenarios;
mod shell;
