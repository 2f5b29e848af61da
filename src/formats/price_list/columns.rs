//! The columns of a price list, and what their cells say of a type.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Result;
use crate::formats::table::heading::normal;
use crate::formats::table::{Column, Row, Table, is_missing};
use crate::model::units::{Decimal, Measure, Megabytes, Price, Rate, Seconds, split_number};
use crate::model::{REFERENCE_MIPS, Resources, Vm, VmType};

// The usual headings, the likeliest to be meant first.
const NAME: &str = "api name, instance type, machine type, arm sku name, vm type, vm size, instance name, name, instance, \
    type, sku, size, flavor, plan, vm";
const CORES: &str = "vcpus, vcpu, cores, cpus, cpu, vcores, cpu cores, number of cores, guest cpus, virtual cpus";
const PRICE: &str = "on demand, linux on demand, linux on demand cost, on demand cost, on demand price, \
    on demand hourly rate, pay as you go, linux pay as you go cost, price per hour, price hour, price h, cost per hour, \
    hourly price, hourly cost, hourly rate, price, linux price, retail price, price per unit, cost, hourly, per hour, \
    hour, hr, usd, usd h, eur, eur h";
const RAM: &str = "instance memory, memory, ram, mem, memory gib, memory gb, memory mib, memory mb, ram gib, ram gb";
const BANDWIDTH: &str = "network performance, bandwidth, network bandwidth, network";
const GPUS: &str = "accelerator count, gpus, gpu count, gpu, accelerators";

/// Accelerators that cannot run a GPU's programs.
const NOT_GPUS: [&str; 5] = ["inferentia", "trainium", "tpu", "gaudi", "fpga"];
/// Google's types that share a core.
const SHARED_CORE: [&str; 5] = ["e2-micro", "e2-small", "e2-medium", "f1-micro", "g1-small"];
/// No VM has fewer MB, so a column with a smaller bare number counts GiB.
const LEAST_MEGABYTES: f64 = 128.0;
const GIBIBYTE: f64 = 1073.741824;

/// The heading of each column.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Headings {
    name: Option<String>,
    cores: Option<String>,
    price: Option<String>,
    ram: Option<String>,
    bandwidth: Option<String>,
    gpu: Option<String>,
    architecture: Option<String>,
    speed: Option<String>,
    region: Option<String>,
    zone: Option<String>,
}

impl Headings {
    /// Those that tell the header from a title.
    pub fn known(&self) -> Vec<&str> {
        let stated = [&self.name, &self.cores, &self.price].into_iter().flatten().map(String::as_str);
        stated.chain([NAME, CORES, PRICE, RAM].into_iter().flat_map(|usual| usual.split(", "))).collect()
    }
}

/// A column that the user names. Its very heading comes first, so that `Price (spot)` is not `Price (on demand)`.
pub(super) fn stated_column(table: &Table, heading: &str) -> Result<Column> {
    let exact = table.headings().position(|own| own == heading);
    exact.map_or_else(|| table.require(&[heading]), |index| Ok(table.column_at(index)))
}

/// A type, with what only some lists give.
pub(super) struct Offer {
    pub vm_type: VmType,
    pub speed: Option<f64>,
    pub boot: Option<f64>,
}

/// What the bare numbers in a column of memory count.
#[derive(Clone, Copy)]
struct RamUnit {
    megabytes: f64,
    is_guessed: bool,
}

impl RamUnit {
    /// By the heading's end, however it is cased or split, as in `MEMORYGIB`. Else GiB, if they are too small for MB.
    fn of(table: &Table, ram: &Column) -> Option<Self> {
        let heading = normal(table.heading(ram));
        let units = [("gib", GIBIBYTE), ("gb", 1000.0), ("mib", GIBIBYTE / 1024.0), ("mb", 1.0)];
        if let Some((_, megabytes)) = units.into_iter().find(|(unit, _)| heading.ends_with(unit)) {
            return Some(Self { megabytes, is_guessed: false });
        }
        let is_small = |row: Row| row.number(ram).is_ok_and(|amount| amount > 0.0 && amount < LEAST_MEGABYTES);
        let is_guessed = matches!(table.scale(ram, Megabytes::MEASURE), Ok(None)) && table.rows().any(is_small);
        is_guessed.then_some(Self { megabytes: GIBIBYTE, is_guessed })
    }
}

