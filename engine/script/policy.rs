//! Site policies: edits and refusals that apply to every pack.

use rhai::Dynamic;

use super::sandbox::Stop;
use super::value::{freeze, thaw};
use super::{Ctx, Refusal, Source};
use crate::data::{Tree, schema};

/// What one policy did to one object.
#[derive(Clone)]
pub struct Edit {
    pub policy: String,
    pub before: Tree,
    pub after: Tree,
}

impl Ctx {
    pub fn input_policies(&self) -> Result<Tree, Refusal> {
        self.apply_policies("input", self.0.stored.clone())
    }

    pub fn child_policies(&self, manifest: Tree) -> Result<Tree, Refusal> {
        self.apply_policies("child", manifest)
    }

    fn apply_policies(&self, hook: &str, mut value: Tree) -> Result<Tree, Refusal> {
        let scripts = &self.0.scripts;
        for policy in scripts.policies.iter().filter(|policy| scripts.defines(policy, hook)) {
            let bug = |message| Refusal::of(&value, Source::PolicyBug, 0, message);
            let edited = match scripts.call(policy, hook, || (Dynamic::from(self.clone()), thaw(&value))) {
                Ok(edited) => freeze(&edited).map_err(|error| bug(format!("{policy}: {error}")))?.compact(),
                Err(Stop::Refused(refusal)) => return Err(Refusal::of(&value, Source::Policy, 0, refusal.message)),
                Err(Stop::Failed(diagnostic)) => return Err(bug(diagnostic.to_string())),
            };
            if edited == value {
                continue;
            }
            if let Some(mistake) = mistake(hook, &value, &edited) {
                return Err(bug(format!("{policy}: {mistake}")));
            }
            if let Some(edits) = &self.0.edits {
                edits.lock().push(Edit { policy: policy.clone(), before: value, after: edited.clone() });
            }
            value = edited;
        }
        Ok(value)
    }
}

/// Caught here, a bad edit makes a job wait. Left to the guard or the API server, it would fail the job.
fn mistake(hook: &str, before: &Tree, after: &Tree) -> Option<String> {
    if !after.is_map() {
        return Some(format!(
            "{hook} must return the map that it was given, not {}; end the function with its name",
            after.describe()
        ));
    }
    let identity = |object: &Tree| {
        [&object["apiVersion"], &object["kind"], object.meta("name"), object.meta("uid")].map(Tree::clone)
    };
    let moved = !after.namespace().is_empty() && after.namespace() != before.namespace();
    if moved || identity(before) != identity(after) {
        return Some(format!("{hook} may not change an object's apiVersion, kind, name, namespace or uid"));
    }
    let schema = schema::of_object(after)?;
    let mut problems = schema.read(after).problems();
    if !problems.is_empty() {
        let inherited = schema.read(before).problems();
        problems.retain(|problem| !inherited.contains(problem));
    }
    (!problems.is_empty()).then(|| format!("{}: {}", after.title(), problems.join("; ")))
}
