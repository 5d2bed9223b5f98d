//! The answer to each request about a document.

use std::collections::BTreeMap;

use lsp_server::ErrorCode;
use lsp_types::{LspRequestMethod as Method, *};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::convert::{Positions, offset};
use super::documents::Documents;
use super::problems::diagnostic;
use crate::authoring::editor::{
    Analysis, Edit, Entry, Sort, {self},
};
use crate::base::escape::markdown_text;
use crate::base::source::{Address, Source};
use crate::base::words::joined;

type Answer<T = Value> = Result<T, (ErrorCode, String)>;

pub fn capabilities() -> Value {
    json!({
        "positionEncoding": PositionEncodingKind::UTF16,
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::Incremental },
        "completionProvider": { "triggerCharacters": [".", "/"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": [CodeActionKind::QuickFix] },
    })
}

pub fn answer(documents: &Documents, method: &str, params: Value) -> Answer {
    let answer: fn(&DocumentRequest) -> Answer = match method.into() {
        Method::TextDocumentCompletion => |asked| asked.completion(),
        Method::TextDocumentHover => |asked| asked.hover(),
        Method::TextDocumentDefinition => {
            |asked| Ok(asked.places(&asked.analysis()?.definitions(asked.offset()?)))
        }
        Method::TextDocumentReferences => |asked| asked.references(),
        Method::TextDocumentPrepareRename => |asked| {
            Ok(json!(
                asked
                    .lines
                    .range(&asked.analysis()?.renameable(asked.offset()?).map_err(failed)?.range)
            ))
        },
        Method::TextDocumentRename => |asked| asked.rename(),
        Method::TextDocumentDocumentSymbol => {
            |asked| Ok(asked.symbols(&asked.analysis()?.outline()))
        }
        Method::TextDocumentFormatting => |asked| asked.formatting(),
        Method::TextDocumentCodeAction => |asked| asked.quick_fixes(),
        _ => {
            return Err((
                ErrorCode::MethodNotFound,
                format!("There is no request called `{method}`"),
            ));
        }
    };
    let file = documents.address(&field::<TextDocumentIdentifier>(&params, "textDocument")?.uri);
    let text =
        Source::with_plain_line_ends(file.read(documents).map_err(failed)?.ok_or_else(unreadable)?);
    answer(&DocumentRequest { documents, file, lines: Positions::of(&text), text, params })
}

fn field<T: DeserializeOwned>(params: &Value, name: &str) -> Answer<T> {
    T::deserialize(&params[name])
        .map_err(|error| (ErrorCode::InvalidParams, format!("`{name}` is wrong: {error}")))
}

fn failed(why: impl ToString) -> (ErrorCode, String) {
    (ErrorCode::RequestFailed, why.to_string())
}

fn unreadable() -> (ErrorCode, String) {
    failed("This file is neither open nor on the disk")
}

/// A request, with the file that it is about.
struct DocumentRequest<'a> {
    documents: &'a Documents<'a>,
    file: Address,
    text: String,
    lines: Positions,
    params: Value,
}

