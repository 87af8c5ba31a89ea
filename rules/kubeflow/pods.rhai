// Reading a pod's status. The work is done in rules/spark/pod_status.rhai, for every pack.

import "spark/pod_status" as library;

fn condition(pod, type) { library::condition(pod, type) }
fn is_ready(pod) { library::is_ready(pod) }
fn is_gated(pod) { library::is_gated(pod) }
fn has_ended(pod) { library::has_ended(pod) }
fn obstacle(pod) { library::obstacle(pod) }
fn describe(cause) { library::describe(cause) }
