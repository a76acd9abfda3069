//! Plans the conversion of one version's documents to a neighbour's: what is carried over, and what a rule has to give.
//!
//! A value is carried over only where the other version is proved to take it. A number whose scale has
//! changed never is: under its old name it has stopped the build, and under a new one it is a gap.

mod nodes;
mod structs;

use std::collections::HashMap;

use driftlock::__private::{NodeId, Types};

use self::nodes::Depth;
use crate::compat::{ChangeKind, Changes, Effort, Search, Verdict, includes};
use crate::model::{Kind, Model, Type, TypeId};

/// Below this many levels, a part that differs is left to a rule as a whole.
const MAX_DEPTH: usize = 100;

pub(crate) struct Migration<'a> {
    pub(crate) root: Member<'a>,
    /// Some may be left over from parts that went to a rule as a whole.
    pub(crate) edits: Vec<Edit<'a>>,
}

/// These mirror the runtime's plan.
pub(crate) enum Edit<'a> {
    Object { target: TypeId, members: Vec<Member<'a>>, undeclared: Option<Gap<'a>> },
    Each(usize),
    Cases(Vec<(Types, Option<TypeId>, Option<usize>)>),
}

pub(crate) struct Member<'a> {
    pub(crate) from: Option<&'a str>,
    pub(crate) to: &'a str,
    pub(crate) is_required: bool,
    pub(crate) edit: Option<usize>,
    pub(crate) gap: Option<Gap<'a>>,
}

/// Something that the user has to decide.
pub(crate) struct Gap<'a> {
    /// The old object.
    pub(crate) owner: TypeId,
    /// The Rust name of the field.
    pub(crate) field: String,
    /// The type that the rule gives. Without one, it consents to a loss.
    pub(crate) value: Option<Type<'a>>,
    pub(crate) reason: Reason,
}

/// Why a rule is needed, least pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    /// The old document may have no value.
    Missing,
    /// The other version may refuse the old value.
    Unfit,
    /// The old value cannot be carried over, even if it is valid.
    Always,
}

/// What has to happen to values of one type.
#[derive(Clone, Copy, Default)]
struct Route {
    edit: Option<usize>,
    gap: Option<Reason>,
}

impl Route {
    const ALWAYS: Self = Self { edit: None, gap: Some(Reason::Always) };

    fn with(self, gap: Option<Reason>) -> Self {
        if gap == Some(Reason::Always) { Self::ALWAYS } else { Self { gap: self.gap.max(gap), ..self } }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Down,
}

enum Progress {
    /// Holds the edit that stands for the result, once the type has turned out to hold itself.
    Started(Option<usize>),
    Done(Route),
}

pub(crate) struct Planner<'m, 'a> {
    model: &'m Model<'a>,
    search: Search<'a>,
    direction: Direction,
    edits: Vec<Edit<'a>>,
    known: HashMap<(TypeId, TypeId), Progress>,
    depth: usize,
}

impl<'m, 'a> Planner<'m, 'a> {
    pub(crate) fn new(model: &'m Model<'a>) -> Self {
        let search = Search::new(model.graph.clone());
        Self { model, search, direction: Direction::Up, edits: Vec::new(), known: HashMap::new(), depth: 0 }
    }

    /// Plans the way from one root type to another.
    pub(crate) fn plan(&mut self, from: TypeId, to: TypeId, direction: Direction) -> Migration<'a> {
        self.direction = direction;
        self.known.clear();
        let route = self.route(&Type::Named(from), &Type::Named(to));
        let gap = route.gap.map(|reason| Gap {
            owner: from,
            field: "document".to_owned(),
            value: Some(Type::Named(to)),
            reason,
        });
        let root = Member { from: Some(""), to: "", is_required: true, edit: route.edit, gap };
        Migration { root, edits: std::mem::take(&mut self.edits) }
    }

    fn add(&mut self, edit: Edit<'a>) -> usize {
        self.edits.push(edit);
        self.edits.len() - 1
    }

    fn route(&mut self, from: &Type<'a>, to: &Type<'a>) -> Route {
        let (&Type::Named(old), &Type::Named(new)) = (from, to) else { return self.new_route(from, to) };
        if self.search.same(self.model[old].node, self.model[new].node) {
            return Route::default();
        }
        match self.known.get(&(old, new)) {
            Some(&Progress::Done(route)) => return route,
            Some(&Progress::Started(slot)) => {
                let edit = slot.or_else(|| Some(self.add(Edit::Cases(Vec::new()))));
                self.known.insert((old, new), Progress::Started(edit));
                return Route { edit, gap: None };
            }
            None => self.known.insert((old, new), Progress::Started(None)),
        };
        let route = self.new_route(from, to);
        if let Some(Progress::Started(Some(slot))) = self.known.insert((old, new), Progress::Done(route)) {
            self.edits[slot] = Edit::Cases(vec![(Types::ANY, None, route.edit.filter(|&edit| edit != slot))]);
        }
        route
    }

    fn new_route(&mut self, from: &Type<'a>, to: &Type<'a>) -> Route {
        if self.depth >= MAX_DEPTH {
            return Route::ALWAYS;
        }
        self.depth += 1;
        let route = match self.route_by_parts(from.unchecked(), to.unchecked()) {
            Some(route) => route.with(self.unfit(from, to, Depth::Shell)),
            None if self.hides_a_rename(from, to) => Route::ALWAYS,
            None => Route::default().with(self.unfit(from, to, Depth::Whole)),
        };
        self.depth -= 1;
        route
    }

