//! One schema file as a validator, with no types generated.

use std::collections::BTreeSet;
#[cfg(feature = "tooling")]
use std::ops::ControlFlow;
use std::path::Path;

use driftlock_core::table::{Mark, Node, NodeId, Shortcuts, Table};
use driftlock_core::{Limits, Provider, Rejection};

use crate::Diagnostic;
use crate::argument::{SchemaArgument, SchemaOptions};
use crate::project::{Arena, Checked, graph_builder};
use crate::providers::export::{Exported, Purpose, export};
use crate::schema::graph::Graph;
#[cfg(feature = "tooling")]
use crate::tooling::sample::{NoSample, each_sample};
#[cfg(feature = "tooling")]
use crate::tooling::specimens::{Specimen, specimens_of};

/// A schema file, taken as written, that documents can be checked against.
///
/// It gives the verdicts and issues that generated types give, apart from those that come from a
/// Rust type, such as an integer past `i64`.
///
/// ```no_run
/// use driftlock_build::{Arena, Schema, SchemaOptions};
///
/// let arena = Arena::default();
/// let schema = Schema::load(&arena, "schemas/triage/2.0.0.json", &SchemaOptions::default());
/// let is_valid = schema.value.map(|schema| schema.validate("{}").is_ok());
/// ```
pub struct Schema<'a> {
    /// The name of its definition, or of its contract, or else of its file.
    name: String,
    title: String,
    /// Its `Contract::NAME`, if the file is a version of a contract.
    contract: Option<String>,
    limits: Limits,
    graph: Graph<'a>,
    marks: Vec<Mark>,
    shortcuts: Shortcuts,
    root: NodeId,
}

impl<'a> Schema<'a> {
    /// Reads a schema file and all that it refers to.
    ///
    /// `FILE#Name` is one of its definitions, `FILE#/json/pointer` any schema in it, and `FILE#` its root. A file that
    /// has only definitions needs one of these.
    pub fn load(arena: &'a Arena, path: impl AsRef<Path>, options: &SchemaOptions) -> Checked<Self> {
        let own = match SchemaArgument::of(path.as_ref(), options) {
            Ok(own) => own,
            Err(error) => return Checked::new(None, vec![*error], BTreeSet::new()),
        };
        let mut builder = graph_builder(&arena.0, &own.folder, &own.settings);
        let mut root = own.open(&mut builder).and_then(|contents| own.add_one(&mut builder, &contents));
        let (mut graph, mut registry) = builder.finish();
        own.open_enums(&mut graph, &mut registry, root.as_mut().map(|root| &mut root.node));
        registry.diagnostics.extend(own.findings(&graph, root.as_ref().map(|root| root.node)));

        let schema = root.map(|root| Self {
            contract: own.contract().map(|(name, _)| root.name_in(name)),
            title: match own.contract() {
                Some((name, version)) => root.title_in(name, version),
                None => root.definition.clone().unwrap_or_else(|| "document".to_owned()),
            },
            name: root.definition.unwrap_or_else(|| own.name.clone()),
            limits: own.rules.limits,
            marks: graph.marks(),
            graph,
            shortcuts: Shortcuts::new(),
            root: root.node,
        });
        Checked::new(schema, registry.diagnostics, registry.inputs)
    }

    /// The contract that it is a version of, if it is named and placed as one. A definition has its name after a `#`.
    #[must_use]
    pub fn contract(&self) -> Option<&str> {
        self.contract.as_deref()
    }

    /// How much input is read.
    #[must_use]
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Checks strict JSON against the schema.
    ///
    /// # Errors
    ///
    /// When the text is not JSON, breaks the schema or is past the [`limits`](Self::limits).
    pub fn validate(&self, document: impl AsRef<[u8]>) -> Result<(), Rejection> {
        let table = self.table();
        table.node(self.root).validate(table.text(document.as_ref())?)
    }

    /// Reads a model's raw reply as `Contract::from_reply` does. The value is the answer as strict JSON.
    ///
    /// # Errors
    ///
    /// When the reply has no one answer, or the answer breaks the schema.
    #[cfg(feature = "tooling")]
    pub fn read_reply(&self, reply: impl AsRef<[u8]>) -> Result<driftlock::Reply<String>, Rejection> {
        let table = self.table();
        driftlock::low_level::read_reply(table.node(self.root), table.text(reply.as_ref())?)
    }

    /// The schema as `provider` takes it.
    ///
    /// # Errors
    ///
    /// When the provider cannot express it. The diagnostic points at the part to simplify.
    pub fn export(&self, provider: Provider, purpose: Purpose) -> Result<Exported, Box<Diagnostic>> {
        export(&self.graph, self.root, &self.name, provider, purpose)
    }

    /// Lends the schema as the runtime reads it.
    #[doc(hidden)]
    pub fn with_node<R>(&self, read: impl FnOnce(Node<'_>) -> R) -> R {
        read(self.table().node(self.root))
    }

    /// Valid and malformed documents, as [`specimens`](crate::specimens()) makes them for a contract.
    #[cfg(feature = "tooling")]
    #[must_use]
    pub fn specimens(&self) -> Vec<Specimen> {
        specimens_of(self.table().node(self.root), &[])
    }

    /// Hands varied valid documents to `take` as compact JSON, until it breaks off. See [`sample`](crate::sample()).
    ///
    /// # Errors
    ///
    /// When no document is found.
    #[cfg(feature = "tooling")]
    pub fn each_sample<B>(&self, seed: u64, take: impl FnMut(String) -> ControlFlow<B>) -> Result<B, NoSample> {
        let table = self.table();
        each_sample(table.node(self.root), seed, |json| table.parse(&json).is_ok().then_some(json), take)
    }

    fn table(&self) -> Table<'_> {
        Table { marks: &self.marks, shortcuts: Some(&self.shortcuts), ..self.graph.table(&self.title, self.limits) }
    }
}