pub(super) struct Columns {
    pub name: Column,
    pub region: Option<Column>,
    pub zone: Option<Column>,
    cores: Column,
    price: Column,
    ram: Option<Column>,
    ram_unit: Option<RamUnit>,
    bandwidth: Option<Column>,
    gpus: Option<Column>,
    accelerator: Option<Column>,
    architecture: Option<Column>,
    speed: Option<Column>,
    boot: Option<Column>,
    max: Option<Column>,
    burstable: Option<Column>,
}

impl Columns {
    pub fn find(table: &Table, stated: &Headings) -> Result<Self> {
        let find = |stated: &Option<String>, usual: &str, measure: Option<Measure>| match stated {
            Some(heading) => stated_column(table, heading).map(Some),
            None => {
                let first = |name: &str| table.find_all(&[name], measure).map(|mut found| found.pop()).transpose();
                usual.split(", ").find_map(first).transpose()
            }
        };
        let require = |key: &str, stated, usual, measure| {
            find(stated, usual, measure)?.ok_or_else(|| {
                let remedy = format!("name it with `rent: {{file: ..., columns: {{{key}: HEADING}}}}`");
                table.place().error(format!("no column gives a type's {key}: {remedy}; {}", table.listed_headings()))
            })
        };
        let name = require("name", &stated.name, NAME, None)?;
        let cores = require("cores", &stated.cores, CORES, None)?;
        let price = require("price", &stated.price, PRICE, Some(Price::MEASURE))?;
        if table.heading(&price).to_lowercase().contains("month") && table.scale(&price, Price::MEASURE)?.is_none() {
            return Err(table
                .place()
                .error("prices are taken by the hour, unless their heading ends in `(per month)`"));
        }
        let ram = find(&stated.ram, RAM, Some(Megabytes::MEASURE))?;
        let ram_unit = ram.as_ref().and_then(|ram| RamUnit::of(table, ram));
        Ok(Self {
            name,
            cores,
            price,
            ram,
            ram_unit,
            region: find(&stated.region, "region, arm region name, region code, location", None)?,
            zone: find(&stated.zone, "availability zone, zone", None)?,
            bandwidth: find(&stated.bandwidth, BANDWIDTH, Some(Rate::MEASURE))?,
            gpus: find(&stated.gpu, GPUS, None)?,
            accelerator: table.column(&["accelerator name", "gpu model", "gpu name", "gpu type"])?,
            architecture: find(&stated.architecture, "architecture, arch, cpu architecture", None)?,
            speed: find(&stated.speed, "speed", None)?,
            boot: table.time_column(&["boot"])?,
            max: table.column(&["max"])?,
            burstable: table.column(&["burstable"])?,
        })
    }

    /// What was assumed.
    pub fn note(&self, table: &Table) -> Option<String> {
        let ram = self.ram.as_ref().filter(|_| self.ram_unit.is_some_and(|unit| unit.is_guessed))?;
        Some(format!("the column `{}` has no unit, and is read as GiB", table.heading(ram)))
    }

    /// None for a word such as `unavailable`, and for the 0 that some lists put in its place.
    pub fn price(&self, row: Row) -> Result<Option<f64>> {
        let price = if has_figure(row.text(&self.price)) { row.amount(&self.price, Price::MEASURE)? } else { None };
        Ok(price.filter(|&price| price > 0.0))
    }

    /// None in a row that describes no VM.
    pub fn cores(&self, row: Row) -> Result<Option<f64>> {
        let name = row.text(&self.name);
        let is_vm = !is_missing(name) && !name.eq_ignore_ascii_case("total") && has_figure(row.text(&self.cores));
        let cores = is_vm.then(|| leading_number(row, &self.cores)).transpose()?;
        match cores.filter(|&cores| cores != 0.0) {
            Some(cores) if cores < 0.0 || cores > u32::MAX.into() || (cores > 1.0 && cores.fract() != 0.0) => {
                Err(row.error(&self.cores, format_args!("{cores} is no number of cores")))
            }
            cores => Ok(cores),
        }
    }

