//! A rejection as the answer to an HTTP request.

use crate::{Code, Rejection};

/// A [`Rejection`] as the problem details of RFC 9457. It holds paths and codes, and none of the body's values.
///
/// ```
/// use driftlock::Problem;
///
/// let problem = Problem::from(driftlock::Json::from_json("{").unwrap_err());
/// assert_eq!(problem.status(), 400);
/// assert!(problem.to_json().contains(r#""code":"cut_off""#));
/// ```
#[derive(Clone, Debug)]
pub struct Problem(Rejection);

impl Problem {
    /// The `Content-Type` of [`to_json`](Self::to_json).
    pub const CONTENT_TYPE: &str = "application/problem+json";

    /// The HTTP status: 413 for a body that is too long, 400 for one that is not JSON, and 422 for one that breaks the contract.
    #[must_use]
    pub fn status(&self) -> u16 {
        self.status_line().0
    }

    fn status_line(&self) -> (u16, &'static str) {
        let has = |test: fn(Code) -> bool| self.0.issues().iter().any(|issue| test(issue.code()));
        if has(|code| code == Code::TooLarge) {
            (413, "Content Too Large")
        } else if has(Code::is_syntax) {
            (400, "Bad Request")
        } else {
            (422, "Unprocessable Content")
        }
    }

    /// The body: `type`, `title`, `status` and `detail`, with the rejection's `contract`, `issues` and `truncated`.
    #[must_use]
    pub fn to_json(&self) -> String {
        let (status, title) = self.status_line();
        serde_json::json!({
            "type": "about:blank",
            "title": title,
            "status": status,
            "detail": format!("The body is not a valid {}.", self.0.contract()),
            "contract": self.0.contract(),
            "issues": self.0.issues(),
            "truncated": self.0.is_truncated(),
        })
        .to_string()
    }
}

impl From<Rejection> for Problem {
    fn from(rejection: Rejection) -> Self {
        Self(rejection)
    }
}
