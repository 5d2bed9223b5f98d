//! The files as the editor has them: its open buffers, and the disk for all others.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    TextDocumentContentChangeEvent as Change, Uri,
};

use super::convert::{Positions, offset, path_of, uri_of};
use crate::authoring::editor::Location;
use crate::base::limits;
use crate::base::source::{Address, Files, Source};

/// A search for rule files stops after this many folders, in case the workspace is a whole disk.
const FOLDERS_SEARCHED: usize = 2000;

pub struct Buffer {
    pub uri: Uri,
    pub version: i32,
    /// Its lines end in `\n`, which changes no position.
    text: String,
    has_windows_ends: bool,
}

pub struct Documents<'a> {
    disk: &'a dyn Files,
    buffers: BTreeMap<Address, Buffer>,
    /// Those that the editor has open as its workspace.
    pub folders: Vec<String>,
    /// Where bundled files are copied to be looked at.
    copies: Option<PathBuf>,
    /// The identities of the files that were asked for, found or not, since this was last taken.
    pub asked_for: RefCell<BTreeSet<String>>,
}

impl<'a> Documents<'a> {
    pub fn new(disk: &'a dyn Files) -> Self {
        let copies =
            dirs::cache_dir().map(|cache| cache.join("dreadrule").join(env!("CARGO_PKG_VERSION")));
        Self {
            disk,
            buffers: BTreeMap::new(),
            folders: Vec::new(),
            copies,
            asked_for: RefCell::default(),
        }
    }

    pub fn address(&self, uri: &Uri) -> Address {
        let Some(path) = path_of(uri) else { return Address::own(&format!("{}.rule", uri.0)) };
        let copied =
            self.copies.as_ref().and_then(|copies| Path::new(&path).strip_prefix(copies).ok());
        copied.map_or_else(
            || Address::own(&path),
            |part| Address::bundled(&part.to_string_lossy().replace('\\', "/")),
        )
    }

    /// The buffer of a file, by whichever path it was opened.
    pub fn buffer(&self, file: &Address) -> Option<(&Address, &Buffer)> {
        self.buffers.get_key_value(file).or_else(|| {
            let identity = file.identity(self);
            self.buffers.iter().find(|(open, _)| open.identity(self) == identity)
        })
    }

