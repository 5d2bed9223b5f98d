//! HTML as tags and text, and the words that a browser shows of them.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::markup;
use super::model::{Cell, Link, Linked, Mark};
use super::tool_dice::Tool;

pub enum Piece {
    Start(Tag),
    End(String),
    Text(String),
}

pub struct Tag {
    pub name: String,
    start: StartTag<usize>,
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<String> {
        let value = self.start.attributes.get(name.as_bytes())?;
        Some(String::from_utf8_lossy(&value.value).into())
    }
}

/// Each piece with the byte that it starts at. Scripts, styles and the like are left out.
pub fn pieces(html: &str) -> impl Iterator<Item = (usize, Piece)> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let pieces =
        Tokenizer::new_with_emitter(html, emitter).filter_map(move |Ok(token)| match token {
            Token::StartTag(start) => {
                Some((start.span.start, Piece::Start(Tag { name: text(&start.name), start })))
            }
            Token::EndTag(end) => Some((end.span.start, Piece::End(text(&end.name)))),
            Token::String(words) => Some((words.span.start, Piece::Text(text(&words.value)))),
            _ => None,
        });
    let mut unseen: Option<String> = None;
    pieces.filter(move |(_, piece)| {
        match piece {
            Piece::Start(Tag { name, start }) if unseen.is_none() && !start.self_closing => {
                let names = ["script", "style", "title", "nav", "svg", "select", "template"];
                unseen = names.contains(&name.as_str()).then(|| name.clone());
            }
            Piece::End(name) if unseen.as_ref() == Some(name) => unseen = None,
            _ => {}
        }
        unseen.is_none()
    })
}

/// Whether a tag only formats words within a line.
pub fn is_inline(name: &str) -> bool {
    let names =
        "a abbr b big cite code del em font i ins kbd mark nobr s small span strong sub sup tt u";
    names.split(' ').any(|inline| inline == name)
}

/// Gathers the words of some pieces.
pub struct Words {
    tool: Tool,
    cell: Cell,
    /// The link that is open, and its label so far.
    link: Option<(Link, Cell)>,
    /// Text is kept until a tag that ends it, since a roll or link may have formatting inside.
    pending: String,
    is_raised: bool,
}

impl Words {
    pub fn new(tool: Tool) -> Self {
        Self { tool, cell: Cell::default(), link: None, pending: String::new(), is_raised: false }
    }

    pub fn push(&mut self, piece: &Piece) {
        match piece {
            Piece::Text(text) if self.is_raised => self.flushed().push_raised(text),
            // A tag parts a roll from braces after it.
            Piece::Text(text) if text.starts_with('{') => {
                self.flushed();
                self.pending += text;
            }
            Piece::Text(text) => self.pending += text,
            Piece::Start(tag) if tag.name == "a" => {
                self.end_link();
                let link = |address: String| Link::by_address(&address, Linked::Page);
                self.link = tag.attribute("href").map(|it| (link(it), Cell::default()));
            }
            Piece::End(name) if name == "a" => self.end_link(),
            Piece::Start(Tag { name, .. }) | Piece::End(name) => {
                if name == "sup" {
                    self.is_raised = matches!(piece, Piece::Start(_));
                } else if !is_inline(name) {
                    self.pending.push(' ');
                }
            }
        }
    }

    pub fn push_link(&mut self, label: &str, link: Link) {
        self.end_link();
        self.cell.push_marked(label, Mark::Link(link));
    }

    /// What is being added to, with all text so far in it.
    fn flushed(&mut self) -> &mut Cell {
        let cell = self.link.as_mut().map_or(&mut self.cell, |(_, label)| label);
        markup::push(cell, &std::mem::take(&mut self.pending), self.tool);
        cell
    }

    fn end_link(&mut self) {
        self.flushed();
        if let Some((link, label)) = self.link.take() {
            self.cell.push_marked(&label.text, Mark::Link(link));
            self.cell.push(if label.text.ends_with(' ') { " " } else { "" });
        }
    }

    /// The words so far, which it then forgets.
    pub fn take(&mut self) -> Cell {
        self.end_link();
        self.is_raised = false;
        std::mem::take(&mut self.cell).trimmed()
    }
}

/// The words of some HTML.
pub fn cell(html: &str, tool: Tool) -> Cell {
    let mut words = Words::new(tool);
    for (_, piece) in pieces(html) {
        words.push(&piece);
    }
    words.take()
}
