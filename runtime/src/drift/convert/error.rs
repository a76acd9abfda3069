//! A value that a conversion would have to change, and the steps that can meet one.

use std::any::type_name;
use std::fmt::Display;

use driftlock_core::rejection::{BuildIssue, BuildRejection, Code, Issue, Rejection};
use driftlock_core::text::Step;

use crate::drift::describe::{Form, Role, Type};

/// Why a conversion failed. The path is built only then, on the way out.
pub struct ConvertError(Box<Details>);

struct Details {
    issue: Issue,
    /// From the value out to the root.
    path: Vec<Step>,
    /// The keys in the path that the schema names, and that logs may therefore show.
    declared: Vec<&'static str>,
}

impl ConvertError {
    fn new(issue: Issue) -> Self {
        Self(Box::new(Details { issue, path: Vec::new(), declared: Vec::new() }))
    }

    #[cold]
    pub(super) fn out_of_range<T>(value: &dyn Display) -> Self {
        let expected = format!("a value that `{}` holds unchanged", type_name::<T>());
        Self::new(Issue::new(Code::Unrepresentable, expected, "another").quoting(&value.to_string()))
    }

    /// The user's error may quote the document, so it goes where values go.
    #[cold]
    pub(super) fn refused(error: &dyn Display) -> Self {
        let issue = Issue::new(Code::Unrepresentable, "a value that its `try_with` function takes", "another");
        Self::new(issue.quoting(&error.to_string()))
    }

    #[cold]
    pub(super) fn left_out() -> Self {
        Self::new(Issue::new(Code::Unrepresentable, "a variant that the consumer has", "one that it ignores"))
    }

    pub(super) fn at_index<T>(outcome: Result<T, Self>, index: usize) -> Result<T, Self> {
        outcome.map_err(|error| error.under(Step::Index(index)))
    }

    #[cold]
    fn under(mut self, step: Step) -> Self {
        self.0.path.push(step);
        self
    }

    #[cold]
    pub(in crate::drift) fn in_part(mut self, owner: &Type, index: usize) -> Self {
        let part = &owner.parts[index];
        match (owner.form, part.role, self.0.path.last_mut()) {
            // The rest of an open tuple comes after its named items.
            (Form::Struct, Role::Rest, Some(Step::Index(item))) => *item += index,
            (Form::Struct, Role::Data | Role::Fixed, _) => {
                self.0.declared.push(part.key);
                return self.under(Step::Key(part.key.into()));
            }
            _ => {}
        }
        self
    }

    #[cold]
    pub(super) fn into_rejection(self, owner: &Type) -> Rejection {
        let Details { issue, mut path, declared } = *self.0;
        path.reverse();
        let issue = issue.at(0, &path, |key| declared.contains(&key));
        Rejection::single(owner.module.title, issue, owner.module.has_marks)
    }

    /// `From` cannot return an error, and must not change the value.
    #[cold]
    #[track_caller]
    pub(super) fn panic(self, owner: &Type) -> ! {
        panic!("{}; a value built by hand needs `validate()` before it is converted", self.into_rejection(owner))
    }
}

/// The same integer in another type.
#[inline]
pub(super) fn cast<S: Copy + Display, T: TryFrom<S>>(value: S) -> Result<T, ConvertError> {
    T::try_from(value).map_err(|_| ConvertError::out_of_range::<T>(&value))
}

/// An integer that the float type `T`, with a significand of `bits`, cannot confuse with its neighbours.
pub(super) fn exact_float<T>(value: i128, bits: u32) -> Result<f64, ConvertError> {
    #[expect(clippy::cast_precision_loss, reason = "it is within the significand")]
    if value.unsigned_abs() <= 1 << bits { Ok(value as f64) } else { Err(ConvertError::out_of_range::<T>(&value)) }
}

/// Converts a list. The standard library reuses a `Vec`'s allocation where the new items fit in it.
#[inline]
pub(super) fn items<S, T>(
    list: impl IntoIterator<Item = S>,
    convert: impl Fn(S) -> Result<T, ConvertError>,
) -> Result<Vec<T>, ConvertError> {
    list.into_iter().enumerate().map(|(index, item)| ConvertError::at_index(convert(item), index)).collect()
}

/// Converts a map.
pub(super) fn entries<S, K: From<String>, T, Map: FromIterator<(K, T)>>(
    map: impl IntoIterator<Item = (String, S)>,
    convert: impl Fn(S) -> Result<T, ConvertError>,
) -> Result<Map, ConvertError> {
    let entry = |(key, value): (String, S)| match convert(value) {
        Ok(value) => Ok((key.into(), value)),
        Err(error) => Err(error.under(Step::Key(key))),
    };
    map.into_iter().map(entry).collect()
}
