//! Everything that a rule author touches: the sandbox, `ctx` and `plan`, helpers, policies and templates.
//!
//! Nothing here does I/O or reads a clock, so the same inputs always give the same plan.

mod audit;
mod constants;
mod cron;
mod ctx;
mod diagnostic;
pub mod entries;
mod helpers;
mod internals;
mod isolate;
mod lint;
mod lost_edits;
mod members;
mod merge;
mod missing;
mod modules;
mod outline;
pub mod overlay;
mod parallel;
mod plan;
mod policy;
mod printing;
mod program;
pub mod properties;
mod sandbox;
mod scripts;
mod sources;
mod template;
mod template_lint;
#[cfg(test)]
mod tests;
mod text;
mod time;
mod trace;
mod usage;
mod value;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use audit::{Action, ActionKind, Audit, Edit};
pub use ctx::{Ctx, Inputs, Reads, Refusal, Source};
pub use diagnostic::{Diagnostic, Place};
pub use members::MemberUse;
pub use modules::beside;
pub use parallel::{map_in_parallel, map_on_threads};
pub use plan::{Child, Event, Options, Plan, Removal, Sample};
pub use policy::{Admission, Count, Hooks, Mode, Policy, TurnRequest};
pub use sandbox::{CountingAllocator, STACK_BYTES, Stop};
pub use scripts::Scripts;
pub use trace::{Detail, Miss, Origin, Trace};

/// A bundle's files, by their path in it.
pub type Files = BTreeMap<String, Arc<str>>;

/// What a function gives back to a script.
type Thrown<T> = Result<T, Box<rhai::EvalAltResult>>;
