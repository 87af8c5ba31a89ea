//! A scratch folder to run firesteel in.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

pub const PI: &str = include_str!("../../examples/spark-pi.yaml");
pub const NOW: &str = "--now=2026-01-01T00:00:00Z";

pub struct Shell(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    /// The folder starts with `pi.yaml` and these files.
    pub fn with(files: &[(&str, &str)]) -> Shell {
        let shell = Shell(TempDir::new().unwrap());
        [("pi.yaml", PI)].iter().chain(files).for_each(|(path, text)| shell.write(path, text));
        shell
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(crate::binary::path());
        command
            .args(arguments.split(' '))
            .current_dir(self.path())
            .env("KUBECONFIG", "/dev/null")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code(), stdout, stderr }
    }

    /// Gives stdout.
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails(self, code: i32, said: &[&str]) {
        let output = self.stdout + &self.stderr;
        assert!(
            self.code == Some(code) && said.iter().all(|text| output.contains(text)),
            "exit {:?}, wanted {said:?}:\n{output}",
            self.code
        );
        assert!(!output.contains('\x1b'), "colour with no terminal:\n{output}");
    }
}