    /// The route of two types that are built alike, from those of their parts.
    fn route_by_parts(&mut self, from: &Type<'a>, to: &Type<'a>) -> Option<Route> {
        let model = self.model;
        let kind = |value: &Type<'a>| if let Type::Named(id) = *value { Some((id, &model[id].kind)) } else { None };
        let is_container =
            |value: &Type<'a>| matches!(value, Type::Named(_) | Type::List { .. } | Type::Tuple(_) | Type::Map { .. });
        Some(match (from, to, kind(from), kind(to)) {
            (_, _, Some((_, Kind::Newtype(inner))), _) => self.route(inner, to),
            (_, _, _, Some((_, Kind::Newtype(inner)))) => self.route(from, inner),
            // Whether null itself is still valid is seen from the outside.
            (Type::Nullable(inner), ..) => self.route(inner, to),
            (_, Type::Nullable(inner), ..) if is_container(from) => self.route(from, inner),
            (Type::List { item: from, .. }, Type::List { item: to, .. }, ..)
            | (Type::Map { value: from, .. }, Type::Map { value: to, .. }, ..) => {
                let route = self.route(from, to);
                Route { edit: route.edit.map(|edit| self.add(Edit::Each(edit))), ..route }
            }
            (_, _, Some((old, Kind::Struct(from))), Some((new, Kind::Struct(to)))) => {
                self.route_struct((old, from), (new, to))
            }
            (_, _, Some((_, Kind::Union { .. })), _) if is_container(to) => self.route_variants(from, to),
            (_, _, _, Some((_, Kind::Union { .. }))) if is_container(from) => self.route_variants(from, to),
            _ => return None,
        })
    }

    /// Each variant goes to the one of its name, or else to the only one of its JSON type.
    fn route_variants(&mut self, from: &Type<'a>, to: &Type<'a>) -> Route {
        let (old, new) = (self.variants(from), self.variants(to));
        let (mut cases, mut gap) = (Vec::new(), None);
        for &(name, types, value) in &old {
            let alike = |side: &[Choice<'_, 'a>]| side.iter().filter(|other| other.1.overlaps(types)).count();
            let is_alone = alike(&old) == 1 && alike(&new) == 1;
            let partner = new.iter().find(|other| other.1.overlaps(types) && (is_alone || other.0 == name));
            let route = match partner {
                Some(&(.., partner)) => self.route(value, partner),
                None => Route::default().with(self.unfit(value, to, Depth::Whole)),
            };
            let named = if let Type::Named(id) = *value.unchecked() { Some(id) } else { None };
            // Without a type of its own, a variant is only known by its JSON type.
            let is_unclear = route.edit.is_some() && named.is_none() && alike(&old) > 1;
            gap = gap.max(if is_unclear { Some(Reason::Always) } else { route.gap });
            cases.push((types, named, route.edit));
        }
        let has_edits = cases.iter().any(|(.., edit)| edit.is_some());
        Route { edit: has_edits.then(|| self.add(Edit::Cases(cases))), gap: None }.with(gap)
    }

    /// The variants of a union. Any other type is its own one variant.
    fn variants<'t>(&self, value: &'t Type<'a>) -> Vec<Choice<'t, 'a>>
    where
        'm: 't,
    {
        let model = self.model;
        match *value {
            Type::Named(id) => match &model[id].kind {
                Kind::Union { variants, .. } => {
                    variants.iter().map(|one| (&*one.name, one.types, &one.value)).collect()
                }
                _ => vec![(&model[id].name, model.graph.notes(model[id].node).types, value)],
            },
            Type::List { .. } | Type::Tuple(_) => vec![("", Types::ARRAY, value)],
            _ => vec![("", Types::OBJECT, value)],
        }
    }

    fn unfit(&mut self, from: &Type<'a>, to: &Type<'a>, depth: Depth) -> Option<Reason> {
        let [from, to] = [from, to].map(|value| self.node_of(value, depth));
        (includes(&mut self.search, from, to, Effort::Quick) != Verdict::Compatible).then_some(Reason::Unfit)
    }

    /// Whether a property is renamed somewhere inside two types that are not built alike.
    fn hides_a_rename(&mut self, from: &Type<'a>, to: &Type<'a>) -> bool {
        let [from, to] = [from, to].map(|value| value.named().map(|id| self.model[id].node).collect::<Vec<_>>());
        let mut pairs = from.iter().flat_map(|&from| to.iter().map(move |&to| (from, to)));
        pairs.any(|(from, to)| self.has_change(&[from], &[to], ChangeKind::Renamed))
    }

    fn has_change(&mut self, from: &[NodeId], to: &[NodeId], kind: ChangeKind) -> bool {
        let (old, new) = if self.direction == Direction::Up { (from, to) } else { (to, from) };
        Changes::between(&mut self.search, old, new).list.iter().any(|change| change.kind == kind)
    }
}

/// The name, the JSON types and the type of a variant.
type Choice<'t, 'a> = (&'t str, Types, &'t Type<'a>);
