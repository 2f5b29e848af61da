//! Price lists as clouds publish them: a table with a row for each type of VM, or for each type and zone.

mod columns;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use self::columns::{Columns, Headings, Offer, stated_column};
use super::hardware::speed_note;
use super::names::Names;
use super::table::{Column, Row, Table};
use crate::document::{Node, Value};
use crate::error::ensure;
use crate::model::units::{Rate, Seconds};
use crate::model::{Hardware, REFERENCE_MIPS, VmType};
use crate::text::{count, excerpt, list};
use crate::{Error, Result};

/// Seconds. The large clouds bill by the second with this minimum, and take about as long to boot a VM.
const MINUTE: f64 = 60.0;

/// A price list, and which of its types may be rented.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PriceListSpec {
    /// The table.
    file: String,
    /// Only the rows that have these values in these columns.
    #[serde(default, rename = "where")]
    #[schemars(with = "Option<IndexMap<String, Names>>", !default)]
    wanted: IndexMap<String, Vec<String>>,
    /// Only the types whose names fit one of these globs.
    #[serde(default, rename = "match")]
    #[schemars(with = "Option<Names>", !default)]
    matching: Vec<String>,
    /// None of the types whose names fit one of these globs.
    #[serde(default)]
    #[schemars(with = "Option<Names>", !default)]
    exclude: Vec<String>,
    /// The headings of the columns, where they are not the usual ones.
    #[serde(default)]
    #[schemars(with = "Option<Headings>", !default)]
    columns: Headings,
    /// The speed of every type's cores, or a speed for each glob.
    #[schemars(with = "Option<Speeds>")]
    speed: Option<Node>,
    /// The time that every type takes to boot; 60 s by default.
    boot: Option<Seconds>,
    /// Every type's link.
    bandwidth: Option<Rate>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[allow(dead_code, reason = "it only describes a schema")]
enum Speeds {
    All(f64),
    ByGlob(IndexMap<String, f64>),
}

/// Whether a hardware file is a price list, and not YAML.
pub(super) fn is_price_list(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["csv", "tsv"].iter().any(|own| ending.eq_ignore_ascii_case(own)))
}

/// Hardware that rents every usable type in a list.
pub(super) fn read(path: &Path) -> Result<Hardware> {
    PriceListSpec::default().read(path)
}

/// The same for a `rent` that is a path, or a map with a `file`.
pub(super) fn from_node(node: &Node) -> Result<Hardware> {
    let spec = match node.text() {
        Some(file) => PriceListSpec { file: file.to_owned(), ..PriceListSpec::default() },
        None => node.decode()?,
    };
    spec.read(&node.place.resolve(&spec.file)).map_err(|error| error.at(&node.place))
}

impl PriceListSpec {
    fn read(&self, path: &Path) -> Result<Hardware> {
        let table = Table::read(path, &self.columns.known())?;
        let columns = Columns::find(&table, &self.columns)?;
        let mut listing = Listing::default();
        for row in self.rows(&table, &columns.name)? {
            listing.add(row, &table, &columns)?;
        }
        let left_out = listing.left_out();
        if listing.types.is_empty() {
            let cause = left_out.map_or_else(String::new, |left_out| format!(": {left_out}"));
            return Err(table.place().error(format!("the price list has no type to rent{cause}")));
        }
        let (speeds, offered, mut unrated) = (self.speeds()?, count(listing.types.len(), "type"), 0);
        let mut notes = vec![match left_out {
            Some(left_out) => format!("the price list offers {offered}; {left_out}"),
            None => format!("the price list offers {offered}"),
        }];
        let vm_type = |(_, Offer { mut vm_type, speed, boot })| {
            let vm = &mut vm_type.vm;
            let speed = speeds.iter().find(|(glob, _)| fits(glob, &vm.name)).map(|&(_, speed)| speed).or(speed);
            unrated += usize::from(speed.is_none());
            vm.mips = speed.unwrap_or(1.0) * REFERENCE_MIPS;
            vm.boot = self.boot.map(|boot| boot.0).or(boot).unwrap_or(MINUTE);
            vm.bandwidth = self.bandwidth.map_or(vm.bandwidth, |rate| rate.0);
            VmType { unknown_bandwidth: vm.bandwidth.is_infinite(), ..vm_type }
        };
        let rent: Arc<[VmType]> = listing.types.into_values().map(vm_type).collect();
        let unsized_types = rent.iter().filter(|offer| offer.vm.ram.is_infinite()).count();
        notes.extend((unsized_types > 0).then(|| {
            format!("the price list gives no memory for {}: any amount is taken to fit", count(unsized_types, "type"))
        }));
        notes.extend((!listing.uneven.is_empty()).then(|| {
            format!("zones differ in the price of {}: the highest is taken", count(listing.uneven.len(), "type"))
        }));
        notes.extend(columns.note(&table).into_iter().chain(speed_note(unrated)));
        Ok(Hardware { rent, billing: Some(1.0), minimum_billing: MINUTE, notes, ..Hardware::default() })
    }

