//! Which rules to load, and with which parts.

/// Which rules to load.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Selection {
    /// A bundled ruleset's name, or the path of a `.rule` file.
    pub rules: String,
    /// Parts to load as well.
    pub with: Vec<String>,
    /// Parts to leave out.
    pub without: Vec<String>,
}

impl Selection {
    /// Some rules as they come.
    pub fn new(rules: impl Into<String>) -> Self {
        Self { rules: rules.into(), ..Self::default() }
    }

    /// The same with one more part.
    pub fn with(mut self, part: impl Into<String>) -> Self {
        self.with.push(part.into());
        self
    }

    /// The same with a part left out.
    pub fn without(mut self, part: impl Into<String>) -> Self {
        self.without.push(part.into());
        self
    }
}
