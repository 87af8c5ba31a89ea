//! Requests to the API server, for kinds known only at run time.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use http::{Method, Request, Response};
use kube::client::Body;
use parking_lot::{Mutex, RwLock};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::telemetry::Telemetry;
use crate::data::{Kind, Projection, Tree};

/// Longer than an admission webhook may take.
pub const DEADLINE: Duration = Duration::from_secs(35);
pub const JSON: &str = "application/json";

pub struct Api {
    client: kube::Client,
    resources: RwLock<HashMap<Kind, Arc<Resource>>>,
    /// When the right to write ends, if it does.
    mandate: Mutex<Option<Instant>>,
    pub telemetry: Telemetry,
}

/// What discovery says of a kind.
pub struct Resource {
    prefix: String,
    plural: String,
    pub namespaced: bool,
    pub has_status: bool,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    /// 0 if there was no answer.
    pub code: u16,
    pub message: String,
    /// The server's `Status`, if it sent one.
    pub status: Tree,
}

impl ApiError {
    pub fn new(code: u16, message: impl Into<String>) -> ApiError {
        ApiError { code, message: message.into(), status: Tree::Null }
    }

    pub fn transport(error: &(dyn std::error::Error + 'static)) -> ApiError {
        let cause = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
        ApiError::new(0, format!("no answer from the API server: {cause}"))
    }

    pub fn is_passing(&self) -> bool {
        matches!(self.code, 0 | 408 | 429 | 500..)
    }
}

pub struct Call<'a> {
    /// For the metrics.
    pub verb: &'static str,
    pub kind: &'a str,
    pub method: Method,
    pub path: String,
    /// The content type and the content.
    pub body: Option<(&'static str, &'a Tree)>,
}

impl<'a> Call<'a> {
    pub fn read(verb: &'static str, kind: &'a Kind, path: String) -> Call<'a> {
        Call { verb, kind: &kind.name, method: Method::GET, path, body: None }
    }
}

/// What to accept as an answer, and what to keep of it. If only metadata is kept, the server need send nothing else.
pub fn terms<'a>(keep: &'a Projection, form: &str) -> (String, Cow<'a, Projection>) {
    match keep.metadata_alone() {
        Some(metadata) => (format!("{JSON};as={form};g=meta.k8s.io;v=v1,{JSON}"), Cow::Owned(metadata)),
        None => (JSON.into(), Cow::Borrowed(keep)),
    }
}

pub fn escaped(text: &str) -> String {
    const SPECIAL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, SPECIAL).to_string()
}

impl Resource {
    /// An empty namespace means all of them, and an empty name the collection.
    pub fn path(&self, namespace: &str, name: &str) -> String {
        let namespace = if self.namespaced && !namespace.is_empty() {
            format!("/namespaces/{}", escaped(namespace))
        } else {
            String::new()
        };
        let name = if name.is_empty() { String::new() } else { format!("/{}", escaped(name)) };
        format!("{}{namespace}/{}{name}", self.prefix, self.plural)
    }
}

