//! Finds the program under test. Suites that need no cluster include this file alone.

use std::ffi::OsString;

/// `FIRESTEEL_BIN`, else the one that Cargo built.
pub fn path() -> OsString {
    // The engine's own contract test borrows the cluster, and Cargo builds no binary for it.
    let built = option_env!("CARGO_BIN_EXE_firesteel").map(Into::into);
    std::env::var_os("FIRESTEEL_BIN").or(built).expect("a binary to test")
}
