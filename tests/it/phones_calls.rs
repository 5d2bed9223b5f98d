//! Calls: the players roll on their phones, and the GM makes one entry of it.

use serde_json::{Value, json};

use crate::phones::{Phone, Table};

impl Table {
    fn call(&self, action: Value) -> Result<Value, String> {
        let start = json!({ "campaign": "a.campaign", "command": { "act": action } });
        self.on_call("start", start)
    }

    fn on_call(&self, what: &str, body: Value) -> Result<Value, String> {
        Ok(self.gm(json!({ "call": { what: body } }))?["call"].take())
    }

    /// The entry that the first call makes.
    fn resolve(&self) -> Result<Value, String> {
        Ok(self.gm(json!({ "call": { "resolve": { "call": 1 } } }))?["response"]["reply"].take())
    }

    fn version(&self) -> Value {
        self.served.screen()["table"]["version"].take()
    }
}

impl Phone {
    fn reply(&self, step: usize, reply: Value) -> Result<(), u16> {
        self.act(json!({ "reply": { "call": 1, "step": step, "reply": reply } }))
    }

    fn asked(&mut self, step: usize) -> Value {
        self.until(|view| view["call"]["asked"]["step"] == step)["call"]["asked"].take()
    }
}

fn roll(what: &str, values: Value) -> Value {
    json!({ "do": { "roll": { "what": what, "who": { "names": ["party"] }, "values": values } } })
}

fn fear() -> Value {
    roll("fear", json!([["dc", "17"]]))
}

#[test]
fn a_save_becomes_one_entry_with_everyones_dice() {
    let table = Table::new("use ravenloft\n");
    table.play(&["add Cora"]);
    let (mut anya, mut boris) = (table.seated("a", "Anya"), table.seated("b", "Boris"));
    let before = table.version();
    table.call(fear()).unwrap();
    let view = boris.until(|view| view["call"].is_object());
    assert_eq!([&view["call"]["title"], &view["call"]["asked"]["dice"]], ["fear", "d20"]);
    assert!(!view.to_string().contains("17"));
    for (typed, status) in [("21", 422), ("0", 422), ("3 4", 422), ("", 400), ("d20=20", 400)] {
        assert_eq!(boris.reply(0, json!({ "typed": typed })), Err(status), "{typed}");
    }
    boris.reply(0, json!({ "typed": "16" })).unwrap();
    anya.reply(0, json!("roll")).unwrap();
    let view = anya.until(|view| view["call"]["thrown"][0].is_object());
    assert_eq!(table.resolve(), Err("Not everyone has answered yet".into()));
    let call = table.on_call("roll_rest", json!({ "call": 1 })).unwrap();
    assert_eq!((&call["is_ready"], table.version()), (&json!(true), before));
    let entry = table.resolve().unwrap();
    let cora = &call["parts"][2]["replies"][0]["total"];
    for (place, die) in [&view["call"]["thrown"][0]["total"], &json!(16), cora].iter().enumerate() {
        let dice = entry["events"][place]["dice"].as_str().unwrap();
        assert_eq!(dice.split(',').next().unwrap(), format!("d20={die}"));
    }
    assert_eq!((&entry["number"], table.resolve()), (&json!(4), Err("That call is over".into())));
    let view = boris.until(|view| view["call"].is_null());
    assert_eq!(view["held"][0]["label"], "shaken");
}

#[test]
fn nobody_rolls_again_or_for_another() {
    let table = Table::new("use ravenloft\n");
    let (anya, other) = (table.seated("a", "Anya"), table.phone("b"));
    table.call(fear()).unwrap();
    assert_eq!(other.reply(0, json!("roll")), Err(403));
    let for_boris = json!({ "call": 1, "step": 0, "reply": "roll", "part": 1 });
    assert_eq!(anya.act(json!({ "reply": for_boris })), Err(400));
    anya.reply(0, json!({ "typed": "2" })).unwrap();
    let try_again = |phone: &Phone| {
        for step in [0, 1] {
            assert_eq!(phone.reply(step, json!({ "typed": "20" })), Err(409));
        }
    };
    try_again(&anya);
    try_again(&table.phone("a"));
    table.gm(json!({ "free": "Anya" })).unwrap();
    try_again(&table.seated("b", "Anya"));
    let call = table.on_call("roll_rest", json!({ "call": 1 })).unwrap();
    let replies = call["parts"][0]["replies"].as_array().unwrap();
    assert_eq!((replies.len(), &replies[0]["total"]), (1, &json!(2)));
}

