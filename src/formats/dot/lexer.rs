//! The tokens of Graphviz's DOT language.

use std::borrow::Cow;
use std::fmt;

use crate::text::excerpt;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A name, a number or a keyword.
    Word(&'a str),
    /// Text in quotes or angle brackets, which is never a keyword.
    Quoted(Cow<'a, str>),
    Mark(&'static str),
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(text) | Self::Mark(text) => write!(out, "`{}`", excerpt(text)),
            Self::Quoted(text) => write!(out, "`\"{}\"`", excerpt(text)),
            Self::End => out.write_str("the end of the file"),
        }
    }
}

/// `text` without the blanks and comments that it starts with.
pub(in crate::formats) fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        if text.starts_with("//") || text.starts_with('#') {
            text = &text[text.find(['\n', '\r']).unwrap_or(text.len())..];
        } else if let Some((_, rest)) = text.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            text = rest;
        } else {
            return text;
        }
    }
}

/// The token that `text` starts with, and the rest.
pub(super) fn token(text: &str) -> Result<(Token<'_>, &str)> {
    const MARKS: [&str; 11] = ["->", "--", "{", "}", "[", "]", "=", ";", ",", ":", "+"];
    if let Some(mark) = MARKS.into_iter().find(|&mark| text.starts_with(mark)) {
        return Ok((Token::Mark(mark), &text[mark.len()..]));
    }
    match text.as_bytes() {
        [] => Ok((Token::End, text)),
        [b'"', ..] => quoted(&text[1..]),
        [b'<', ..] => html(text),
        [b'/', b'*', ..] => Err(Error::new("this comment is never closed")),
        _ => match text.split_at(word_length(text)) {
            ("", _) => Err(Error::new(format!("unexpected `{}`", excerpt(text.lines().next().unwrap_or_default())))),
            (word, rest) => Ok((Token::Word(word), rest)),
        },
    }
}

fn word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_number = matches!(bytes[0], b'0'..=b'9' | b'.' | b'-');
    let ends = |&(index, letter): &(usize, char)| match letter {
        '_' | '.' => false,
        '-' if index == 0 => false,
        '-' | '+' => !(is_number && matches!(bytes[index - 1..], [b'e' | b'E', _, b'0'..=b'9', ..])),
        _ => letter.is_whitespace() || (letter.is_ascii() && !letter.is_ascii_alphanumeric()),
    };
    text.char_indices().find(ends).map_or(text.len(), |(index, _)| index)
}

fn quoted(text: &str) -> Result<(Token<'_>, &str)> {
    let mut escaped = false;
    let end = text.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    let end = end.ok_or_else(|| Error::new("this quote is never closed"))?;
    let value = match &text[..end] {
        inner if inner.contains('\\') => inner.replace("\\\"", "\"").replace("\\\r\n", "").replace("\\\n", "").into(),
        inner => inner.into(),
    };
    Ok((Token::Quoted(value), &text[end + 1..]))
}

fn html(text: &str) -> Result<(Token<'_>, &str)> {
    let mut depth = 0_isize;
    let end = text.bytes().position(|byte| {
        depth += isize::from(byte == b'<') - isize::from(byte == b'>');
        depth == 0
    });
    let end = end.ok_or_else(|| Error::new("this `<` is never closed"))?;
    Ok((Token::Quoted(text[1..end].into()), &text[end + 1..]))
}
