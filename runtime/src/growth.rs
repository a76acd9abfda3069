//! Ten times the schema and ten times the document take about ten times the steps.

use driftlock_core::steps::assert_linear;
use driftlock_core::table::{Branch, Keyword, Literal, NodeId, Shortcuts, Table, Types, Union};
use driftlock_core::text::View;

use crate::{Code, Limits};

/// A table that lives as long as a generated one. Node 0 is the root.
fn table(nodes: Vec<Vec<Keyword<'static>>>) -> &'static Table<'static> {
    let nodes = nodes.into_iter().map(|keywords| &*keywords.leak()).collect::<Vec<_>>().leak();
    let shortcuts = Some(&*Box::leak(Box::new(Shortcuts::new())));
    Box::leak(Box::new(Table { title: "", limits: Limits::STANDARD, nodes, marks: &[], shortcuts }))
}

fn each<T>(size: usize, make: impl Fn(usize) -> T) -> &'static [T] {
    (0..size).map(make).collect::<Vec<_>>().leak()
}

fn number(index: usize) -> Literal<'static> {
    Literal::Number(index.to_string().leak())
}

fn name(index: usize) -> &'static str {
    format!("k{index}").leak()
}

fn id(index: usize) -> NodeId {
    index.try_into().unwrap()
}

fn list<T: ToString>(size: usize, item: impl Fn(usize) -> T) -> String {
    format!("[{}]", (0..size).map(|index| item(index).to_string()).collect::<Vec<_>>().join(","))
}

const ITEMS: Keyword<'_> = Keyword::Items { prefix: &[], rest: Some(1) };

/// Checks a valid document, both at once and as a stream.
fn accept(table: &'static Table<'static>, text: &str) {
    table.node(0).validate(text).unwrap();
    assert!(crate::reply::violations_of(table.node(0), text).is_empty());
}

#[test]
fn items_against_a_long_enum() {
    let kinds: [fn(usize) -> Literal<'static>; 4] = [
        number,
        |index| Literal::Number(format!("1{index:030}").leak()),
        |index| Literal::String(format!("https://example.com/{index:05}/schema.json").leak()),
        |index| Literal::Object(vec![("at", Literal::Array(vec![number(index)].leak()))].leak()),
    ];
    for kind in kinds {
        assert_linear(|size| {
            accept(table(vec![vec![ITEMS], vec![Keyword::Enum(each(size, kind))]]), &list(size, kind));
        });
    }
}

#[test]
fn a_long_enum_still_goes_by_value() {
    let pair = Literal::Object(&[("a", Literal::Null), ("b", Literal::Number("1e20"))]);
    let table = table(vec![vec![Keyword::Enum(each(50, |index| if index == 49 { pair } else { number(index) }))]]);
    for text in ["-0.0", "7.0", "0.12e2", r#"{"b":100000000000000000000,"a":null}"#] {
        assert!(table.node(0).validate(text).is_ok(), "{text}");
    }
    for text in ["49", "7.00000000000000000001", "1e-400", "null", r#"{"b":100000000000000000001,"a":null}"#] {
        assert!(table.node(0).validate(text).is_err(), "{text}");
    }
}

fn union_of_constants(size: usize, constant: fn(usize) -> Literal<'static>) -> &'static Table<'static> {
    let branches = each(size, |index| Branch { node: id(index + 2), types: Types::INTEGER, labels: &[] });
    let constants = (0..size).map(|index| vec![Keyword::Enum(vec![constant(index)].leak())]);
    table([vec![ITEMS], vec![Keyword::OneOf(Union { tag: None, branches })]].into_iter().chain(constants).collect())
}

#[test]
fn items_against_a_long_union_of_constants() {
    assert_linear(|size| accept(union_of_constants(size, number), &list(size, number)));

    let with_a_repeat = union_of_constants(40, |index| number(index.min(38))).node(0);
    let code = |text| with_a_repeat.validate(text).err().map(|rejection| rejection.issues()[0].code());
    assert_eq!(["[37]", "[38]", "[39]"].map(code), [None, Some(Code::SeveralMatches), Some(Code::Enum)]);
}

