//! An OpenDocument spreadsheet, which stores each cell as it is shown.
//!
//! Calamine gives only the value behind that, such as 0.25 for 25%, and lays repeated cells out in
//! full before they can be counted.

use std::error::Error;
use std::io::{BufReader, Cursor, Read};

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use super::delimited;
use super::sheet::{Room, Sheet};
use crate::authoring::import::findings::Findings;
use crate::base::limits;

pub const NO_VALUE: &str =
    "a formula that has no saved value; open the file in a spreadsheet, and save it again";
/// Its tags take many times the room of its text.
const XML_BYTES: u64 = 16 * limits::FILE_BYTES as u64;

pub fn recognises(bytes: &[u8]) -> bool {
    ZipArchive::new(Cursor::new(bytes)).is_ok_and(|zip| zip.index_for_name("content.xml").is_some())
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into())
}

fn count(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name)
        .and_then(|count| count.parse::<u32>().ok())
        .map_or(1, |it| it.max(1) as usize)
}

pub fn read(bytes: &[u8], findings: &mut Findings) -> Result<(), Box<dyn Error>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    let mut xml = Reader::from_reader(BufReader::new(zip.by_name("content.xml")?.take(XML_BYTES)));
    xml.config_mut().expand_empty_elements = true;
    let (mut room, mut sheet, mut spans) = (Room::default(), Sheet::default(), Vec::new());
    let (mut rows, mut column, mut text) = (0..0_usize, 0_usize, String::new());
    let (mut buffer, mut cell) = (Vec::new(), None);
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table" => {
                    (findings.origin.sheet, rows) = (attribute(&tag, "table:name"), 0..0)
                }
                "table:table-row" => {
                    let repeats = count(&tag, "table:number-rows-repeated");
                    (rows, column) = (rows.end..rows.end.saturating_add(repeats), 0);
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    (cell, text) = (Some(tag.into_owned()), String::new());
                }
                "office:annotation" => _ = xml.read_to_end_into(tag.name(), &mut Vec::new())?,
                "text:p" | "text:s" | "text:tab" | "text:line-break" => text.push(' '),
                _ => {}
            },
            Event::Text(words) => text += &words.xml10_content(),
            Event::GeneralRef(name) => text += &unescape(&format!("&{};", name.xml10_content()))?,
            Event::End(end) if end.name().as_ref() == "table:table" => {
                for (rows, column) in spans.drain(..) {
                    sheet.span(rows, column, &mut room)?;
                }
                let name = findings.origin.sheet.clone().unwrap_or_default();
                std::mem::take(&mut sheet).add_tables(&name, findings);
            }
            Event::End(end) if let Some(tag) = cell.take_if(|tag| tag.name() == end.name()) => {
                // A date is shown in the order of some country.
                let shown = attribute(&tag, "office:date-value")
                    .or((!text.trim().is_empty()).then(|| text.clone()));
                let shown = shown
                    .or_else(|| attribute(&tag, "office:string-value"))
                    .or_else(|| attribute(&tag, "office:value"));
                let columns =
                    column..column.saturating_add(count(&tag, "table:number-columns-repeated"));
                column = columns.end;
                let Some(shown) = shown.map(|it| delimited::cell(&it)).filter(|it| !it.is_empty())
                else {
                    if text.is_empty() && attribute(&tag, "table:formula").is_some() {
                        findings.left_out(rows.start.saturating_add(1), NO_VALUE);
                    }
                    continue;
                };
                for (row, column) in
                    rows.clone().flat_map(|row| columns.clone().map(move |it| (row, it)))
                {
                    sheet.set(row, column, shown.clone(), &mut room)?;
                }
                if let spanned @ 2.. = count(&tag, "table:number-rows-spanned") {
                    spans.push((rows.start..rows.start.saturating_add(spanned), columns.start));
                }
            }
            Event::End(end) if end.name().as_ref() == "office:document-content" => return Ok(()),
            Event::Eof => return Err("it is cut short, or holds more than a rule file can".into()),
            _ => {}
        }
    }
}
