//! Decoding a file's bytes as text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The encoding of bytes that have no byte order mark.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The hint has Latin letters read as Windows-1252. Without it, a lone `naïve` or `£5` is
    // misread.
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

/// Bytes as text, whichever way an editor saved them.
pub fn decode(bytes: &[u8]) -> String {
    guess_encoding(bytes).decode(bytes).0.into_owned()
}

/// Why [`decode`] may give wrong letters, as words to follow the file's name.
pub fn decoding_warning(bytes: &[u8]) -> Option<String> {
    let (_, encoding, has_errors) = guess_encoding(bytes).decode(bytes);
    let name = encoding.name();
    if ![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding) {
        Some(format!(
            "is not UTF-8, and is read as {name}; if letters look wrong, save it as UTF-8"
        ))
    } else {
        has_errors
            .then(|| format!("has bytes that are not {name} text, and each is read as `\u{fffd}`"))
    }
}
