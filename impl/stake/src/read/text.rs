//! Files to text: the size limit, encodings and line ends.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::ReadError;

const MAX_BYTES: u64 = 128 << 20;

/// Parses the file at `path`, and names it in any error.
pub fn read_file<T>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    load(path).and_then(|bytes| parse(&bytes)).map_err(|error| error.in_file(path))
}

fn load(path: &Path) -> Result<Vec<u8>, ReadError> {
    let file = File::open(path).map_err(ReadError::new)?;
    check_size(file.metadata().map_err(ReadError::new)?.len())?;
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(ReadError::new)?;
    Ok(bytes)
}

fn check_size(bytes: u64) -> Result<(), ReadError> {
    if bytes > MAX_BYTES {
        return Err(ReadError::new(format!(
            "the file is over the limit of {} MiB",
            MAX_BYTES >> 20
        )));
    }
    Ok(())
}

/// The text in `bytes`, with `\n` for every line end and its code fences blanked.
pub fn decode(bytes: &[u8], notes: &mut Vec<String>) -> Result<String, ReadError> {
    check_size(bytes.len() as u64)?;
    let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| (sniff(bytes), 0));
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[bom..]);
    let is_packed = [&b"PK\x03\x04"[..], b"\x1f\x8b", b"\xd0\xcf\x11\xe0"];
    if is_packed.iter().any(|magic| bytes.starts_with(magic)) {
        return Err(ReadError::new(
            "this is a workbook or an archive; save it as CSV or unpack it",
        ));
    }
    if damaged || text.chars().take(16).filter(|c| *c == '\0').count() > 4 {
        return Err(ReadError::new("this is neither UTF-8 nor UTF-16 text; save it as UTF-8"));
    }
    if encoding == WINDOWS_1252 {
        notes.push("the file is not UTF-8, so its names are read as Windows-1252".into());
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut clean = String::with_capacity(text.len());
    for line in text.trim_end_matches(['\x1a', '\0']).lines() {
        if !line.starts_with("```") {
            // Files that were joined keep their byte-order marks.
            clean.push_str(line.trim_start_matches('\u{feff}'));
        }
        clean.push('\n');
    }
    if clean.trim().is_empty() {
        return Err(ReadError::new("the file is empty"));
    }
    Ok(clean)
}

/// The encoding of a file without a byte-order mark. ASCII in UTF-16 has every other byte zero.
fn sniff(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