    /// By a mark in the list, or by the clouds' own names: `t3a.large`, `Standard_B2s`, `e2-micro`.
    pub fn is_burstable(&self, row: Row, cores: f64) -> bool {
        let name = row.text(&self.name).to_ascii_lowercase();
        let series = |prefix| name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric));
        let is_yes = |cell: &str| ["yes", "true", "1"].iter().any(|yes| cell.eq_ignore_ascii_case(yes));
        cores < 1.0
            || ["burst", "shared"].iter().any(|mark| row.text(&self.cores).to_ascii_lowercase().contains(mark))
            || self.burstable.as_ref().is_some_and(|column| is_yes(row.text(column)))
            || (series("t") && name.split_once('.').is_some_and(|(_, size)| is_amazon_size(size)))
            || series("standard_b")
            || SHARED_CORE.contains(&&*name)
    }

    pub fn offer(&self, row: Row, cores: f64, price: f64) -> Result<Offer> {
        let number = |column: &Option<Column>| column.as_ref().map_or(Ok(None), |column| row.optional_number(column));
        let amount = |column: &Option<Column>, of| column.as_ref().map_or(Ok(None), |column| row.amount(column, of));
        let ram = match self.ram.as_ref().and_then(|ram| row.number(ram).ok()).zip(self.ram_unit) {
            Some((number, unit)) => Some(number * unit.megabytes),
            None => amount(&self.ram, Megabytes::MEASURE)?,
        };
        let vm = Vm {
            cores: cores as u32,
            ram: ram.unwrap_or(f64::INFINITY),
            resources: self.resources(row),
            bandwidth: self.bandwidth.as_ref().and_then(|column| sustained(row, column)).unwrap_or(f64::INFINITY),
            price: Some(price),
            place: row.place(),
            ..Vm::new(row.text(&self.name), REFERENCE_MIPS)
        };
        let (max, architecture) = (number(&self.max)?.map(|max| max as u32), cell(row, &self.architecture));
        Ok(Offer {
            vm_type: VmType { max, architecture: architecture.map(String::from), ..VmType::new(vm) },
            speed: number(&self.speed)?,
            boot: amount(&self.boot, Seconds::MEASURE)?,
        })
    }

    /// Accelerators count as `gpu`, and under their model's name.
    fn resources(&self, row: Row) -> Resources {
        let number = self.gpus.as_ref().and_then(|column| leading_number(row, column).ok()).unwrap_or(0.0);
        let model = cell(row, &self.accelerator);
        let is_gpu = model.is_none_or(|model| NOT_GPUS.iter().all(|other| !model.to_lowercase().contains(other)));
        Resources::of(is_gpu.then_some("gpu").into_iter().chain(model).map(|name| (name, number)))
    }
}

fn cell<'t>(row: Row<'t>, column: &Option<Column>) -> Option<&'t str> {
    column.as_ref().map(|column| row.text(column)).filter(|text| !is_missing(text))
}

fn has_figure(cell: &str) -> bool {
    cell.contains(|letter: char| letter.is_ascii_digit())
}

fn is_amazon_size(size: &str) -> bool {
    ["nano", "micro", "small", "medium", "large"].iter().any(|own| size.ends_with(own))
}

/// The 2 of `2 vCPUs`.
fn leading_number(row: Row, column: &Column) -> Result<f64> {
    row.number(column).or_else(|error| Decimal::Point.parse(split_number(row.text(column)).0).map_err(|_| error))
}

/// MB/s, from a rate or from `25 Gigabit`. `4x 100 Gigabit` counts one card; `Up to 10 Gigabit` and `High` give none.
fn sustained(row: Row, column: &Column) -> Option<f64> {
    let cell = row.text(column);
    let card =
        cell.split_once('x').filter(|(cards, _)| cards.trim().parse::<u32>().is_ok()).map_or(cell, |(_, one)| one);
    let in_bits = || card.ends_with("bit").then(|| format!("{card}/s").parse().ok()).flatten().map(|Rate(rate)| rate);
    row.amount(column, Rate::MEASURE).ok().flatten().or_else(in_bits).filter(|&rate| rate > 0.0)
}
