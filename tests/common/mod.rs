//! What the tests share: a scratch folder to run the program in, and the reference data.
#![allow(dead_code, reason = "each test file uses only part of this")]

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A path in the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the reference data: `METASCHED_DATA`, or `../shared/data` beside the checkout.
pub fn data(path: &str) -> PathBuf {
    std::env::var_os("METASCHED_DATA").map_or_else(|| checkout("../shared/data"), PathBuf::from).join(path)
}

/// Of a table in the reference data: each row's first cell, and its figures under `headings`.
pub fn reference(path: &str, headings: &[&str]) -> Vec<(String, Vec<f64>)> {
    let mut table = csv::Reader::from_path(data(path)).unwrap();
    let header = table.headers().unwrap().clone();
    let column = |heading: &&str| header.iter().position(|other| other == *heading).unwrap();
    let figures = |row: &csv::StringRecord| headings.iter().map(|name| row[column(name)].parse().unwrap()).collect();
    table.records().map(Result::unwrap).map(|row| (row[0].to_owned(), figures(&row))).collect()
}

/// Asserts that two numbers agree to a relative tolerance.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance * expected.abs().max(1e-300), "{actual} is not {expected}");
}

/// A temporary working folder.
pub struct Scratch(TempDir);

/// How the program ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program in this folder, with arguments that are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_metasched"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with(arguments, [""; 0])
    }

    /// The same, with further arguments that may hold spaces.
    pub fn run_with(&self, arguments: &str, more: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Ran {
        let output = self.command(arguments).args(more).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{:.2000}", self.stderr, self.stdout);
        self
    }

    /// Standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// Asserts exit status 2, and a message with each of these parts.
    #[track_caller]
    pub fn refuses(self, parts: &[&str]) {
        let ran = self.exits(2);
        parts.iter().for_each(|part| assert!(ran.stderr.contains(part), "`{part}` is not in: {}", ran.stderr));
    }
}