    /// The rows that `where`, `match` and `exclude` leave.
    fn rows<'t>(&self, table: &'t Table, name: &Column) -> Result<Vec<Row<'t>>> {
        let mut rows = Vec::from_iter(table.rows());
        for (heading, values) in &self.wanted {
            let column = stated_column(table, heading)?;
            let has = |row: &Row, value: &String| row.text(&column).eq_ignore_ascii_case(value);
            if let Some(value) = values.iter().find(|value| !table.rows().any(|row| has(&row, value))) {
                let known = table.rows().map(|row| row.text(&column)).unique();
                return Err(Error::unknown("value", value, known).about(format_args!("column `{heading}`")));
            }
            rows.retain(|row| values.iter().any(|value| has(row, value)));
        }
        let globs = |texts: &[String]| texts.iter().map(|text| glob(text)).collect::<Result<Vec<_>>>();
        let (matching, excluded) = (globs(&self.matching)?, globs(&self.exclude)?);
        if let Some(idle) = matching.iter().find(|glob| !table.rows().any(|row| fits(glob, row.text(name)))) {
            let example = table.rows().next().map_or("", |row| row.text(name));
            return Err(Error::new(format!(
                "`{idle}` matches no type: they have names such as `{}`",
                excerpt(example)
            )));
        }
        let any = |globs: &[Pattern], row: &Row| globs.iter().any(|glob| fits(glob, row.text(name)));
        rows.retain(|row| (matching.is_empty() || any(&matching, row)) && !any(&excluded, row));
        let is_emptied = rows.is_empty() && table.rows().len() > 0;
        ensure(!is_emptied, "`where`, `match` and `exclude` leave no row of the price list").map(|()| rows)
    }

    fn speeds(&self) -> Result<Vec<(Pattern, f64)>> {
        let speeds = match &self.speed {
            None => IndexMap::new(),
            Some(node @ Node { value: Value::Map(_), .. }) => node.decode()?,
            Some(node) => [("*".to_owned(), node.decode()?)].into(),
        };
        ensure(speeds.values().all(|&speed: &f64| speed > 0.0), "`speed` must be above 0")?;
        speeds.into_iter().map(|(text, speed)| Ok((glob(&text)?, speed))).collect()
    }
}

fn glob(text: &str) -> Result<Pattern> {
    Pattern::new(text).map_err(|error| Error::new(format!("`{}` is no glob: {}", excerpt(text), error.msg)))
}

fn fits(glob: &Pattern, name: &str) -> bool {
    glob.matches_with(name, MatchOptions { case_sensitive: false, ..MatchOptions::new() })
}

/// The types in the rows read so far.
#[derive(Default)]
struct Listing<'t> {
    /// Each with the row that it comes from.
    types: IndexMap<&'t str, (Row<'t>, Offer)>,
    /// The first row for each type and zone, and its price.
    zones: HashMap<(&'t str, &'t str), (Row<'t>, f64)>,
    /// The types whose price differs by zone.
    uneven: HashSet<&'t str>,
    burstable: HashSet<&'t str>,
    unpriced: usize,
    incomplete: usize,
}

impl<'t> Listing<'t> {
    fn add(&mut self, row: Row<'t>, table: &Table, columns: &Columns) -> Result<()> {
        let name = row.text(&columns.name);
        let Some(price) = columns.price(row)? else {
            self.unpriced += 1;
            return Ok(());
        };
        let Some(cores) = columns.cores(row)? else {
            self.incomplete += 1;
            return Ok(());
        };
        if columns.is_burstable(row, cores) {
            self.burstable.insert(name);
            return Ok(());
        }
        let text = |row: Row<'t>, column: &Option<Column>| column.as_ref().map_or("", |column| row.text(column));
        let known = self.types.get(name).map(|(first, offer)| (*first, offer.vm_type.vm.price));
        if let Some((first, _)) = known.filter(|&(first, _)| text(first, &columns.region) != text(row, &columns.region))
        {
            return Err(ambiguous(first, row, "in several regions", columns.region.clone(), table, columns));
        }
        let (first, in_zone) = *self.zones.entry((name, text(row, &columns.zone))).or_insert((row, price));
        if in_zone != price {
            let mut others = (0..table.headings().count()).map(|index| table.column_at(index));
            let is_label = |column: &Column| row.text(column).starts_with(char::is_alphabetic);
            let telling = others.find(|column| first.text(column) != row.text(column) && is_label(column));
            return Err(ambiguous(first, row, "more than once", telling, table, columns));
        }
        let before = known.and_then(|(_, price)| price);
        self.uneven.extend(before.is_some_and(|before| before != price).then_some(name));
        if before.is_none_or(|before| before < price) {
            self.types.insert(name, (row, columns.offer(row, cores, price)?));
        }
        Ok(())
    }

    fn left_out(&self) -> Option<String> {
        let kinds = [
            (self.unpriced, "row", " with no price"),
            (self.incomplete, "row", " with no name or no cores"),
            (self.burstable.len(), "burstable type", ", which cannot run at full load for long"),
        ];
        let kinds = kinds.into_iter().filter(|&(number, ..)| number > 0);
        let kinds = list(kinds.map(|(number, noun, why)| count(number, noun) + why));
        (!kinds.is_empty()).then(|| format!("left out: {kinds}"))
    }
}

/// The error for two rows of one type, which the `telling` column tells apart.
fn ambiguous(first: Row, row: Row, how: &str, telling: Option<Column>, table: &Table, columns: &Columns) -> Error {
    let remedy = telling.map_or_else(
        || "remove one".to_owned(),
        |column| {
            let (heading, value) = (table.heading(&column), first.text(&column));
            format!("choose with `where`, as in `rent: {{file: ..., where: {{{heading}: {value}}}}}`")
        },
    );
    let (name, line) = (excerpt(row.text(&columns.name)), first.place().line);
    row.place().error(format!("type `{name}` is priced {how}, here and on line {line}: {remedy}"))
}
