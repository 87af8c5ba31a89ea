//! Sends events from a bounded side queue. They may be dropped, but never hold up a pass.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;

use super::Api;
use crate::data::{Projection, Tree};

const CAPACITY: usize = 8192;
const SENDERS: usize = 4;

pub struct Events {
    api: Arc<Api>,
    room: Arc<Semaphore>,
    senders: Arc<Semaphore>,
    runtime: tokio::runtime::Handle,
}

impl Events {
    pub fn new(api: &Arc<Api>) -> Events {
        let [room, senders] = [CAPACITY, SENDERS].map(|permits| Arc::new(Semaphore::new(permits)));
        Events { api: api.clone(), room, senders, runtime: tokio::runtime::Handle::current() }
    }

    pub fn send(&self, event: Tree) {
        let Ok(place) = self.room.clone().try_acquire_owned() else { return self.api.telemetry.dropped_events.inc() };
        let (api, senders) = (self.api.clone(), self.senders.clone());
        self.runtime.spawn(async move {
            let _turn = (place, senders.acquire().await);
            // Boxed, so that an event that is only waiting takes little memory.
            if !Box::pin(deliver(&api, &event)).await {
                api.telemetry.dropped_events.inc();
            }
        });
    }

    pub fn is_busy(&self) -> bool {
        self.room.available_permits() < CAPACITY
    }
}

async fn deliver(api: &Api, event: &Tree) -> bool {
    for pause in [100, 500, 0].map(Duration::from_millis) {
        if !api.may_write() {
            break;
        }
        match api.put_keeping(event, &Projection::of(["metadata.name"])).await {
            Err(error) if error.is_passing() => tokio::time::sleep(pause).await,
            Err(error) if error.code != 409 => {
                tracing::debug!(%error, "event dropped");
                break;
            }
            _ => return true,
        }
    }
    false
}
