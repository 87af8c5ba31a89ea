//! All the I/O that a pass can do.

use super::answer::{Answer, ApiError, Failure, classify_read, classify_write};
use crate::data::{Kind, Projection, Tree};

/// An API server. Calls block, since passes run on threads of their own.
///
/// An implementation only passes on what the server said. What that means is decided in one place, for all of them.
pub trait Cluster {
    /// A live read, never from a cache. The object need have no fields but those in `keep`.
    fn read(&self, kind: &Kind, namespace: &str, name: &str, keep: &Projection) -> Result<Tree, ApiError>;

    fn send(&self, kind: &Kind, write: Write, keep: &Projection) -> Result<Answer, ApiError>;

    /// The whole object, if there is one.
    fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<Tree>, Failure> {
        classify_read(self.read(kind, namespace, name, &Projection::default()), name)
    }

    /// Gives the whole object as the write left it, or `None` if the write ended it.
    fn write(&self, kind: &Kind, write: Write) -> Result<Option<Tree>, Failure> {
        let answer = self.send(kind, write, &Projection::default());
        answer.map(|answer| answer.object).map_err(|error| classify_write(error, write))
    }
}

/// Each write is conditional, so that none can touch an object that the pass has not seen.
#[derive(Clone, Copy)]
pub enum Write<'a> {
    Create(&'a Tree),
    /// Server-side apply to the object with this UID; with none, only if the name is free.
    Apply {
        manifest: &'a Tree,
        uid: Option<&'a str>,
    },
    /// Only at the parent's version.
    Status {
        parent: &'a Tree,
        status: &'a Tree,
    },
    /// A merge patch of annotations: only with the object's UID, and at its version if it has one.
    Annotate {
        object: &'a Tree,
        annotations: &'a Tree,
    },
    /// Any other merge patch, on the same conditions.
    Patch {
        object: &'a Tree,
        patch: &'a Tree,
    },
    /// Removes the hold, only with the object's UID.
    Release(&'a Tree),
    /// Only with the object's UID. What it owns is collected in the background.
    Delete {
        object: &'a Tree,
        grace: Option<i64>,
    },
}

impl<'a> Write<'a> {
    pub fn object(self) -> &'a Tree {
        match self {
            Write::Create(object) | Write::Release(object) => object,
            Write::Apply { manifest: object, .. } | Write::Status { parent: object, .. } => object,
            Write::Annotate { object, .. } | Write::Patch { object, .. } | Write::Delete { object, .. } => object,
        }
    }

    /// Such as `create Pod default/pi-driver`.
    pub fn describe(self) -> String {
        match self.verb() {
            Verb::Status => format!("write the status of {}", self.object().title()),
            verb => format!("{verb} {}", self.object().title()),
        }
    }

    pub fn verb(self) -> Verb {
        match self {
            Write::Create(_) => Verb::Create,
            Write::Apply { .. } => Verb::Apply,
            Write::Status { .. } => Verb::Status,
            Write::Annotate { .. } => Verb::Annotate,
            Write::Patch { .. } => Verb::Patch,
            Write::Release(_) => Verb::Release,
            Write::Delete { .. } => Verb::Delete,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Create,
    Apply,
    Status,
    Annotate,
    Patch,
    Release,
    Delete,
}

impl std::fmt::Display for Verb {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
