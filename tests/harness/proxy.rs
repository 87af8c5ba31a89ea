//! A loopback proxy in front of the test's own API server. It records each request, and fails those it is told to.
//!
//! It speaks plain HTTP to the operator and passes on the operator's own token, so it grants nothing itself.

use std::convert::Infallible;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use http::{Method, Request, Response, header};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};

use super::watch::Lines;
use super::{Cluster, RUNTIME, wait_until};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Answers with this HTTP status; the server never sees the request.
    Answer(u16),
    /// Closes the connection; the server never sees the request.
    LoseRequest,
    /// Closes the connection after the server has acted.
    LoseReply,
    /// Never answers; the server never sees the request.
    HangBefore,
    /// Never answers, though the server has acted.
    HangAfter,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub method: Method,
    pub path: String,
    /// The plural of the kind, such as `pods`; empty for discovery.
    pub resource: String,
    pub is_watch: bool,
    /// Whether it asks the server to send nothing but metadata.
    pub wants_metadata: bool,
    pub fault: Option<Fault>,
    /// The server's answer, if it was asked.
    pub code: Option<u16>,
}

impl Call {
    pub fn is_write(&self) -> bool {
        self.method != Method::GET
    }
}

type Chooser = Box<dyn FnMut(&Call) -> Option<Fault> + Send>;
type Reply = Response<UnsyncBoxBody<Bytes, Infallible>>;

struct Shared {
    upstream: kube::Client,
    chooser: Mutex<Chooser>,
    calls: Mutex<Vec<Call>>,
    watches: watch::Sender<Watches>,
}

#[derive(Default)]
struct Watches {
    /// The resources whose events are being kept back.
    stalled: Vec<String>,
    /// A watch that was opened in an earlier era has expired.
    era: usize,
}

pub struct Proxy {
    shared: Arc<Shared>,
    kubeconfig: PathBuf,
    server: JoinHandle<()>,
}

impl Proxy {
    /// A proxy for the administrator.
    pub fn start(cluster: &Cluster) -> Self {
        Self::start_for(cluster, cluster.admin_token())
    }

    /// A proxy for the bearer of `token`.
    pub fn start_for(cluster: &Cluster, token: &str) -> Self {
        let listener = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let kubeconfig = cluster.write_kubeconfig(&format!("http://{}", listener.local_addr().unwrap()), token);
        let shared = Arc::new(Shared {
            upstream: cluster.anonymous_client(),
            chooser: Mutex::new(Box::new(|_| None)),
            calls: Mutex::default(),
            watches: watch::Sender::default(),
        });
        Self { server: RUNTIME.spawn(serve(listener, shared.clone())), shared, kubeconfig }
    }

    /// Leads through the proxy.
    pub fn kubeconfig(&self) -> &Path {
        &self.kubeconfig
    }

    /// From now on, `choose` decides the fate of each request.
    pub fn inject(&self, choose: impl FnMut(&Call) -> Option<Fault> + Send + 'static) {
        *self.shared.chooser.lock() = Box::new(choose);
    }

    /// Ends all faults, and delivers the watch events that were kept back.
    pub fn heal(&self) {
        self.inject(|_| None);
        self.stall_watches(&[]);
    }

    /// Keeps back the events of these resources, and of no others.
    pub fn stall_watches(&self, resources: &[&str]) {
        self.shared.watches.send_modify(|watches| watches.stalled = resources.iter().map(|r| r.to_string()).collect());
    }

    /// Ends every open watch with `410 Gone`. Events that were kept back are never delivered.
    pub fn expire_watches(&self) {
        self.shared.watches.send_modify(|watches| *watches = Watches { stalled: Vec::new(), era: watches.era + 1 });
    }

    /// The requests that have met their fate.
    pub fn calls(&self) -> Vec<Call> {
        self.shared.calls.lock().clone()
    }

    pub fn writes(&self) -> Vec<Call> {
        self.calls().into_iter().filter(Call::is_write).collect()
    }

