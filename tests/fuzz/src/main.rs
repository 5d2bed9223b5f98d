//! The fuzz targets. `TARGET` chooses one; `tests/fuzz/run` sets it.

#![no_main]

mod program;

use std::sync::LazyLock;

use dreadrule::campaign::Request;
use dreadrule::{Call, Campaign, Game, Generator, NoFiles, Rules, Selection, format, import};

type Target = fn(&[u8]);

const TARGETS: &[(&str, Target)] = &[
    ("rules", rules),
    ("format", formatter),
    ("commands", commands),
    ("lines", program::lines),
    ("service", program::service),
    ("markdown", |bytes| importer("a.md", bytes)),
    ("csv", |bytes| importer("a.csv", bytes)),
    ("text", |bytes| importer("a.txt", bytes)),
    ("foundry", |bytes| importer("a.json", bytes)),
    ("roll20", |bytes| {
        importer("a.txt", &[b"!import-table --a --show\n!import-table-item --a --", bytes].concat())
    }),
    ("html", |bytes| importer("a.html", bytes)),
    ("yaml", |bytes| importer("a.yml", bytes)),
    ("xlsx", |bytes| importer("a.xlsx", bytes)),
    // libFuzzer's hook would stop at the panics that the reader catches. Any other still fails.
    ("xls", |bytes| {
        std::panic::set_hook(Box::new(|_| ()));
        importer("a.xls", bytes)
    }),
    // Inside the archive, whose checksum would turn most changes away.
    ("ods", |bytes| {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::default();
        let stored = stored.compression_method(zip::CompressionMethod::Stored);
        zip.start_file("content.xml", stored).unwrap();
        std::io::Write::write_all(&mut zip, bytes).unwrap();
        importer("a.ods", &zip.finish().unwrap().into_inner())
    }),
];

static CHOSEN: LazyLock<String> = LazyLock::new(|| std::env::var("TARGET").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((_, target)) = TARGETS.iter().find(|(name, _)| *name == *CHOSEN) {
        target(bytes);
    } else {
        assert!(program::COMMANDS.contains(&CHOSEN.as_str()), "TARGET names no target");
        program::arguments(&CHOSEN, bytes);
    }
});

/// Whatever compiles can be rolled, and whatever does not has mistakes that can be shown.
fn rules(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let files = std::collections::BTreeMap::from([("a.rule".to_owned(), text.to_string())]);
    if let Err(problems) = dreadrule::test(&Selection::new("a.rule"), &files) {
        return assert!(!problems.to_string().is_empty());
    }
    let rules = Rules::from_text(&text).expect("what can be tested compiles");
    let outline = rules.outline();
    for callable in outline.checks.iter().chain(&outline.tables).chain(&outline.rules).take(4) {
        let roll =
            Game::new(&rules).roll(&Call::new(&callable.heading.name), &mut Generator::new(0));
        drop(roll.map(|roll| roll.explanation()).map_err(|problems| problems.to_string()));
    }
}

/// Formatting is stable, and keeps what compiles compiling.
fn formatter(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    match format::format(&text) {
        Ok(formatted) => {
            assert_eq!(format::format(&formatted).expect("formatted text parses"), formatted);
            assert_eq!(Rules::from_text(&text).is_ok(), Rules::from_text(&formatted).is_ok());
        }
        Err(problems) => {
            assert!(Rules::from_text(&text).is_err(), "valid rules were refused: {problems}")
        }
    }
}

/// Any lines can be completed and carried out, and leave a campaign that still answers.
fn commands(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let requests: Vec<Request> = text
        .lines()
        .filter(|line| program::stays_inside(line))
        .filter_map(|line| Request::parse(line).ok()?)
        .take(12)
        .collect();
    if requests.is_empty() {
        return;
    }
    let _scratch = program::Scratch::enter();
    let mut campaign =
        Campaign::create("b.campaign".as_ref(), Selection::new("ravenloft"), 0, Box::new(NoFiles))
            .unwrap();
    let request = |line: &str| Request::parse(line).unwrap().unwrap();
    campaign.execute(&request("add Anya will=4")).unwrap();
    for request in &requests {
        drop(campaign.execute(request));
    }
    campaign.complete(text.lines().last().unwrap_or_default()).unwrap();
    campaign.execute(&request("status")).unwrap();
    campaign.execute(&request("log")).unwrap();
}

/// An import either names a cause in the source or gives rules: it never fails on its own output.
fn importer(name: &str, bytes: &[u8]) {
    if let Err(problems) = import::from_bytes(name, bytes) {
        assert!(
            problems.0.iter().all(|problem| problem
                .position()
                .is_none_or(|(file, ..)| !file.ends_with(".rule"))),
            "{problems}"
        );
    }
}
