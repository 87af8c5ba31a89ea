//! Whether a stored object still says what a manifest said.

use crate::data::{Tree, quantity};

/// Allows for what a server does to a manifest: it adds defaults and items, drops empty values and rewrites quantities.
pub fn covers(stored: &Tree, wanted: &Tree) -> bool {
    let amount = |value: &Tree| value.as_number().or_else(|| quantity(value.str()));
    match (stored, wanted) {
        (Tree::Map(_) | Tree::Null, Tree::Map(entries)) => {
            entries.iter().all(|(key, value)| covers(&stored[key.as_str()], value))
        }
        (Tree::List(_) | Tree::Null, Tree::List(items)) => {
            let mut stored = stored.items().iter();
            items.iter().all(|item| stored.any(|candidate| covers(candidate, item)))
        }
        (Tree::Null, Tree::Bool(false) | Tree::Int(0)) => true,
        (Tree::Null, Tree::Text(text)) => text.is_empty(),
        _ => stored == wanted || amount(stored).is_some_and(|stored| Some(stored) == amount(wanted)),
    }
}
