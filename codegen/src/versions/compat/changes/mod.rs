//! Walks two versions side by side, and says in words where they differ.
//!
//! Nothing here is a proof: verdicts come from the search alone.

pub(super) mod annotations;
mod conditions;
mod kind;
mod limits;
mod objects;
mod patterns;
mod range;
pub(super) mod safeguards;
mod values;
mod variants;

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use driftlock_core::table::{NodeId, Types};
pub use kind::{Change, ChangeKind};

use self::values::Values;
use self::variants::Pairing;
use super::assumption::NewlyDeclared;
use crate::schema::graph::{ArraySchema, Branches, Case, Conjunction};
use crate::schema::load::{Element, pointer_step};
use crate::schema::search::{Effort, Search, Verdict, includes};

/// How many changes of a definition, and how many changes of its scale, are said again at each further use of it.
const MAX_REPEATED: usize = 8;

/// The differences between two versions.
#[derive(Default)]
pub(crate) struct Changes<'a> {
    pub(crate) list: Vec<Change>,
    pub(super) newly_declared: Vec<NewlyDeclared<'a>>,
    /// The path of each removed property, and whether the new version still takes its key.
    pub(crate) removed: Vec<(String, bool)>,
    /// The path and the old key of each renamed property.
    pub(crate) renames: Vec<(String, &'a str)>,
    pub(crate) stray_renames: Vec<StrayRename<'a>>,
}

/// An `x-renamed-from` that moves no old property, in an object that has lost some.
pub(crate) struct StrayRename<'a> {
    pub(crate) source: &'a Element<'a>,
    pub(crate) removed: Vec<&'a str>,
}

/// A change that has no path yet.
type Finding = (ChangeKind, String);

/// A place in documents, with the schemas that each version applies there.
#[derive(Clone)]
struct Place {
    path: String,
    is_renamed: bool,
    /// Whether the new version masks a value that holds it.
    is_masked: bool,
    focus: Focus,
    old: Vec<NodeId>,
    new: Vec<NodeId>,
}

/// Which changes are looked for. Where a change has been put in other words, a silent one inside it still counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Focus {
    All,
    Scales,
    /// `x-sensitive`, `x-quotes`, `x-runtime-enum` and `x-null-means`.
    Marks,
    /// `x-sensitive` alone, for a value that has lost its field but is still kept.
    Masks,
    /// `x-quotes` and `x-runtime-enum`, which unlike a mask hold only where their condition does.
    StringMarks,
}

impl Focus {
    fn covers(self, kind: ChangeKind) -> bool {
        match self {
            Self::All => true,
            Self::Scales => matches!(kind, ChangeKind::Rescaled | ChangeKind::Renamed),
            Self::Marks => kind.safeguard().is_some(),
            Self::Masks => kind == ChangeKind::Unmasked,
            Self::StringMarks => matches!(kind, ChangeKind::Unquoted | ChangeKind::Unlisted),
        }
    }

    /// The changes that both cover, if there are any.
    fn and(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::All, only) | (only, Self::All) => Some(only),
            _ if self == other => Some(self),
            (Self::Scales, _) | (_, Self::Scales) => None,
            (Self::Marks, only) | (only, Self::Marks) => Some(only),
            _ => None,
        }
    }
}

impl Place {
    fn with(&self, old: Vec<NodeId>, new: Vec<NodeId>) -> Self {
        Self { path: self.path.clone(), old, new, ..*self }
    }

    fn inner(&self, step: &str, old: Vec<NodeId>, new: Vec<NodeId>) -> Self {
        Self { path: self.path.clone() + &pointer_step(step), old, new, ..*self }
    }

    /// All that decides what is found here, besides the schemas.
    fn context(&self) -> Context {
        (self.is_renamed, self.is_masked, self.focus)
    }
}

type Context = (bool, bool, Focus);

struct Walk<'s, 'a> {
    search: &'s mut Search<'a>,
    changes: Changes<'a>,
    pending: VecDeque<Place>,
    /// By their schema, and whether null is taken beside it.
    values: HashMap<(Conjunction, bool), Rc<Values<'a>>>,
    /// For two [`Values`] that have been compared, what is said again wherever else they meet.
    repeated: HashMap<([usize; 2], Focus), Vec<Finding>>,
    /// A union, an object or an array that is used in several places is compared at the first.
    visited_unions: HashSet<([usize; 2], Types, Context)>,
    visited: HashSet<([Conjunction; 2], Context)>,
    said: HashSet<(String, String, bool)>,
    /// The enums and unions that the settings open in each version.
    opened: [HashSet<NodeId>; 2],
}

