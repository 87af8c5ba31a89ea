//! Whether a store can be relied on. Rights are granted by namespace, so a gap in one must not stop the others.

use std::collections::BTreeMap;

use crate::data::Text;

#[derive(Clone, Debug, PartialEq)]
pub enum Availability {
    Filling,
    Full,
    /// The kind is not installed.
    Missing(String),
    /// firesteel may not list it.
    Denied(String),
}

/// For each namespace that is watched by itself, or under the empty name for all. It starts out filling.
#[derive(Clone, Default, PartialEq)]
pub struct Standing(BTreeMap<Text, Availability>);

/// Trouble comes before filling, and filling before full.
fn least<'a>(states: impl IntoIterator<Item = &'a Availability>) -> &'a Availability {
    let rank = |state: &&Availability| match state {
        Availability::Missing(_) | Availability::Denied(_) => 0,
        Availability::Filling => 1,
        Availability::Full => 2,
    };
    states.into_iter().min_by_key(rank).unwrap_or(&Availability::Filling)
}

impl Standing {
    pub fn full() -> Standing {
        Standing([(Text::new(), Availability::Full)].into())
    }

    /// A namespace is as available as the least of its streams.
    pub fn of_streams(streams: &[(Text, Availability)]) -> Standing {
        let mut standing = BTreeMap::new();
        for (namespace, state) in streams {
            let lesser = least(standing.get(namespace).into_iter().chain([state])).clone();
            standing.insert(namespace.clone(), lesser);
        }
        Standing(standing)
    }

    /// For a namespace that is not watched by itself, the least of all.
    pub(super) fn of(&self, namespace: &str) -> &Availability {
        self.0.get(namespace).unwrap_or_else(|| least(self.0.values()))
    }

    /// Whether each namespace has been listed, or is known not to be listable.
    pub fn is_known(&self) -> bool {
        !self.0.is_empty() && self.states().all(|state| *state != Availability::Filling)
    }

    pub fn states(&self) -> impl Iterator<Item = &Availability> {
        self.0.values()
    }
}
