//! The whole pipeline for a schemas folder: load, resolve, check, model.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use bumpalo::Bump;

use crate::checks::{lints, strict};
use crate::diagnostic::{self, Diagnostic, Severity};
use crate::emit;
use crate::providers::export::Exports;
use crate::providers::tools::Toolbox;
use crate::schema::graph::{Graph, GraphBuilder};
use crate::schema::load::{ContractFolder, Reach, Settings, Version, find_contracts};
use crate::schema::resolve::{Registry, Unsaved};
use crate::schema::search::Effort;
use crate::types::contracts::{add_contracts, open_contracts};
use crate::types::coverage::{Coverage, coverage};
use crate::types::environment::{check_namings, environment};
use crate::types::identifier::{Casing, name_for};
use crate::types::model::{ContractVersion, Model, Pins};
use crate::types::shape::{Environment, SHARED_MODULE, build_model};
use crate::versions::history::{History, Release};
use crate::versions::lock::{LOCK_FILE, int32_exempt_files, locked_files};

/// The memory that loaded schemas live in.
#[derive(Default)]
pub struct Arena(pub(crate) Bump);

/// A schemas folder that has passed every check.
pub struct Project<'a> {
    pub(crate) folder: PathBuf,
    pub(crate) settings: Settings,
    pub(crate) model: Model<'a>,
    pub(crate) history: History,
    /// The files of the versions, and all that they refer to.
    #[cfg_attr(not(feature = "tooling"), expect(dead_code, reason = "only checked-in code records them"))]
    pub(crate) schema_files: BTreeSet<PathBuf>,
    exports: Exports,
    pub(crate) toolbox: Toolbox,
}

/// The outcome of reading schemas.
#[non_exhaustive]
pub struct Checked<T> {
    /// What was read, unless one of the diagnostics is an error.
    pub value: Option<T>,
    /// Every finding, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The files and folders whose change could change this outcome.
    pub inputs: BTreeSet<PathBuf>,
}

impl<T> Checked<T> {
    pub(crate) fn new(value: Option<T>, mut diagnostics: Vec<Diagnostic>, inputs: BTreeSet<PathBuf>) -> Self {
        diagnostic::arrange(&mut diagnostics);
        Self { value: value.filter(|_| !diagnostic::has_errors(&diagnostics)), diagnostics, inputs }
    }
}

impl<'a> Project<'a> {
    /// Reads a schemas folder and runs every build-time check.
    ///
    /// ```no_run
    /// use driftlock_build::{Arena, Project};
    ///
    /// let arena = Arena::default();
    /// let checked = Project::check(&arena, "schemas");
    /// for diagnostic in &checked.diagnostics {
    ///     eprintln!("{diagnostic}");
    /// }
    /// let code = checked.value.map(|project| project.generate());
    /// ```
    pub fn check(arena: &'a Arena, folder: impl AsRef<Path>) -> Checked<Self> {
        let (project, diagnostics, inputs) = Self::read(&arena.0, folder.as_ref(), Unsaved::new());
        Checked::new(project, diagnostics, inputs)
    }

