//! Routes a classified complaint, then writes the decision on it for another service.

mod contracts {
    driftlock::include_contracts!();
}

use contracts::complaint::v1::{Category, Complaint};
use contracts::review::v1::{Decision, Review};
use driftlock::{Contract, Rejection};

const ANSWER: &str = r#"{
    "category": "billing",
    "confidence": 0.62,
    "evidence": ["I was charged twice"],
    "needs_human_review": false,
    "missing_info": "the invoice number"
}"#;

fn review(complaint: Complaint) -> Review {
    let (decision, reason) = match complaint.category {
        _ if complaint.missing_info.is_some() => (Decision::NeedMoreInfo, "Some details are missing.".to_owned()),
        Category::Unknown => (Decision::NeedMoreInfo, "The subject is not clear.".to_owned()),
        known => (Decision::Approve, format!("Passed to the {known} team.")),
    };
    Review {
        decision,
        reason,
        confidence: complaint.confidence,
        missing_info: complaint.missing_info.map(|info| vec![info]),
    }
}

fn main() -> Result<(), Rejection> {
    let mut review = review(Complaint::from_json(ANSWER)?);
    println!("{}", review.to_json()?);

    // Fields are plain and public, so the way out checks them again.
    review.confidence = 62.0;
    if let Err(rejection) = review.to_json() {
        println!("{rejection}");
    }
    Ok(())
}
