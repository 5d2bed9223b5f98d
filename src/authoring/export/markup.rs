//! A reference sheet as Markdown, or as one HTML file that needs no other.

use super::cells::{Cell, Piece};
use super::reference_sheet::Block;
use crate::base::escape::{markdown_text, xml_text};
use crate::base::words::joined;

pub fn markdown(blocks: &[Block]) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let block = |block: &Block| match block {
        Block::Heading(level, text) => format!("{} {}\n", "#".repeat(*level), markdown_text(text)),
        Block::Paragraph(cell) => markdown_cell(cell) + "\n",
        Block::Grid { headings, rows } => {
            let mut text = line(headings.iter().map(|heading| markdown_text(heading)).collect());
            text += &format!("|{}\n", "---|".repeat(headings.len()));
            text.extend(rows.iter().map(|row| line(row.iter().map(markdown_cell).collect())));
            text
        }
    };
    joined(blocks.iter().map(block), "\n")
}

fn markdown_cell(cell: &Cell) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Words(text) => markdown_text(text),
        Piece::Roll(roll) => format!("`{}`", roll.written),
        Piece::Table(name) => format!("(roll on {})", markdown_text(name)),
        Piece::Formula(text) => format!("({})", markdown_text(text)),
    };
    // Two code spans that touch would read as one.
    cell.iter().map(piece).collect::<String>().replace("``", "` `")
}

pub fn html(title: &str, blocks: &[Block]) -> String {
    let mut page = format!(
        "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" \
         content=\"width=device-width, initial-scale=1\">\n<title>{}</title>\n<style>\n{}</style>\n\
         </head>\n<body>\n",
        xml_text(title),
        include_str!("sheet.css"),
    );
    for block in blocks {
        match block {
            Block::Heading(level, text) => {
                page += &format!("<h{level}>{}</h{level}>\n", xml_text(text))
            }
            Block::Paragraph(cell) => page += &format!("<p>{}</p>\n", html_cell(cell)),
            Block::Grid { headings, rows } => {
                page += "<table>\n<thead><tr>";
                page.extend(
                    headings
                        .iter()
                        .map(|heading| format!("<th scope=\"col\">{}</th>", xml_text(heading))),
                );
                page += "</tr></thead>\n<tbody>\n";
                for row in rows {
                    page += "<tr>";
                    page.extend(row.iter().map(|cell| format!("<td>{}</td>", html_cell(cell))));
                    page += "</tr>\n";
                }
                page += "</tbody>\n</table>\n";
            }
        }
    }
    page + "</body>\n</html>\n"
}

fn html_cell(cell: &Cell) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Words(text) => xml_text(text),
        Piece::Roll(roll) => format!("<b>{}</b>", xml_text(&roll.written)),
        Piece::Table(name) => format!("<i>(roll on {})</i>", xml_text(name)),
        Piece::Formula(text) => format!("<i>({})</i>", xml_text(text)),
    };
    cell.iter().map(piece).collect()
}
