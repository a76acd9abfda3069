//! Gives each version its root type, and each type its module.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};

use driftlock::Limits;

use super::{Hint, Rank, Shaper, naming};
use crate::graph::{Conjunction, Graph};
use crate::identifier::{Case, name_for};
use crate::load::SHARED_FOLDER;
use crate::model::{ContractVersion, Kind, Model, Module, ModuleId, Type, TypeId};

/// The module that holds one module for each shared file.
pub(crate) const SHARED_MODULE: &str = "shared";

/// What the settings say about types.
pub(crate) struct Environment<'a> {
    /// The schemas folder.
    pub(crate) folder: PathBuf,
    /// The limits of types that belong to no contract.
    pub(crate) limits: Limits,
    pub(crate) format_types: HashMap<&'a str, &'a str>,
    /// By the address of the definition.
    pub(crate) definition_types: HashMap<usize, &'a str>,
}

pub(crate) fn build_model<'a>(
    graph: Graph<'a>,
    contracts: Vec<ContractVersion>,
    environment: &Environment<'a>,
) -> Model<'a> {
    let module = |contract: &ContractVersion| {
        let path = [name_for(&contract.name, Case::Snake), contract.version.module_name()];
        empty_module(path, format!("{} {}", contract.name, contract.version), contract.rules.limits)
    };
    let mut shaper = Shaper {
        graph,
        environment,
        types: Vec::new(),
        hints: Vec::new(),
        modules: contracts.iter().map(module).collect(),
        shared_modules: HashMap::new(),
        known: HashMap::new(),
        exact_nodes: HashMap::new(),
        definitions: HashMap::new(),
        pending: VecDeque::new(),
        module: ModuleId(0),
        level: 0,
        depth: 0,
        fuel: 0,
    };
    shaper.index_definitions();
    for (index, contract) in contracts.into_iter().enumerate() {
        let root = shaper.root_type(ModuleId(index), &contract);
        shaper.modules[index].contract = Some((contract, root));
    }
    shaper.mark_tags();

    let mut model = Model { graph: shaper.graph, types: shaper.types, modules: shaper.modules };
    naming::settle_names(&mut model, &shaper.hints);
    model
}

fn empty_module<'a>(path: [String; 2], title: String, limits: Limits) -> Module<'a> {
    Module { path, title, limits, contract: None, types: Vec::new(), imports: Vec::new(), aliases: Vec::new() }
}

impl Shaper<'_, '_> {
    fn root_type(&mut self, module: ModuleId, contract: &ContractVersion) -> TypeId {
        (self.module, self.level) = (module, 0);
        self.fuel = 8_000 + 64 * self.graph.reachable([contract.node]).len();
        let hint = Hint {
            word: name_for(&contract.name, Case::Pascal),
            rank: Rank::Root,
            parent: None,
            origin: contract.node,
        };
        let conjunction = self.graph.conjunction(&[contract.node]);
        let root = match self.type_of(&[contract.node], hint.clone()) {
            Type::Named(id) if self.types[id.0].module == module => id,
            other => {
                // What would have had the root's name is now inside it.
                for id in other
                    .named()
                    .filter(|id| self.hints[id.0].word == hint.word && self.types[id.0].module == module)
                    .collect::<Vec<_>>()
                {
                    self.hints[id.0] = hint.followed_by("Value");
                }
                self.declare(&conjunction, hint.clone(), Kind::Newtype(other))
            }
        };
        self.hints[root.0] = hint;
        self.types[root.0].node = contract.node;
        if self.graph.annotation(contract.node, "description").is_some() {
            self.types[root.0].origin = contract.node;
        }
        self.finish_pending();
        root
    }

    /// A schema that lies wholly under `_shared/` belongs to its file, and any other to the module that reached it.
    pub(super) fn home_of(&mut self, conjunction: &Conjunction) -> ModuleId {
        let shared_folder = self.environment.folder.join(SHARED_FOLDER);
        let mut files = conjunction.nodes().map(|node| self.graph.schema(node).file);
        let Some(file) = files.next() else { return self.module };
        let Some(relative) = file
            .path
            .strip_prefix(&shared_folder)
            .ok()
            .filter(|_| files.all(|file| file.path.starts_with(&shared_folder)))
        else {
            return self.module;
        };
        let (modules, limits) = (&mut self.modules, self.environment.limits);
        *self.shared_modules.entry(std::ptr::from_ref(file).addr()).or_insert_with(|| {
            let name = name_for(&relative.with_extension("").to_string_lossy(), Case::Snake);
            let title = crate::load::portable(&Path::new(SHARED_FOLDER).join(relative));
            modules.push(empty_module([SHARED_MODULE.to_owned(), name], title, limits));
            ModuleId(modules.len() - 1)
        })
    }
}
