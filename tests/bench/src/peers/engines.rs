//! The two decisions in LuaJIT, cel and rhai: each compiled once, with its inputs set in place.

use cel::common::types::CelInt;
use cel::common::value::CowVal;
use cel::context::VariableResolver;
use mlua::{Function, Lua};
use rhai::{Dynamic, Engine, Scope};

use super::decide::{CHART_INPUTS, HORROR_INPUTS};

/// By class, row and check.
fn charts() -> Vec<Vec<Vec<i64>>> {
    serde_json::from_str(include_str!("../../programs/charts.json")).unwrap()
}

pub fn lua_horror() -> impl FnMut([i64; 4]) -> [i64; 4] {
    let lua = Lua::new();
    let horror: Function = lua.load(include_str!("../../programs/horror.lua")).eval().unwrap();
    move |[dc, will, d20, d4]| {
        let _outlives_its_function = &lua;
        horror.call::<(i64, i64, i64, i64)>((dc, will, d20, d4)).unwrap().into()
    }
}

pub fn lua_chart() -> impl FnMut([i64; 3]) -> i64 {
    let lua = Lua::new();
    let chart: Function =
        lua.load(include_str!("../../programs/chart.lua")).call(charts()).unwrap();
    move |[class, level, check]| {
        let _outlives_its_function = &lua;
        chart.call((class, level, check)).unwrap()
    }
}

/// Lends cel its inputs, which spares it a map and a box for each.
struct Inputs<const N: usize>([&'static str; N], [CelInt; N]);

impl<const N: usize> VariableResolver for Inputs<N> {
    fn resolve<'b>(&'b self, variable: &str) -> Option<CowVal<'b, 'b>> {
        Some(CowVal::Borrowed(&self.1[self.0.iter().position(|&name| name == variable)?]))
    }
}

fn cel<const N: usize>(
    source: &str,
    names: [&'static str; N],
) -> impl FnMut([i64; N]) -> cel::Value {
    let program = cel::Program::compile(source).unwrap();
    let mut root = cel::Context::default();
    root.add_variable_from_value("charts", charts());
    move |values| {
        let inputs = Inputs(names, values.map(CelInt::from));
        let mut context = root.new_inner_scope();
        context.set_variable_resolver(&inputs);
        program.execute(&context).unwrap()
    }
}

fn cel_number(value: &cel::Value) -> i64 {
    let cel::Value::Int(number) = value else { panic!("{value:?} is not a number") };
    *number
}

pub fn cel_horror() -> impl FnMut([i64; 4]) -> [i64; 4] {
    let mut horror = cel(include_str!("../../programs/horror.cel"), HORROR_INPUTS);
    move |inputs| match horror(inputs) {
        cel::Value::List(results) => std::array::from_fn(|place| cel_number(&results[place])),
        other => panic!("{other:?} is not a list"),
    }
}

pub fn cel_chart() -> impl FnMut([i64; 3]) -> i64 {
    let mut chart = cel(include_str!("../../programs/chart.cel"), CHART_INPUTS);
    move |inputs| cel_number(&chart(inputs))
}

fn rhai<const N: usize>(source: &str, names: [&'static str; N]) -> impl FnMut([i64; N]) -> Dynamic {
    // Arithmetic and indexing are built in, so no package is needed.
    let engine = Engine::new_raw();
    let script = engine.compile(source).unwrap();
    let mut scope = Scope::new();
    scope.push(
        "charts",
        charts()
            .into_iter()
            .map(|chart| chart.into_iter().map(Dynamic::from_iter).collect::<Dynamic>())
            .collect::<Dynamic>(),
    );
    for name in names {
        scope.push(name, 0_i64);
    }
    move |values| {
        for (name, value) in names.into_iter().zip(values) {
            *scope.get_mut(name).unwrap() = value.into();
        }
        let result = engine.eval_ast_with_scope(&mut scope, &script).unwrap();
        scope.rewind(N + 1);
        result
    }
}

pub fn rhai_horror() -> impl FnMut([i64; 4]) -> [i64; 4] {
    let mut horror = rhai(include_str!("../../programs/horror.rhai"), HORROR_INPUTS);
    move |inputs| {
        let results = horror(inputs).into_array().unwrap();
        std::array::from_fn(|place| results[place].as_int().unwrap())
    }
}

pub fn rhai_chart() -> impl FnMut([i64; 3]) -> i64 {
    let mut chart = rhai(include_str!("../../programs/chart.rhai"), CHART_INPUTS);
    move |inputs| chart(inputs).as_int().unwrap()
}
