//! Holds a plan to what its rule has declared, and makes each child the parent's own.

use std::sync::Arc;

use super::Store;
use super::safeguard::{Safeguard, bypassed};
use super::snapshot::Snapshot;
use crate::bundle::{Declared, MetricType, Rule};
use crate::data::{HOLD, Tree, suggestion};
use crate::script::{Child, Ctx, Diagnostic, Place, Plan, Refusal, Removal, Sample, Source, Stop};

/// A plan that may be carried out. Numbers are positions among the rule's declared children.
#[derive(Default)]
pub struct Checked {
    pub absent: Vec<(usize, String)>,
    pub removals: Vec<Target>,
    pub children: Vec<(usize, Child)>,
    /// What needed no more than a look.
    pub rest: Plan,
}

pub struct Target {
    pub store: Arc<Store>,
    pub object: Tree,
    /// Only a child's hold is this rule's to drop. The parent's may be another rule's.
    pub release: bool,
    pub delete: bool,
    pub grace: Option<i64>,
}

fn failed(place: &Place, message: String) -> Stop {
    Stop::Failed(Diagnostic::new(place.clone(), message))
}

pub fn check(mut plan: Plan, ctx: &Ctx, parent: &Tree, snapshot: &Snapshot) -> Result<Checked, Stop> {
    let rule = &snapshot.bound.rule;
    let mut checked = Checked::default();
    for (kind, name, place) in plan.absent.drain(..) {
        let at = Declared::find(&rule.children, "children", &kind).map_err(|message| failed(&place, message))?;
        checked.absent.extend(rule.children[at].active.then_some((at, name)));
    }
    for removal in plan.removals.drain(..) {
        checked.removals.push(target(&removal, parent, snapshot).map_err(|message| failed(&removal.place, message))?);
    }
    for sample in &plan.samples {
        check_sample(rule, sample).map_err(|message| failed(&sample.place, message))?;
    }
    for mut child in std::mem::take(&mut plan.children) {
        let at = declared(rule, &child.manifest, parent).map_err(|message| failed(&child.place, message))?;
        let name = child.manifest.name();
        if checked.children.iter().any(|(other, planned)| *other == at && planned.manifest.name() == name) {
            return Err(failed(&child.place, format!("{} is in this plan twice", child.manifest.title())));
        }
        let existing = snapshot.children[at].iter().find(|existing| existing.name() == name);
        let replaced = existing
            .is_some_and(|old| checked.removals.iter().any(|target| target.delete && target.object.uid() == old.uid()));
        // A policy has no say over what exists and will not be written again.
        if child.applied || existing.is_none() || replaced {
            let manifest = child.manifest.with_meta("namespace", parent.meta("namespace"));
            let manifest =
                ctx.child_policies(manifest).map_err(Stop::Refused)?.with_meta("namespace", parent.meta("namespace"));
            if rule.children[at].watch.selector_of(&manifest).is_none() {
                let message = format!("a policy took from {} a label that its rule needs", manifest.title());
                return Err(Stop::Refused(Refusal::of(&manifest, Source::PolicyBug, 0, message)));
            }
            let hold = rule.children[at].hold && child.options.hold && (replaced || existing.is_none_or(Tree::is_held));
            child.manifest = adopt(&manifest, ctx, child.options.controller, hold && !bypassed(Safeguard::Holds));
        }
        checked.children.push((at, child));
    }
    Ok(Checked { rest: plan, ..checked })
}

fn declared(rule: &Rule, manifest: &Tree, parent: &Tree) -> Result<usize, String> {
    let (api_version, kind) = (manifest["apiVersion"].str(), manifest["kind"].str());
    if api_version.is_empty() || kind.is_empty() || manifest.name().is_empty() {
        return Err("a child needs an apiVersion, a kind and a metadata.name, all of them text".into());
    } else if !manifest.namespace().is_empty() && manifest.namespace() != parent.namespace() {
        return Err(format!("{} is outside its parent's namespace", manifest.title()));
    }
    let mut problem = format!("{kind} ({api_version}) is not among this rule's children in pack.yaml");
    for (at, declared) in rule.children.iter().enumerate() {
        if declared.watch.kind.name != kind || declared.watch.kind.api_version != api_version {
            continue;
        } else if !declared.active {
            problem = format!("{kind} is switched off by its `when` in pack.yaml");
        } else if declared.watch.selector_of(manifest).is_none() {
            problem = format!(
                "{} lacks the labels of its selector in pack.yaml: {}",
                manifest.title(),
                declared.watch.selectors[0]
            );
        } else {
            return Ok(at);
        }
    }
    Err(problem)
}

fn adopt(manifest: &Tree, ctx: &Ctx, controller: bool, hold: bool) -> Tree {
    let owner = ctx.owner_reference().with("blockOwnerDeletion", true).with("controller", controller.then_some(true));
    let others = manifest.owners().iter().filter(|other| other["uid"] != owner["uid"]);
    let manifest = manifest.with_meta("ownerReferences", [&owner].into_iter().chain(others).collect::<Tree>());
    if !hold || manifest.is_held() {
        return manifest;
    }
    manifest.with_meta(
        "finalizers",
        manifest.meta("finalizers").items().iter().cloned().chain([HOLD.into()]).collect::<Tree>(),
    )
}

fn target(removal: &Removal, parent: &Tree, snapshot: &Snapshot) -> Result<Target, String> {
    let Removal { uid, delete, grace, .. } = removal;
    let bound = &snapshot.bound;
    let found = |store: &Arc<Store>, objects: &[Tree], release| {
        let object = objects.iter().find(|object| object.uid() == uid)?.clone();
        Some(Target { store: store.clone(), object, release, delete: *delete, grace: *grace })
    };
    if let Some(child) =
        bound.children.iter().zip(&snapshot.children).find_map(|(store, objects)| found(store, objects, true))
    {
        return Ok(child);
    } else if !delete {
        return Err("only a child can be released".into());
    }
    for (at, (declared, store)) in bound.rule.observes.iter().zip(&bound.observed).enumerate() {
        if let Some(observed) = found(store, snapshot.observed_at(at), false) {
            let lacking = || format!("to delete {}, give it `verbs: [delete]` in pack.yaml", declared.name);
            return Some(observed).filter(|_| declared.deletable).ok_or_else(lacking);
        }
    }
    let parent = found(&bound.parents, std::slice::from_ref(parent), false);
    parent.ok_or_else(|| "only a child, an observed object or the parent can be deleted".into())
}

fn check_sample(rule: &Rule, sample: &Sample) -> Result<(), String> {
    let Sample { name, labels, value, .. } = sample;
    let Some(metric) = rule.metrics.iter().find(|metric| metric.name == *name) else {
        let hint = suggestion(name, rule.metrics.iter().map(|metric| metric.name.as_str()));
        return Err(format!("{name} is not among this rule's metrics in pack.yaml{hint}"));
    };
    if metric.type_ == MetricType::Counter && *value < 0.0 {
        return Err(format!("the counter {name} cannot go down"));
    }
    match metric.labels.as_ref().and_then(|known| labels.keys().find(|label| !known.iter().any(|known| known == label)))
    {
        Some(label) => Err(format!("the metric {name} has no label {label} in pack.yaml")),
        None => Ok(()),
    }
}
