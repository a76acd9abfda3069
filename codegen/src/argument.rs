//! A schema as a command names it: a file, perhaps one part of it, and the settings around it.

use std::path::{Path, PathBuf};

use driftlock_core::table::NodeId;

use crate::diagnostic::{Diagnostic, Severity, has_errors};
use crate::schema::graph::{Graph, GraphBuilder, Root};
use crate::schema::library::{Contents, ROOT, idle_key};
use crate::schema::load::{Formats, Rules, Settings, Source, Version, Whereabouts};
use crate::schema::open_enums::open_enums;
use crate::schema::resolve::Registry;
use crate::versions::lock::Lock;

/// Choices that go before those of the `driftlock.toml` beside or above a schema file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SchemaOptions {
    /// What `format` does.
    pub formats: Option<Formats>,
    /// URL prefixes, each with the folder that stands for it.
    pub urls: Vec<(String, PathBuf)>,
    /// A schemas folder whose setting `files` may match the file from far away.
    pub folder: Option<PathBuf>,
}

/// A schema file, with the settings that it is read under, found from where it lies.
pub(crate) struct SchemaArgument {
    path: PathBuf,
    /// What follows the `#`.
    selector: Option<String>,
    pub(crate) folder: PathBuf,
    pub(crate) settings: Settings,
    pub(crate) rules: Rules,
    pub(crate) name: String,
    /// Its number, if it is named and placed as a version of a contract.
    version: Option<Version>,
}

impl SchemaArgument {
    /// The contract that the file is a version of, and its number.
    pub(crate) fn contract(&self) -> Option<(&str, Version)> {
        Some((&self.name, self.version?))
    }

    pub(crate) fn of(argument: &Path, options: &SchemaOptions) -> Result<Self, Box<Diagnostic>> {
        let (path, selector) = split_selector(argument);
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let Whereabouts { folder, contract, version, is_in_a_schemas_folder } =
            Whereabouts::of(&absolute, options.folder.as_deref())?;
        let contract = contract.as_deref();

        let mut settings = Settings::load(&folder)?;
        if !is_in_a_schemas_folder {
            // There is no folder to keep to, and no settings in which to name others.
            settings.read_outside.extend(absolute.ancestors().last().map(Path::to_owned));
        }
        settings.urls.extend(
            options.urls.iter().filter_map(|(url, folder)| Some((url.clone(), std::path::absolute(folder).ok()?))),
        );
        let mut rules = match contract.zip(version) {
            Some((contract, version)) => settings.version_rules(contract, version),
            None => settings.rules(contract),
        };
        rules.source = Source::Service;
        rules.reading.formats = options.formats.unwrap_or(rules.reading.formats);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = contract.filter(|_| version.is_some()).unwrap_or(&stem).to_owned();
        Ok(Self {
            path: path.to_owned(),
            selector: selector.map(str::to_owned),
            folder,
            settings,
            rules,
            name,
            version: contract.and(version),
        })
    }

    pub(crate) fn open<'a>(&self, builder: &mut GraphBuilder<'a>) -> Option<Contents<'a>> {
        let root = builder.registry.open(&self.path)?;
        Some(Contents::of(&mut builder.registry, root))
    }

    /// Adds the one schema that is meant, or reports that it is not clear which.
    pub(crate) fn add_one<'a>(&self, builder: &mut GraphBuilder<'a>, contents: &Contents<'a>) -> Option<Root> {
        let is_root_chosen = self.selectors().is_some_and(|selectors| selectors.iter().any(|own| own == ROOT));
        let (file, selector) = (self.path.display(), self.selector.as_deref().or(is_root_chosen.then_some(ROOT)));
        if selector.is_none() && contents.is_library {
            let error = Diagnostic::error("no_root", &self.path, "this file has only definitions, and no root");
            let error = error.help(format!("choose one, as in `{file}#{}`", contents.definitions[0].name));
            builder.registry.diagnostics.push(error.help(contents.listing()));
            return None;
        }
        if let Some(key) = idle_key(contents.root.schema).filter(|_| selector.is_none()) {
            let warning = key.error("accepts_everything", "this schema accepts any document");
            let warning = warning.help(format!("choose a part of it, as in `{file}#/json/pointer`"));
            builder.registry.diagnostics.push(Diagnostic { severity: Severity::Warning, ..warning });
        }
        let selector = selector.unwrap_or(ROOT);
        // A root that the settings choose by a pointer has a name too.
        let found = contents.select(&mut builder.registry, selector).or_else(|| {
            contents.select_all(&mut builder.registry, &self.selectors()?).into_iter().find(|own| own.name == selector)
        });
        let Some(definition) = found else {
            let error = Diagnostic::error("no_root", &self.path, format!("this file has no `{selector}`"));
            builder.registry.diagnostics.push(contents.offer(error, selector));
            return None;
        };
        Some(builder.add_root(definition, self.rules.reading))
    }

    /// Adds what a comparison is about: the one schema that is named, or else the roots of the file as a build takes them.
    pub(crate) fn add_all<'a>(&self, builder: &mut GraphBuilder<'a>, contents: &Contents<'a>) -> Option<Vec<Root>> {
        let wanted = self.selectors().map(|selectors| contents.select_all(&mut builder.registry, &selectors));
        if self.selector.is_some() || (wanted.is_none() && !contents.is_library) {
            return Some(vec![Root { definition: None, ..self.add_one(builder, contents)? }]);
        }
        Some(builder.add_roots(contents, wanted.as_deref(), self.rules.reading))
    }

    /// Gives `roots` the open enums of the version that the file is.
    pub(crate) fn open_enums<'a, 'r>(
        &self,
        graph: &mut Graph<'a>,
        registry: &mut Registry<'a>,
        roots: impl IntoIterator<Item = &'r mut NodeId>,
    ) {
        if let Some((name, version)) = self.contract() {
            registry.move_to(&self.folder, &self.settings);
            let entries = self.settings.open_enums(name, version);
            open_enums(graph, registry, &self.settings, &entries, Vec::from_iter(roots));
        }
    }

    /// The `roots` of the contract that the file is a version of.
    fn selectors(&self) -> Option<Vec<String>> {
        self.settings.selectors(self.contract()?.0)
    }

    /// The lints on what `roots` reach, and the formats that this build cannot check.
    pub(crate) fn findings(&self, graph: &Graph<'_>, roots: impl IntoIterator<Item = NodeId>) -> Vec<Diagnostic> {
        let reached = graph.reachable(roots);
        let is_locked = || {
            let lock = Lock::load(&self.folder).unwrap_or_default();
            self.contract().is_some_and(|(name, version)| lock.schema(name, version).is_some())
        };
        let mut findings: Vec<_> = graph.lints(&reached, &self.rules).collect();
        if has_errors(&findings) && is_locked() {
            findings = findings.into_iter().map(Diagnostic::in_a_release).collect();
        }
        for &node in &reached {
            if let Some(format) = graph.asserted_format(node).filter(|format| !format.is_available()) {
                let error = graph
                    .schema(node)
                    .error("missing_feature", format!("`{}` cannot be checked in this build", format.name()));
                findings.push(error.help("turn on the `idn` feature of `driftlock`"));
            }
        }
        findings
    }
}

/// Parts `FILE#Name` at the `#` that ends the name of a file, since a path may hold one too.
fn split_selector(argument: &Path) -> (&Path, Option<&str>) {
    let text = argument.to_str().filter(|_| !argument.exists()).unwrap_or_default();
    let mut splits = text.match_indices('#').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
    splits.clone().find(|(path, _)| path.exists()).or_else(|| splits.next_back()).unwrap_or((argument, None))
}
