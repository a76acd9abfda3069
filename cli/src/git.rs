//! Copies files out of a commit with the `git` program. The repository and its index are left as they are.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, bail, ensure};
use tempfile::TempDir;

/// How many links are followed in one path, since they may form a circle.
const MAX_LINKS: usize = 40;

/// A commit, with a temporary folder that stands for its root.
pub(crate) struct Commit {
    /// The root of the working tree.
    pub(crate) repository: PathBuf,
    id: String,
    /// Every file in it, from the root.
    pub(crate) files: Vec<PathBuf>,
    scratch: TempDir,
}

impl Commit {
    /// Finds `reference` in the repository around a folder.
    pub(crate) fn find(folder: &Path, reference: &str) -> anyhow::Result<Self> {
        ensure!(!reference.starts_with('-'), "`{reference}` is not a branch, a tag or a commit");
        let root = run(git(folder).args(["rev-parse", "--show-toplevel"]))
            .with_context(|| format!("--base needs git, and a repository around {}", folder.display()))?;
        let repository = Path::new(root.trim_end_matches(['\n', '\r'])).canonicalize()?;
        let Ok(id) =
            run(git(&repository).args(["rev-parse", "--verify", "--quiet", &format!("{reference}^{{commit}}")]))
        else {
            if run(git(&repository).args(["rev-parse", "--is-shallow-repository"]))?.trim() == "true" {
                bail!(
                    "this shallow clone has no commit `{reference}`: fetch it, or clone with the whole history \
                    (`fetch-depth: 0` in GitHub Actions)"
                );
            }
            bail!("the repository has no commit `{reference}`: check the name, or run `git fetch`");
        };
        let mut commit = Self { repository, id: id.trim().to_owned(), files: Vec::new(), scratch: TempDir::new()? };
        run(commit.with_own_index().args(["read-tree", "--no-sparse-checkout", &commit.id]))?;
        let files = run(commit.with_own_index().args(["ls-files", "-z"]))?;
        // A name that is not UTF-8 is not that of a schema.
        commit.files =
            files.split_terminator('\0').filter(|name| !name.contains('\u{fffd}')).map(PathBuf::from).collect();
        Ok(commit)
    }

    /// Where the copies go.
    pub(crate) fn root(&self) -> PathBuf {
        self.scratch.path().join("tree")
    }

    pub(crate) fn copy(&self, is_wanted: impl Fn(&Path) -> bool) -> anyhow::Result<()> {
        let mut list = tempfile::tempfile()?;
        let names = self.files.iter().filter(|file| is_wanted(file)).map(|file| format!("{}\0", file.display()));
        list.write_all(names.collect::<Vec<_>>().concat().as_bytes())?;
        list.rewind()?;
        let mut command = self.with_own_index();
        command.args(["checkout-index", "--force", "-z", "--stdin", "--prefix"]).arg(self.root().join(""));
        run(command.stdin(list)).map(drop)
    }

    /// Where a path from the root leads through the commit's own links. None if that is out of the repository.
    pub(crate) fn resolve(&self, path: &Path) -> anyhow::Result<Option<PathBuf>> {
        let mut path = path.to_owned();
        'links: for _ in 0..MAX_LINKS {
            let (mut real, mut rest) = (PathBuf::new(), path.components());
            while let Some(part) = rest.next() {
                match part {
                    Component::Normal(name) => real.push(name),
                    Component::CurDir => continue,
                    Component::ParentDir if real.pop() => continue,
                    _ => return Ok(None),
                }
                if self.files.contains(&real) {
                    self.copy(|file| file == real)?;
                    if let Ok(target) = self.root().join(&real).read_link() {
                        path = real.with_file_name(target).join(rest.as_path());
                        continue 'links;
                    }
                }
            }
            return Ok(Some(real));
        }
        Ok(None)
    }

    /// Whether it is known to have commits that the checked-out one lacks.
    pub(crate) fn is_ahead(&self) -> bool {
        let test = git(&self.repository).args(["merge-base", "--is-ancestor", &self.id, "HEAD"]).output();
        test.is_ok_and(|output| output.status.code() == Some(1))
    }

    fn with_own_index(&self) -> Command {
        let mut command = git(&self.repository);
        command.args(["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"]);
        command.env("GIT_INDEX_FILE", self.scratch.path().join("index"));
        command
    }
}

fn git(folder: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("git");
    // A hook gets these, as paths from another folder.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").arg("-C").arg(folder).stdin(Stdio::null());
    command
}

fn run(command: &mut Command) -> anyhow::Result<String> {
    let output = command.output().context("cannot run `git`")?;
    ensure!(output.status.success(), "git says: {}", String::from_utf8_lossy(&output.stderr).trim().replace('\n', " "));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
