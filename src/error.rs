//! The one error type: a cause in plain words, and where in the input it lies.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// The result of anything that can meet bad input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A position in an input file. Lines and columns count from 1; 0 means unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file, unless the input came from code or a flag.
    pub file: Option<Arc<PathBuf>>,
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl Place {
    /// A file as a whole.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { file: Some(Arc::new(path.as_ref().to_owned())), line: 0, column: 0 }
    }

    /// A line of the same file.
    pub fn line(&self, line: usize) -> Self {
        self.position(line, 0)
    }

    /// A line and column of the same file.
    pub fn position(&self, line: usize, column: usize) -> Self {
        let narrow = |number| u32::try_from(number).unwrap_or(0);
        Self { file: self.file.clone(), line: narrow(line), column: narrow(column) }
    }

    /// An error at this place.
    pub fn error(&self, message: impl fmt::Display) -> Error {
        Error::new(message).at(self)
    }

    /// `path` as the file at this place means it: relative to that file's folder.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        let folder = self.file.as_deref().and_then(|file| file.parent());
        folder.unwrap_or(Path::new("")).join(path)
    }
}

/// Bad input or a failed read or write. It prints as `file:line:column: cause`.
///
/// ```
/// use metasched::{Error, Place};
///
/// let error = Error::unknown("key", "mip", ["mips", "cores"]).at(&Place::file("cluster.yaml").line(7));
/// assert_eq!(error.to_string(), "cluster.yaml:7: unknown key `mip`; did you mean `mips`?");
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    kind: Box<ErrorKind>,
    place: Place,
    message: Box<str>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// What went wrong, for code that reacts to an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed or out of range, or asks for what cannot be done.
    Invalid,
    /// The input uses a name that is not known.
    Unknown {
        /// What it should have named, such as `key` or `solver`.
        what: String,
        /// The name.
        name: String,
    },
    /// A read, a write or another call to the system failed.
    Io(io::ErrorKind),
}

impl Error {
    /// An error with no place yet.
    pub fn new(message: impl fmt::Display) -> Self {
        Self::of_kind(ErrorKind::Invalid, message)
    }

    fn of_kind(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind: kind.into(), place: Place::default(), message: message.to_string().into(), source: None }
    }

    /// Another library's error, which stays as the source.
    pub fn caused_by(source: impl std::error::Error + Send + Sync + 'static) -> Self {
        let system = (&source as &dyn std::error::Error).downcast_ref::<io::Error>();
        let error = Self::of_kind(system.map_or(ErrorKind::Invalid, |system| ErrorKind::Io(system.kind())), &source);
        Self { source: Some(Arc::new(source)), ..error }
    }

    /// The system could not do `action`, such as `read the file`, at this path.
    pub(crate) fn io(path: impl AsRef<Path>, action: &str, source: io::Error) -> Self {
        Self::caused_by(source).about(format_args!("cannot {action}")).at(&Place::file(path))
    }

    /// `name` is no known `kind`. Suggests the nearest known name, or lists the first few.
    pub fn unknown<S: AsRef<str>>(kind: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        const LISTED: usize = 30;
        let known: Vec<S> = known.into_iter().collect();
        let typed: String = name.to_lowercase().chars().take(64).collect();
        let nearest = known
            .iter()
            .map(|other| (strsim::damerau_levenshtein(&typed, &other.as_ref().to_lowercase()), other.as_ref()))
            .min_by_key(|&(distance, _)| distance);
        let hint = match nearest {
            None => "none is expected here".to_owned(),
            Some((distance, other)) if distance <= typed.len().max(other.len()).div_ceil(2) => {
                format!("did you mean `{other}`?")
            }
            Some(_) => {
                let names: Vec<_> = known.iter().take(LISTED).map(AsRef::as_ref).collect();
                let more = if known.len() > LISTED { ", ..." } else { "" };
                format!("expected one of: {}{more}", names.join(", "))
            }
        };
        let unknown = ErrorKind::Unknown { what: kind.to_owned(), name: name.to_owned() };
        Self::of_kind(unknown, format_args!("unknown {kind} `{name}`; {hint}"))
    }

    /// Gives the error a place, unless it has one: the innermost place is the most exact.
    #[must_use]
    pub fn at(mut self, place: &Place) -> Self {
        if self.place.line == 0 && (self.place.file.is_none() || self.place.file == place.file) {
            self.place = place.clone();
        } else if self.place.file.is_none() {
            self.place.file.clone_from(&place.file);
        }
        self
    }

    /// Puts the subject, such as ``task `align` ``, before the cause.
    #[must_use]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.message = format!("{subject}: {}", self.message).into();
        self
    }

    /// The same error in other words.
    #[must_use]
    pub(crate) fn reworded(self, message: String) -> Self {
        Self { message: message.into(), ..self }
    }

    /// What went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// Where the error lies.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { file, line, column } = &self.place;
        match (file, line, column) {
            (None, 0, _) => {}
            (None, ..) => write!(out, "line {line}: ")?,
            (Some(file), 0, _) => write!(out, "{}: ", file.display())?,
            (Some(file), _, 0) => write!(out, "{}:{line}: ", file.display())?,
            (Some(file), ..) => write!(out, "{}:{line}:{column}: ", file.display())?,
        }
        out.write_str(&self.message)
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (&self.kind, &self.place, &self.message) == (&other.kind, &other.place, &other.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_deref().map(|source| source as _)
    }
}

/// Refuses with `message` unless `holds`.
pub fn ensure(holds: bool, message: impl fmt::Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(message)) }
}
