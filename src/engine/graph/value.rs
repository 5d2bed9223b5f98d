//! Values as callers and reports see them.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::base::words::{joined, spoken};

/// A value of the language. It displays as it is read aloud, and sorts in its natural order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// `none`, or no result.
    None,
    /// A whole number.
    Number(i64),
    /// `yes` or `no`.
    Flag(bool),
    /// Text.
    Text(String),
    /// A length of time.
    Time {
        /// Its length.
        seconds: i64,
        /// The same in the rules' own units.
        words: String,
    },
    /// Dice not yet rolled, as they would be typed.
    Dice(String),
    /// A value of a scale or choice.
    Named {
        /// Its place in the declaration, from 0.
        place: i64,
        /// Its declared name.
        name: String,
    },
    /// The values of several expressions that are counted together.
    List(Vec<Value>),
    /// Several named results.
    Record(Vec<(String, Value)>),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::None => out.pad("none"),
            Value::Number(number) => number.fmt(out),
            Value::Flag(flag) => out.pad(if *flag { "yes" } else { "no" }),
            Value::Text(words) | Value::Dice(words) | Value::Time { words, .. } => out.pad(words),
            Value::Named { name, .. } => out.pad(&spoken(name)),
            Value::List(values) => out.pad(&joined(values, ", ")),
            Value::Record(fields) => out.pad(&joined(
                fields.iter().map(|(name, value)| format!("{}: {value}", spoken(name))),
                ", ",
            )),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::None | Value::Time { seconds: super::FOREVER, .. } => {
                serializer.serialize_none()
            }
            Value::Number(number) | Value::Time { seconds: number, .. } => {
                number.serialize(serializer)
            }
            Value::Flag(flag) => flag.serialize(serializer),
            Value::Text(words) | Value::Dice(words) | Value::Named { name: words, .. } => {
                words.serialize(serializer)
            }
            Value::List(values) => values.serialize(serializer),
            Value::Record(fields) => {
                serializer.collect_map(fields.iter().map(|(name, value)| (name, value)))
            }
        }
    }
}
