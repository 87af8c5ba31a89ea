//! A stream of bytes to the API server: direct, or through the kubeconfig's or the environment's proxy.

use std::time::Duration;

use http::Uri;
use hyper_rustls::MaybeHttpsStream;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::TokioIo;
use kube::Config;
use kube::client::ConfigExt;
use tokio::net::TcpStream;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceExt};

/// The TLS in this type is for an HTTPS proxy. The API server's own goes on top.
pub type Transport = BoxCloneSyncService<Uri, MaybeHttpsStream<TokioIo<TcpStream>>, BoxError>;

pub fn transport(config: &Config) -> Result<Transport, BoxError> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    // Shared among a name's addresses, so that a dead one leaves time for the next.
    tcp.set_connect_timeout(Some(Duration::from_secs(4)));
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(Duration::from_secs(15)));
    let plain = Transport::new(tcp.clone().map_response(MaybeHttpsStream::Http).map_err(BoxError::from));
    let Some(url) = &config.proxy_url else { return Ok(plain) };

    let scheme = url.scheme_str().unwrap_or("http");
    let proxy = Matcher::builder().all(url.to_string()).build().intercept(&config.cluster_url);
    match (scheme, proxy) {
        ("http", Some(proxy)) => Ok(tunnel(&proxy, plain)),
        ("https", Some(proxy)) => {
            Ok(tunnel(&proxy, Transport::new(config.rustls_https_connector_with_connector(tcp)?)))
        }
        ("socks5" | "socks5h", Some(proxy)) => {
            let mut socks = SocksV5::new(proxy.uri().clone(), tcp);
            if let Some((user, password)) = proxy.raw_auth() {
                socks = socks.with_auth(user.into(), password.into());
            }
            Ok(Transport::new(socks.map_response(MaybeHttpsStream::Http).map_err(BoxError::from)))
        }
        _ => Err(format!("the proxy's scheme is \"{scheme}\"; write http, https or socks5").into()),
    }
}

fn tunnel(proxy: &Intercept, to_proxy: Transport) -> Transport {
    let mut tunnel = Tunnel::new(proxy.uri().clone(), to_proxy);
    if let Some(credentials) = proxy.basic_auth() {
        tunnel = tunnel.with_auth(credentials.clone());
    }
    Transport::new(tunnel.map_err(BoxError::from))
}
