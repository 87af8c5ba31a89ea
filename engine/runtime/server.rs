//! The small HTTP server behind the probes and the metrics.

use std::convert::Infallible;
use std::io;
use std::time::Duration;

use http::{Request, Response, StatusCode};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;

/// `address` is `HOST:PORT`, `:PORT` for every interface, or `0` for no server. `answer` gets the request's path.
pub async fn serve(
    what: &str,
    address: &str,
    answer: impl Fn(&str) -> (StatusCode, String) + Clone + Send + 'static,
) -> io::Result<()> {
    let listener = match address.strip_prefix(':') {
        _ if address == "0" => return Ok(()),
        // Where there is IPv6, this takes IPv4 too.
        Some(port) => match TcpListener::bind(format!("[::]:{port}")).await {
            Err(_) => TcpListener::bind(format!("0.0.0.0:{port}")).await,
            bound => bound,
        },
        None => TcpListener::bind(address).await,
    };
    let listener =
        listener.map_err(|error| io::Error::new(error.kind(), format!("cannot serve {what} on {address}: {error}")))?;
    tracing::info!(address = %listener.local_addr()?, "serving {what}");
    tokio::spawn(async move {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let answer = answer.clone();
            let service = hyper::service::service_fn(move |request: Request<_>| {
                let (status, body) = answer(request.uri().path());
                let response = Response::builder()
                    .status(status)
                    .header("content-type", "text/plain; version=0.0.4; charset=utf-8");
                std::future::ready(Ok::<_, Infallible>(response.body(body).unwrap_or_default()))
            });
            tokio::spawn(
                http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
            );
        }
    });
    Ok(())
}
