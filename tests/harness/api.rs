//! A blocking client for any kind, in plain JSON.

use std::fmt;

use http::{Method, Request, header};
use kube::client::Body;
use serde_json::{Value, json};

use super::{RUNTIME, poll, wait_for, wait_until};

/// A resource: its `apiVersion` and plural.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(pub &'static str, pub &'static str);

impl Kind {
    pub const CONFIG_MAP: Self = Self("v1", "configmaps");
    pub const CRD: Self = Self("apiextensions.k8s.io/v1", "customresourcedefinitions");
    pub const EVENT: Self = Self("v1", "events");
    pub const LEASE: Self = Self("coordination.k8s.io/v1", "leases");
    pub const NAMESPACE: Self = Self("v1", "namespaces");
    pub const POD: Self = Self("v1", "pods");
    pub const SERVICE: Self = Self("v1", "services");
    pub const SERVICE_ACCOUNT: Self = Self("v1", "serviceaccounts");
}

/// A request that failed. `code` is 0 if no answer came.
#[derive(Debug)]
pub struct Failure {
    pub code: u16,
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.message)
    }
}

/// The API server, seen from one namespace or from the whole cluster. It never retries.
#[derive(Clone)]
pub struct Api {
    client: kube::Client,
    namespace: Option<String>,
}

impl Api {
    pub(super) fn new(client: kube::Client) -> Self {
        Self { client, namespace: None }
    }

    pub fn within(&self, namespace: &str) -> Self {
        Self { client: self.client.clone(), namespace: Some(namespace.to_owned()) }
    }

    /// For kinds that have no namespace, and for lists across all of them.
    pub fn cluster_wide(&self) -> Self {
        Self::new(self.client.clone())
    }

    pub fn client(&self) -> &kube::Client {
        &self.client
    }

    /// The URL path of the collection.
    pub fn path(&self, Kind(api_version, plural): Kind) -> String {
        let root = if api_version.contains('/') { "apis" } else { "api" };
        match &self.namespace {
            Some(namespace) => format!("/{root}/{api_version}/namespaces/{namespace}/{plural}"),
            None => format!("/{root}/{api_version}/{plural}"),
        }
    }

    /// One request, and its answer as text. A `PATCH` is a JSON merge patch.
    pub fn send_text(&self, method: Method, path: &str, body: Option<String>) -> Result<String, Failure> {
        let content = if method == Method::PATCH { "application/merge-patch+json" } else { "application/json" };
        let request = Request::builder().method(&method).uri(path).header(header::CONTENT_TYPE, content);
        let request = request.body(Body::from(body.unwrap_or_default().into_bytes())).expect("a valid request");
        let failure = |code, why: &dyn fmt::Display| Failure { code, message: format!("{method} {path}: {why}") };
        RUNTIME.block_on(async {
            let response = self.client.send(request).await.map_err(|error| failure(0, &error))?;
            let status = response.status();
            let bytes = response.into_body().collect_bytes().await.map_err(|error| failure(0, &error))?;
            let text = String::from_utf8_lossy(&bytes).into_owned();
            if status.is_success() { Ok(text) } else { Err(failure(status.as_u16(), &text)) }
        })
    }

    pub fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value, Failure> {
        let text = self.send_text(method, path, body.map(Value::to_string))?;
        Ok(serde_json::from_str(&text).expect("the API server answers in JSON"))
    }

    pub fn try_create(&self, kind: Kind, object: &Value) -> Result<Value, Failure> {
        self.send(Method::POST, &self.path(kind), Some(object))
    }

    #[track_caller]
    pub fn create(&self, kind: Kind, object: &Value) -> Value {
        self.try_create(kind, object).unwrap()
    }

    #[track_caller]
    pub fn get(&self, kind: Kind, name: &str) -> Option<Value> {
        match self.send(Method::GET, &format!("{}/{name}", self.path(kind)), None) {
            Err(Failure { code: 404, .. }) => None,
            answer => Some(answer.unwrap()),
        }
    }

    #[track_caller]
    pub fn list(&self, kind: Kind) -> Vec<Value> {
        self.select(kind, "")
    }

    /// The objects that match a label selector.
    #[track_caller]
    pub fn select(&self, kind: Kind, selector: &str) -> Vec<Value> {
        items_of(self.send(Method::GET, &format!("{}?labelSelector={selector}", self.path(kind)), None).unwrap())
    }

    /// Applies a JSON merge patch. `name` may end in `/status`.
    pub fn try_patch(&self, kind: Kind, name: &str, patch: &Value) -> Result<Value, Failure> {
        self.send(Method::PATCH, &format!("{}/{name}", self.path(kind)), Some(patch))
    }

    #[track_caller]
    pub fn patch(&self, kind: Kind, name: &str, patch: &Value) -> Value {
        self.try_patch(kind, name, patch).unwrap()
    }

    #[track_caller]
    pub fn delete(&self, kind: Kind, name: &str) {
        self.delete_with(kind, name, &json!({}));
    }

    /// Deletes with these `DeleteOptions`.
    #[track_caller]
    pub fn delete_with(&self, kind: Kind, name: &str, options: &Value) {
        self.send(Method::DELETE, &format!("{}/{name}", self.path(kind)), Some(options)).unwrap();
    }

    /// Waits until the object exists.
    #[track_caller]
    pub fn wait_for(&self, kind: Kind, name: &str) -> Value {
        wait_for(&format!("{}/{name} to exist", kind.1), || self.get(kind, name))
    }

    /// Waits until the object has this value at a JSON pointer.
    #[track_caller]
    pub fn wait_for_value(&self, kind: Kind, name: &str, pointer: &str, value: impl Into<Value>) -> Value {
        let value = value.into();
        let mut last = Value::Null;
        let found = poll(|| {
            last = self.get(kind, name)?;
            (last.pointer(pointer) == Some(&value)).then_some(())
        });
        assert!(found.is_some(), "gave up waiting for {}/{name} to have {value} at {pointer}: {last}", kind.1);
        last
    }

    #[track_caller]
    pub fn wait_until_gone(&self, kind: Kind, name: &str) {
        wait_until(&format!("{}/{name} to go", kind.1), || self.get(kind, name).is_none());
    }

    /// The Warning events on the named object.
    pub fn warnings(&self, object: &str) -> Vec<Value> {
        let is_wanted = |event: &Value| event["type"] == "Warning" && event["involvedObject"]["name"] == object;
        self.list(Kind::EVENT).into_iter().filter(is_wanted).collect()
    }

    /// Waits for a Warning event on the named object whose message contains `text`.
    #[track_caller]
    pub fn wait_for_warning(&self, object: &str, text: &str) -> Value {
        wait_for(&format!("a Warning on {object} that says {text:?}"), || {
            self.warnings(object).into_iter().find(|event| text_at(event, "/message").contains(text))
        })
    }
}

pub(super) fn items_of(mut list: Value) -> Vec<Value> {
    match list["items"].take() {
        Value::Array(items) => items,
        _ => Vec::new(),
    }
}

/// The text at a JSON pointer; empty if there is none.
pub fn text_at<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

pub fn name_of(object: &Value) -> &str {
    text_at(object, "/metadata/name")
}
