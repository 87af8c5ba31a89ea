//! A loopback HTTPS server with the cluster's own certificate: an admission webhook, or an identity provider.

use std::io;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::{Request, Response, header};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet, spawn_blocking};
use tokio_rustls::TlsAcceptor;

use super::{Cluster, Kind, Namespace, RUNTIME, wait_until};

pub struct HttpsServer {
    pub url: String,
    server: JoinHandle<()>,
}

/// The server's side of TLS, offering one protocol.
pub(super) fn acceptor(cluster: &Cluster, protocol: &[u8]) -> TlsAcceptor {
    let chain = CertificateDer::pem_file_iter(cluster.certificate()).unwrap().map(Result::unwrap).collect();
    let key = PrivateKeyDer::from_pem_file(cluster.certificate().with_extension("key")).unwrap();
    let provider = CryptoProvider::get_default().expect("the cluster's client has chosen one");
    let tls = rustls::ServerConfig::builder_with_provider(provider.clone());
    let mut tls =
        tls.with_safe_default_protocol_versions().unwrap().with_no_client_auth().with_single_cert(chain, key).unwrap();
    tls.alpn_protocols = vec![protocol.into()];
    Arc::new(tls).into()
}

impl HttpsServer {
    /// `answer` gets the request's URL and its body, if that is JSON. It may block.
    pub fn start(cluster: &Cluster, answer: impl Fn(&str, Value) -> Value + Send + Sync + 'static) -> Self {
        let (tls, answer) = (acceptor(cluster, b"http/1.1"), Arc::new(answer));
        let listener = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        let origin = url.clone();
        let service = service_fn(move |request: Request<Incoming>| {
            let (answer, url) = (answer.clone(), format!("{origin}{}", request.uri().path()));
            async move {
                let body = request.into_body().collect().await.map_err(io::Error::other)?.to_bytes();
                let reply = spawn_blocking(move || answer(&url, serde_json::from_slice(&body).unwrap_or_default()));
                let response = Response::builder().header(header::CONTENT_TYPE, "application/json");
                response.body(reply.await?.to_string()).map_err(io::Error::other)
            }
        });
        let server = RUNTIME.spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((stream, _)) = listener.accept().await {
                let (handshake, service) = (tls.accept(stream), service.clone());
                connections.spawn(async move {
                    let stream = TokioIo::new(handshake.await.ok()?);
                    http1::Builder::new().serve_connection(stream, service).await.ok()
                });
            }
        });
        Self { url, server }
    }

    /// Has the API server ask `review` about each pod that is created in this namespace. It gives the fields of an
    /// `AdmissionResponse`.
    pub fn pod_webhook(
        cluster: &Cluster,
        space: &Namespace,
        review: impl Fn(&Value) -> Value + Send + Sync + 'static,
    ) -> Self {
        let server = Self::start(cluster, move |_, mut asked| {
            let request = asked["request"].take();
            let denial = json!({"allowed": false, "status": {"message": "the webhook is in force"}});
            let mut response = if request["dryRun"] == true { denial } else { review(&request["object"]) };
            response["uid"] = request["uid"].clone();
            json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response})
        });
        let authority = BASE64_STANDARD.encode(std::fs::read(cluster.certificate()).unwrap());
        let webhook = json!({
            "name": "pods.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None", "timeoutSeconds": 30,
            "clientConfig": {"url": server.url, "caBundle": authority},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": space.name}},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}],
        });
        let configurations = Kind("admissionregistration.k8s.io/v1", "validatingwebhookconfigurations");
        cluster.create(configurations, &json!({"metadata": {"name": space.name}, "webhooks": [webhook]}));

        let probe = json!({"metadata": {"name": "probe"}, "spec": {"containers": [{"name": "main", "image": "x"}]}});
        wait_until("the webhook to be in force", || {
            let answer = space.send(http::Method::POST, &format!("{}?dryRun=All", space.path(Kind::POD)), Some(&probe));
            answer.is_err_and(|failure| failure.message.contains("the webhook is in force"))
        });
        server
    }
}

impl Drop for HttpsServer {
    fn drop(&mut self) {
        self.server.abort();
    }
}
