//! Lines of bare numbers, under an optional title.

use crate::formats::lines::filled_lines;
use crate::formats::table::heading::{among, is_named};
use crate::formats::table::{is_missing, is_number, starts_comment};
use crate::model::units::Decimal;

/// What parts the cells of a line, besides tabs, semicolons and bars.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parting {
    /// Nothing: spaces group digits, as in `15 000`.
    Nothing,
    /// Spaces: a comma is inside a number.
    Spaces,
    SpacesAndCommas,
}

impl Parting {
    fn cells(self, line: &str) -> impl Iterator<Item = &str> + Clone {
        let mut quoted = false;
        let parts = line.split(move |mark| match mark {
            _ if mark == '"' || quoted => {
                quoted ^= mark == '"';
                false
            }
            ' ' => self != Self::Nothing,
            ',' => self == Self::SpacesAndCommas,
            _ => matches!(mark, '\t' | ';' | '|'),
        });
        parts.map(|cell| cell.trim_matches(['"', ',', ' '])).filter(|cell| !cell.is_empty())
    }
}

fn all_cells(line: &str) -> impl Iterator<Item = &str> + Clone {
    Parting::SpacesAndCommas.cells(line)
}

fn data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    filled_lines(text)
        .filter(|(_, line)| !starts_comment(line) && !line.starts_with("sep=") && all_cells(line).next().is_some())
}

/// Whether a line is meant as numbers. A typo, a gap or a NaN counts, so that it is refused and not passed over.
fn is_numeric(line: &str) -> bool {
    let is_float = |cell: &str| cell.parse::<f64>().is_ok();
    let has_word = line.split(|letter: char| !letter.is_alphabetic()).any(|word| word.len() > 2 && !is_float(word));
    let first = all_cells(line).next().unwrap_or_default();
    let starts_number = first.starts_with(|start: char| start.is_ascii_digit() || "+-−.".contains(start));
    let is_gap = is_missing(first) || first.starts_with('#');
    is_gap || (!has_word && (is_float(first) || starts_number))
}

/// The lines of text above the first numbers, if numbers come soon.
fn count_titles(text: &str) -> Option<usize> {
    const MOST_TITLES: usize = 20;
    data_lines(text).take(MOST_TITLES).position(|(_, line)| is_numeric(line))
}

fn headings(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t', '|']).map(|heading| heading.trim().trim_matches('"'))
}

/// Whether the text is numbers under at most a title, and not a table: no line above them has a `known` heading,
/// or a heading for each of several columns.
pub(in crate::formats) fn is_bare_numbers(text: &str, known: &[&str]) -> bool {
    let Some((line, first_row)) = count_titles(text).and_then(|titles| data_lines(text).nth(titles)) else {
        return false;
    };
    let widths = [all_cells(first_row).count(), Parting::Spaces.cells(first_row).count()];
    let is_known = among(known);
    let titles = || filled_lines(text).take_while(|&(above, _)| above < line).take(100).map(|(_, title)| title);
    let heads_row = |title: &str| {
        let counts = [headings(title.trim_end_matches([',', ';'])).count(), all_cells(title).count()];
        counts.iter().any(|count| *count > 1 && widths.contains(count))
            && !title.starts_with('#')
            && !title.starts_with("sep=")
    };
    !titles().any(|title| headings(title).take(200).any(&is_known)) && !titles().last().is_some_and(heads_row)
}

/// Lines split into cells.
pub(super) struct Grid<'a> {
    /// The last line of text above the numbers.
    pub title: Option<(usize, &'a str)>,
    pub lines: Vec<(usize, &'a str)>,
    pub parting: Parting,
}

impl<'a> Grid<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lines: Vec<_> = data_lines(text).collect();
        // Rows may have a label before their numbers.
        let has_figures = |(_, line): &(usize, &str)| all_cells(line).nth(1).is_some_and(is_numeric);
        let titles = count_titles(text).or_else(|| lines.iter().position(has_figures)).unwrap_or(0);
        let title = lines.drain(..titles).next_back();
        let mut grid = Self { title, lines, parting: Parting::Spaces };
        if text.contains(',') && grid.commas_must_part() {
            grid.parting = Parting::SpacesAndCommas;
        } else if grid.lines.iter().any(|(_, line)| line.contains(" 0") && has_padding(line))
            && grid.lines_are_numbers()
        {
            grid.parting = Parting::Nothing;
        }
        grid
    }

    /// Some commas fit in no number, or would be decimal marks beside decimal points.
    fn commas_must_part(&self) -> bool {
        let shows = |mark| self.cells().any(|cell| Decimal::shown_by([cell].into_iter()) == mark);
        self.cells().any(|cell| cell.contains(',') && !is_number(cell))
            || (shows(Decimal::Comma) && shows(Decimal::Point))
    }

    pub fn lines_are_numbers(&self) -> bool {
        self.lines.iter().all(|(_, line)| is_number(line.trim_matches('"')))
    }

    /// If every line, such as `14,16`, is both one number and a row of equally many: how many.
    pub fn width_if_commas_part(&self) -> Option<usize> {
        let width = all_cells(self.lines.first()?.1).count();
        let is_both = |line: &str| line.contains(',') && is_number(line) && all_cells(line).count() == width;
        self.lines.iter().all(|(_, line)| is_both(line) && !has_padding(line)).then_some(width)
    }

    /// Whether the first cells of three or more rows count up from 0 or 1.
    pub fn is_indexed(&self, parting: Parting) -> bool {
        let firsts = || self.lines.iter().filter_map(|(_, line)| parting.cells(line).next());
        self.lines.len() > 2 && (counts_up(firsts(), 0) || counts_up(firsts(), 1))
    }

    /// Whether each row starts with a name, or the header puts `task` or nothing above the first column.
    pub fn is_labelled(&self) -> bool {
        let heads_labels = |(_, title): (usize, &str)| {
            let first = headings(title).next().and_then(|heading| heading.split(' ').next()).unwrap_or_default();
            first.is_empty() || ["task", "task id", "job", "id", "name"].iter().any(|name| is_named(first, name, None))
        };
        self.title.is_some_and(heads_labels)
            || self.lines.iter().all(|(_, line)| !is_numeric(all_cells(line).next().unwrap_or_default()))
    }

    /// Takes a first row of `0 1 2 ...`, which numbers the machines, for the header.
    pub fn take_numbered_header(&mut self) {
        let is_header =
            |line: &str| counts_up(all_cells(line), 0) && (all_cells(line).count() > 2 || line.starts_with([',', ';']));
        if self.lines.len() > 1 && is_header(self.lines[0].1) {
            self.title = Some(self.lines.remove(0));
        }
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = (usize, impl Iterator<Item = &'a str> + Clone)> + Clone {
        self.lines.iter().map(|&(number, line)| (number, self.parting.cells(line)))
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a str> {
        self.rows().flat_map(|(_, cells)| cells)
    }
}

/// A cell such as `000` is the tail of a number, not a number of its own.
fn has_padding(line: &str) -> bool {
    all_cells(line).any(|cell| matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]))
}

fn counts_up<'c>(cells: impl Iterator<Item = &'c str>, from: usize) -> bool {
    (from..).zip(cells).all(|(number, cell)| cell.parse() == Ok(number))
}