impl<'a> Changes<'a> {
    /// Each side is the schemas that all apply to the document.
    pub(crate) fn between(search: &mut Search<'a>, old: &[NodeId], new: &[NodeId]) -> Self {
        let is_library = new.iter().any(|&node| search.graph.indexed_roots(node).is_some());
        let graph = &search.graph;
        let as_written = |nodes: &[NodeId]| nodes.iter().map(|&node| graph.as_written(node)).collect::<Vec<_>>();
        let opened = [old, new].map(|roots| as_written(&graph.open_nodes(roots.iter().copied())).into_iter().collect());
        let (old, new) = (as_written(old), as_written(new));
        let root = Place { path: String::new(), is_renamed: false, is_masked: false, focus: Focus::All, old, new };
        let mut walk = Walk {
            search,
            changes: Self::default(),
            pending: [root].into(),
            values: HashMap::new(),
            repeated: HashMap::new(),
            visited_unions: HashSet::new(),
            visited: HashSet::new(),
            said: HashSet::new(),
            opened,
        };
        while let Some(place) = walk.pending.pop_front() {
            walk.compare(&place);
        }
        for change in walk.changes.list.iter_mut().filter(|change| is_library && change.path.rfind('/') == Some(0)) {
            match change.kind {
                ChangeKind::Added => "the definition was added".clone_into(&mut change.message),
                ChangeKind::Removed => "the definition was removed".clone_into(&mut change.message),
                _ => {}
            }
        }
        walk.changes
    }
}

