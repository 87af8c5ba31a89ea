//! One list-and-watch, feeding one stream of a store.
//!
//! kube's watcher is not used: the store needs each list's version, and objects are cut down while they are parsed.

use std::time::Duration;

use http_body_util::BodyExt;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::api::{Api, ApiError, Call, escaped, terms};
use crate::data::{Kind, Projection, Tree};
use crate::reconcile::{Availability, Store, Stream, Wake};

/// The server ends a watch after this long. One that outlives it has lost its connection.
const WATCH_SECONDS: u64 = 240;
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
struct Page<'a> {
    metadata: Tree,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
}

/// Hands each object to `take`, a page at a time. Gives the list's version.
pub async fn list(
    api: &Api,
    kind: &Kind,
    namespace: &str,
    selector: &str,
    keep: &Projection,
    mut take: impl FnMut(Tree),
) -> Result<u64, ApiError> {
    let collection = api.resource(kind).await?.path(namespace, "");
    let (accept, keep) = terms(keep, "PartialObjectMetadataList");
    let mut token = String::new();
    loop {
        let path = format!("{collection}?limit=250&labelSelector={}&continue={}", escaped(selector), escaped(&token));
        let body = api.bytes(Call::read("list", kind, path), &accept).await?;
        let page: Page = serde_json::from_slice(&body).map_err(|error| ApiError::transport(&error))?;
        for item in page.items.unwrap_or_default() {
            take(keep.read(item.get().as_bytes()).map_err(|error| ApiError::transport(&error))?);
        }
        token = page.metadata["continue"].str().into();
        if token.is_empty() {
            return Ok(page.metadata["resourceVersion"].str().parse().unwrap_or(0));
        }
    }
}

pub struct Follower<'a> {
    pub api: &'a Api,
    pub store: &'a Store,
    pub stream: Stream,
    pub wake: &'a (dyn Fn(Vec<Wake>) + Send + Sync),
}

impl Follower<'_> {
    /// Never ends. Tells `report` how the stream stands after each list, and each failure to list.
    pub async fn follow(self, report: impl Fn(Availability)) {
        let kind = &self.store.watch.kind;
        let keep = self.store.needs();
        let selector = self.store.watch.selectors[self.stream.selector].to_string();
        let mut version = None;
        let mut failures = 0u32;
        loop {
            let started = tokio::time::Instant::now();
            let result = match &mut version {
                None => self.fill(&selector, keep).await.map(|listed| version = Some(listed)),
                Some(version) => self.watch(&selector, keep, version, || report(Availability::Full)).await,
            };
            // A watch that ends at once, again and again, must not make a hot loop.
            failures = if started.elapsed() > LONGEST_PAUSE { 0 } else { failures + 1 };
            match result {
                Ok(()) if failures <= 2 => continue,
                Ok(()) => {}
                Err(error) if error.code == 410 => version = None,
                Err(error) if error.code == 404 => {
                    self.api.forget(kind);
                    version = None;
                    report(Availability::Missing(format!("the kind {kind} is not installed")));
                    (self.wake)(self.store.listed(&self.stream, Vec::new(), u64::MAX));
                }
                Err(error) if error.code == 403 => {
                    version = None;
                    report(Availability::Denied(error.message));
                }
                Err(error) => {
                    // A server that was restored from a backup has never reached our version.
                    version.take_if(|_| error.message.contains("Too large resource version"));
                    if failures.is_power_of_two() && failures > 2 {
                        tracing::warn!(%kind, %error, "cannot watch");
                    }
                }
            }
            tokio::time::sleep((Duration::from_millis(25) * 2u32.pow(failures.min(10))).min(LONGEST_PAUSE)).await;
        }
    }

    async fn fill(&self, selector: &str, keep: &Projection) -> Result<u64, ApiError> {
        let mut items = Vec::new();
        let take = |object: Tree| items.extend(Some(self.store.item(&object)).filter(|item| item.is_wanted()));
        let version = list(self.api, &self.store.watch.kind, &self.stream.namespace, selector, keep, take).await?;
        (self.wake)(self.store.listed(&self.stream, items, version));
        Ok(version)
    }

    async fn watch(
        &self,
        selector: &str,
        keep: &Projection,
        version: &mut u64,
        opened: impl Fn(),
    ) -> Result<(), ApiError> {
        let kind = &self.store.watch.kind;
        let collection = self.api.resource(kind).await?.path(&self.stream.namespace, "");
        let query =
            format!("watch=true&allowWatchBookmarks=true&timeoutSeconds={WATCH_SECONDS}&resourceVersion={version}");
        let path = format!("{collection}?{query}&labelSelector={}", escaped(selector));
        let (accept, keep) = terms(keep, "PartialObjectMetadata");
        let mut body = self.api.open(Call::read("watch", kind, path), &accept).await?.into_body();
        opened();
        let deadline = tokio::time::Instant::now() + Duration::from_secs(WATCH_SECONDS + 15);
        let mut pending = Vec::new();
        while let Some(frame) =
            tokio::time::timeout_at(deadline, body.frame()).await.map_err(|error| ApiError::transport(&error))?
        {
            let Ok(data) = frame.map_err(|error| ApiError::transport(&error))?.into_data() else { continue };
            for piece in data.split_inclusive(|byte| *byte == b'\n') {
                pending.extend_from_slice(piece);
                if piece.ends_with(b"\n") {
                    self.take(&std::mem::take(&mut pending), &keep, version)?;
                }
            }
        }
        Ok(())
    }

    fn take(&self, line: &[u8], keep: &Projection, version: &mut u64) -> Result<(), ApiError> {
        let unreadable = |error: serde_json::Error| ApiError::new(410, format!("unreadable watch event: {error}"));
        let change = keep.read_change(line).map_err(unreadable)?;
        let (type_, object) = (change["type"].str(), &change["object"]);
        if type_ == "ERROR" || !object.is_map() {
            let status = &serde_json::from_slice::<Tree>(line).map_err(unreadable)?["object"];
            return Err(ApiError::new(status["code"].as_int().unwrap_or(410) as u16, status["message"].str()));
        }
        *version = object.version();
        if type_ != "BOOKMARK" {
            (self.wake)(self.store.seen(&self.stream, object, type_ == "DELETED"));
        }
        Ok(())
    }
}