#[test]
fn items_against_a_long_tagged_union() {
    assert_linear(|size| {
        let labels = |index| &*vec![Literal::String(name(index))].leak();
        let branches = each(size, |index| Branch { node: id(index + 2), types: Types::OBJECT, labels: labels(index) });
        let tags = (0..size).map(|index| vec![Keyword::Enum(labels(index))]);
        let objects = (0..size).map(|index| {
            let properties = vec![("kind", id(size + index + 2))].leak();
            vec![Keyword::Type(Types::OBJECT), Keyword::Members { properties, patterns: &[], additional: None }]
        });
        let union = vec![Keyword::OneOf(Union { tag: Some("kind"), branches })];
        let table = table([vec![ITEMS], union].into_iter().chain(objects).chain(tags).collect());
        accept(table, &list(size, |index| format!(r#"{{"kind":"k{index}"}}"#)));
    });
}

#[test]
fn an_object_against_many_properties() {
    assert_linear(|size| {
        let properties = each(size, |index| (name(index), 1));
        let members = |additional| Keyword::Members { properties, patterns: &[], additional };
        let text = object((0..size).rev().map(name));
        for root in [members(Some(2)), Keyword::Required(each(size, name))] {
            accept(table(vec![vec![root], vec![], vec![Keyword::Never]]), &text);
        }
        accept(
            table(vec![vec![members(None), Keyword::UnevaluatedProperties(2)], vec![], vec![Keyword::Never]]),
            &text,
        );
    });
}

fn object(keys: impl Iterator<Item = &'static str>) -> String {
    format!("{{{}}}", keys.map(|key| format!(r#""{key}":1"#)).collect::<Vec<_>>().join(","))
}

#[test]
fn an_object_against_many_properties_that_differ_only_in_the_middle() {
    assert_linear(|size| {
        let properties = each(size, |index| (&*format!("question_{index:05}_response").leak(), 1));
        let members = Keyword::Members { properties, patterns: &[], additional: Some(2) };
        let table = table(vec![vec![members], vec![], vec![Keyword::Never]]);
        accept(table, &object(properties.iter().map(|&(key, _)| key)));
        assert!(table.node(0).validate(r#"{"question_99999_response":1}"#).is_err());
    });
}

#[test]
fn an_object_against_many_dependencies() {
    assert_linear(|size| {
        let needs_next = |index| Keyword::DependentRequired(name(index), each(1, |_| name((index + 1) % size)));
        let keywords = (0..size).flat_map(|index| [needs_next(index), Keyword::DependentSchema(name(index), 1)]);
        let table = table(vec![
            keywords.chain([Keyword::DependentSchema("absent", 2)]).collect(),
            vec![],
            vec![Keyword::Never],
        ]);
        accept(table, &object((0..size).map(name)));
        let rejection = table.node(0).validate(&object((0..size).filter(|&index| index != 200).map(name))).unwrap_err();
        assert_eq!(rejection.issues().iter().map(crate::Issue::path).collect::<Vec<_>>(), ["/k200"]);
    });
}

/// Nested lists of integers, in which each level doubles the ways to reach a value.
fn doubling() -> &'static Table<'static> {
    table(vec![
        vec![Keyword::Type(Types::ARRAY.or(Types::INTEGER)), Keyword::AllOf(&[2, 3])],
        vec![Keyword::Ref(0)],
        vec![ITEMS],
        vec![ITEMS],
    ])
}

#[test]
fn each_part_of_a_document_judged_by_itself() {
    let table = doubling();
    assert_linear(|size| {
        let text = list(size / 10, |_| format!("{}1{}", "[".repeat(14), "]".repeat(14)));
        let document = table.parse(&text).unwrap();
        let View::Array(mut items) = document.root().view() else { panic!("{text}") };
        assert!(items.all(|item| table.node(0).accepts(item)));
    });
}

#[test]
fn a_fault_that_a_schema_reaches_in_many_ways() {
    let table = doubling();
    assert_linear(|size| {
        let deep = |core: &str| format!("{}{core}{}", "[".repeat(30), "]".repeat(30));
        let ones = "1,".repeat(size);
        for text in [deep(&format!("{ones}null")), format!("[{ones}{}]", deep("null"))] {
            assert_eq!(table.node(0).validate(&text).unwrap_err().issues().len(), 1);
        }
    });
}

#[test]
fn the_closest_branch_of_nested_unions() {
    let object = |node| Branch { node, types: Types::OBJECT, labels: &[] };
    let members =
        |key| Keyword::Members { properties: vec![("inner", 1), (key, 4)].leak(), patterns: &[], additional: None };
    let table = table(vec![
        vec![Keyword::AnyOf(Union { tag: None, branches: vec![object(2), object(3)].leak() })],
        vec![Keyword::Ref(0)],
        vec![members("left"), Keyword::Required(&["left"])],
        vec![members("right"), Keyword::Required(&["right"])],
        vec![Keyword::Type(Types::INTEGER)],
    ]);
    assert_linear(|size| {
        let (depth, keys) = (size / 30, self::object((0..size).map(name)));
        let core = keys.replace('}', r#","right":null}"#);
        let text = format!("{}{core}{}", r#"{"inner":"#.repeat(depth), r#","right":1}"#.repeat(depth));
        let rejection = table.node(0).validate(&text).unwrap_err();
        assert_eq!(rejection.issues()[0].path(), "/inner".repeat(depth) + "/right");
    });
}
