//! The pure part of a pass: policies, the rule, and the rule again if something was refused.

use super::guard::{self, Checked};
use super::memo::Memo;
use super::snapshot::Snapshot;
use crate::script::{Ctx, Diagnostic, Inputs, Refusal, Stop};

/// An input policy, then the rule, may each have a refusal of its own.
const MAX_REFUSALS: usize = 3;

pub struct Decision {
    pub plan: Checked,
    /// Of this evaluation, not the API server's.
    pub refusals: Vec<Refusal>,
    /// Whether a refusal kept the rule from something. One by an input policy may concern a job long finished.
    pub was_blocked: bool,
}

pub fn decide(mut inputs: Inputs, snapshot: &Snapshot, memo: Option<&Memo>) -> Result<Decision, Diagnostic> {
    let mut refusals = Vec::new();
    let mut was_blocked = inputs.stored["status"].is_null();
    match Ctx::new(inputs.clone()).input_policies() {
        Ok(object) => inputs.object = object,
        Err(refusal) => refusals.push(refusal),
    }
    loop {
        let attempt = Inputs { errors: [inputs.errors.as_slice(), &refusals].concat(), ..inputs.clone() };
        let ctx = Ctx::new(attempt.clone());
        let run = || ctx.reconcile(&snapshot.bound.rule.file);
        let checked = memo.map_or_else(run, |memo| memo.recall(&attempt, snapshot, run)).and_then(|mut plan| {
            if !refusals.is_empty() || inputs.stored.is_deleting() {
                was_blocked |= plan.status.as_ref().is_some_and(|status| *status != inputs.stored["status"]);
                (plan.children, plan.prune) = (Vec::new(), false);
            }
            guard::check(plan, &ctx, &inputs.stored, snapshot)
        });
        match checked {
            Ok(plan) => return Ok(Decision { plan, refusals, was_blocked }),
            Err(Stop::Failed(diagnostic)) => return Err(diagnostic),
            Err(Stop::Refused(refusal)) if refusals.contains(&refusal) || refusals.len() == MAX_REFUSALS => {
                return Ok(Decision { plan: Checked::default(), refusals, was_blocked: true });
            }
            Err(Stop::Refused(refusal)) => {
                refusals.push(refusal);
                was_blocked = true;
            }
        }
    }
}
