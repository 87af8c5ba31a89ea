//! Following a kind, so that a test sees every state and not only those that polling happens to catch.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use futures::future::{Either, select};
use http::{Method, Request};
use http_body_util::BodyExt;
use kube::client::Body;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::Notify;

use super::api::items_of;
use super::{Api, Kind, RUNTIME, name_of, text_at, wait_until};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Added,
    Modified,
    Deleted,
}

/// Threads that follow a kind until this is dropped. A panic in one of them fails the test then.
pub struct Watch {
    stop: Arc<Notify>,
    threads: Vec<JoinHandle<()>>,
}

impl Watch {
    /// Calls `handle` for each object that matches the label selector, then for each change, in order and with no gaps.
    pub fn start(
        api: &Api,
        kind: Kind,
        selector: &str,
        mut handle: impl FnMut(Change, Value) + Send + 'static,
    ) -> Self {
        let path = format!("{}?labelSelector={selector}", api.path(kind));
        let list = api.send(Method::GET, &path, None).unwrap();
        let mut version = text_at(&list, "/metadata/resourceVersion").to_owned();
        let (client, stop) = (api.client().clone(), Arc::new(Notify::new()));
        let stopped = stop.clone();
        let thread = thread::spawn(move || {
            items_of(list).into_iter().for_each(|object| handle(Change::Added, object));
            // The server ends a watch whose reader falls behind; the next one goes on from the same version.
            loop {
                let request =
                    Request::get(format!("{path}&watch=1&allowWatchBookmarks=true&resourceVersion={version}"));
                let response = RUNTIME.block_on(client.send(request.body(Body::empty()).unwrap())).unwrap();
                let mut lines = Lines::new(response.into_body());
                loop {
                    let line = match RUNTIME.block_on(select(pin!(stopped.notified()), pin!(lines.next()))) {
                        Either::Left(_) => return,
                        Either::Right((line, _)) => line,
                    };
                    let Some(line) = line else { break };
                    let mut event: Value = serde_json::from_slice(&line).unwrap();
                    version = text_at(&event, "/object/metadata/resourceVersion").to_owned();
                    let change = match text_at(&event, "/type") {
                        "ADDED" => Change::Added,
                        "MODIFIED" => Change::Modified,
                        "DELETED" => Change::Deleted,
                        "BOOKMARK" => continue,
                        _ => panic!("the watch on {path} has a gap: {event}"),
                    };
                    handle(change, event["object"].take());
                }
            }
        });
        Self { stop, threads: vec![thread] }
    }

    /// Calls `handle` once for each object, present or future, on `workers` threads.
    pub fn each_new(
        api: &Api,
        kind: Kind,
        selector: &str,
        workers: usize,
        handle: impl Fn(Value) + Send + Sync + 'static,
    ) -> Self {
        let (sender, receiver) = mpsc::channel();
        let mut watch = Self::start(api, kind, selector, move |change, object| {
            if change == Change::Added {
                sender.send(object).expect("a worker is left");
            }
        });
        let shared = Arc::new((Mutex::new(receiver), handle));
        watch.threads.extend((0..workers).map(|_| {
            let shared = shared.clone();
            thread::spawn(move || {
                let (receiver, handle) = &*shared;
                std::iter::from_fn(|| receiver.lock().recv().ok()).for_each(handle);
            })
        }));
        watch
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.stop.notify_one();
        let failures = self.threads.drain(..).filter_map(|thread| thread.join().err()).count();
        assert!(failures == 0 || thread::panicking(), "a watch's thread panicked");
    }
}

/// A watch's response, an event at a time.
pub(super) struct Lines {
    body: Body,
    buffer: Vec<u8>,
}

impl Lines {
    pub fn new(body: Body) -> Self {
        Self { body, buffer: Vec::new() }
    }

    /// The next line with its newline; `None` once the response has ended or broken off.
    pub async fn next(&mut self) -> Option<Vec<u8>> {
        use std::io::BufRead;
        loop {
            if self.buffer.contains(&b'\n') {
                let length = self.buffer.as_slice().skip_until(b'\n').ok()?;
                return Some(self.buffer.drain(..length).collect());
            }
            self.buffer.extend_from_slice(&self.body.frame().await?.ok()?.into_data().ok()?);
        }
    }
}

/// Every version of every object of a kind, from now on.
pub struct History {
    api: Api,
    kind: Kind,
    changes: Arc<Mutex<Vec<(Change, Value)>>>,
    _watch: Watch,
}

impl History {
    pub fn record(api: &Api, kind: Kind) -> Self {
        let changes = Arc::new(Mutex::new(Vec::new()));
        let sink = changes.clone();
        let watch = Watch::start(api, kind, "", move |change, object| sink.lock().push((change, object)));
        Self { api: api.clone(), kind, changes, _watch: watch }
    }

    /// All changes up to the present: it first waits until the watch agrees with a list.
    pub fn changes(&self) -> Vec<(Change, Value)> {
        let identity =
            |object: &Value| ["/metadata/uid", "/metadata/resourceVersion"].map(|at| text_at(object, at).to_owned());
        wait_until("the watch to catch up", || {
            let listed: BTreeMap<_, _> =
                self.api.list(self.kind).iter().map(|object| identity(object).into()).collect();
            let mut seen = BTreeMap::new();
            for (change, object) in self.changes.lock().iter() {
                let [uid, version] = identity(object);
                match change {
                    Change::Deleted => seen.remove(&uid),
                    _ => seen.insert(uid, version),
                };
            }
            seen == listed
        });
        self.changes.lock().clone()
    }

    /// Each object as it first appeared, deleted ones included.
    pub fn created(&self) -> Vec<Value> {
        self.changes().into_iter().filter(|(change, _)| *change == Change::Added).map(|(_, object)| object).collect()
    }

    /// The successive texts at a JSON pointer in the objects of this name.
    pub fn values(&self, name: &str, pointer: &str) -> Vec<String> {
        let changes = self.changes();
        let versions = changes.iter().filter(|(_, object)| name_of(object) == name);
        let mut values: Vec<_> = versions.filter_map(|(_, object)| object.pointer(pointer)?.as_str()).collect();
        values.dedup();
        values.into_iter().map(str::to_owned).collect()
    }
}
