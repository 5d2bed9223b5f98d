//! Taking a file's bytes, unless it is too large or is not text.

use std::io::{self, Read};

use super::binary::Binary;
use crate::base::limits;

/// All of `reader`, unless it is a campaign or holds more than a file may.
pub fn read_bytes(reader: impl Read) -> io::Result<Vec<u8>> {
    read_unless(reader, |binary| binary == Binary::Campaign)
}

/// The same, unless it is any other file that is not text.
pub fn read_rules(reader: impl Read) -> io::Result<Vec<u8>> {
    read_unless(reader, |_| true)
}

fn read_unless(reader: impl Read, is_refused: fn(Binary) -> bool) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    match Binary::of(&bytes) {
        Some(binary) if is_refused(binary) => {
            let advice = match binary {
                Binary::Campaign => ": use `play`",
                Binary::Other("xlsx") => ": `import` makes rules of its tables",
                Binary::Other("xls" | "ods") => ": save it as xlsx, and `import` that",
                Binary::Other("pdf" | "docx" | "doc" | "odt" | "rtf") => {
                    ": copy its text into a plain text file"
                }
                Binary::Other(_) => "",
            };
            Err(io::Error::other(format!("it is not plain text. This is {binary}{advice}.")))
        }
        _ if bytes.len() > limits::FILE_BYTES => Err(io::Error::other(limits::file_too_large())),
        _ => Ok(bytes),
    }
}