impl Api {
    pub fn new(mut config: kube::Config) -> Result<Api, tower::BoxError> {
        // Whether a write may be sent again is the executor's to judge.
        config.default_retry = false;
        let agent = http::HeaderValue::from_static(concat!("firesteel/", env!("CARGO_PKG_VERSION")));
        config.headers.push((http::header::USER_AGENT, agent));
        Ok(Api {
            client: super::tls::client(config)?,
            resources: RwLock::default(),
            mandate: Mutex::default(),
            telemetry: Telemetry::new(),
        })
    }

    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }

    pub fn allow_writes_until(&self, deadline: Instant) {
        *self.mandate.lock() = Some(deadline);
    }

    /// Asked just before each write, so that a leader that was frozen writes nothing when it thaws.
    pub fn may_write(&self) -> bool {
        self.mandate.lock().is_none_or(|deadline| Instant::now() < deadline)
    }

    /// Fails with 404 if the kind is not installed.
    pub async fn resource(&self, kind: &Kind) -> Result<Arc<Resource>, ApiError> {
        if let Some(known) = self.resources.read().get(kind) {
            return Ok(known.clone());
        }
        let prefix = format!("/{}/{}", if kind.group().is_empty() { "api" } else { "apis" }, kind.api_version);
        let missing = || ApiError::new(404, format!("the kind {kind} is not installed"));
        let call = Call::read("discover", kind, prefix.clone());
        let found = self.call(call).await.map_err(|error| if error.code == 404 { missing() } else { error })?;
        let listed = found["resources"].items();
        let entry = listed
            .iter()
            .find(|entry| entry["kind"].str() == kind.name && !entry["name"].str().contains('/'))
            .ok_or_else(missing)?;
        let plural = entry["name"].plain();
        let has_status = listed.iter().any(|entry| entry["name"].str().strip_suffix("/status") == Some(&plural));
        let resource = Arc::new(Resource { prefix, plural, namespaced: entry["namespaced"].is_true(), has_status });
        self.resources.write().insert(kind.clone(), resource.clone());
        Ok(resource)
    }

    pub fn forget(&self, kind: &Kind) {
        self.resources.write().remove(kind);
    }

    /// Gives the response once its head has come, if that says success.
    pub async fn open(&self, call: Call<'_>, accept: &str) -> Result<Response<Body>, ApiError> {
        let mut request = Request::builder().method(call.method).uri(call.path).header("accept", accept);
        let mut content = Body::empty();
        if let Some((content_type, body)) = call.body {
            request = request.header("content-type", content_type);
            content = body.to_json().into_bytes().into();
        }
        let request = request.body(content).map_err(|error| ApiError::new(400, error.to_string()))?;
        let response = within_deadline(self.client.send(request)).await;
        let code = response.as_ref().map_or(0, |response| response.status().as_u16());
        self.telemetry.requests.with_label_values(&[call.verb, call.kind, &code.to_string()]).inc();
        let response = response?;
        if response.status().is_success() {
            return Ok(response);
        }
        let body = within_deadline(response.into_body().collect_bytes()).await?;
        let status: Tree = serde_json::from_slice(&body).unwrap_or_default();
        let message = status["message"]
            .as_str()
            .map_or_else(|| format!("HTTP {code}: {}", String::from_utf8_lossy(&body).trim()), str::to_owned);
        Err(ApiError { code, message, status })
    }

    pub async fn bytes(&self, call: Call<'_>, accept: &str) -> Result<hyper::body::Bytes, ApiError> {
        within_deadline(self.open(call, accept).await?.into_body().collect_bytes()).await
    }

    pub async fn call(&self, call: Call<'_>) -> Result<Tree, ApiError> {
        self.call_keeping(call, &Projection::default()).await
    }

    pub async fn call_keeping(&self, call: Call<'_>, keep: &Projection) -> Result<Tree, ApiError> {
        let (accept, keep) = terms(keep, "PartialObjectMetadata");
        keep.read(&self.bytes(call, &accept).await?).map_err(|error| ApiError::transport(&error))
    }

    pub async fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<Tree>, ApiError> {
        let get = async {
            let path = self.resource(kind).await?.path(namespace, name);
            self.call(Call::read("get", kind, path)).await
        };
        match get.await {
            Err(error) if error.code == 404 && error.status["details"]["name"].str() == name => Ok(None),
            // Either the kind is gone, or the answer came from something in front of the server.
            Err(error) if error.code == 404 => {
                self.forget(kind);
                match self.resource(kind).await {
                    Err(missing) if missing.code == 404 => Ok(None),
                    _ => Err(ApiError { code: 503, ..error }),
                }
            }
            result => result.map(Some),
        }
    }

    /// Replaces an object that has a version, and creates one that has none.
    pub async fn put(&self, object: &Tree) -> Result<Tree, ApiError> {
        self.put_keeping(object, &Projection::default()).await
    }

    pub async fn put_keeping(&self, object: &Tree, keep: &Projection) -> Result<Tree, ApiError> {
        let kind = Kind::of(object);
        let (verb, method, name) =
            if object.version() == 0 { ("create", Method::POST, "") } else { ("update", Method::PUT, object.name()) };
        let path = self.resource(&kind).await?.path(object.namespace(), name) + "?fieldManager=firesteel";
        self.call_keeping(Call { verb, kind: &kind.name, method, path, body: Some((JSON, object)) }, keep).await
    }
}

async fn within_deadline<T>(work: impl Future<Output = Result<T, kube::Error>>) -> Result<T, ApiError> {
    let result = tokio::time::timeout(DEADLINE, work).await.map_err(|error| ApiError::transport(&error))?;
    result.map_err(|error| ApiError::transport(&error))
}
