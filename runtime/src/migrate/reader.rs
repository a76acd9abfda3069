//! Reading any version as the current one, and writing the current one as an older one.

use std::borrow::Cow;
use std::cell::LazyCell;

use driftlock_core::table::Node;
use driftlock_core::text::Value;

use super::convert::{Undeclared, convert};
use super::error::excerpt;
use super::stamp::Stamp;
use super::{Methods, Migrate, Origins, Plan, Site, Traced, VersionError, stamp};
use crate::{Contract, Rejection};

/// A document that was read, with what its stamp said.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Received<T> {
    /// The document, in the version of `T`.
    pub value: T,
    /// The origins in the stamp, and those of the values that were filled on the way.
    pub origins: Origins,
    /// The version that it was written in, or for a later minor version or patch, the known one that it was read by.
    pub schema_version: &'static str,
    /// The version in its stamp, unless it had none.
    pub stamped_version: Option<String>,
    /// Who wrote it, unless it had no stamp.
    pub producer: Option<String>,
}

impl<T: Contract> Received<T> {
    /// Reads a stamped document of this version, or of a later minor version or patch that this one accepts.
    /// A date or an upstream number promises nothing, so then the version has to be this very one.
    ///
    /// # Errors
    ///
    /// When the stamp is missing or names another contract or version, or the data breaks the schema.
    pub fn from_stamped(text: &str) -> Result<Self, VersionError> {
        read(&[], &[], text, &())
    }

    /// The document with its origins, to migrate it or to stamp it again.
    pub fn into_traced(self) -> Traced<T> {
        Traced { value: self.value, origins: self.origins }
    }
}

/// One version, without its Rust type.
#[derive(Clone, Copy)]
struct ErasedContract {
    /// A definition that is an alias in some versions has the name of its target there.
    name: &'static str,
    version: &'static str,
    node: Node<'static>,
    /// Decodes and encodes a document, which puts its keys in schema order.
    rewrite: fn(&str) -> Result<String, Rejection>,
}

impl ErasedContract {
    fn of<T: Contract>() -> Self {
        Self { name: T::NAME, version: T::VERSION, node: T::NODE, rewrite: |text| T::from_json(text)?.to_json() }
    }
}

/// One migration, without the Rust types of its versions.
pub struct Hop<Rules> {
    from: ErasedContract,
    to: ErasedContract,
    plan: Plan,
    methods: fn(&mut Methods<Rules>),
}

/// The migration from one version to a neighbour.
#[must_use]
pub fn hop<From: Migrate<To, Rules>, To: Contract, Rules>() -> Hop<Rules> {
    Hop { from: ErasedContract::of::<From>(), to: ErasedContract::of::<To>(), plan: From::PLAN, methods: From::methods }
}

/// A document at the end of some hops, which has yet to be checked against its schema.
pub(super) struct Migrated<'t> {
    text: Cow<'t, str>,
    origins: Origins,
}

impl Migrated<'_> {
    pub(super) fn decode<T: Contract>(self) -> Result<Traced<T>, VersionError> {
        Ok(Traced { value: T::from_json(&self.text)?, origins: self.origins })
    }
}

/// Takes a document through hops. It is checked against each version that it leaves.
pub(super) fn apply_hops<'t, Rules>(
    hops: &[Hop<Rules>],
    text: &'t str,
    mut origins: Origins,
    rules: &Rules,
) -> Result<Migrated<'t>, VersionError> {
    let mut text = Cow::Borrowed(text);
    for hop in hops {
        let methods = LazyCell::new(|| Methods::gathered_by(hop.methods));
        let ask = |gap, site: &Site<'_>| methods.ask(rules, gap, site);
        let step = |old: Value<'_>| convert(hop.plan, hop.to.node, (old, &origins), Undeclared::Doubted, &ask);
        let (new, new_origins) = hop.from.node.read_json(&text, step)??;
        (text, origins) = (Cow::Owned(new), new_origins);
    }
    Ok(Migrated { text, origins })
}

