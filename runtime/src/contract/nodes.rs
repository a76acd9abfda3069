//! Where a generated table keeps its nodes.

use driftlock_core::table::{Keyword, Shortcuts, Table};

/// The nodes of a generated table, in one `static` with their cache.
///
/// For each constant that it evaluates, rustc checks all the data that the constant leads to, but stops at a static
/// that can change. The cache makes this such a static. Without it, every constant that names a node would cost a
/// walk of the whole table. In return, `const` code cannot read the keywords.
pub struct Nodes<const COUNT: usize> {
    /// The keywords of each subschema.
    pub keywords: [&'static [Keyword<'static>]; COUNT],
    /// An empty cache.
    pub shortcuts: Shortcuts,
}

impl<const COUNT: usize> Nodes<COUNT> {
    /// A table of these nodes, with the standard limits and no marks.
    #[must_use]
    pub const fn table(&'static self, title: &'static str) -> Table<'static> {
        Table { shortcuts: Some(&self.shortcuts), ..Table::new(title, &self.keywords) }
    }
}