impl<'a> Walk<'_, 'a> {
    fn say(&mut self, place: &Place, kind: ChangeKind, message: String) {
        let is_wanted = place.focus.covers(kind) && !(kind == ChangeKind::Unmasked && place.is_masked);
        let is_shown = kind == ChangeKind::Rescaled && place.is_renamed;
        if is_wanted && self.said.insert((place.path.clone(), message.clone(), is_shown)) {
            let (path, node) = (place.path.clone(), place.new.first().copied());
            self.changes.list.push(Change { path, kind, message, is_renamed: place.is_renamed, node });
        }
    }

    fn say_all(&mut self, place: &Place, findings: impl IntoIterator<Item = Finding>) {
        findings.into_iter().for_each(|(kind, message)| self.say(place, kind, message));
    }

    /// What a version takes at a place, and the schemas whose annotations hold for all of that.
    fn values_of(&mut self, nodes: &[NodeId]) -> (Rc<Values<'a>>, Vec<NodeId>) {
        let (graph, id) = (&self.search.graph, self.values.len());
        let schema = graph.conjunction(nodes);
        // Each use of a definition beside null is a union of its own, and has to share the work all the same.
        let Case { schema, branches } = graph.beside_null(&schema).unwrap_or(Case { schema, branches: Vec::new() });
        let known = self.values.entry((schema, !branches.is_empty()));
        let values =
            known.or_insert_with_key(|(schema, or_null)| Rc::new(Values::of(graph, id, schema.clone(), *or_null)));
        (Rc::clone(values), [nodes, &branches].concat())
    }

    fn compare(&mut self, place: &Place) {
        let ((old, old_nodes), (new, new_nodes)) = (self.values_of(&place.old), self.values_of(&place.new));
        let graph = &self.search.graph;
        let (was, is) = (old.stated.clone().with(graph, &old_nodes), new.stated.clone().with(graph, &new_nodes));
        let mut findings = was.losses(&is, place.focus);
        findings.retain(|(_, (kind, _))| !(*kind == ChangeKind::Unmasked && place.is_masked));
        let mut others = annotations::differences(graph, &old_nodes, &new_nodes);
        others.retain(|(name, _)| findings.iter().all(|(said, _)| said != name));
        self.say_all(place, findings.into_iter().chain(others).map(|(_, finding)| finding));

        self.compare_openness(place, &new);
        if place.focus.covers(ChangeKind::Rescaled) {
            self.compare_values(place, [&old, &new]);
        }
        for class in [Types::OBJECT, Types::ARRAY] {
            let is_masked = place.is_masked || is.masks(class);
            if self.visited_unions.insert(([old.id, new.id], class, (place.is_renamed, is_masked, place.focus)))
                && let Some([old, new]) = old.variants(&new, &self.search.graph, class)
            {
                self.compare_variants(&Place { is_masked, ..place.clone() }, &old, &new);
            }
        }
        self.compare_wrapped(
            &Place { is_masked: place.is_masked || is.masks(Types::ARRAY), ..place.clone() },
            &old,
            &new,
        );
    }

    fn compare_openness(&mut self, place: &Place, new: &Values<'a>) {
        let graph = &self.search.graph;
        let is_open = |nodes: &[NodeId], opened: &HashSet<NodeId>| {
            let applied = || graph.applied_via(nodes.iter().copied(), Branches::All, |edge| !edge.is_test());
            !opened.is_empty() && applied().iter().any(|node| opened.contains(node))
        };
        let has_labels = || {
            new.alternatives.iter().any(|case| !case.branches.is_empty() || graph.listed_values(&case.schema).is_some())
        };
        match (is_open(&place.old, &self.opened[0]), is_open(&place.new, &self.opened[1])) {
            (false, true) => {
                self.say(place, ChangeKind::Opened, "it now keeps labels that it does not list".to_owned());
            }
            (true, false) if has_labels() => {
                self.say(place, ChangeKind::Closed, "it now refuses labels that it does not list".to_owned());
            }
            _ => {}
        }
    }

    /// A value that becomes a list hands its marks to the items, and the other way round.
    fn compare_wrapped(&mut self, place: &Place, old: &Values<'a>, new: &Values<'a>) {
        let gained = new.types.without(old.types).without(Types::NULL);
        if gained == Types::NONE
            || new.types == Types::ANY
            || !self.visited_unions.insert(([old.id, new.id], Types::ANY, place.context()))
        {
            return;
        }
        let items = |side: &Values<'a>| -> Vec<_> {
            let lists = side.alternatives.iter().filter(|one| one.schema.types.overlaps(Types::ARRAY));
            lists.map(|one| item_schemas(&self.search.graph.array(&one.schema.parts), 0)).collect()
        };
        let places: Vec<_> = if gained.overlaps(Types::ARRAY) {
            items(new).into_iter().map(|items| place.with(place.old.clone(), items)).collect()
        } else if new.types.overlaps(Types::ARRAY) {
            Vec::new()
        } else {
            items(old).into_iter().map(|items| place.with(items, place.new.clone())).collect()
        };
        for place in places {
            self.visit_for(Focus::Marks, place);
        }
    }

    fn compare_values(&mut self, place: &Place, sides: [&Values<'a>; 2]) {
        let ids = sides.map(|side| side.id);
        if let Some(findings) = self.repeated.get(&(ids, place.focus)) {
            return self.say_all(place, findings.clone());
        }
        let findings = values::differences(self.search, sides, [&place.old, &place.new]);
        let first = |wanted| {
            findings.iter().filter(move |(kind, _)| (*kind == ChangeKind::Rescaled) == wanted).take(MAX_REPEATED)
        };
        self.repeated.insert((ids, place.focus), first(true).chain(first(false)).cloned().collect());
        self.say_all(place, findings);
    }

    fn compare_variants(&mut self, place: &Place, old: &[Case], new: &[Case]) {
        let Pairing { partners, kin, rivals, findings } = Pairing::of(self.search, old, new);
        self.say_all(place, findings);
        for [was, is] in partners {
            self.compare_pair(place, &old[was], &new[is]);
        }
        for focus in [Focus::Scales, Focus::Marks].into_iter().filter_map(|focus| place.focus.and(focus)) {
            for &[was, is] in &kin {
                self.compare_pair(&Place { focus, ..place.clone() }, &old[was], &new[is]);
            }
        }
        for [was, is] in rivals {
            let is_masked = place.is_masked || safeguards::is_masked(&self.search.graph, &new[is]);
            self.compare_namesakes(&Place { is_masked, ..place.clone() }, &old[was].schema, &new[is].schema);
        }
    }

    /// Compares two objects, or two arrays.
    fn compare_pair(&mut self, place: &Place, old: &Case, new: &Case) {
        let graph = &self.search.graph;
        let place = &Place { is_masked: place.is_masked || safeguards::is_masked(graph, new), ..place.clone() };
        let annotated = annotations::differences(graph, &old.branches, &new.branches).into_iter();
        let unmasked = safeguards::is_masked(graph, old).then(safeguards::unmasked);
        self.say_all(place, unmasked.into_iter().chain(annotated.map(|(_, finding)| finding)));

        let (old, new) = (&old.schema, &new.schema);
        if !self.visited.insert(([old.clone(), new.clone()], place.context())) {
            return;
        }
        let findings = limits::differences(self.search, old, new);
        self.say_all(place, findings);
        if old.types == Types::OBJECT {
            self.compare_objects(place, old, new);
        } else {
            self.compare_items(place, old, new);
        }
        self.compare_consequences(place, old, new);
    }

    fn compare_items(&mut self, place: &Place, old: &Conjunction, new: &Conjunction) {
        let [old, new] = [old, new].map(|side| self.search.graph.array(&side.parts));
        let fixed = old.prefix_len().max(new.prefix_len());
        for index in 0..fixed {
            self.visit(place.inner(&index.to_string(), item_schemas(&old, index), item_schemas(&new, index)));
        }
        self.visit(place.inner("*", item_schemas(&old, fixed), item_schemas(&new, fixed)));
        self.visit_for(
            Focus::Marks,
            place.inner("*", old.contains, [item_schemas(&new, fixed), new.contains].concat()),
        );
    }

    /// Whether it is proved that `to` accepts every value that `from` does.
    fn implies(&mut self, from: NodeId, to: NodeId) -> bool {
        includes(self.search, from, to, Effort::Quick) == Verdict::Compatible
    }

    fn visit(&mut self, place: Place) {
        let is_about_marks = !matches!(place.focus, Focus::All | Focus::Scales);
        if (place.old != place.new || self.opened[0] != self.opened[1])
            && (!is_about_marks || place.old.iter().any(|&node| self.search.leads_to_a_mark(node)))
        {
            self.pending.push_back(place);
        }
    }

    fn visit_for(&mut self, focus: Focus, place: Place) {
        if let Some(focus) = place.focus.and(focus) {
            self.visit(Place { focus, ..place });
        }
    }
}

/// The schemas that may apply to an item, `unevaluatedItems` included.
fn item_schemas(array: &ArraySchema<'_>, index: usize) -> Vec<NodeId> {
    let own = array.schemas_at(index);
    if own.is_empty() { array.unevaluated.clone() } else { own }
}
