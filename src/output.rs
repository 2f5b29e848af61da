//! Files are written whole or not at all, and never over an input.

use std::fs::{self, File};
use std::io::ErrorKind::{IsADirectory, NotFound, PermissionDenied};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::{Error, Result};

/// A path that has been found writable.
#[derive(Clone, Debug)]
pub struct Destination {
    named: PathBuf,
    /// With links followed, so that the rename replaces the file and not a link to it.
    target: PathBuf,
}

/// Contents that lie beside their destination. Dropping this removes them.
#[derive(Debug)]
#[must_use = "nothing changes until it is committed"]
pub struct Staged {
    destination: Destination,
    file: Option<TempPath>,
}

impl Destination {
    /// Refuses a path that is one of the `inputs` or cannot be written. Call it before any long work.
    pub fn new(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        let named = path.as_ref().to_owned();
        let destination = Self { target: fs::canonicalize(&named).unwrap_or_else(|_| named.clone()), named };
        let is_target = |input: &PathBuf| fs::canonicalize(input).is_ok_and(|input| input == destination.target);
        let refusal = match fs::metadata(&destination.target) {
            _ if inputs.iter().any(is_target) => io::Error::other("it is an input of this run"),
            Ok(found) if found.is_dir() => io::Error::new(IsADirectory, "it is a folder"),
            Ok(found) if found.permissions().readonly() => io::Error::new(PermissionDenied, "it is read-only"),
            Ok(found) if !found.is_file() => return Ok(destination),
            _ if destination.named.as_os_str().to_string_lossy().ends_with(std::path::is_separator) => {
                io::Error::new(IsADirectory, "it names a folder")
            }
            _ => match destination.temporary().map_err(|error| error.kind()) {
                Err(NotFound) => io::Error::new(NotFound, "its folder does not exist"),
                Err(cause) => cause.into(),
                Ok(_) => return Ok(destination),
            },
        };
        Err(destination.error(refusal))
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.named
    }

    /// Writes beside the destination, so that several files can be ready before any is replaced.
    pub fn stage(self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Staged> {
        let write = |file: &File| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            fill(&mut out).and_then(|()| out.flush())
        };
        let file = match fs::metadata(&self.target) {
            // A device or a pipe cannot be replaced, and holds nothing to lose.
            Ok(found) if !found.is_file() => File::create(&self.target).and_then(|file| write(&file)).map(|()| None),
            found => self.temporary().and_then(|file| {
                found.map_or(Ok(()), |found| file.as_file().set_permissions(found.permissions()))?;
                write(file.as_file())?;
                file.as_file().sync_data()?;
                // Closed, so that any number of files can be staged.
                Ok(Some(file.into_temp_path()))
            }),
        };
        Ok(Staged { file: file.map_err(|error| self.error(error))?, destination: self })
    }

    /// Replaces the file with `contents`.
    pub fn write_all(self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.stage(|out| out.write_all(contents.as_ref()))?.commit()
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        let folder = self.target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Opened as any new file is, so that the user's umask decides who may read it.
        tempfile::Builder::new().prefix(".metasched-").make_in(folder, |path| File::create_new(path))
    }

    fn error(&self, cause: io::Error) -> Error {
        Error::io(&self.named, "write this file", cause)
    }
}

/// Makes a folder and those above it, unless they exist.
pub(crate) fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| Error::io(path, "make this folder", error))
}

impl Staged {
    /// Puts the contents in place.
    pub fn commit(self) -> Result<()> {
        let Some(file) = self.file else { return Ok(()) };
        file.persist(&self.destination.target).map_err(|failure| self.destination.error(failure.error))
    }
}
