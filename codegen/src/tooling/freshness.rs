//! Code to check in, with a record of its inputs that the compiler holds against the files.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::emit::{self, HEADER};
use crate::project::Project;
use crate::schema::load::{SETTINGS_FILE, absolute, find_companions, find_contracts, way_between};
use crate::versions::lock::LOCK_FILE;

/// Where a new file would be read, besides the places that the setting `files` names.
const PATTERNS: [&str; 7] = [
    SETTINGS_FILE,
    LOCK_FILE,
    "*/{version}.json",
    "*/{version}.yaml",
    "*/{version}.yml",
    "*/{version}.prompt-{revision}.md",
    "*/{version}.samples.jsonl",
];

impl Project<'_> {
    /// The code of [`generate`](Self::generate) for a file in the folder `home`. It stops `cargo check` once one of the
    /// files that it comes from has changed, and compiles where the schemas folder is missing.
    ///
    /// # Errors
    ///
    /// When one of those files cannot be read again.
    pub fn generate_checked_in(&self, home: impl AsRef<Path>) -> io::Result<String> {
        let runtime = emit::runtime_path(&self.folder, &self.settings).to_string().replace(' ', "");
        let (folder, real_folder) = (absolute(&self.folder), self.folder.canonicalize()?);
        let mut record = format!("    folder {:?};\n", way_between(&real(&absolute(home.as_ref())), &real_folder));
        let placed = self.settings.placed().filter_map(|(_, files)| Some(files.get_ref().pattern()?.as_str()));
        for pattern in PATTERNS.into_iter().chain(placed) {
            _ = writeln!(record, "    watch {pattern:?};");
        }

        let contracts = find_contracts(&self.folder, &self.settings, &mut Vec::new());
        let companions = contracts.iter().flat_map(|own| find_companions(own, &mut Vec::new()).into_values());
        let companions = companions.flat_map(|own| own.prompts.into_values().chain(own.samples));
        let own = [SETTINGS_FILE, LOCK_FILE].map(|name| self.folder.join(name));
        let paths = self.schema_files.iter().cloned().chain(companions).chain(own).filter(|path| path.is_file());
        let name = |path: &Path| {
            let path = absolute(path);
            if path.starts_with(&folder) {
                way_between(&folder, &path)
            } else {
                way_between(&real_folder, &real(&path))
            }
        };
        for name in paths.map(|path| name(&path)).collect::<BTreeSet<_>>() {
            _ = writeln!(record, "    file {name:?} \"{:016x}\";", digest(&fs::read(real_folder.join(&name))?));
        }
        let code = self.generate();
        Ok(format!("{HEADER}\n{runtime}::__private::assert_fresh! {{\n{record}}}\n{}", &code[HEADER.len()..]))
    }
}

/// An absolute path with its links followed, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let through =
        |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?).components().collect());
    path.ancestors().find_map(through).unwrap_or_else(|| path.to_owned())
}

/// The same as `digest` in `driftlock-macros`, where it has to be quick without optimisation. Line ends do not count.
fn digest(bytes: &[u8]) -> u64 {
    let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace('\r', "");
    let (words, rest) = text.as_bytes().as_chunks();
    let words = words.iter().copied().map(u64::from_le_bytes).chain(rest.iter().copied().map(u64::from));
    words.fold(text.len() as u64, |state, word| (state.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
