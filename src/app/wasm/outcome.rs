//! How an answer or a failure crosses to JavaScript.

use serde::Serialize;

use crate::base::diagnostic::Problems;
use crate::service::Failure;

/// `{"ok": …}` or `{"failure": …}`.
pub fn to_json(outcome: Result<impl Serialize, Problems>) -> String {
    #[derive(Serialize)]
    #[serde(rename_all = "lowercase")]
    enum Outcome<T> {
        Ok(T),
        Failure(Failure),
    }
    let outcome = outcome.map_or_else(|problems| Outcome::Failure(problems.into()), Outcome::Ok);
    serde_json::to_string(&outcome).expect("a response's keys are texts")
}
