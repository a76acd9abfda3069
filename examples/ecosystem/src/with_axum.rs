//! An `axum` handler that answers a bad body with all of its issues.

use axum::Router;
use axum::body::Bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use driftlock::{Contract, Problem};

use crate::contracts::triage::v1::Triage;

pub fn app() -> Router {
    Router::new().route("/triages", post(file))
}

async fn file(body: Bytes) -> Response {
    match Triage::from_slice(&body) {
        Ok(triage) => (StatusCode::CREATED, format!("filed for the {} team", triage.category)).into_response(),
        Err(rejection) => refuse(&rejection.into()),
    }
}

fn refuse(problem: &Problem) -> Response {
    let status = StatusCode::from_u16(problem.status()).unwrap_or(StatusCode::BAD_REQUEST);
    (status, [(header::CONTENT_TYPE, Problem::CONTENT_TYPE)], problem.to_json()).into_response()
}
