//! A loopback TCP relay in front of the test's own API server. TLS and HTTP/2 pass through it untouched, so it can play
//! a network that dies with no word of it. It can also play a proxy, which leads to that one server alone.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};

use super::{Cluster, RUNTIME};

/// What a client says before it talks to the server.
#[derive(Clone, Copy)]
pub enum Greeting {
    None,
    Socks5,
    HttpConnect,
}

pub struct Relay {
    address: SocketAddr,
    accepted: Arc<AtomicUsize>,
    /// The connections whose number is below this are frozen.
    frozen: watch::Sender<usize>,
    server: JoinHandle<()>,
}

impl Relay {
    /// In front of `upstream`: the HTTPS URL of a [`Cluster`] or of a [`super::Proxy`].
    pub fn start(upstream: &str, greeting: Greeting) -> Self {
        let upstream: SocketAddr = upstream.split_once("://").unwrap().1.parse().unwrap();
        let listener = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        let (accepted, frozen) = (Arc::new(AtomicUsize::new(0)), watch::Sender::new(0));
        let (counter, freezes) = (accepted.clone(), frozen.subscribe());
        let server = RUNTIME.spawn(async move {
            // Held here, so that the connections end with the relay.
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                let number = counter.fetch_add(1, Ordering::Relaxed);
                connections.spawn(relay(client, upstream, greeting, number, freezes.clone()));
            }
        });
        Self { address, accepted, frozen, server }
    }

    pub fn url(&self, scheme: &str) -> String {
        format!("{scheme}://{}", self.address)
    }

    /// The administrator's, with the relay as its server.
    pub fn kubeconfig(&self, cluster: &Cluster) -> PathBuf {
        cluster.write_kubeconfig(&self.url("https"), cluster.admin_token())
    }

    /// How many connections it has accepted.
    pub fn accepted(&self) -> usize {
        self.accepted.load(Ordering::Relaxed)
    }

    /// The connections that are open now carry nothing more, and are never closed. New ones work.
    pub fn freeze(&self) {
        self.frozen.send_replace(self.accepted());
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn relay(
    client: TcpStream,
    upstream: SocketAddr,
    greeting: Greeting,
    number: usize,
    mut frozen: watch::Receiver<usize>,
) -> io::Result<()> {
    let mut server = TcpStream::connect(upstream).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let mut client = BufReader::new(client);
    answer(greeting, &mut client).await?;
    tokio::select! {
        ended = tokio::io::copy_bidirectional(&mut client, &mut server) => return ended.map(drop),
        _ = frozen.wait_for(|frozen| number < *frozen) => drop(server),
    }
    // Until the client gives up on it.
    tokio::io::copy(&mut client, &mut tokio::io::sink()).await.map(drop)
}

async fn answer(greeting: Greeting, client: &mut BufReader<TcpStream>) -> io::Result<()> {
    match greeting {
        Greeting::None => Ok(()),
        Greeting::Socks5 => {
            // One method, which is "no authentication"; then a request for an IPv4 address and a port.
            client.read_exact(&mut [0; 3]).await?;
            client.write_all(&[5, 0]).await?;
            client.read_exact(&mut [0; 10]).await?;
            client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await
        }
        Greeting::HttpConnect => {
            while client.read_line(&mut String::new()).await? > "\r\n".len() {}
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await
        }
    }
}
