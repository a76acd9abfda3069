//! A folder of files to run the program in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub(crate) struct Tree(tempfile::TempDir);

pub(crate) struct Said {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Tree {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        for (path, text) in files {
            tree.write(path, text);
        }
        tree
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// The program, with all three streams piped.
    pub(crate) fn command(&self, folder: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-driftlock"));
        command.args(arguments).current_dir(self.path(folder)).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs the program with the words of `line`, and expects it to end with `status`.
    #[track_caller]
    pub(crate) fn run(&self, line: &str, status: i32) -> Said {
        self.run_with_input(line, b"", status)
    }

    #[track_caller]
    pub(crate) fn run_with_input(&self, line: &str, input: &[u8], status: i32) -> Said {
        self.run_in("", &line.split_whitespace().collect::<Vec<_>>(), input, status)
    }

    #[track_caller]
    pub(crate) fn run_in(&self, folder: &str, arguments: &[&str], input: &[u8], status: i32) -> Said {
        let mut child = self.command(folder, arguments).spawn().unwrap();
        // The program may well end without reading.
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{stdout}{stderr}");
        Said { stdout, stderr }
    }
}

pub(crate) fn json_lines(lines: &[serde_json::Value]) -> String {
    lines.iter().map(|line| line.to_string() + "\n").collect()
}
