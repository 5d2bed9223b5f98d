//! The two decisions as zen-engine decision tables, compiled and indexed once.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use zen_engine::model::GraphContent;
use zen_engine::{Decision, Variable};

use super::decide::{CHART_INPUTS, HORROR_INPUTS};

fn table<const N: usize, const M: usize>(
    graph: &str,
    inputs: [&'static str; N],
    outputs: [&'static str; M],
) -> impl FnMut([i64; N]) -> [i64; M] {
    let mut decision = Decision::from(serde_json::from_str::<GraphContent>(graph).unwrap());
    decision.compile();
    let [inputs, outputs] = [&inputs[..], &outputs]
        .map(|names| names.iter().map(|name| Variable::key(name)).collect::<Vec<_>>());
    move |values| {
        let fields = inputs.iter().cloned().zip(values.map(|value| Variable::Number(value.into())));
        let evaluation = pin!(decision.evaluate(Variable::from_object(fields.collect())));
        // A table waits for nothing, so it needs no runtime, and is charged for none.
        let Poll::Ready(response) = evaluation.poll(&mut Context::from_waker(Waker::noop())) else {
            panic!("the table is waiting for something")
        };
        let result = response.unwrap().result.as_object().unwrap();
        let result = result.borrow();
        std::array::from_fn(|place| {
            result.get(&outputs[place]).unwrap().as_number().unwrap().try_into().unwrap()
        })
    }
}

pub fn horror() -> impl FnMut([i64; 4]) -> [i64; 4] {
    table(
        include_str!("../../programs/horror.zen.json"),
        HORROR_INPUTS,
        ["margin", "band", "effect", "damage"],
    )
}

pub fn chart() -> impl FnMut([i64; 3]) -> i64 {
    let mut chart = table(include_str!("../../programs/chart.zen.json"), CHART_INPUTS, ["needed"]);
    move |inputs| chart(inputs)[0]
}