    pub fn open(&mut self, params: DidOpenTextDocumentParams) -> Address {
        let lsp_types::TextDocumentItem { uri, version, text, .. } = params.text_document;
        let (file, has_windows_ends) = (self.address(&uri), text.contains("\r\n"));
        let text = Source::with_plain_line_ends(text);
        self.buffers.insert(file.clone(), Buffer { uri, version, text, has_windows_ends });
        file
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) -> Result<Address, String> {
        let uri = &params.text_document.text_document_identifier.uri;
        let file = self.address(uri);
        let buffer = self.buffers.get_mut(&file).ok_or_else(|| format!("{uri} is not open"))?;
        buffer.version = params.text_document.version;
        for change in params.content_changes {
            let ([start, end], text) = match change {
                Change::TextDocumentContentChangePartial(part) => (
                    [part.range.start, part.range.end]
                        .map(|position| offset(&buffer.text, position)),
                    part.text,
                ),
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    ([0, buffer.text.len()], whole.text)
                }
            };
            if text.contains('\n') {
                buffer.has_windows_ends = text.contains("\r\n");
            }
            buffer
                .text
                .replace_range(start.min(end)..end.max(start), &Source::with_plain_line_ends(text));
        }
        Ok(file)
    }

    pub fn close(&mut self, params: &DidCloseTextDocumentParams) -> Address {
        let file = self.address(&params.text_document.uri);
        self.buffers.remove(&file);
        file
    }

    /// New text with the line ends of the buffer that it goes into.
    pub fn with_line_ends(&self, file: &Address, text: String) -> String {
        if self.buffer(file).is_some_and(|(_, buffer)| buffer.has_windows_ends) {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }

    /// What the editor can open a file by.
    pub fn uri(&self, file: &Address) -> Option<Uri> {
        match self.buffer(file) {
            Some((_, buffer)) => Some(buffer.uri.clone()),
            None if file.bundled => Some(uri_of(self.copy(file)?.to_str()?)),
            None => Some(uri_of(&file.path)),
        }
    }

    /// Places in files, as the protocol has them. Those of one file are best given together.
    pub fn locate<'l>(
        &self,
        places: impl IntoIterator<Item = &'l Location>,
    ) -> Vec<Option<lsp_types::Location>> {
        let mut last: Option<(&Arc<Source>, Option<Uri>, Positions)> = None;
        let located = places.into_iter().map(|Location { source, range }| {
            last.take_if(|(known, ..)| known.address != source.address);
            let (_, uri, lines) = last.get_or_insert_with(|| {
                (
                    source,
                    source.address.as_ref().and_then(|file| self.uri(file)),
                    Positions::of(&source.text),
                )
            });
            Some(lsp_types::Location::new(uri.clone()?, lines.range(range)))
        });
        located.collect()
    }

    /// Makes sure that there is a read-only copy of a bundled file.
    fn copy(&self, file: &Address) -> Option<PathBuf> {
        let (path, text) = (self.copies.as_ref()?.join(&file.path), self.read_bundled(&file.path)?);
        if fs::read(&path).is_ok_and(|copied| copied == text.as_bytes()) {
            return Some(path);
        }
        // Written to a temporary file and then renamed, so that another editor's server never sees
        // half of it.
        let fresh = path.with_extension(std::process::id().to_string());
        fs::create_dir_all(path.parent()?).and_then(|()| fs::write(&fresh, text)).ok()?;
        let mut permissions = fs::metadata(&fresh).ok()?.permissions();
        permissions.set_readonly(true);
        _ = fs::remove_file(&path);
        fs::set_permissions(&fresh, permissions).and_then(|()| fs::rename(&fresh, &path)).ok()?;
        Some(path)
    }

    /// The files that may use `file`: those that are open, near it, or in the workspace.
    pub fn related(&self, file: &Address) -> Vec<Address> {
        let mut found: BTreeSet<Address> = self.buffers.keys().cloned().collect();
        let folder = Path::new(&file.path).parent().filter(|folder| folder.is_absolute());
        // A file's parts may be in the folder that is named like it.
        found.extend(folder.map(|folder| Address::own(&format!("{}.rule", folder.display()))));
        let mut pending: VecDeque<PathBuf> =
            folder.map(Into::into).into_iter().chain(self.folders.iter().map(Into::into)).collect();
        let mut searched = BTreeSet::new();
        while searched.len() < FOLDERS_SEARCHED
            && let Some(folder) = pending.pop_front()
        {
            let entries =
                searched.insert(folder.clone()).then(|| fs::read_dir(&folder).ok()).flatten();
            for entry in entries.into_iter().flatten().flatten() {
                let (path, is_hidden) =
                    (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.extend((!is_hidden && !path.ends_with("node_modules")).then_some(path));
                } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rule"))
                    && path.is_file()
                {
                    found.insert(Address::own(&path.to_string_lossy()));
                }
            }
        }
        found.into_iter().collect()
    }
}

impl Files for Documents<'_> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        self.asked_for.borrow_mut().insert(self.identity(path));
        match self.buffer(&Address::own(path)) {
            Some((_, buffer)) if buffer.text.len() > limits::FILE_BYTES => {
                Err(limits::file_too_large())
            }
            Some((_, buffer)) => Ok(Some(buffer.text.clone())),
            None => self.disk.read(path),
        }
    }

    fn warning(&self, path: &str) -> Option<String> {
        if self.buffer(&Address::own(path)).is_some() { None } else { self.disk.warning(path) }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let open = self.buffers.keys().filter(|open| {
            !open.bundled && Path::new(&open.path).parent() == Some(Path::new(folder))
        });
        let all: BTreeSet<String> =
            open.map(|open| open.path.clone()).chain(self.disk.list(folder)).collect();
        all.into_iter().collect()
    }

    fn identity(&self, path: &str) -> String {
        self.disk.identity(path)
    }
}
