//! The comparison of two schema files.

use std::collections::BTreeSet;
use std::path::Path;

use crate::argument::{SchemaArgument, SchemaOptions};
use crate::diagnostic::has_errors;
use crate::project::{Arena, Checked, graph_builder};
use crate::schema::load::{Safeguard, find_contracts};
use crate::schema::search::{Effort, Search};
use crate::versions::compat::{Change, ChangeKind, Changes, Comparison, DefinitionVerdicts, differences_in_files};
use crate::versions::lock::{Lock, ToolTerms, int32_exempt_files};

impl Comparison {
    /// Compares two schema files. Each is read under the `driftlock.toml` beside or above it.
    ///
    /// Two libraries are compared definition by definition. A path may name one part, as that of a [`Schema`](crate::Schema) may.
    ///
    /// ```no_run
    /// use driftlock_build::{Comparison, SchemaOptions};
    ///
    /// let checked = Comparison::of_files("triage/1.0.0.json", "triage/2.0.0.json", &SchemaOptions::default());
    /// let bump = checked.value.and_then(|comparison| comparison.bump());
    /// ```
    pub fn of_files(old: impl AsRef<Path>, new: impl AsRef<Path>, options: &SchemaOptions) -> Checked<Self> {
        Self::of_each([(old.as_ref(), options), (new.as_ref(), options)])
    }

    /// [`of_files`](Self::of_files), with options for each file.
    pub(crate) fn of_each(files: [(&Path, &SchemaOptions); 2]) -> Checked<Self> {
        let sides = match files.map(|(path, options)| SchemaArgument::of(path, options)) {
            [Ok(old), Ok(new)] => [old, new],
            [Err(error), _] | [_, Err(error)] => return Checked::new(None, vec![*error], BTreeSet::new()),
        };
        let arena = Arena::default();
        let mut builder = graph_builder(&arena.0, &sides[0].folder, &sides[0].settings);
        builder.int32_exempt.extend(int32_exempt_files(&sides[1].folder, &sides[1].settings));
        let files = sides.each_ref().map(|side| {
            builder.registry.move_to(&side.folder, &side.settings);
            let contents = side.open(&mut builder)?;
            Some((contents.root.schema, side.add_all(&mut builder, &contents)?))
        });
        let entries = files.each_ref().map(|file| builder.sole_entry(&file.as_ref()?.1));
        let indexed = |file: Option<(_, Vec<_>)>| file.map(|(file, roots)| builder.add_index(file, &roots));
        let mut roots = if entries.contains(&None) { files.map(indexed) } else { entries };
        let (mut graph, mut registry) = builder.finish();
        for (root, own) in roots.iter_mut().zip(&sides) {
            own.open_enums(&mut graph, &mut registry, root.as_mut());
            registry.diagnostics.extend(own.findings(&graph, *root));
        }
        let comparison = roots[0].zip(roots[1]).filter(|_| !has_errors(&registry.diagnostics)).map(|(old, new)| {
            let mut search = Search::new(graph);
            let changes = Changes::between(&mut search, &[old], &[new]);
            let mut comparison = Self::new(&mut search, [old, new], changes, Effort::Full);
            if comparison.changes.is_empty() {
                comparison.changes = differences_in_files(&search.graph, [old, new]);
            }
            comparison.definitions = DefinitionVerdicts::between(&mut search, [old, new]);
            comparison.changes.extend(tool_changes(&sides).unwrap_or_default());
            comparison.numbering = sides[1].rules.numbering;
            comparison
        });
        Checked::new(comparison, registry.diagnostics, registry.inputs)
    }
}

/// How the risk and the result differ, if both files are versions of a tool.
///
/// The old version has the terms that it was released with. The new one has those of the settings, if it is in use.
fn tool_changes([old, new]: &[SchemaArgument; 2]) -> Option<Vec<Change>> {
    let planned = |own: &SchemaArgument| {
        ToolTerms::planned(
            &own.settings,
            &find_contracts(&own.folder, &own.settings, &mut Vec::new()),
            own.contract()?.0,
        )
    };
    let released = |own: &SchemaArgument| {
        let ((name, version), lock) = (own.contract()?, Lock::load(&own.folder).ok()?);
        lock.tools(name).take_while(|&(own, _)| own <= version).last().map(|(own, record)| record.terms(own))
    };
    let version = new.contract().filter(|(name, _)| new.settings.tools.contains_key(*name))?.1;
    let was = released(old).or_else(|| planned(old))?;
    let is = planned(new).filter(|terms| terms.version <= version).or_else(|| released(new))?;
    let changes = was.changes_to(&is).into_iter().map(|change| {
        let kind = match change.safeguard {
            _ if !change.needs_reason => ChangeKind::ToolChanged,
            Safeguard::Risk => ChangeKind::RiskLowered,
            _ => ChangeKind::ResultReplaced,
        };
        Change::at_root(kind, change.to_string())
    });
    Some(changes.collect())
}
