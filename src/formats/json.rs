//! Large JSON files, read straight into types.

use std::borrow::Cow;

use serde::Deserialize;

use crate::{Error, Place, Result};

/// A string that stays a slice of the file unless it has escapes.
#[derive(Deserialize)]
pub(super) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str, origin: &Place) -> Result<T> {
    serde_json::from_str(text).map_err(|error| located(&error, origin))
}

pub(super) fn located(error: &serde_json::Error, origin: &Place) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let kind = if error.is_data() { "" } else { "invalid JSON: " };
    origin.position(error.line(), error.column()).error(format!("{kind}{cause}"))
}
