//! Delimited text as rows of trimmed cells, and the search for its delimiter and header.

use std::ops::Range;

use itertools::Itertools;

use super::heading::among;
use super::{is_number, starts_comment};
use crate::formats::lines::LineIndex;
use crate::{Place, Result};

/// The records that decide the delimiter and the header.
const SAMPLE: usize = 100;

/// All cells in one buffer, so that a million rows cost no million allocations.
#[derive(Clone, Debug)]
pub(super) struct Records {
    text: String,
    /// Where each cell starts, and then where the last one ends.
    bounds: Vec<u32>,
    /// Each record's line and cells. Blank records and blank cells at a record's end are left out.
    records: Vec<(u32, Range<u32>)>,
    /// The line of a quote that swallows the lines after it.
    pub open_quote: Option<usize>,
}

impl Records {
    pub fn new() -> Self {
        Self { text: String::new(), bounds: vec![0], records: Vec::new(), open_quote: None }
    }

    /// Columns of fixed widths, if a rule of dashes under the header marks them, as in the output of `sacct`.
    pub fn ruled(text: &str, origin: &Place, lines: &LineIndex) -> Result<Option<Self>> {
        let filled = || text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        let is_rule = |line: &str| {
            line.contains("- -")
                && line.split_whitespace().all(|run| run.len() > 1 && run.bytes().all(|byte| byte == b'-'))
        };
        let Some((position @ 1.., rule)) = filled().take(SAMPLE).enumerate().find(|(_, line)| is_rule(line)) else {
            return Ok(None);
        };
        let starts = [0]
            .into_iter()
            .chain(rule.match_indices(" -").map(|(gap, _)| gap + 1).filter(|&start| rule[..start].contains('-')));
        let (starts, mut all) = (Vec::from_iter(starts), Self::new());
        for line in filled().skip(position - 1).filter(|&line| line != rule) {
            if starts[1..].iter().any(|&start| start <= line.len() && line.as_bytes()[start - 1] != b' ') {
                return Err(origin.line(lines.of(line)).error("this row does not line up with the dashes above it"));
            }
            let bounds = starts.iter().copied().chain([line.len()]).map(|bound| bound.min(line.len()));
            all.push(lines.of(line), bounds.tuple_windows().map(|(start, end)| line[start..end].trim()));
        }
        Ok(Some(all))
    }

    /// Splits up to `limit` records. With a space for the delimiter, a run of them counts as one.
    pub fn split(text: &str, delimiter: u8, limit: usize, lines: &LineIndex) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let mut reader = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
        let mut all = Self::new();
        let (mut record, mut start) = (csv::StringRecord::new(), 0);
        // Reading valid text from memory, with rows of any width, cannot fail.
        while all.len() < limit && reader.read_record(&mut record).unwrap_or(false) {
            let end = reader.position().byte() as usize;
            let raw = text.get(start..end).unwrap_or_default().trim_start_matches(['\r', '\n']);
            let line = lines.of(raw);
            if record.as_slice().bytes().fold(false, |found, byte| found | matches!(byte, b'\r' | b'\n'))
                && raw.matches('"').count() % 2 == 1
            {
                all.open_quote.get_or_insert(line);
            }
            all.push(line, record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty()).map(trim));
            start = end;
        }
        all
    }

    pub fn push<'c>(&mut self, line: usize, cells: impl Iterator<Item = &'c str>) {
        let first = self.bounds.len() - 1;
        let mut end = first;
        for cell in cells {
            self.text.push_str(cell);
            self.bounds.push(self.text.len() as u32);
            end = if cell.is_empty() { end } else { self.bounds.len() - 1 };
        }
        self.bounds.truncate(end + 1);
        if end > first {
            self.records.push((line as u32, first as u32..end as u32));
        }
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn cell_count(&self) -> usize {
        self.bounds.len()
    }

    pub fn line(&self, record: usize) -> usize {
        self.records[record].0 as usize
    }

    pub fn width(&self, record: usize) -> usize {
        self.records[record].1.len()
    }

    /// Empty past the record's end.
    pub fn cell(&self, record: usize, column: usize) -> &str {
        let cell = self.records[record].1.clone().nth(column).map(|cell| cell as usize);
        cell.map_or("", |cell| &self.text[self.bounds[cell] as usize..self.bounds[cell + 1] as usize])
    }

    pub fn cells(&self, record: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.width(record)).map(move |column| self.cell(record, column))
    }

    pub fn is_comment(&self, record: usize) -> bool {
        let first = self.cell(record, 0);
        first.starts_with("# ") || (starts_comment(first) && self.width(record) == 1)
    }
}

/// Quotes after a space, as in `a, "b"`, are not quotes to a CSV parser, but were meant as such.
fn trim(cell: &str) -> &str {
    if let [b'!'..=b'~', .., b'!'..=b'~'] = cell.as_bytes() {
        return cell;
    }
    let trimmed = cell.trim();
    let unquoted = trimmed.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(trimmed)
}

/// One way to read a file, and how well it fits.
pub(super) struct Dialect {
    pub delimiter: u8,
    /// The index of the header among the records.
    pub header: usize,
    /// The known headings in the header, and then the rows that it splits without overflowing.
    pub fit: (usize, usize),
}

impl Dialect {
    pub fn detect(text: &str, known: &[&str], lines: &LineIndex) -> Self {
        let is_known = among(known);
        let with = |delimiter| Self::of(&Records::split(text, delimiter, SAMPLE, lines), delimiter, &is_known);
        // On a tie the rarer character wins: a comma may be a decimal mark.
        let better = |best: Self, next: Self| if next.fit > best.fit { next } else { best };
        let best = [b';', b'|', b','].map(with).into_iter().fold(with(b'\t'), better);
        if best.fit == (0, 0) { better(best, with(b' ')) } else { best }
    }

    fn of(sample: &Records, delimiter: u8, is_known: &impl Fn(&str) -> bool) -> Self {
        const HEADINGS_TRIED: usize = 200;
        if sample.len() == 0 {
            return Self { delimiter, header: 0, fit: (0, 0) };
        }
        let data = || (0..sample.len()).filter(|&record| !sample.is_comment(record));
        let mut widths: Vec<usize> = data().map(|record| sample.width(record)).collect();
        widths.sort_unstable();
        let usual = widths.get(widths.len() / 2).copied().unwrap_or(0);
        let first_full = data().find(|&record| sample.width(record) >= usual).unwrap_or(0);
        let matches = |record| sample.cells(record).take(HEADINGS_TRIED).filter(|cell| is_known(cell)).count();
        let is_data = |record| record != first_full && sample.cells(record).any(is_number);
        let candidates = (0..sample.len()).filter(|&record| !is_data(record)).rev();
        // Of equals, the first that is wide enough to head the rows.
        let rank = |record| (matches(record), sample.width(record) >= usual, !sample.is_comment(record));
        let header = candidates.max_by_key(|&record| rank(record)).unwrap_or(0);
        let split = (header..sample.len()).filter(|&record| (2..=sample.width(header)).contains(&sample.width(record)));
        Self { delimiter, header, fit: (matches(header), split.count()) }
    }
}
