//! firesteel as a process, against a real etcd and API server. docs/guarantees.md says which test shows what.

#[path = "../harness/mod.rs"]
mod harness;

mod crash;
mod diff;
mod faults;
mod gate;
mod holds;
mod kubeflow;
mod launch;
mod leader;
mod namespaces;
mod process;
mod reload;
mod rights;
mod runaway;
mod storm;
mod upgrade;
