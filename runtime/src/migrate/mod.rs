//! Documents of one version as documents of another, and documents that say which version they are.

mod convert;
mod error;
mod origin;
mod plan;
mod reader;
mod site;
mod stamp;

pub use error::VersionError;
pub use origin::{Consent, Fill, Filled, Origin, Origins};
pub use plan::{Edit, Gap, Plan, Property, key, rule, value};
pub use reader::{Received, hop, read, read_unstamped, write};
pub use site::{Methods, Site, decode};

use crate::{Contract, Rejection};

/// The conversion of one version of a contract to a neighbouring one, up or down.
///
/// The build step implements it. Where the conversion is lossless, `Rules` is any type, such as `()`.
/// Otherwise it has to implement a trait in the contract's `migrate` module, which has one method for
/// each value that cannot be carried over. In a library, it needs the trait of each definition that has such a value.
///
/// # The names of methods
///
/// | The method is for | Its name |
/// |---|---|
/// | A field of the root | `unit`, `drop_unit` |
/// | A field of the type `Line` | `line_unit`, `drop_line_unit` |
/// | A field of `Address`, which the other version splits into `Billing` and `Shipping` | `address_to_billing_zip` |
/// | A value of the type `Block`, taken by itself | `replace_block`, or `replace` in the trait of `Block` itself |
/// | The same, if `Block` becomes `Part` in one place and `Piece` in another | `replace_block_with_part` |
/// | A key that replaces one with the same words, as `userId` does `user_id` | `user_id`, although the field cannot have that name |
/// | Two fields that would have one name | `fill_unit_of_line` and `fill_line_unit_of_order` |
///
/// # Rules that no type shows
///
/// A value is copied only where the other version is proved to take it. Say an `anyOf` becomes a `oneOf` whose branches
/// overlap, or a `dependentRequired` names a renamed key. The property that holds the value then gets a method, for the
/// values that do not fit.
///
/// # Kept keys
///
/// An open object keeps a property that the other version does not declare. That value can go stale: after `price` has
/// become `price_cents`, an edit leaves `price` as it was. So on the way back the property's method is asked, and finds
/// the kept value in `old.extra`.
///
/// One exception lets a minor version pass through an older service. On the way up, an undeclared key becomes the new
/// optional property of that name, or fails as `Invalid` if it does not fit. This needs an object that has lost no
/// property, and a key that no open object has ever stopped declaring.
///
/// An undeclared key that stands where a rename has to put its value is refused as `Occupied`.
#[diagnostic::on_unimplemented(
    message = "there is no migration from `{Self}` to `{To}`",
    note = "a migration leads to the next or the previous version: chain them, or use the contract's `migrate::read`"
)]
pub trait Migrate<To: Contract, Rules>: Contract {
    #[doc(hidden)]
    const PLAN: Plan = Plan::COPY;

    #[doc(hidden)]
    fn methods(_all: &mut Methods<Rules>) {}

    /// Converts the value, and notes the origin of each part that `rules` had to fill.
    ///
    /// # Errors
    ///
    /// When a rule declines, or when this value or the result breaks its schema.
    fn migrate(&self, rules: &Rules) -> Result<Traced<To>, VersionError> {
        reader::apply_hops(&[hop::<Self, To, Rules>()], &self.to_json()?, Origins::new(), rules)?.decode()
    }
}

/// A document, and where each of its values came from that was not in it from the start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Traced<T> {
    /// The document.
    pub value: T,
    /// The origins of the values that migrations filled.
    pub origins: Origins,
}

impl<T: Contract> Traced<T> {
    /// A document as its producer wrote it.
    pub fn new(value: T) -> Self {
        Self { value, origins: Origins::new() }
    }

    /// Converts the document to a neighbouring version. Its origins follow their values through renames.
    ///
    /// # Errors
    ///
    /// When a rule declines, or when this value or the result breaks its schema.
    pub fn migrate<To: Contract, Rules>(&self, rules: &Rules) -> Result<Traced<To>, VersionError>
    where
        T: Migrate<To, Rules>,
    {
        reader::apply_hops(&[hop::<T, To, Rules>()], &self.value.to_json()?, self.origins.clone(), rules)?.decode()
    }

    /// Writes the stamped form, which says which version the document is and who wrote it.
    ///
    /// # Errors
    ///
    /// When the value breaks its schema.
    pub fn to_stamped(&self, producer: &str) -> Result<String, Rejection> {
        Ok(stamp::write(T::NAME, T::VERSION, producer, &self.origins, &self.value.to_json()?))
    }
}
