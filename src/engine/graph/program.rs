//! Compiled rules: the functions, and what is known of each declaration.

use super::{
    ConditionId, Effects, FunctionId, Kind, Named, Node, Operand, Register, Slot, Type, Value,
    Vocabulary,
};
use crate::base::source::Span;

/// Whose a variable is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A `stat`: each character has one.
    Character,
    /// A `party stat`.
    Party,
    /// An `option`.
    Game,
}

/// The kinds of declaration that can be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallableKind {
    /// What a GM calls at the table.
    Check,
    /// A step that others call.
    Rule,
    /// A look-up.
    Table,
}

impl CallableKind {
    /// The word that declares it.
    pub fn keyword(self) -> &'static str {
        ["check", "rule", "table"][self as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub functions: Vec<Function>,
    pub vocabulary: Vocabulary,
    pub variables: Named<Variable>,
    pub callables: Named<Callable>,
    pub conditions: Named<Condition>,
    /// Lets some seconds pass, running each timer that falls due.
    pub wait: FunctionId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    Callable(CallableKind),
    /// An `on` block.
    Handler,
    /// A `shown`, `lasts`, `gives` or default.
    Formula,
    /// A test, or something typed.
    Script,
    /// Written by the compiler. It does not count towards the depth of calls.
    #[default]
    Plumbing,
}

impl Role {
    /// What a call of such a function adds to the depth of calls.
    #[inline(always)]
    pub fn depth(self) -> u32 {
        u32::from(!matches!(self, Role::Plumbing | Role::Script))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// What messages call it.
    pub name: String,
    pub role: Role,
    pub span: Span,
    pub parameters: Vec<Kind>,
    pub results: Vec<Kind>,
    pub registers: u32,
    /// What one call costs of the step limit.
    pub steps: u32,
    pub nodes: Vec<Node>,
    /// One for each node.
    pub spans: Vec<Span>,
    /// For each time that it writes: the unit's seconds, and how many of them there can be.
    pub unit_counts: Vec<(i64, crate::base::band::Band)>,
    pub effects: Effects,
    pub callers: Vec<FunctionId>,
    pub callees: Vec<FunctionId>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub declaration: Span,
    pub scope: Scope,
    pub ty: Type,
    /// `NONE` if it has no default, or if that is `none`.
    pub default: i64,
    /// Its place among a character's stats, or among the shared values.
    pub slot: u32,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub key: String,
    pub ty: Type,
    /// Whether it is a `per` field of a condition.
    pub per: bool,
    pub default: Option<ParameterDefault>,
}

impl Parameter {
    /// The value of this name, if a condition can go by it: `per` fields say which one is held, and
    /// not what it is.
    pub fn place_of(&self, key: &str, vocabulary: &Vocabulary) -> Option<i64> {
        vocabulary.set(self.ty.kind)?.place(key).filter(|&place| !self.per && self.ty.admits(place))
    }
}

#[derive(Clone, Debug)]
pub struct ParameterDefault {
    pub span: Span,
    pub value: DefaultValue,
}

#[derive(Clone, Copy, Debug)]
pub enum DefaultValue {
    Constant(i64),
    Dice(crate::engine::dice::Dice),
    /// Takes the parameters before it.
    Function(FunctionId),
}

#[derive(Clone, Debug)]
pub struct Callable {
    pub name: String,
    pub span: Span,
    pub declaration: Span,
    pub kind: CallableKind,
    pub parameters: Vec<Parameter>,
    /// A single result may have no name.
    pub results: Vec<(String, Type)>,
    /// A table with holes in its text gives its results a second time, as written.
    pub function: FunctionId,
}

impl Callable {
    /// One value from those that the function of `callable`, or an expression, gave.
    pub fn result(callable: Option<&Callable>, values: &[Value]) -> Value {
        match callable.filter(|callable| callable.results.len() > 1) {
            Some(callable) => Value::Record(
                callable
                    .results
                    .iter()
                    .map(|(name, _)| name.clone())
                    .zip(values.iter().cloned())
                    .collect(),
            ),
            None => values.first().cloned().unwrap_or(Value::None),
        }
    }
}

/// Its functions take its `per` fields, in order, unless they say otherwise.
#[derive(Clone, Debug, Default)]
pub struct Condition {
    pub name: String,
    pub span: Span,
    pub declaration: Span,
    pub fields: Vec<Parameter>,
    pub shown: Option<FunctionId>,
    pub gives: Vec<Gives>,
    /// Takes every field, then the duration or `NONE`.
    pub gain: FunctionId,
    pub lose: FunctionId,
    pub expire: FunctionId,
}

impl Condition {
    /// The slots of the `per` fields, and their kinds.
    pub fn keys(&self) -> impl Iterator<Item = (Slot, Kind)> + '_ {
        self.fields
            .iter()
            .enumerate()
            .filter(|(_, field)| field.per)
            .map(|(index, field)| (Slot::field(index), field.ty.kind))
    }
}

#[derive(Clone, Debug)]
pub struct Gives {
    /// Gives the amount, or `NONE` if it does not apply just now, and then its targets.
    pub function: FunctionId,
    /// The bonus type's place, or `NONE`.
    pub kind: i64,
}

/// A modifier that a GM gives directly is held as a built-in condition with these fields.
pub mod modifier {
    use super::{ConditionId, Slot};

    pub const CONDITION: ConditionId = ConditionId(0);
    pub const NAME: Slot = Slot::field(0);
    /// Tells modifiers without a name apart.
    pub const SERIAL: Slot = Slot::field(1);
    pub const AMOUNT: Slot = Slot::field(2);
    pub const KIND: Slot = Slot::field(3);
    /// A list on the heap; empty for every target.
    pub const TARGETS: Slot = Slot::field(4);
}

impl Program {
    #[inline(always)]
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }

    pub fn add(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// Adds a function that calls each of `stages` with the results of the one before.
    pub fn add_sequence(&mut self, stages: &[FunctionId]) -> FunctionId {
        let mut sequence = Function { role: Role::Script, ..Function::default() };
        let mut values: Box<[Operand]> = Box::default();
        for &function in stages {
            let to = Register(sequence.registers);
            sequence.results.clone_from(&self.function(function).results);
            sequence.registers += sequence.results.len() as u32;
            let results =
                (0..sequence.results.len()).map(|index| to.offset(index).into()).collect();
            sequence.nodes.push(Node::Call {
                function,
                to,
                arguments: std::mem::replace(&mut values, results),
            });
        }
        sequence.nodes.push(Node::Return { values });
        sequence.spans = vec![Span::default(); sequence.nodes.len()];
        self.add(sequence)
    }

    pub fn condition(&self, id: ConditionId) -> &Condition {
        &self.conditions[id.index()]
    }

    /// The conditions that the rules declare.
    pub fn declared_conditions(&self) -> impl Iterator<Item = &Condition> {
        self.conditions.values().skip(1)
    }

    /// Each condition that can go by the value of this name, with the field that takes it.
    pub fn fields_taking<'p>(
        &'p self,
        key: &str,
    ) -> impl Iterator<Item = (&'p Condition, &'p Parameter)> {
        let fields = self
            .declared_conditions()
            .flat_map(|it| it.fields.iter().map(move |field| (it, field)));
        fields.filter(move |(_, field)| field.place_of(key, &self.vocabulary).is_some())
    }
}