impl DocumentRequest<'_> {
    fn offset(&self) -> Answer<usize> {
        Ok(offset(&self.text, field(&self.params, "position")?))
    }

    fn analysis(&self) -> Answer<Analysis> {
        Analysis::of(&self.file, self.documents).ok_or_else(unreadable)
    }

    fn places<'l>(&self, places: impl IntoIterator<Item = &'l editor::Location>) -> Value {
        self.documents.locate(places).into_iter().flatten().map(|place| json!(place)).collect()
    }

    fn completion(&self) -> Answer {
        let offers = editor::complete(&self.file, self.offset()?, self.documents);
        let items = offers.into_iter().enumerate().map(|(rank, offer)| CompletionItem {
            kind: Some(kinds(offer.sort).0),
            detail: (!offer.signature.is_empty()).then_some(offer.signature),
            documentation: (!offer.description.is_empty())
                .then_some(Documentation::String(offer.description)),
            sort_text: Some(format!("{rank:06}")),
            text_edit: Some(
                TextEdit::new(self.lines.range(&offer.range), offer.text.clone()).into(),
            ),
            label: offer.text,
            ..CompletionItem::default()
        });
        Ok(json!(items.collect::<Vec<_>>()))
    }

    fn hover(&self) -> Answer {
        let Some(hover) = self.analysis()?.hover(self.offset()?) else { return Ok(Value::Null) };
        // Longer than any run of backticks inside, so that nothing ends the block early.
        let fence = "`".repeat(3 + hover.signature.matches('`').count());
        let code = (!hover.signature.is_empty())
            .then(|| format!("{fence}dreadrule\n{}\n{fence}", hover.signature));
        let value = joined(
            code.into_iter().chain(hover.notes.iter().map(|note| markdown_text(note))),
            "\n\n",
        );
        let contents = MarkupContent { kind: MarkupKind::Markdown, value };
        Ok(json!({ "contents": contents, "range": self.lines.range(&hover.range) }))
    }

    fn references(&self) -> Answer {
        let all = self.params["context"]["includeDeclaration"] != false;
        let found = editor::references(
            &self.file,
            self.offset()?,
            &self.documents.related(&self.file),
            self.documents,
        );
        Ok(self.places(found.iter().filter(|each| all || !each.declares).map(|each| &each.at)))
    }

    fn rename(&self) -> Answer {
        let (name, others) =
            (field::<String>(&self.params, "newName")?, self.documents.related(&self.file));
        self.changes(
            &editor::rename(&self.file, self.offset()?, name.trim(), &others, self.documents)
                .map_err(failed)?,
        )
    }

    fn changes(&self, edits: &[Edit]) -> Answer {
        let mut changes = BTreeMap::<String, Vec<TextEdit>>::new();
        for (edit, place) in
            edits.iter().zip(self.documents.locate(edits.iter().map(|edit| &edit.at)))
        {
            let Location { uri, range } =
                place.ok_or_else(|| failed("One of the files has no address"))?;
            let text = self.documents.with_line_ends(
                edit.at.source.address.as_ref().unwrap_or(&self.file),
                edit.text.clone(),
            );
            changes.entry(uri.0).or_default().push(TextEdit::new(range, text));
        }
        Ok(json!({ "changes": changes }))
    }

    fn symbols(&self, entries: &[Entry]) -> Value {
        let symbols = entries.iter().map(|entry| {
            json!({
                "name": entry.name,
                "detail": entry.detail,
                "kind": kinds(entry.sort).1,
                "range": self.lines.range(&entry.range),
                "selectionRange": self.lines.range(&entry.name_range),
                "children": self.symbols(&entry.children),
            })
        });
        symbols.collect()
    }

    /// A file that cannot be read through is left alone: its diagnostics say why.
    fn formatting(&self) -> Answer {
        let Ok(formatted) = crate::language::format::format(&self.text) else {
            return Ok(Value::Null);
        };
        let edit = (formatted != self.text).then(|| {
            TextEdit::new(
                self.lines.range(&(0..self.text.len())),
                self.documents.with_line_ends(&self.file, formatted),
            )
        });
        Ok(json!(edit.as_slice()))
    }

    fn quick_fixes(&self) -> Answer {
        let asked: Range = field(&self.params, "range")?;
        let problems = if self.file.bundled {
            Vec::new()
        } else {
            editor::diagnostics(&self.file, self.documents)
        };
        let mut actions = Vec::new();
        for problem in &problems {
            let is_here = |label: &&crate::base::diagnostic::Label| {
                label
                    .source
                    .as_ref()
                    .is_some_and(|source| source.address.as_ref() == Some(&self.file))
            };
            let range = problem
                .labels
                .first()
                .filter(is_here)
                .map(|label| self.lines.range(&label.span.range()));
            let range = range.filter(|range| {
                range.start.line <= asked.end.line && asked.start.line <= range.end.line
            });
            let Some((range, fix)) =
                range.and_then(|range| Some((range, editor::quick_fix(problem)?)))
            else {
                continue;
            };
            actions.push(json!({
                "title": fix.title,
                "kind": CodeActionKind::QuickFix,
                "diagnostics": [diagnostic(problem, range)],
                "edit": self.changes(&[fix.edit])?,
            }));
        }
        actions.dedup_by(|next, kept| next["edit"] == kept["edit"]);
        Ok(actions.into())
    }
}

fn kinds(sort: Sort) -> (CompletionItemKind, SymbolKind) {
    match sort {
        Sort::Keyword => (CompletionItemKind::Keyword, SymbolKind::Key),
        Sort::Part => (CompletionItemKind::Module, SymbolKind::Module),
        Sort::Test => (CompletionItemKind::Event, SymbolKind::Event),
        Sort::Type => (CompletionItemKind::Enum, SymbolKind::Enum),
        Sort::Value => (CompletionItemKind::EnumMember, SymbolKind::EnumMember),
        Sort::Unit => (CompletionItemKind::Unit, SymbolKind::Constant),
        Sort::Variable => (CompletionItemKind::Variable, SymbolKind::Variable),
        Sort::Callable => (CompletionItemKind::Function, SymbolKind::Function),
        Sort::Condition => (CompletionItemKind::Class, SymbolKind::Class),
        Sort::Field => (CompletionItemKind::Field, SymbolKind::Field),
    }
}
