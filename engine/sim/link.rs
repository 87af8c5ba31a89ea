//! The way from one pass to the cluster in memory, where faults strike.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::cluster::{MemoryCluster, id};
use super::fault::{Fault, Injection};
use crate::data::{Kind, Projection, Tree};
use crate::reconcile::{Answer, ApiError, Cluster, Failure, Verb, Write, classify_write};

/// One write that a pass tried.
pub struct Written {
    pub verb: Verb,
    /// The manifest, or the object as the pass saw it.
    pub subject: Tree,
    /// Null where the object did not exist.
    pub before: Tree,
    pub after: Tree,
    pub failure: Option<Failure>,
    pub fault: Option<Injection>,
}

/// The requests of a whole run, and the faults that await them.
#[derive(Default)]
pub struct Traffic {
    pub injections: Vec<Injection>,
    /// The numbers of the writes that came straight after a live read.
    pub after_reads: BTreeSet<usize>,
    writes: usize,
}

pub struct Link<'a> {
    cluster: &'a mut MemoryCluster,
    traffic: &'a mut Traffic,
    pub writes: Vec<Written>,
    /// firesteel has died, so no more of this pass reaches the cluster.
    is_dead: bool,
    /// Someone else gets there first with each delete that is left in this pass.
    is_outrun: bool,
}

impl Written {
    pub fn is_creation(&self) -> bool {
        self.before.is_null() && !self.after.is_null()
    }
}

impl Traffic {
    fn injection_at(&self, write: usize) -> Option<Injection> {
        self.injections.iter().find(|injection| injection.at == write).copied()
    }
}

impl<'a> Link<'a> {
    pub fn new(cluster: &'a mut MemoryCluster, traffic: &'a mut Traffic) -> Link<'a> {
        Link { cluster, traffic, writes: Vec::new(), is_dead: false, is_outrun: false }
    }
}

pub fn gateway_404() -> ApiError {
    ApiError::of_response(404, b"default backend - 404", None)
}

fn server_error() -> ApiError {
    ApiError::of_response(500, br#"{"kind": "Status", "message": "an injected fault"}"#, None)
}

fn no_answer() -> ApiError {
    ApiError::Unanswered("an injected fault".into())
}

impl Cluster for RefCell<Link<'_>> {
    fn read(&self, kind: &Kind, namespace: &str, name: &str, _: &Projection) -> Result<Tree, ApiError> {
        let link = &mut *self.borrow_mut();
        let next_write = link.traffic.writes + 1;
        let is_first = link.traffic.after_reads.insert(next_write);
        match link.traffic.injection_at(next_write).filter(|_| is_first).map(|injection| injection.fault) {
            Some(Fault::FailedRead) => Err(server_error()),
            Some(Fault::Gateway) => Err(gateway_404()),
            _ => link.cluster.read(kind, namespace, name),
        }
    }

    fn send(&self, _: &Kind, write: Write, _: &Projection) -> Result<Answer, ApiError> {
        let link = &mut *self.borrow_mut();
        if link.is_dead {
            return Err(no_answer());
        }
        link.traffic.writes += 1;
        let injection = link.traffic.injection_at(link.traffic.writes);
        let fault = injection.map(|injection| injection.fault);
        link.is_dead =
            matches!(fault, Some(Fault::CrashBefore | Fault::CrashAfter | Fault::StaleParents | Fault::Collect));
        link.is_outrun |= fault == Some(Fault::DeletedFirst);

        let stored = |cluster: &MemoryCluster| Tree::from(cluster.objects.get(&id(write.object())));
        let before = stored(link.cluster);
        let result = match (fault, write) {
            (Some(Fault::CrashBefore | Fault::Collect), _) => Err(no_answer()),
            (Some(Fault::PassingError), _) => Err(server_error()),
            (Some(Fault::Gateway), _) => Err(gateway_404()),
            (_, Write::Delete { .. }) if link.is_outrun => {
                link.cluster.write(write).and_then(|_| link.cluster.write(write))
            }
            _ => link.cluster.write(write),
        };
        link.writes.push(Written {
            verb: write.verb(),
            subject: write.object().clone(),
            before,
            after: stored(link.cluster),
            failure: result.clone().err().map(|error| classify_write(error, write)),
            fault: injection,
        });
        if link.is_dead || fault == Some(Fault::LostReply) {
            return Err(no_answer());
        }
        result.map(|object| Answer { object, warnings: Vec::new() })
    }
}
