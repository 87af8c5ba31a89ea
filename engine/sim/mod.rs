//! A cluster in memory, with a virtual clock: behind `render`, `test`, `diff` and the reload gate.

mod admission;
mod cluster;
mod expect;
mod fault;
mod fault_search;
mod link;
mod name;
mod pattern;
mod replay;
mod scenario;
mod steps;
#[cfg(test)]
mod tests;
mod watches;
mod world;

#[cfg(test)]
pub use cluster::MemoryCluster;
pub use cluster::id;
pub use fault::Injection;
pub use link::Written;
pub use replay::{Replay, replay};
pub use scenario::{Faults, Scenario, Suite};
pub use world::{Record, World};