    /// Goes as far as it can whatever is wrong, so that one run reports every problem.
    pub(crate) fn read(
        arena: &'a Bump,
        folder: &Path,
        unsaved: Unsaved,
    ) -> (Option<Self>, Vec<Diagnostic>, BTreeSet<PathBuf>) {
        let mut diagnostics = Vec::new();
        let settings = Settings::load(folder).map_err(|error| diagnostics.push(*error)).ok();
        let are_rules_known = settings.is_some();
        let settings = settings.unwrap_or_default();
        let folders = find_contracts(folder, &settings, &mut diagnostics);
        let watched = settings.placed().filter_map(|(_, files)| Some(files.get_ref().pattern()?.folder_from(folder)));
        let mut inputs: BTreeSet<_> = watched.collect();
        settings.check(&folders.iter().map(|contract| contract.name.as_str()).collect::<Vec<_>>(), &mut diagnostics);
        let forbidden = Reach::new(folder, &settings).check(&folders, &[folder.join(LOCK_FILE)]);
        if !forbidden.is_empty() {
            inputs.insert(folder.to_owned());
            return (None, [diagnostics, forbidden].concat(), inputs);
        }

        let mut builder = graph_builder(arena, folder, &settings);
        builder.registry.unsaved = unsaved;
        let mut contracts = add_contracts(&mut builder, &folders, &settings);
        let (mut graph, mut registry) = builder.finish();
        open_contracts(&mut graph, &mut registry, &mut contracts, &settings);
        let (environment, namings) = environment(arena, folder, &settings, &mut registry);
        diagnostics.append(&mut registry.diagnostics);

        let history = History::read(folder, &folders, &graph, &contracts, &settings, &mut diagnostics);
        if are_rules_known {
            history.verify(folder, &graph, &settings, &mut diagnostics);
        } else {
            // The settings may say where the files are.
            diagnostics.retain(|diagnostic| !matches!(diagnostic.code, "empty_folder" | "locked_deleted"));
        }

        let model = model_of(graph, &history, &environment);
        diagnostics.extend(check_namings(&model, &settings, &namings));
        check_module_names(&model, folder, &folders, &mut diagnostics);
        // Findings under rules that the user did not choose would only be noise.
        if are_rules_known {
            for (contract, module) in model.contracts() {
                let is_locked = history.entry(&contract.name, contract.version).is_some_and(|own| own.is_locked);
                let found = lints::check(&model, contract, module).into_iter();
                diagnostics.extend(found.map(|one| if is_locked { one.in_a_release() } else { one }));
            }
            let protection = || strict::Protection::new(&model, folder, locked_files(folder).ok().as_ref());
            diagnostics.extend(strict::check(&model, protection));
        }
        // What a provider cannot take is often what an error above has already named.
        let (exports, toolbox) = if diagnostic::has_errors(&diagnostics) {
            (Exports::default(), Toolbox::default())
        } else {
            (Exports::new(&model, &mut diagnostics), Toolbox::new(&model, &settings, &history, &mut diagnostics))
        };
        let schema_files = registry.inputs;
        inputs.extend(schema_files.iter().cloned());
        inputs.retain(|path| !path.starts_with(folder) || path.is_symlink());
        inputs.insert(folder.to_owned());
        (
            Some(Self { folder: folder.to_owned(), settings, model, history, schema_files, exports, toolbox }),
            diagnostics,
            inputs,
        )
    }

    /// The name and version of each contract, in order.
    pub fn contracts(&self) -> impl Iterator<Item = (&str, Version)> {
        self.model.contracts().map(|(contract, _)| (contract.name.as_str(), contract.version))
    }

    /// Reads the lock, the prompts and the samples again, and holds the versions against them as [`check`](Self::check) did.
    #[must_use]
    pub fn verify_lock(&self) -> Checked<()> {
        let Self { folder, settings, model: Model { graph, .. }, .. } = self;
        let mut diagnostics = Vec::new();
        let folders = find_contracts(folder, settings, &mut diagnostics);
        let contracts: Vec<_> = self.history.entries.iter().map(|entry| entry.contract.clone()).collect();
        let history = History::read(folder, &folders, graph, &contracts, settings, &mut diagnostics);
        history.verify(folder, graph, settings, &mut diagnostics);
        Checked::new(Some(()), diagnostics, BTreeSet::new())
    }

    /// Refuses the versions, prompts and tools that are not released.
    #[must_use]
    pub fn check_locked(&self) -> Checked<()> {
        Checked::new(Some(()), self.history.drafts(&self.folder, &self.model.graph), BTreeSet::new())
    }

