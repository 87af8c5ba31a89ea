// SparkCluster: a standalone master and its workers.
//
//   Submitted ─► RunningHealthy      once the master and enough workers are ready
//     ⇅
//   SchedulingFailure                while the spec, a policy or the API server keeps them from being created
//
// Each child is pinned to the fields that it is made from. So an edit reaches it, and a reload does not.

import "cluster/health" as health;
import "cluster/members" as members;
import "cluster/scaling" as scaling;
import "fields" as fields;
import "history" as history;

// Leaves room for "-worker-" and a hash of ten characters, in a label that Kubernetes gives a StatefulSet's pods.
const LONGEST_NAME = 45;

const KINDS = ["HorizontalPodAutoscaler", "StatefulSet", "PodDisruptionBudget", "NetworkPolicy", "Service"];

fn reconcile(ctx, plan) {
    history::begin(ctx, plan);
    if is_given(ctx.stored.metadata.deletionTimestamp) { return deleted(ctx, plan); }
    // Apache's operator has given up on it, and nobody expects it to start now.
    if history::state(ctx) in ["Failed", "ResourceReleased"] { return; }

    if ctx.errors.is_empty() {
        apply(ctx, plan);
        follow(ctx, plan);
    } else {
        refused(ctx, plan, ctx.errors[0]);
    }
}

// The StatefulSets come last, so that a cluster which has both has the rest too.
fn apply(ctx, plan) {
    check_name(ctx.object.metadata.name);
    fields::check_spec(plan, ctx.object);
    members::apply_network(ctx, plan);
    scaling::apply(ctx, plan);
    members::apply_stateful_sets(ctx, plan);
}

fn follow(ctx, plan) {
    if !health::exists(ctx) { return; }
    let is_ready = health::watch(ctx, plan);
    switch history::state(ctx) {
        "SchedulingFailure" => history::enter(ctx, plan, "Submitted", "The master and the workers have been created."),
        "Submitted" if is_ready => history::enter(ctx, plan, "RunningHealthy", "The master and the workers are ready."),
        _ => history::explain(ctx, plan, ()),
    }
}

// What is already running is left as it is.
fn refused(ctx, plan, error) {
    // A policy's bug is not the cluster's fault: it waits for a mended bundle.
    if error.source == "policy-bug" { return; }
    let message = fields::describe(error);
    plan.event("Warning", "SparkClusterRefused", message);

    let state = history::state(ctx);
    if state == "Submitted" && !health::exists(ctx) {
        history::enter(ctx, plan, "SchedulingFailure", message);
    } else if state == "SchedulingFailure" || error.source in ["rule", "policy"] {
        // If the API server refuses an edit, only the event says so. Here, the message would come and go with each try.
        history::explain(ctx, plan, message);
    }
}

// The cluster is deleted, but someone's finalizer keeps it. It stops all the same.
fn deleted(ctx, plan) {
    if history::state(ctx) != "ResourceReleased" {
        history::enter(ctx, plan, "ResourceReleased", "The cluster was deleted.");
    }
    for kind in KINDS {
        for child in ctx.children(kind) { plan.delete(child); }
    }
}

fn check_name(name) {
    if name.len() > LONGEST_NAME || !name.matches(`^[a-z][-a-z0-9]*$`) {
        refuse(`metadata.name: ${to_json(name)} cannot start the names of Services and pods; ` +
            `use up to ${LONGEST_NAME} of a-z, 0-9 and "-", and start with a letter`);
    }
}
