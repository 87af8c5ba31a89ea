//! All the I/O that a pass can do.

use crate::data::{Kind, Projection, Tree};

/// Calls block. Passes run on threads of their own.
pub trait Cluster {
    /// A live read, never from a cache.
    fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<Tree>, Failure>;

    /// Gives the object as the write left it, or `None` if the write ended it.
    fn write(&self, kind: &Kind, write: Write) -> Result<Option<Tree>, Failure>;

    /// The same, where the answer need have no fields but these.
    fn write_keeping(&self, kind: &Kind, write: Write, _keep: &Projection) -> Result<Option<Tree>, Failure> {
        self.write(kind, write)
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
            Write::Annotate { object, .. } | Write::Delete { object, .. } => object,
        }
    }

    pub fn verb(self) -> &'static str {
        match self {
            Write::Create(_) => "create",
            Write::Apply { .. } => "apply",
            Write::Status { .. } => "status",
            Write::Annotate { .. } => "annotate",
            Write::Release(_) => "release",
            Write::Delete { .. } => "delete",
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    /// The name is taken, or the object is not the one that the write was meant for.
    #[error("the object has changed")]
    Conflict,
    #[error("the object is gone")]
    Gone,
    /// The server will say the same again.
    #[error("{message}")]
    Refused { code: u16, message: String },
    /// A gap in firesteel's own rights, which is no fault of the object.
    #[error("{0}")]
    Forbidden(String),
    /// Worth trying again. A write may have landed all the same.
    #[error("{0}")]
    Passing(String),
}
