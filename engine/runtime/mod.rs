//! The real cluster, and the process that serves it.
//!
//! ```text
//! watches → stores → queue → workers → API server
//!              ↑                ↑
//!   files → gate → supervisor swaps the reconciler
//! ```
//!
//! Watches, the Lease and HTTP run on async threads. Passes run on worker threads, where a slow script holds up no I/O.

mod api;
mod cluster;
#[cfg(test)]
mod contract;
mod crds;
mod events;
mod gate;
mod hints;
mod last_good;
mod lease;
mod operator;
mod queue;
mod server;
mod supervisor;
mod telemetry;
mod tls;
mod watch;
mod watches;
mod workers;

pub use api::{Api, ApiError};
pub use cluster::RealCluster;
pub use crds::CrdPolicy;
pub use last_good::LastGood;
pub use lease::Election;
pub use operator::{Options, Stopped, run};
pub use watch::list;
pub use watches::Watches;
