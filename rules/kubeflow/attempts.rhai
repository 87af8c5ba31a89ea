// For policies: an application's last ten attempts. rules/spark/attempts.rhai keeps them, for every pack.

import "spark/attempts" as library;

/// Oldest first, each `#{ id, cause, exit_code, started, ended }`. Empty for a first run, and after an edit of the spec.
fn list(ctx) { library::list(ctx) }
