//! Takes over what a former operator left: the fields that it set on children, and its finalizers on parents.
//!
//! Server-side apply removes a field only when its last manager drops it. An operator that has been uninstalled drops
//! nothing, so its entries in `metadata.managedFields` become firesteel's, and the next apply removes what it omits.

use super::execute::{Execution, Halt};
use super::writer::Writer;
use super::{Controller, Write};
use crate::bundle::Rule;
use crate::data::{Tree, map};

/// firesteel's own name in `metadata.managedFields`.
const FIELD_MANAGER: &str = "firesteel";

/// Whether a parent is being deleted, and has a finalizer whose operator is no longer there to remove it.
pub fn awaits_former_operator(parent: &Tree, rule: &Rule) -> bool {
    parent.is_deleting() && rule.former_finalizers.iter().any(|finalizer| parent.has_finalizer(finalizer))
}

pub fn remove_former_finalizers(writer: &mut Writer, controller: &Controller, parent: &Tree) -> Result<(), Halt> {
    let is_former = |finalizer: &Tree| controller.rule.former_finalizers.iter().any(|name| name == finalizer.str());
    let others: Tree = parent.meta("finalizers").items().iter().filter(|finalizer| !is_former(finalizer)).collect();
    let patch = map! { "metadata": map! { "finalizers": others } };
    writer.write_unless_gone(&controller.parents, Write::Patch { object: parent, patch: &patch }).map(drop)
}

impl Execution<'_, '_> {
    /// The cache shows the entries of former managers, so a child that has none costs no request.
    pub(super) fn take_over_fields(&mut self, kind_index: usize, existing: &Tree) -> Result<(), Halt> {
        if existing.meta("managedFields").is_empty() {
            return Ok(());
        }
        self.confirm()?;
        let store = self.snapshot.controller.children[kind_index].clone();
        let live = self.writer.read_managers(&store, existing)?.filter(|live| live.uid() == existing.uid());
        let Some(live) = live else {
            self.writer.refresh(&store, existing)?;
            return Err(Halt::Stale);
        };
        let entries = live.meta("managedFields").items();
        if !entries.iter().any(|entry| store.watch.is_former_manager(entry)) {
            return Ok(());
        }
        let (taken, others): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| store.watch.is_former_manager(entry) || is_own_apply(entry));
        let own = map! {
            "manager": FIELD_MANAGER,
            "operation": "Apply",
            "apiVersion": &existing["apiVersion"],
            "fieldsType": "FieldsV1",
            "fieldsV1": taken.iter().fold(Tree::Null, |fields, entry| union(&fields, &entry["fieldsV1"])),
        };
        let patch = Tree::Null.with_meta("managedFields", others.into_iter().chain([&own]).collect::<Tree>());
        // The patch replaces the whole list, so it must fail if someone has written since the read.
        let object = existing.with_meta("resourceVersion", live.meta("resourceVersion"));
        self.patch(kind_index, Write::Patch { object: &object, patch: &patch }).map(drop)
    }
}

/// Whether this entry of `metadata.managedFields` lists what firesteel has applied.
pub fn is_own_apply(entry: &Tree) -> bool {
    entry["manager"].str() == FIELD_MANAGER && entry["operation"].str() == "Apply"
}

/// Of two sets in the FieldsV1 format. There a field in the set is `{}`, or has the key `.` if it has fields below it.
fn union(left: &Tree, right: &Tree) -> Tree {
    match (left, right) {
        (Tree::Null, only) | (only, Tree::Null) => only.clone(),
        _ if left == right => left.clone(),
        (leaf, branch) | (branch, leaf) if leaf.is_empty() => branch.with(".", leaf),
        _ => {
            right.entries().iter().fold(left.clone(), |all, (key, set)| all.with(key, union(&left[key.as_str()], set)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_union_keeps_a_field_that_one_set_has_whole_and_the_other_in_part() {
        let set = |json: &str| serde_json::from_str::<Tree>(json).unwrap();
        let left = set(r#"{"f:spec": {"f:a": {}, "f:b": {}}}"#);
        let right = set(r#"{"f:spec": {"f:a": {"f:x": {}}, "f:b": {}}, "f:data": {}}"#);
        let both = set(r#"{"f:spec": {"f:a": {".": {}, "f:x": {}}, "f:b": {}}, "f:data": {}}"#);
        assert_eq!([union(&left, &right), union(&right, &left)], [both.clone(), both]);
    }
}
