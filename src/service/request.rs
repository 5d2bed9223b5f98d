//! Every request, with its name, its body and its response.

use std::fmt;

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde::{Deserialize, Deserializer, Serialize};

use super::opening::rolling::{TrialCall, TrialForm, TrialOutcome, TrialRequest};
use super::opening::sharing::SharedRules;
use super::opening::{FreeNames, NamesRequest, SheetRequest};
use super::table::choosing::{Choice, Choices};
use super::table::commands::{CharacterOdds, CommandRequest, ForecastRequest};
use super::table::copies::CopyRequest;
use super::table::screen::{KnownScreen, ScreenUpdate, View};
use super::table::shown::CommandResponse;
use super::workshop::Edited;
use super::workshop::comparing::{Comparison, OddsRequest, Swept};
use super::workshop::editing::{Cursor, Finding, ImportRequest, Overridable, Suggestion};
use super::workshop::files::{Named, NewVariant, Opened, SaveRequest, Saved};
use super::workshop::grid::{GridEditRequest, GridRequest, Grids, TextEdit};
use super::workshop::naming::RenameRequest;
use super::workshop::taking::{TakeRequest, Taken};
use super::workshop::trying::{DraftCall, Drawn, GraphRequest, Inputs, TestReport};
use crate::analysis::chart::Figure;
use crate::authoring::export::SheetBlock;
use crate::authoring::import::Imported;
use crate::base::diagnostic::{Diagnostic, ErrorKind, Problems};
use crate::base::limits;
use crate::base::remedy::Remedy;
use crate::base::words::grouped;
use crate::game::outline::Part;

macro_rules! requests {
    ($($name:literal $variant:ident($body:ty) -> $response:ty;)*) => {
        /// What can be asked.
        pub enum Request {
            $($variant($body),)*
        }

        /// The answer to the request of the same name.
        #[derive(Serialize)]
        #[serde(untagged)]
        #[allow(clippy::large_enum_variant)]
        pub enum Response {
            $($variant($response),)*
        }

        impl Request {
            /// The name of each.
            pub const NAMES: &[&str] = &[$($name),*];

            /// Reads the JSON `body` of the request of this name.
            pub fn from_json(name: &str, body: &str) -> Result<Self, Diagnostic> {
                match name {
                    $($name => read(body).map(Self::$variant),)*
                    _ => {
                        let problem = Diagnostic::error("There is no such request");
                        Err(problem.of_kind(ErrorKind::NotFound))
                    }
                }
            }
        }

        /// Each request's body and response, by its name.
        #[cfg(test)]
        #[derive(ts_rs::TS)]
        #[allow(dead_code, non_snake_case)]
        pub struct Requests {
            $(#[ts(rename = $name)] $variant: ($body, $response),)*
        }
    };
}

requests! {
    "players" Players(Empty) -> Option<View>;
    "screen" Screen(KnownScreen) -> Option<ScreenUpdate>;
    "command" Command(Box<CommandRequest>) -> CommandResponse;
    "forecast" Forecast(ForecastRequest) -> Vec<CharacterOdds>;
    "copy" Copy(CopyRequest) -> String;
    "choices" Choices(Empty) -> Choices;
    "choose" Choose(Choice) -> String;
    "keep" Keep(SharedRules) -> String;
    "opening/form" Form(TrialCall) -> TrialForm;
    "opening/roll" Roll(TrialRequest) -> TrialOutcome;
    "opening/odds" Chances(TrialCall) -> Vec<Figure>;
    "opening/sheet" Sheet(SheetRequest) -> Vec<SheetBlock>;
    "opening/names" Names(NamesRequest) -> FreeNames;
    "opening/share" Share(Edited) -> SharedRules;
    "workshop/parts" Parts(Named) -> Vec<Part>;
    "workshop/start" Start(NewVariant) -> Opened;
    "workshop/open" Open(Named) -> Opened;
    "workshop/save" Save(SaveRequest) -> Saved;
    "workshop/campaign" TakeIn(TakeRequest) -> Option<Taken>;
    "workshop/folder" Folder(Empty) -> String;
    "workshop/rename" RenameFile(RenameRequest) -> String;
    "workshop/delete" DeleteFile(Named) -> String;
    "workshop/grid" Grid(GridRequest) -> Grids;
    "workshop/grid-edit" GridEdit(GridEditRequest) -> TextEdit;
    "workshop/lint" Lint(Edited) -> Vec<Finding>;
    "workshop/complete" Complete(Cursor) -> Vec<Suggestion>;
    "workshop/format" Format(Edited) -> String;
    "workshop/import" Import(ImportRequest) -> Imported;
    "workshop/overrides" Overrides(Edited) -> Vec<Overridable>;
    "workshop/odds" Odds(OddsRequest) -> Comparison;
    "workshop/sweep" Sweep(OddsRequest) -> Swept;
    "workshop/inputs" Inputs(DraftCall) -> Inputs;
    "workshop/tests" Tests(Edited) -> Vec<TestReport>;
    "workshop/graph" Graph(GraphRequest) -> Drawn;
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Empty {}

/// The values are counted first, since `serde(flatten)` keeps a copy even of those that it ignores.
fn read<T: DeserializeOwned>(body: &str) -> Result<T, Diagnostic> {
    let counted = ValueCount(&mut 0).deserialize(&mut serde_json::Deserializer::from_str(body));
    counted.and_then(|()| serde_json::from_str(body)).map_err(|error| {
        Diagnostic::error(format!("The request cannot be read: {error}")).of_kind(ErrorKind::Usage)
    })
}

/// Goes through JSON without keeping any, and fails past the limit on values.
struct ValueCount<'c>(&'c mut usize);

impl<'de> DeserializeSeed<'de> for ValueCount<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        *self.0 += 1;
        if *self.0 > limits::REQUEST_VALUES {
            let most = grouped(limits::REQUEST_VALUES);
            return Err(de::Error::custom(format!("it has more than {most} values")));
        }
        json.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($visit:ident($($ty:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $ty)?) -> Result<(), E> {
            Ok(())
        })*
    };
}

