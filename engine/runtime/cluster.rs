//! [`Cluster`] on a real API server.

use std::sync::Arc;

use http::Method;
use tokio::runtime::Handle;

use super::api::{Api, ApiError, Call, JSON};
use crate::data::{HOLD, Kind, Projection, Tree, map};
use crate::reconcile::{Cluster, Failure, Write};

const MERGE_PATCH: &str = "application/merge-patch+json";
const JSON_PATCH: &str = "application/json-patch+json";
const APPLY_PATCH: &str = "application/apply-patch+yaml";

#[derive(Clone)]
pub struct RealCluster {
    pub api: Arc<Api>,
    pub runtime: Handle,
}

/// A name that would change the meaning of a URL is one that no object can have.
fn is_addressable(name: &str) -> bool {
    !["", ".", ".."].contains(&name) && !name.contains(['/', '%'])
}

impl Cluster for RealCluster {
    fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<Tree>, Failure> {
        if !is_addressable(name) {
            return Ok(None);
        }
        let failure = |error: ApiError| {
            if error.code == 403 { Failure::Forbidden(error.message) } else { Failure::Passing(error.message) }
        };
        self.runtime.block_on(self.api.get(kind, namespace, name)).map_err(failure)
    }

    fn write(&self, kind: &Kind, write: Write) -> Result<Option<Tree>, Failure> {
        self.write_keeping(kind, write, &Projection::default())
    }

    fn write_keeping(&self, kind: &Kind, write: Write, keep: &Projection) -> Result<Option<Tree>, Failure> {
        if !is_addressable(write.object().name()) {
            return Err(Failure::Refused {
                code: 422,
                message: format!("{}: that is not a valid name", write.object().title()),
            });
        }
        let answer = self.runtime.block_on(self.send(kind, write, keep)).map_err(|error| classify(error, write))?;
        // A delete that is done at once is answered with a `Status`, or with the object as it last was.
        let ended = answer.is_gone() || (matches!(write, Write::Delete { .. }) && !answer.is_deleting());
        // So is the release that ends an object: the answer may still show the hold.
        let released = matches!(write, Write::Release(_)) && answer.without_hold().is_gone();
        Ok((!ended && !released).then_some(answer))
    }
}

impl RealCluster {
    async fn send(&self, kind: &Kind, write: Write<'_>, keep: &Projection) -> Result<Tree, ApiError> {
        let object = write.object();
        let resource = self.api.resource(kind).await?;
        let at = |suffix: &str| resource.path(object.namespace(), object.name()) + suffix;
        let identity = map! { "name": object.name(), "uid": object.meta("uid"), "resourceVersion": object.meta("resourceVersion") };
        let step = |op: &str, path: &str, value: &Tree| map! { "op": op, "path": path, "value": value };
        let (verb, method, path, content_type, body) = match write {
            Write::Create(_) => {
                let path = resource.path(object.namespace(), "") + "?fieldManager=firesteel&fieldValidation=Strict";
                ("create", Method::POST, path, JSON, object.clone())
            }
            Write::Apply { uid, .. } => {
                // An apply ignores the version when it creates. So one that no object has makes it create or fail.
                let body =
                    uid.map_or_else(|| object.with_meta("resourceVersion", "1"), |uid| object.with_meta("uid", uid));
                (
                    "apply",
                    Method::PATCH,
                    at("?fieldManager=firesteel&force=true&fieldValidation=Strict"),
                    APPLY_PATCH,
                    body,
                )
            }
            Write::Status { status, .. } if resource.has_status => {
                // The server takes all but the status from what it has stored, so the spec need not travel.
                let body = map! { "apiVersion": &kind.api_version, "kind": &kind.name, "metadata": identity, "status": status };
                ("update", Method::PUT, at("/status?fieldManager=firesteel&fieldValidation=Ignore"), JSON, body)
            }
            Write::Status { status, .. } => {
                let steps = vec![
                    step("replace", "/metadata/resourceVersion", &identity["resourceVersion"]),
                    step("add", "/status", status),
                ];
                ("patch", Method::PATCH, at("?fieldManager=firesteel"), JSON_PATCH, steps.into())
            }
            Write::Annotate { annotations, .. } => {
                let body = map! { "metadata": identity.with("annotations", annotations) };
                ("patch", Method::PATCH, at("?fieldManager=firesteel"), MERGE_PATCH, body)
            }
            Write::Release(_) => {
                let position = object.meta("finalizers").items().iter().position(|finalizer| finalizer.str() == HOLD);
                let hold = format!("/metadata/finalizers/{}", position.unwrap_or(0));
                let steps = vec![
                    step("test", "/metadata/uid", &identity["uid"]),
                    step("test", &hold, &HOLD.into()),
                    step("remove", &hold, &Tree::Null),
                ];
                ("patch", Method::PATCH, at("?fieldManager=firesteel"), JSON_PATCH, steps.into())
            }
            Write::Delete { grace, .. } => {
                let options = map! { "preconditions": map! { "uid": object.uid() }, "propagationPolicy": "Background", "gracePeriodSeconds": grace };
                ("delete", Method::DELETE, at(""), JSON, options)
            }
        };
        if !self.api.may_write() {
            return Err(ApiError::new(0, "this process is no longer the leader"));
        }
        self.api
            .call_keeping(Call { verb, kind: &kind.name, method, path, body: Some((content_type, &body)) }, keep)
            .await
    }
}

/// Clients act on the first failure that they see, so whatever may pass must not count as a refusal.
fn classify(error: ApiError, write: Write) -> Failure {
    let ApiError { code, message, status } = error;
    let says = |text: &str| message.contains(text);
    let is_child = matches!(write, Write::Create(_) | Write::Apply { .. });
    let causes = status["details"]["causes"].items();
    match code {
        409 => Failure::Conflict,
        // A failed `test`, or a UID that differs.
        422 if matches!(write, Write::Release(_)) && causes.is_empty() => Failure::Conflict,
        422 if causes.iter().any(|cause| cause["field"].str() == "metadata.uid") => Failure::Conflict,
        404 if !is_child => Failure::Gone,
        404 if status["details"]["kind"].str() == "namespaces" => Failure::Passing(message),
        403 if says("is forbidden: User \"")
            || says("is forbidden: user \"")
            || says("cannot set blockOwnerDeletion")
            || says("cannot set an ownerRef") =>
        {
            Failure::Forbidden(message)
        }
        403 if causes.iter().any(|cause| cause["reason"].str() == "NamespaceTerminating") => Failure::Passing(message),
        403 if says("status unknown for quota") || says("not yet ready to handle request") => Failure::Passing(message),
        // The server blames itself for an applied manifest that does not fit its type.
        500 if says("failed to create typed patch object") => Failure::Refused { code: 400, message },
        400 | 403 | 404 | 405 | 413 | 415 | 422 => Failure::Refused { code, message },
        _ => Failure::Passing(message),
    }
}