/// The versions that `hops` lead through to `T`, oldest first.
fn versions<T: Contract, Rules>(hops: &[Hop<Rules>]) -> Vec<ErasedContract> {
    hops.iter().map(|hop| hop.from).chain([ErasedContract::of::<T>()]).collect()
}

fn unknown(versions: &[ErasedContract], version: &str) -> VersionError {
    VersionError::UnknownVersion {
        found: excerpt(version),
        known: versions.iter().map(|known| known.version).collect(),
    }
}

fn find(versions: &[ErasedContract], version: &str) -> Option<usize> {
    versions.iter().position(|known| known.version == version)
}

/// The newest of `versions` that `version` is a later minor version or patch of.
///
/// Such a version renames nothing and changes no meaning, so a document of it that the known one accepts is read right.
fn find_compatible(versions: &[ErasedContract], version: &str) -> Option<usize> {
    // Iglu's `1-0-2` keeps old documents valid only in its last number.
    let (separator, fixed) = if version.contains('-') { ('-', 2) } else { ('.', 1) };
    let later = numbers(version, separator)?;
    let precedes = |own: [u32; 3]| own[..fixed] == later[..fixed] && own < later;
    versions.iter().rposition(|known| numbers(known.version, separator).is_some_and(precedes))
}

/// The three numbers of a version, if it is spelt as stamps spell it.
fn numbers(version: &str, separator: char) -> Option<[u32; 3]> {
    let number = |part: &str| part.parse().ok().filter(|number: &u32| number.to_string() == part);
    version.splitn(4, separator).map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Reads a stamped document of any version that `hops` lead through to `T`, or of a later minor version or patch.
///
/// # Errors
///
/// When the version is unknown or `retired`, the document is invalid or a rule declines.
pub fn read<T: Contract, Rules>(
    hops: &[Hop<Rules>],
    retired: &[&str],
    text: &str,
    rules: &Rules,
) -> Result<Received<T>, VersionError> {
    let stamp = stamp::read_quickly::<T>(text, |version| hops.iter().any(|hop| hop.from.version == version));
    let Stamp { contract, version, producer, origins, data, decoded } = stamp.map_or_else(|| stamp::read(text), Ok)?;
    let versions = versions::<T, Rules>(hops);
    let start =
        find(&versions, &version).or_else(|| find_compatible(&versions, &version).filter(|_| T::READS_LATER_VERSIONS));
    let candidates = start.map_or(&versions[..], |start| &versions[start..=start]);
    if let Some(other) = contract.filter(|name| candidates.iter().all(|known| known.name != name)) {
        let expected = start.map_or(T::NAME, |start| versions[start].name);
        return Err(VersionError::OtherContract { found: excerpt(&other), expected });
    }
    let start = start.filter(|_| !retired.contains(&&*version)).ok_or_else(|| unknown(&versions, &version))?;
    let Traced { value, origins } = match decoded {
        Some(value) if start == hops.len() => Traced { value, origins },
        _ => apply_hops(&hops[start..], data, origins, rules)?.decode()?,
    };
    let schema_version = versions[start].version;
    Ok(Received { value, origins, schema_version, stamped_version: Some(version), producer: Some(producer) })
}

/// Reads a bare document of any version that `hops` lead through to `T`.
///
/// # Errors
///
/// When it fits no version, fits several that differ in what it means, or a rule declines.
pub fn read_unstamped<T: Contract, Rules>(
    hops: &[Hop<Rules>],
    text: &str,
    rules: &Rules,
) -> Result<Received<T>, VersionError> {
    let versions = versions::<T, Rules>(hops);
    let fitting: Vec<_> = (0..versions.len()).filter(|&index| versions[index].node.validate(text).is_ok()).collect();
    // If it fits none, the current version says why.
    let [oldest, newest] = [fitting.first(), fitting.last()].map(|index| index.copied().unwrap_or(hops.len()));
    if oldest < newest {
        // It means the same in all if the migrations between them leave it as it is, and ask no rule.
        let document = versions[oldest].node.table().parse(text)?;
        let is_kept = |hop: &Hop<Rules>| {
            let (old, ask) = ((document.root(), &Origins::new()), |_, site: &Site<'_>| site.dropped(Err("".into())));
            let converted = convert(hop.plan, hop.to.node, old, Undeclared::Trusted, &ask);
            converted
                .is_ok_and(|(new, _)| hop.to.node.table().parse(&new).is_ok_and(|new| new.root() == document.root()))
        };
        if !hops[oldest..newest].iter().all(is_kept) {
            return Err(VersionError::Ambiguous {
                versions: fitting.iter().map(|&index| versions[index].version).collect(),
            });
        }
    }
    let Traced { value, origins } = apply_hops(&hops[newest..], text, Origins::new(), rules)?.decode()?;
    Ok(Received { value, origins, schema_version: versions[newest].version, stamped_version: None, producer: None })
}

/// Writes a stamped document of `version`. `hops` lead down from `T`, and are listed oldest first.
///
/// # Errors
///
/// When the version is unknown, the document is invalid or a rule declines.
pub fn write<T: Contract, Rules>(
    hops: &mut [Hop<Rules>],
    document: &Traced<T>,
    version: &str,
    producer: &str,
    rules: &Rules,
) -> Result<String, VersionError> {
    hops.reverse();
    let versions: Vec<_> = [ErasedContract::of::<T>()].into_iter().chain(hops.iter().map(|hop| hop.to)).collect();
    let end = find(&versions, version).ok_or_else(|| unknown(&versions, version))?;
    let json = document.value.to_json()?;
    let migrated = apply_hops(&hops[..end], &json, document.origins.clone(), rules)?;
    let ErasedContract { name, rewrite, .. } = versions[end];
    Ok(stamp::write(name, version, producer, &migrated.origins, &rewrite(&migrated.text)?))
}

/// Declares `Current`, `read`, `read_unstamped` and `write` for one contract or definition.
///
/// It takes the current version and its type, the retired versions, and the types of each step up to the current one.
#[doc(hidden)]
#[macro_export]
macro_rules! __reader_and_writer {
    ($version:literal $current:ty, [$($retired:literal),*] $(, $old:ty => $new:ty)*) => {
        #[doc = concat!("The version that documents are read as, ", $version, ".")]
        pub type Current = $current;

        /// Reads a stamped document of any version up to the current one, or of a later minor version or patch of one.
        pub fn read<R>(text: &str, rules: &R) -> ::core::result::Result<$crate::Received<Current>, $crate::VersionError>
        where
            $($old: $crate::Migrate<$new, R>,)*
        {
            use $crate::__private::migrate as m;
            m::read(&[$(m::hop::<$old, $new, R>()),*], &[$($retired),*], text, rules)
        }

        /// Reads a document without a stamp, unless the versions that it fits differ in what it means.
        pub fn read_unstamped<R>(
            text: &str,
            rules: &R,
        ) -> ::core::result::Result<$crate::Received<Current>, $crate::VersionError>
        where
            $($old: $crate::Migrate<$new, R>,)*
        {
            use $crate::__private::migrate as m;
            m::read_unstamped(&[$(m::hop::<$old, $new, R>()),*], text, rules)
        }

        /// Writes a stamped document of `version`, which is the current one or an older one.
        pub fn write<R>(
            document: &$crate::Traced<Current>,
            version: &str,
            producer: &str,
            rules: &R,
        ) -> ::core::result::Result<::std::string::String, $crate::VersionError>
        where
            $($new: $crate::Migrate<$old, R>,)*
        {
            use $crate::__private::migrate as m;
            m::write(&mut [$(m::hop::<$new, $old, R>()),*], document, version, producer, rules)
        }
    };
}