#[test]
fn a_cancelled_or_refused_call_changes_nothing() {
    let table = Table::new("use ravenloft\n");
    let (mut anya, before) = (table.seated("a", "Anya"), table.version());
    let mut secret = fear();
    secret["secret"] = true.into();
    assert_eq!(table.call(secret), Err("What is secret is not sent to the phones".into()));
    table.call(roll("fear", json!([]))).unwrap_err();
    table.call(json!({ "do": { "note": { "text": "x" } } })).unwrap_err();
    table.call(fear()).unwrap();
    assert_eq!(table.call(fear()), Err("Another call is open".into()));
    anya.asked(0);
    table.on_call("cancel", json!({ "call": 1 })).unwrap();
    anya.until(|view| view["call"].is_null());
    table.call(fear()).unwrap();
    assert_eq!((anya.reply(0, json!("roll")), table.version()), (Err(409), before));
}

#[test]
fn a_secret_in_the_midst_of_a_call_shows_nowhere() {
    let table = Table::new("use ravenloft\n");
    let mut anya = table.seated("a", "Anya");
    table.call(fear()).unwrap();
    anya.asked(0);
    table.play(&["gain Anya afraid(panicked) --secret"]);
    table.gm(json!({ "quote_own": false })).unwrap();
    anya.reply(0, json!({ "typed": "20" })).unwrap();
    assert_eq!(anya.until(|_| true)["call"]["thrown"][0]["total"], 20);
    table.on_call("roll_rest", json!({ "call": 1 })).unwrap();
    assert_eq!(table.resolve().unwrap()["rolls"][0]["result"], "saved");
}

#[test]
fn each_recovery_check_of_a_wait_goes_to_its_player() {
    let table = Table::new(
        "use ravenloft\n\
         condition cursed {\n lasts 1 day\n on expiry { if d20 < 10 { say \"Howls.\" } }\n}\n",
    );
    table.play(&["roll horror Anya:16,1 dc=20", "gain Boris cursed"]);
    let (mut anya, boris) = (table.seated("a", "Anya"), table.seated("b", "Boris"));
    let call = table.call(json!({ "do": { "wait": { "time": "3 weeks" } } })).unwrap();
    // To ask Boris would tell him of the curse.
    assert_eq!(
        (&call["parts"][0]["name"], boris.reply(0, json!("roll"))),
        (&json!("Boris"), Err(409))
    );
    table.on_call("reply", json!({ "call": 1, "part": 0, "step": 0, "reply": "roll" })).unwrap();
    assert!(table.phone("b").until(|_| true)["call"].is_null());
    for (step, typed) in ["3", "19"].into_iter().enumerate() {
        assert_eq!(anya.asked(step)["dice"], "d20");
        anya.reply(step, json!({ "typed": typed })).unwrap();
    }
    let entry = table.resolve().unwrap().to_string();
    assert!(entry.contains("Fails to recover.") && entry.contains("Recovers."), "{entry}");
}

#[test]
fn a_question_goes_to_the_player_once_the_gm_passes_it_on() {
    let table = Table::new("use year_zero\n");
    table.play(&["remove Boris"]);
    let mut anya = table.seated("a", "Anya");
    table.call(roll("attempt", json!([["pool", "2"]]))).unwrap();
    assert_eq!(anya.asked(0)["dice"], "2d6");
    assert_eq!(anya.reply(0, json!({ "typed": "5" })), Err(422));
    anya.reply(0, json!({ "typed": "2 3" })).unwrap();
    table.resolve().unwrap_err();
    assert_eq!(anya.reply(1, json!({ "answer": true })), Err(409));
    assert!(table.phone("a").until(|_| true)["call"]["asked"].is_null());
    table.on_call("pass", json!({ "call": 1, "part": 0, "step": 1 })).unwrap();
    assert_eq!(anya.asked(1)["words"], "No six. Push the roll, for 1 stress?");
    anya.reply(1, json!({ "answer": true })).unwrap();
    for (step, typed) in [(2, "6 6"), (3, "4")] {
        anya.asked(step);
        anya.reply(step, json!({ "typed": typed })).unwrap();
    }
    assert_eq!(table.resolve().unwrap()["rolls"][0]["result"], 2);
}

#[test]
fn the_dice_of_a_secret_timer_go_to_the_gm() {
    let rules = "use ravenloft\nparty condition doom {\n shown \"doom\"\n lasts 1 day\n\
                 on expiry { each party { if d20 < 10 { say \"Howls.\" } } }\n}\n";
    for secret in ["roll horror Anya:16,1 dc=20 --secret", "gain doom --secret"] {
        let table = Table::new(rules);
        table.play(&[secret, "roll horror Boris:16,1 dc=20"]);
        let anya = table.seated("a", "Anya");
        let call = table.call(json!({ "do": { "wait": { "time": "1 week" } } })).unwrap();
        assert_eq!(call["parts"][0]["name"], "Anya", "{secret}");
        assert_eq!(anya.reply(0, json!("roll")), Err(409), "{secret}");
        assert!(table.phone("a").until(|_| true)["call"].is_null(), "{secret}");
        let by_gm = json!({ "call": 1, "part": 0, "step": 0, "reply": { "typed": "3" } });
        table.on_call("reply", by_gm).unwrap();
        assert!(table.phone("a").until(|_| true)["call"].is_null(), "{secret}");
    }
}
