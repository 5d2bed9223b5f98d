//! Requests that are sent twice, made from an old state, or answered with a question.

use std::collections::BTreeMap;

use dreadrule::Campaign;
use dreadrule::campaign::{Reply, Request};
use serde_json::json;

use crate::campaign_table::FILE;
use crate::sandbox::Sandbox;

fn open(sandbox: &Sandbox) -> Campaign {
    Campaign::open(&sandbox.path(FILE), Box::new(BTreeMap::<String, String>::new())).unwrap()
}

fn request(line: &str) -> Request {
    Request::parse(line).unwrap().unwrap()
}

#[test]
fn a_request_with_an_id_runs_once_even_after_reopening() {
    let sandbox = Sandbox::campaign("use ravenloft", "wait 1 hour");
    for (line, clock) in [("wait 1 day", 90_000), ("undo", 3600)] {
        let mut request = request(line);
        request.id = Some(line.into());
        let mut campaign = open(&sandbox);
        let first = json!(campaign.execute(&request).unwrap());
        for campaign in [&mut campaign, &mut open(&sandbox)] {
            assert_eq!(json!(campaign.execute(&request).unwrap()), json!({"repeated": first}));
        }
        assert_eq!(sandbox.status()["clock_seconds"], clock);
    }
}

#[test]
fn a_request_that_failed_can_be_sent_again() {
    let sandbox = Sandbox::campaign("use ravenloft", "");
    let (mut campaign, mut request) = (open(&sandbox), request("set Anya will=3"));
    request.id = Some("1".into());
    assert!(campaign.execute(&request).is_err());
    sandbox.play("add Anya");
    assert!(matches!(campaign.execute(&request), Ok(Reply::Done { .. })));
}

#[test]
fn a_request_from_an_old_version_is_refused() {
    let sandbox = Sandbox::campaign("use ravenloft", "note one\nnote two");
    let mut campaign = open(&sandbox);
    for (line, meanwhile) in [("undo", "note three"), ("amend 1", "undo\nnote other")] {
        let mut request = request(line);
        request.version = Some(campaign.version().unwrap());
        sandbox.play(meanwhile);
        let before = sandbox.bytes();
        let problems = campaign.execute(&request).unwrap_err();
        assert!(format!("{problems:?}").contains("has changed since"), "{problems:?}");
        assert!(sandbox.bytes() == before);
        request.version = Some(campaign.version().unwrap());
        campaign.execute(&request).unwrap();
    }
}

#[test]
fn each_die_is_asked_for_and_nothing_is_stored_until_the_last() {
    let sandbox = Sandbox::campaign("use ravenloft", "add Anya\nadd Boris");
    let before = sandbox.play("log");
    let mut campaign = open(&sandbox);
    let mut request = request("roll horror party dc=10 --ask d20,d4");
    (request.id, request.answers) = (Some("1".into()), Some(Vec::new()));
    for (name, dice, face) in [("Anya", "d20", 15), ("Boris", "d20", 4), ("Boris", "d4", 1)] {
        let Ok(Reply::Needs { needs }) = campaign.execute(&request) else { panic!("{dice}") };
        assert_eq!((needs.character.as_deref(), needs.dice.as_str()), (Some(name), dice));
        let mut impossible = request.clone();
        impossible.answers.as_mut().unwrap().push(needs.answer(vec![21]));
        assert!(campaign.execute(&impossible).is_err());
        assert_eq!(sandbox.play("log"), before);
        request.answers.as_mut().unwrap().push(needs.answer(vec![face]));
    }
    let done = json!(campaign.execute(&request).unwrap());
    assert_eq!(done["events"][1]["dice"], "d20=4, d4=1");
    let amended = sandbox.play("amend 3 dc=16").remove(0);
    assert_eq!(amended["changed"][0]["after"]["events"][1]["dice"], "d20=4, d4=1");
}