    /// Tries harder than a build does to prove that each draft's number tells the truth, and warns where it cannot.
    #[must_use]
    pub fn prove(&self) -> Checked<()> {
        let mut judgement = self.history.judge_numbers(&self.model.graph, &self.settings, Effort::Full, &|_| true);
        // The build's own comparison has given its advice.
        judgement.diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Advice);
        let warnings = judgement.undecided.into_iter().map(|error| Diagnostic { severity: Severity::Warning, ..error });
        Checked::new(Some(()), warnings.chain(judgement.diagnostics).collect(), BTreeSet::new())
    }

    /// The lock with every draft released, if each one's number is proved or decided. Nothing is written.
    #[must_use]
    pub fn release(&self) -> Checked<Release> {
        self.release_where(&|_| true)
    }

    /// [`release`](Self::release) for the drafts of some contracts. Those of the others stay drafts.
    #[must_use]
    pub fn release_only(&self, contracts: &[String]) -> Checked<Release> {
        let errors = self.history.check_selection(contracts, &self.folder);
        if !errors.is_empty() {
            return Checked::new(None, errors, BTreeSet::new());
        }
        self.release_where(&|name| contracts.iter().any(|own| own == name))
    }

    fn release_where(&self, is_chosen: &dyn Fn(&str) -> bool) -> Checked<Release> {
        let judgement = self.history.judge_numbers(&self.model.graph, &self.settings, Effort::Full, is_chosen);
        let release = self.history.release(&self.model, judgement.proofs, is_chosen);
        Checked::new(Some(release), [judgement.diagnostics, judgement.undecided].concat(), BTreeSet::new())
    }

    /// How many of the declared properties have a Rust type.
    #[must_use]
    pub fn coverage(&self) -> Coverage {
        coverage(&self.model)
    }

    /// The Rust code of all the contracts. Equal schemas and settings give equal text.
    #[must_use]
    pub fn generate(&self) -> String {
        let mut code = emit::HEADER.to_owned();
        self.each_module(&mut |_, module| code += &module.text());
        code
    }

    pub(crate) fn each_module(&self, take: &mut dyn FnMut(&str, emit::Printer)) {
        let options = emit::Options::new(&self.folder, &self.settings, &self.history, &self.exports);
        emit::generate(&self.model, &self.toolbox, &options, take);
    }
}

pub(crate) fn graph_builder<'a>(arena: &'a Bump, folder: &Path, settings: &Settings) -> GraphBuilder<'a> {
    let mapped_formats = settings.types.formats.keys().map(|format| &*arena.alloc_str(format)).collect();
    let mut builder = GraphBuilder::new(arena, Registry::new(arena, folder, settings), mapped_formats);
    builder.int32_exempt.extend(int32_exempt_files(folder, settings));
    builder
}

/// A retired version has no types, but a draft after it still goes by its names.
fn model_of<'a>(graph: Graph<'a>, history: &History, environment: &Environment<'a>) -> Model<'a> {
    let entries = || history.entries.iter();
    let pins = |contract: &ContractVersion| history.pins(contract);
    let live = entries().filter(|entry| !entry.settings.retired).map(|entry| entry.contract.clone()).collect();
    if !entries().zip(entries().skip(1)).any(|(old, new)| old.settings.retired && !new.is_locked) {
        return build_model(graph, live, pins, environment);
    }
    let whole = build_model(graph.clone(), entries().map(|entry| entry.contract.clone()).collect(), pins, environment);
    build_model(
        graph,
        live,
        |contract| whole.names_of(contract).cloned().map_or(Pins::Draft, Pins::Recorded),
        environment,
    )
}

fn check_module_names(
    model: &Model<'_>,
    schemas: &Path,
    folders: &[ContractFolder],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut owners = HashMap::new();
    if model.modules.iter().any(|module| module.contract.is_none()) {
        owners.insert(SHARED_MODULE.to_owned(), crate::schema::load::SHARED_FOLDER);
    }
    let mut files = HashMap::new();
    for module in model.modules.iter().filter(|module| module.contract.is_none()) {
        if let Some(other) = files.insert(&module.path[1], &module.title) {
            let message =
                format!("`{}` and `{other}` would both be the module `{}`", module.title, module.path.join("::"));
            diagnostics.push(
                Diagnostic::error("misnamed_file", schemas.join(&module.title), message).help("rename this file"),
            );
        }
    }
    for folder in folders {
        let module = name_for(&folder.name, Casing::Snake);
        if let Some(other) = owners.insert(module.clone(), &folder.name) {
            let message = format!("`{}` and `{other}` would both be the module `{module}`", folder.name);
            diagnostics.push(Diagnostic::error("misnamed_file", &folder.path, message).help("rename this folder"));
        }
    }
}