    /// Waits until no request has come for a while: longer than the second for which wake-ups are gathered.
    #[track_caller]
    pub fn wait_until_quiet(&self) {
        wait_until("the operator to fall quiet", || {
            let before = self.calls().len();
            std::thread::sleep(Duration::from_millis(1500));
            self.calls().len() == before
        });
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn serve(listener: TcpListener, shared: Arc<Shared>) {
    // Held here, so that the connections end with the proxy.
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        stream.set_nodelay(true).unwrap();
        let shared = shared.clone();
        let service = service_fn(move |request| relay(request, shared.clone()));
        connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

/// An error makes hyper close the connection without an answer.
async fn relay(request: Request<Incoming>, shared: Arc<Shared>) -> io::Result<Reply> {
    let (mut head, body) = request.into_parts();
    let body = body.collect().await.map_err(io::Error::other)?.to_bytes();
    head.headers.remove(header::HOST);
    head.headers.remove(header::ACCEPT_ENCODING);
    let mut call = Call {
        method: head.method.clone(),
        path: head.uri.path().to_owned(),
        resource: resource_of(head.uri.path()).to_owned(),
        is_watch: head.uri.query().is_some_and(|query| query.contains("watch=")),
        wants_metadata: head
            .headers
            .get(header::ACCEPT)
            .is_some_and(|accept| accept.to_str().unwrap().contains("as=PartialObjectMetadata")),
        fault: None,
        code: None,
    };
    call.fault = shared.chooser.lock()(&call);
    let era = shared.watches.borrow().era;

    let mut response = None;
    if matches!(call.fault, None | Some(Fault::LoseReply | Fault::HangAfter)) {
        response = shared.upstream.send(Request::from_parts(head, body.into())).await.ok();
        call.code = response.as_ref().map(|response| response.status().as_u16());
    }
    shared.calls.lock().push(call.clone());

    match (call.fault, response) {
        (Some(Fault::Answer(code)), _) => Ok(failure(code)),
        (Some(Fault::HangBefore | Fault::HangAfter), _) => std::future::pending().await,
        (None, Some(response)) if call.is_watch && response.status().is_success() => {
            Ok(response.map(|body| relay_events(Lines::new(body), call.resource, era, shared.watches.subscribe())))
        }
        (None, Some(response)) => {
            let (head, body) = response.into_parts();
            let bytes = body.collect_bytes().await.map_err(io::Error::other)?;
            Ok(Response::from_parts(head, Full::new(bytes).boxed_unsync()))
        }
        _ => Err(io::ErrorKind::ConnectionAborted.into()),
    }
}

fn relay_events(
    lines: Lines,
    resource: String,
    era: usize,
    watches: watch::Receiver<Watches>,
) -> UnsyncBoxBody<Bytes, Infallible> {
    let events = futures::stream::unfold(Some((lines, resource, watches)), move |open| async move {
        let (mut lines, resource, mut watches) = open?;
        let line = tokio::select! {
            line = lines.next() => line?,
            _ = watches.wait_for(|watches| watches.era > era) => Vec::new(),
        };
        let expired = watches.wait_for(|now| now.era > era || !now.stalled.contains(&resource)).await.ok()?.era > era;
        let (line, rest) = if expired {
            (format!("{}\n", json!({"type": "ERROR", "object": status(410)})).into_bytes(), None)
        } else {
            (line, Some((lines, resource, watches)))
        };
        Some((Ok(Frame::data(Bytes::from(line))), rest))
    });
    StreamBody::new(events).boxed_unsync()
}

fn failure(code: u16) -> Reply {
    let response = Response::builder().status(code).header(header::CONTENT_TYPE, "application/json");
    response.body(Full::from(status(code).to_string()).boxed_unsync()).unwrap()
}

fn status(code: u16) -> serde_json::Value {
    let reason = match code {
        410 => "Expired",
        429 => "TooManyRequests",
        503 => "ServiceUnavailable",
        504 => "Timeout",
        _ => "InternalError",
    };
    json!({
        "apiVersion": "v1", "kind": "Status", "status": "Failure",
        "code": code, "reason": reason, "message": "injected by the fault proxy",
    })
}

/// `pods` in `/api/v1/namespaces/a/pods/b/status`.
fn resource_of(path: &str) -> &str {
    let after_version = if path.starts_with("/apis/") { 4 } else { 3 };
    match path.split('/').skip(after_version).collect::<Vec<_>>()[..] {
        ["namespaces", _, resource, ..] | [resource, ..] => resource,
        [] => "",
    }
}
