//! A file in memory, which knows the blocks that have been written.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, MAIN_DB};

use super::failures::explain;
use super::medium::{Access, Change, Medium};
use crate::base::diagnostic::Diagnostic;

/// Bytes in a block. A file's last may be shorter.
pub const BLOCK: usize = 16_384;

/// Clones share the bytes.
#[derive(Clone, Default)]
pub struct MemoryFile {
    contents: Arc<Mutex<Contents>>,
    /// The version that this clone's connection holds.
    seen: u64,
}

#[derive(Default)]
struct Contents {
    bytes: Vec<u8>,
    version: u64,
    /// `None` if nothing has been written. It is empty if the file has only been cut short.
    written: Option<BTreeSet<usize>>,
}

/// What has been written to a file.
pub struct Written {
    pub length: usize,
    /// Each with its index.
    pub blocks: Vec<(usize, Vec<u8>)>,
}

impl MemoryFile {
    /// Another hold on the bytes as they are now.
    pub(super) fn current(&self) -> Self {
        Self { contents: self.contents.clone(), seen: self.lock().version }
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn read<T>(&self, work: impl FnOnce(&[u8]) -> T) -> T {
        work(&self.lock().bytes)
    }

    /// Takes bytes that are stored elsewhere already, so none counts as written.
    pub fn load(&self, bytes: Vec<u8>) {
        let mut contents = self.lock();
        *contents = Contents { bytes, version: contents.version + 1, written: None };
    }

    /// Copies only the blocks that differ.
    pub fn write(&mut self, new: &[u8]) {
        let mut contents = self.lock();
        let Contents { bytes, version, written } = &mut *contents;
        let (written, old_length) = (written.get_or_insert_default(), bytes.len());
        bytes.resize(new.len(), 0);
        for (index, (old, new)) in bytes.chunks_mut(BLOCK).zip(new.chunks(BLOCK)).enumerate() {
            let old_size = old_length.saturating_sub(index * BLOCK).min(BLOCK);
            if old_size != new.len() || differ(old, new) {
                old.copy_from_slice(new);
                written.insert(index);
            }
        }
        *version += 1;
        let version = *version;
        drop(contents);
        self.seen = version;
    }

    /// What has been written since the last call.
    pub fn take_written(&self) -> Option<Written> {
        let mut contents = self.lock();
        let mut blocks = Vec::new();
        for index in contents.written.take()? {
            if let Some(block) = contents.bytes.chunks(BLOCK).nth(index) {
                blocks.push((index, block.to_vec()));
            }
        }
        Some(Written { length: contents.bytes.len(), blocks })
    }
}

/// In WebAssembly, `!=` on slices goes byte by byte, which is many times slower.
fn differ(old: &[u8], new: &[u8]) -> bool {
    let ((old, old_rest), (new, new_rest)) = (old.as_chunks(), new.as_chunks());
    let mut bits = 0;
    for (old, new) in old.iter().zip(new) {
        bits |= u64::from_ne_bytes(*old) ^ u64::from_ne_bytes(*new);
    }
    bits != 0 || old_rest != new_rest
}

impl Medium for MemoryFile {
    fn connect(&self, name: &str) -> Result<Connection, Diagnostic> {
        let connect = |bytes: &[u8]| {
            let mut connection = Connection::open_in_memory()?;
            // SQLite allocates no buffer of no bytes, and only a buffer is read without a copy.
            let bytes = if bytes.is_empty() { &empty_database()? } else { bytes };
            connection.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), false)?;
            Ok(connection)
        };
        self.read(connect).map_err(|error| explain(name, &error))
    }

    fn refresh(&mut self, _: Access) -> Result<Change, Diagnostic> {
        let now = self.lock().version;
        let before = std::mem::replace(&mut self.seen, now);
        Ok(if before == now { Change::None } else { Change::Edited })
    }

    fn prepare(&self, _: &Connection, _: Access) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn committed(&mut self, connection: &mut Connection, name: &str) -> Result<(), Diagnostic> {
        self.write(&connection.serialize(MAIN_DB).map_err(|error| explain(name, &error))?);
        Ok(())
    }

    fn length(&self) -> Option<u64> {
        Some(self.read(<[u8]>::len) as u64)
    }
}

fn empty_database() -> rusqlite::Result<Vec<u8>> {
    let mut connection = Connection::open_in_memory()?;
    // SQLite's build for WebAssembly has a larger page by default.
    connection.execute_batch("PRAGMA page_size = 4096; PRAGMA user_version = 0")?;
    Ok(connection.serialize(MAIN_DB)?.to_vec())
}
