//! A file's bytes as text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use crate::{Error, Place, Result};

/// The largest file that is read.
const MAX_FILE_BYTES: u64 = 2_000_000_000;

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// Reads UTF-8, or UTF-16 with a byte-order mark. Other bytes are an error that names their line.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    // It can be read only once, but is first looked at to tell its kind.
    static PIPED: OnceLock<Result<String>> = OnceLock::new();
    let path = path.as_ref();
    if path == STANDARD_INPUT {
        return PIPED.get_or_init(|| decode(read_bytes(io::stdin(), 0), path)).clone();
    }
    decode(File::open(path).and_then(|file| read_bytes(&file, file.metadata()?.len())), path)
}

fn decode(bytes: io::Result<Vec<u8>>, path: &Path) -> Result<String> {
    let (origin, bytes) = (Place::file(path), bytes.map_err(|cause| Error::io(path, "read the file", cause))?);
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        let sound = text.split(['\0', char::REPLACEMENT_CHARACTER]).next().unwrap_or_default();
        let cause = "the encoding is not UTF-8, or UTF-16 with a byte-order mark; save the file as UTF-8 text, \
                     and not as a workbook or an archive";
        return Err(origin.line(sound.split('\n').count()).error(cause));
    }
    match text {
        Cow::Borrowed(whole) if whole.len() == bytes.len() => String::from_utf8(bytes).map_err(Error::caused_by),
        decoded => Ok(decoded.into_owned()),
    }
}

fn read_bytes(file: impl Read, stated: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stated <= MAX_FILE_BYTES {
        bytes.try_reserve_exact(stated as usize)?;
        // A pipe states no size.
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    if stated.max(bytes.len() as u64) > MAX_FILE_BYTES {
        return Err(io::Error::other("it is larger than the limit of 2 GB"));
    }
    Ok(bytes)
}
