//! Imports that a session cannot show: workbooks, long tables, and exports read back.

use std::io::{Cursor, Write};

use dreadrule::import;

use crate::sandbox::Sandbox;

#[test]
fn every_sheet_of_a_workbook_is_read() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let omens = workbook.add_worksheet().set_name("Omens").unwrap();
    let (date, shown) = (
        rust_xlsxwriter::ExcelDateTime::from_ymd(2026, 1, 2).unwrap(),
        rust_xlsxwriter::Format::new(),
    );
    omens.write_row(1, 1, ["d4", "Omen"]).unwrap();
    omens
        .write_with_format(2, 1, &date, &shown.set_num_format("d-mmm"))
        .unwrap()
        .write(2, 2, "Fog")
        .unwrap();
    omens.write_row(3, 1, ["3-4", "Rain"]).unwrap();
    workbook
        .add_worksheet()
        .set_name("Names")
        .unwrap()
        .write_column(0, 0, ["Ash", "Birch", "Elm"])
        .unwrap();

    let imported = import::from_bytes("", &workbook.save_to_buffer().unwrap()).unwrap();
    let tables: Vec<_> =
        imported.tables.iter().map(|table| (&*table.name, &*table.die, table.rows)).collect();
    assert_eq!(tables, [("omens", "d4", 2), ("names", "d3", 3)]);
    assert!(imported.text.contains("| 1-2  | Fog"), "{}", imported.text);
    assert_eq!(imported.notes[0].place(), "input[Omens]:3");
}

#[test]
fn a_cell_is_read_as_the_spreadsheet_shows_it() {
    use rust_xlsxwriter::{Format, Formula, Workbook};
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Risks").unwrap();
    sheet.write_row(0, 0, ["d2", "Place", "Risk"]).unwrap().write_column(1, 0, [1, 2]).unwrap();
    sheet.merge_range(1, 1, 2, 1, "Moor", &Format::new()).unwrap();
    sheet.write_with_format(1, 2, 0.25, &Format::new().set_num_format("0%")).unwrap();
    sheet.write(2, 2, Formula::new("=C2*2")).unwrap();
    // As a program writes it that does not work formulas out.
    let mut saved = zip::ZipArchive::new(Cursor::new(workbook.save_to_buffer().unwrap())).unwrap();
    let xlsx = zipped((0..saved.len()).map(|index| {
        let part = saved.by_index(index).unwrap();
        let name = part.enclosed_name().unwrap().to_string_lossy().replace('\\', "/");
        let text = std::io::read_to_string(part).unwrap();
        (name, text.replace(" t=\"str\"", "").replace("</f><v>0</v>", "</f>"))
    }));

    let row = |cells: &str| format!("<table:table-row>{cells}</table:table-row>");
    let cell = |more: &str, text: &str| {
        format!("<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>")
    };
    let rows = [
        row(&["d2", "Place", "Risk"].map(|text| cell("", text)).concat()),
        row(&[
            cell("", "1"),
            cell("table:number-rows-spanned='2'", "Moor"),
            cell("office:value='0.25'", "25%"),
        ]
        .concat()),
        row(&(cell("", "2")
            + "<table:covered-table-cell/><table:table-cell table:formula='of:=1'/>")),
    ];
    for bytes in [xlsx, ods(&rows.concat())] {
        let imported = import::from_bytes("", &bytes).unwrap();
        assert!(
            imported.text.contains("| 1    | Moor  | 25%  |\n  | 2    | Moor  |  "),
            "{}",
            imported.text
        );
        assert_eq!(imported.notes[0].place(), "input[Risks]:3");
        assert!(imported.notes[0].message.contains("no saved value"));
    }
}

