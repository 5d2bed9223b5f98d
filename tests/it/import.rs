//! Imports that a session cannot show: workbooks, long tables, and exports read back.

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
    assert_eq!(imported.notes[0].place("book"), "book[Omens]:3");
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
