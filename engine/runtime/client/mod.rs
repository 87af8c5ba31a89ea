//! The way to the API server: credentials, proxies, TLS and connections.
//!
//! kube reads the kubeconfig and supplies the credentials. Its own connections speak only HTTP/1, which takes one for
//! each watch and cannot tell when one has died, so these are hyper's.

mod connections;
mod proxy;
mod tls;

use std::sync::Arc;
use std::time::{Duration, Instant};

use connections::Connections;
use http::header::{AUTHORIZATION, USER_AGENT};
use http::{HeaderValue, Request, Response};
use kube::Config;
use kube::client::{Body, ConfigExt};
use parking_lot::Mutex;
use tower::{BoxError, ServiceBuilder};

/// An exec plugin whose credentials are all rejected is run no more often than this.
const RERUN_INTERVAL: Duration = Duration::from_secs(1);

/// As a request's extension: keeps it off the connections that the others share.
#[derive(Clone, Copy)]
pub struct OwnConnection;

pub struct Client {
    config: Config,
    session: Mutex<Session>,
    renewing: tokio::sync::Mutex<()>,
}

/// A client with the credentials that were current when it was made.
#[derive(Clone)]
pub struct Session {
    client: kube::Client,
    started: Instant,
}

impl Client {
    pub fn new(mut config: Config) -> Result<Client, BoxError> {
        config.headers.push((USER_AGENT, HeaderValue::from_static(concat!("firesteel/", env!("CARGO_PKG_VERSION")))));
        Ok(Client { session: Session::new(config.clone())?.into(), config, renewing: tokio::sync::Mutex::new(()) })
    }

    pub fn default_namespace(&self) -> &str {
        &self.config.default_namespace
    }

    pub fn session(&self) -> Session {
        self.session.lock().clone()
    }

    /// Runs the exec plugin again, since the server has rejected what it gave. Says whether there is a newer session.
    pub async fn renew(&self, rejected: &Session) -> Result<bool, BoxError> {
        let _only_one = self.renewing.lock().await;
        if self.session().started != rejected.started {
            return Ok(true);
        } else if self.config.auth_info.exec.is_none() || rejected.started.elapsed() < RERUN_INTERVAL {
            return Ok(false);
        }
        let config = self.config.clone();
        let session = tokio::task::spawn_blocking(|| Session::new(config)).await??;
        *self.session.lock() = session;
        Ok(true)
    }
}

impl Session {
    fn new(mut config: Config) -> Result<Session, BoxError> {
        // kube would send a token file as it is, final newline and all.
        let auth = &mut config.auth_info;
        let token_file = auth.token_file.take().filter(|_| auth.token.is_none());
        token_file.as_deref().map(bearer_of).transpose()?;

        let (tls, transport) = (tls::Settings::of(&config)?, proxy::transport(&config)?);
        let [shared, own] = [(); 2].map(|()| Arc::new(Connections::new(&tls, &transport)));
        let send = tower::service_fn(move |mut request: Request<Body>| {
            let connections = if request.extensions().get::<OwnConnection>().is_some() { &own } else { &shared };
            let (connections, bearer) = (connections.clone(), token_file.as_deref().map(bearer_of));
            async move {
                request.headers_mut().extend(bearer.transpose()?.map(|bearer| (AUTHORIZATION, bearer)));
                connections.send(request).await
            }
        });
        let service = ServiceBuilder::new()
            .layer(config.base_uri_layer())
            .option_layer(config.auth_layer()?)
            .layer(config.extra_headers_layer()?)
            .service(send);
        Ok(Session { client: kube::Client::new(service, config.default_namespace), started: Instant::now() })
    }

    pub async fn send(&self, request: Request<Body>) -> Result<Response<Body>, kube::Error> {
        self.client.send(request).await
    }
}

/// The file is read for each request, since the kubelet replaces it before the token expires.
fn bearer_of(token_file: &str) -> Result<HeaderValue, BoxError> {
    let token = std::fs::read_to_string(token_file).map_err(|error| format!("cannot read {token_file}: {error}"))?;
    let mut value = HeaderValue::try_from(format!("Bearer {}", token.trim()))?;
    value.set_sensitive(true);
    Ok(value)
}
