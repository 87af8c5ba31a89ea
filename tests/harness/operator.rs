//! `firesteel run` as a process, read through its log, probes and metrics.

use std::ffi::{OsStr, OsString};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use serde_json::Value;

use super::{Metrics, Namespace, Process, text_at, wait_for};

/// The binary under test. It sees no cluster unless it is given one.
pub fn firesteel() -> Command {
    let mut command = Command::new(super::binary::path());
    command.env("KUBECONFIG", "/dev/null");
    for inherited in ["KUBERNETES_SERVICE_HOST", "POD_NAMESPACE", "FIRESTEEL_LOG", "HTTPS_PROXY", "https_proxy"] {
        command.env_remove(inherited);
    }
    command
}

/// The stdout of a command that must succeed.
#[track_caller]
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// How to start an operator; it can be used again for a restart.
#[derive(Clone)]
pub struct Launcher {
    kubeconfig: PathBuf,
    arguments: Vec<OsString>,
    environment: Vec<(&'static str, OsString)>,
}

impl Launcher {
    /// Serves this namespace alone, and keeps its own state there.
    pub fn serving(namespace: &Namespace) -> Self {
        Self::housed_in(namespace).args(["--namespaces", &namespace.name])
    }

    /// Keeps its own state in this namespace, and serves all of them unless further arguments say otherwise.
    pub fn housed_in(namespace: &Namespace) -> Self {
        Self { kubeconfig: namespace.kubeconfig.clone(), arguments: Vec::new(), environment: Vec::new() }
            .args(["--own-namespace", &namespace.name])
    }

    /// Connects as someone else, or through a proxy.
    pub fn kubeconfig(mut self, kubeconfig: &Path) -> Self {
        self.kubeconfig = kubeconfig.to_owned();
        self
    }

    pub fn bundle(self, folder: impl AsRef<Path>) -> Self {
        self.args([OsStr::new("--bundle"), folder.as_ref().as_os_str()])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().to_owned()));
        self
    }

    pub fn env(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.environment.push((name, value.as_ref().to_owned()));
        self
    }

    /// Starts it, and waits until its caches have synced.
    #[track_caller]
    pub fn start(&self) -> Operator {
        let mut operator = self.spawn();
        operator.wait_for_log("ready");
        operator
    }

    /// Starts it, and returns at once.
    pub fn spawn(&self) -> Operator {
        self.spawn_logging_as("json")
    }

    /// [`Operator`] reads only the JSON format.
    pub fn spawn_logging_as(&self, format: &str) -> Operator {
        let mut command = firesteel();
        command.env("KUBECONFIG", &self.kubeconfig).envs(self.environment.clone());
        command.args(["run", "--log-format", format]).args(&self.arguments);
        command.args(["--metrics-bind-address=127.0.0.1:0", "--health-probe-bind-address=127.0.0.1:0"]);
        Operator(Process::spawn(&mut command))
    }
}

pub struct Operator(Process);

impl Operator {
    /// Each log record with this message.
    pub fn logged(&self, message: &str) -> Vec<Value> {
        let output = self.output();
        let lines = output.lines().filter(|line| line.contains(message));
        let records = lines.filter_map(|line| serde_json::from_str::<Value>(line).ok());
        records.filter(|record| record["message"] == message).collect()
    }

    /// Waits for the first record with this message.
    #[track_caller]
    pub fn wait_for_log(&mut self, message: &str) -> Value {
        self.wait_for_nth_log(message, 0)
    }

    /// Makes a change to the bundle, and waits until it is live.
    #[track_caller]
    pub fn reload(&mut self, change: impl FnOnce()) {
        let earlier = self.logged("bundle live").len();
        change();
        self.wait_for_nth_log("bundle live", earlier);
    }

    #[track_caller]
    fn wait_for_nth_log(&mut self, message: &str, earlier: usize) -> Value {
        wait_for(&format!("{message:?} in the log"), || {
            let exit = self.exit_status();
            let record = self.logged(message).into_iter().nth(earlier);
            assert!(record.is_some() || exit.is_none(), "firesteel ended ({exit:?}) before it logged {message:?}");
            record
        })
    }

    /// The HTTP status of `/healthz` or `/readyz`.
    pub fn probe(&mut self, path: &str) -> u16 {
        self.fetch("serving probes", path).0
    }

    pub fn metrics(&mut self) -> Metrics {
        let (code, text) = self.fetch("serving metrics", "/metrics");
        assert_eq!(code, 200, "{text}");
        Metrics::parse(&text)
    }

    /// Sends SIGTERM, and waits for the exit.
    #[track_caller]
    pub fn stop(&mut self) -> ExitStatus {
        self.signal("TERM");
        self.wait_for_exit()
    }

    pub fn into_process(self) -> Process {
        self.0
    }

    fn fetch(&mut self, announcement: &str, path: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(text_at(&self.wait_for_log(announcement), "/address")).unwrap();
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").expect("an HTTP response");
        (head.split(' ').nth(1).and_then(|code| code.parse().ok()).expect("an HTTP status"), body.to_owned())
    }
}

impl Deref for Operator {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.0
    }
}

impl DerefMut for Operator {
    fn deref_mut(&mut self) -> &mut Process {
        &mut self.0
    }
}