impl<'de> Visitor<'de> for ValueCount<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    accept! {
        visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64),
        visit_str(&str)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(ValueCount(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while fields.next_key::<IgnoredAny>()?.is_some() {
            fields.next_value_seed(ValueCount(self.0))?;
        }
        Ok(())
    }
}

/// Why a request failed, as it is sent.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    /// The first error's message.
    pub error: String,
    /// The first error's kind.
    pub kind: ErrorKind,
    #[serde(serialize_with = "with_remedies")]
    #[cfg_attr(test, ts(as = "Vec<Problem>"))]
    pub problems: Vec<Diagnostic>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Problem {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    remedy: Option<Box<Remedy>>,
    #[serde(flatten)]
    problem: Diagnostic,
}

fn with_remedies<S: serde::Serializer>(problems: &[Diagnostic], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(
        problems.iter().map(|it| Problem { remedy: it.remedy.clone(), problem: it.clone() }),
    )
}

impl<T: Into<Problems>> From<T> for Failure {
    fn from(problems: T) -> Self {
        let Problems(problems) = problems.into();
        let first = problems.iter().find(|problem| problem.is_error());
        let (error, kind) = first.map(|it| (it.message.clone(), it.kind)).unwrap_or_default();
        Self { error, kind, problems }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_that_is_ignored_may_hold_only_so_many_values() {
        let read = |zeros: usize| {
            let body = format!(r#"{{"x":[null,true,-1,0.5,"a",{{}}{}]}}"#, ",0".repeat(zeros));
            Request::from_json("choices", &body)
        };
        assert!(read(limits::REQUEST_VALUES - 8).is_ok());
        let problem = read(limits::REQUEST_VALUES - 7).err().unwrap();
        assert!(problem.message.contains("more than 1,000,000 values"), "{}", problem.message);
        assert_eq!(problem.kind, ErrorKind::Usage);
    }
}
