//! The checked model: the Rust types that the schemas become. Every output is made from it.

mod named;
mod pins;
mod types;

use std::collections::HashSet;
use std::ops::Index;

use driftlock_core::Limits;
use driftlock_core::table::NodeId;
pub(crate) use named::{
    Bucket, Candidate, Check, Constant, Field, Kind, NamedType, Preference, Selection, Struct, Variant,
};
pub(crate) use pins::{NamesRecord, Pins};
pub(crate) use types::{Count, FloatRules, Foreign, IntegerRules, TextRules, Type, Width};

use crate::schema::graph::{Graph, Root};
use crate::schema::load::{Bump, Numbering, Rules, Version};

/// The index of a [`NamedType`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TypeId(pub(crate) usize);

/// The index of a [`Module`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ModuleId(pub(crate) usize);

pub(crate) struct Model<'a> {
    pub(crate) graph: Graph<'a>,
    pub(crate) types: Vec<NamedType<'a>>,
    /// The versions by contract and number, then the shared files.
    pub(crate) modules: Vec<Module<'a>>,
}

/// A Rust module: one version of a contract, or one file under `_shared/`.
pub(crate) struct Module<'a> {
    /// Such as `["triage", "v2_0_0"]` or `["shared", "money"]`.
    pub(crate) path: [String; 2],
    /// What rejections call it, such as `triage 2.0.0`.
    pub(crate) title: String,
    pub(crate) limits: Limits,
    /// The version that it is.
    pub(crate) contract: Option<ContractVersion>,
    /// One for each of that version's roots.
    pub(crate) roots: Vec<RootType>,
    /// The types that it declares.
    pub(crate) types: Vec<TypeId>,
    /// The types of other modules that it uses, with the names they have here.
    pub(crate) imports: Vec<(TypeId, String)>,
    pub(crate) aliases: Vec<Alias<'a>>,
    /// What the lock has to keep for a version to have the same names for good.
    pub(crate) names: NamesRecord,
    /// The fields and variants, each by its index, whose names stood for other JSON in the version before.
    pub(crate) reused_names: Vec<(TypeId, usize)>,
}

/// One version of a contract, before and after it has types.
#[derive(Clone)]
pub(crate) struct ContractVersion {
    /// The name of its folder.
    pub(crate) name: String,
    pub(crate) version: Version,
    pub(crate) rules: Rules,
    /// What other versions are compared with: the file's own schema, or an index of the roots.
    pub(crate) node: NodeId,
    /// If `node` is an index, the `roots` of the settings. They are empty for the whole of a library.
    pub(crate) selectors: Option<Vec<String>>,
    pub(crate) roots: Vec<Root>,
    /// The parts of a library that only its fingerprint covers.
    pub(crate) unused: Vec<NodeId>,
}

impl ContractVersion {
    /// The greatest change between the two versions that their numbers allow. The build holds no upstream number to that.
    pub(crate) fn trusted_bump_to(&self, other: &Self) -> Bump {
        match self.rules.numbering {
            Numbering::Own => self.version.bump_to(other.version),
            Numbering::Upstream => Bump::Major,
        }
    }

    pub(crate) fn root_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.roots.iter().map(|root| root.node)
    }

    /// The file's own schema, unless only its definitions are used.
    pub(crate) fn document(&self) -> Option<NodeId> {
        self.roots.iter().find(|root| root.definition.is_none()).map(|root| root.node)
    }

    /// `Contract::NAME` of a root, such as `triage` or `pets#Pet`.
    pub(crate) fn name_of(&self, root: &Root) -> String {
        root.name_in(&self.name)
    }

    /// What rejections call a root, such as `triage 2.0.0` or `Pet of pets 1.0.0`.
    pub(crate) fn title_of(&self, root: &Root) -> String {
        root.title_in(&self.name, self.version)
    }
}

/// A root and its struct or enum.
pub(crate) struct RootType {
    pub(crate) root: Root,
    /// It may be declared in a shared module.
    pub(crate) id: TypeId,
    /// Whether the type implements `Contract` for another root of this version, which this one only refers to.
    pub(crate) is_alias: bool,
    /// Whether the type repeats the one that the root refers to, which could not stand for it.
    pub(crate) is_copy: bool,
}

impl Module<'_> {
    /// The type of the file's own schema.
    pub(crate) fn document(&self) -> Option<TypeId> {
        self.roots.iter().find(|own| own.root.definition.is_none()).map(|own| own.id)
    }

    /// The roots that each have a `Contract` impl.
    pub(crate) fn contract_types(&self) -> impl Iterator<Item = &RootType> {
        self.roots.iter().filter(|root| !root.is_alias)
    }
}

/// A definition that needs no type of its own, or whose type has another name.
#[derive(Clone)]
pub(crate) struct Alias<'a> {
    pub(crate) name: String,
    pub(crate) node: NodeId,
    pub(crate) target: Type<'a>,
}

impl<'a> Index<TypeId> for Model<'a> {
    type Output = NamedType<'a>;

    fn index(&self, id: TypeId) -> &NamedType<'a> {
        &self.types[id.0]
    }
}

impl<'a> Index<ModuleId> for Model<'a> {
    type Output = Module<'a>;

    fn index(&self, id: ModuleId) -> &Module<'a> {
        &self.modules[id.0]
    }
}

impl Model<'_> {
    /// The versions of all contracts, each with its module.
    pub(crate) fn contracts(&self) -> impl Iterator<Item = (&ContractVersion, &Module<'_>)> {
        self.modules.iter().filter_map(|module| Some((module.contract.as_ref()?, module)))
    }

    /// Each type that implements `Contract`, with its version.
    pub(crate) fn roots(&self) -> impl Iterator<Item = (&ContractVersion, &RootType)> {
        self.contracts().flat_map(|(contract, module)| module.contract_types().map(move |root| (contract, root)))
    }

    /// The types of a version, nearest to its roots first.
    pub(crate) fn types_of(&self, module: &Module<'_>) -> Vec<TypeId> {
        self.reachable(module.roots.iter().map(|root| root.id))
    }

    /// The names of a version, as the lock keeps them.
    pub(crate) fn names_of(&self, wanted: &ContractVersion) -> Option<&NamesRecord> {
        let is_it = |module: &&Module<'_>| {
            module.contract.as_ref().is_some_and(|own| (&own.name, own.version) == (&wanted.name, wanted.version))
        };
        self.modules.iter().find(is_it).map(|module| &module.names)
    }

    /// The named types that `roots` hold at any depth, themselves included, nearest first.
    pub(crate) fn reachable(&self, roots: impl IntoIterator<Item = TypeId>) -> Vec<TypeId> {
        let mut seen = HashSet::new();
        let mut found: Vec<_> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            found.extend(self[id].kind.members().into_iter().flat_map(Type::named).filter(|&inner| seen.insert(inner)));
            next += 1;
        }
        found
    }

    /// What a type is called inside a module that declares or imports it.
    pub(crate) fn name_in(&self, module: ModuleId, id: TypeId) -> &str {
        let imported = self[module].imports.iter().find(|(import, _)| *import == id);
        imported.map_or(&self[id].name, |(_, name)| name)
    }
}