fn zipped(parts: impl IntoIterator<Item = (String, String)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn ods(rows: &str) -> Vec<u8> {
    let table = format!("<table:table table:name='Risks'>{rows}</table:table>");
    let content = format!("<office:document-content>{table}</office:document-content>");
    zipped([("content.xml".into(), content)])
}

#[test]
fn a_small_file_that_repeats_a_cell_without_end_is_refused() {
    let bytes = ods("<table:table-row table:number-rows-repeated='4000000000'>\
         <table:table-cell table:number-columns-repeated='1000' office:value='1'/>\
         </table:table-row>");
    let problems = import::from_bytes("", &bytes).unwrap_err();
    assert!(problems.to_string().contains("more than a rule file can"), "{problems}");
}

#[test]
fn an_older_excel_file_is_read() {
    let imported = import::from_bytes("", include_bytes!("../fuzz/table.xls")).unwrap();
    assert!(imported.text.contains("| 3-4  | Moor  | Rain |"), "{}", imported.text);
    assert!(imported.notes.is_empty());
}

#[test]
fn an_older_excel_file_with_a_cell_in_its_far_corner_is_refused() {
    let mut bytes = include_bytes!("../fuzz/table.xls").to_vec();
    // A record of text starts with its kind and length, and then its row and column.
    let last = bytes.windows(4).rposition(|it| it == b"\xfd\x00\x0a\x00").unwrap();
    bytes[last + 4..last + 8].copy_from_slice(b"\xff\xff\xff\x00");
    let problems = import::from_bytes("", &bytes).unwrap_err();
    assert!(problems.to_string().contains("2000000"), "{problems}");
}

#[test]
fn a_damaged_older_excel_file_is_refused() {
    let mut bytes = include_bytes!("../fuzz/table.xls").to_vec();
    // A record of text becomes one of merged cells, and says that it has 65,535 of them.
    let last = bytes.windows(4).rposition(|it| it == b"\xfd\x00\x0a\x00").unwrap();
    bytes[last..last + 6].copy_from_slice(b"\xe5\x00\x0a\x00\xff\xff");
    let sandbox = Sandbox::new();
    sandbox.write("a.xls", bytes);
    let ran = sandbox.run("import a.xls");
    assert_eq!(ran.status, 1);
    assert!(
        ran.stderr.contains("it is damaged") && !ran.stderr.contains("panic"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_long_cell_that_would_be_repeated_thousands_of_times_is_refused() {
    let long = "word ".repeat(10_000);
    let rows = |row: fn(usize) -> String| String::from_iter((2..10_000).map(row));
    for text in [
        format!("Roll,Omen\n1,{long}\n{}", rows(|roll| format!("{roll},ditto\n"))),
        format!("Level,d2,{long}\n{}", rows(|at| format!("L{},{},x\n", at / 2, at % 2 + 1))),
    ] {
        let problems = import::from_text("a.csv", &text).unwrap_err();
        assert!(problems.to_string().contains("a.csv:1: This table is too large"), "{problems}");
    }
}

#[test]
fn an_entry_may_wrap_onto_a_page_of_lines() {
    let text = format!("1-2\nA thief.\n3-4\nA band\n{}5-6\nA dog.\n", "and more\n".repeat(90));
    let imported = import::from_text("", &text).unwrap();
    let import::Summary { die, rows, .. } = &imported.tables[0];
    assert_eq!((die.as_str(), *rows, imported.notes.len()), ("d6", 3, 1));
    assert_eq!(imported.text.matches("and more").count(), 90);
}

#[test]
fn a_long_table_keeps_every_row() {
    for between in [",", " ", ". "] {
        let text: String = (1..=2000).map(|roll| format!("{roll}{between}Entry\n")).collect();
        let imported = import::from_text("", &text).unwrap();
        assert_eq!(
            (&*imported.tables[0].die, imported.tables[0].rows, imported.notes.len()),
            ("d2000", 2000, 0)
        );
    }
}

#[test]
fn an_export_comes_back_with_the_same_rows_and_odds() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "first.rule",
        r"table omen(roll = 2d6) {
            | 4 or less | =1+1 |
            | 5, 7      | <b>x</b> \{x\} a \| b |
            | 6         | {1d4} ravens -- low, loud |
            | otherwise | {find()} |
          }
          table find {
            | #1 |
            | 'Tis a key |
            | 1-2 |
          }
          table street(roll = d66) {
            | 11-36 | Café |
            | 41-66 | 12 |
          }",
    );
    for format in ["csv", "foundry", "roll20"] {
        let exported = sandbox.run(&format!("export first.rule --format {format}"));
        let imported = sandbox.run_with_input("import - -o again.rule --force", &exported.stdout);
        assert_eq!((imported.status, &*imported.stderr), (0, ""), "{format}");
        for table in ["omen", "find", "street"] {
            let odds = |file: &str| {
                let mut outcomes = sandbox.json(&format!("odds {file} {table}"))["outcomes"]
                    .as_array()
                    .unwrap()
                    .clone();
                outcomes.sort_by_key(|outcome| outcome["value"].to_string());
                outcomes
            };
            assert_eq!(odds("again.rule"), odds("first.rule"), "{table} through {format}");
        }
    }
}
