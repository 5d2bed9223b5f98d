//! Telling whether the journal that a crash left belongs to the file that now lies beside it.
//!
//! SQLite would play it into any file of that name, such as a backup that was copied over the
//! campaign.
//! The layouts are those of <https://www.sqlite.org/fileformat2.html>, sections 1.3 and 3.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// Where a database's header has the count of its changes, and of its pages.
const CHANGES: usize = 24;
const PAGES: usize = 28;

/// The path of a file that SQLite keeps beside a database.
pub fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn number(bytes: &[u8], at: usize) -> u64 {
    bytes[at..at + 4].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// No connection may hold a lock on the file, since closing it here would drop that lock.
pub fn belongs_to(path: &Path) -> io::Result<bool> {
    let mut journal = File::open(beside(path, "-journal"))?;
    let mut header = [0; 28];
    journal.read_exact(&mut header)?;
    let [records, pages_before, sector, page_size] = [8, 16, 20, 24].map(|at| number(&header, at));
    let mut first_page = vec![0; page_size.clamp(512, 65_536) as usize];
    File::open(path)?.read_exact(&mut first_page)?;
    let mut record = vec![0; first_page.len() + 8];
    journal.seek(SeekFrom::Start(sector))?;
    for _ in 0..records {
        if journal.read_exact(&mut record).is_err() {
            break;
        }
        if number(&record, 0) == 1 {
            // The crash came either before the first page was written, or after.
            let before = &record[4..4 + first_page.len()];
            return Ok(
                before == first_page || number(before, CHANGES) + 1 == number(&first_page, CHANGES)
            );
        }
    }
    Ok(pages_before == number(&first_page, PAGES))
}
