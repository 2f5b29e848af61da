//! Arrivals that are drawn from a seed.

use serde::Deserialize;

use super::Transaction;
use crate::Result;
use crate::document::Node;
use crate::error::ensure;
use crate::formats::MAX_TASKS;
use crate::model::units::{Count, Seconds};
use crate::search::{Rng, Seed, roulette};

/// `arrivals: {count, rate, mix, bursts}`: a Poisson stream.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Poisson {
    count: Count,
    rate: Node,
    #[serde(default)]
    mix: Node,
    bursts: Option<Bursts>,
}

/// For the first `lasting` of `every`, transactions come `factor` times as fast as in the rest.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Bursts {
    every: Seconds,
    lasting: Seconds,
    factor: f64,
}

impl Poisson {
    /// The transactions, in order of arrival.
    pub fn draw(&self, templates: &[&str], seed: Seed) -> Result<Vec<Transaction>> {
        let in_range = (1..=MAX_TASKS as u64).contains(&self.count.0);
        ensure(in_range, format_args!("`count` must be from 1 to the limit of {MAX_TASKS}"))?;
        let rate = per_second(&self.rate).map_err(|error| error.at(&self.rate.place))?;
        let mix = Mix::read(&self.mix, templates)?;
        self.bursts.map(Bursts::validate).transpose()?;
        let (mut rng, mut steady) = (Rng::new(seed), 0.0);
        let transaction = |number| {
            let arrival = self.bursts.map_or(steady, |bursts| bursts.warp(steady));
            steady += rng.exponential() / rate;
            Transaction { arrival, template: mix.draw(&mut rng), number }
        };
        Ok((0..self.count.0 as u32).map(transaction).collect())
    }
}

impl Bursts {
    fn validate(self) -> Result<()> {
        let fits = self.lasting.0 >= 1e-9 && self.lasting.0 < self.every.0;
        ensure(fits, "bursts need a `lasting` above 0 and below `every`")?;
        ensure((1.0..=1e9).contains(&self.factor), "bursts need a `factor` from 1 to 1e9")
    }

    /// Moves a steady arrival within its period, which keeps the mean rate and the order.
    fn warp(self, steady: f64) -> f64 {
        let Self { every: Seconds(every), lasting: Seconds(lasting), factor } = self;
        let (phase, in_burst) = (steady % every, lasting * factor);
        let at_calm_rate = phase / every * (in_burst + every - lasting);
        steady - phase + if at_calm_rate < in_burst { at_calm_rate / factor } else { lasting + at_calm_rate - in_burst }
    }
}

/// Reads `0.5`, `30/min` or `100 / 2 h`.
fn per_second(rate: &Node) -> Result<f64> {
    let text: &str = rate.decode()?;
    let (number, span) = text.split_once('/').or(text.split_once(" per ")).unwrap_or((text, "s"));
    let span = span.trim();
    let Seconds(span) = span.parse().or_else(|_| format!("1 {span}").parse())?;
    let rate = crate::model::units::Decimal::Unknown.parse(number.trim())? / span;
    ensure((1e-15..=1e15).contains(&rate), "`rate` must be from 1e-15 to 1e15 transactions a second")?;
    Ok(rate)
}

/// Each template's weight.
pub(super) struct Mix(Vec<f64>);

impl Mix {
    /// Where no share is given, all are equal.
    pub fn read(mix: &Node, templates: &[&str]) -> Result<Self> {
        mix.check_keys(templates)?;
        let unlisted = if mix.entries().is_empty() { 1.0 } else { 0.0 };
        let share = |name: &&str| mix.get(name).map_or(Ok(unlisted), Node::decode);
        let shares = templates.iter().map(share).collect::<Result<Vec<f64>>>()?;
        let is_sound =
            shares.iter().all(|share| (0.0..=1e30).contains(share)) && shares.iter().any(|&share| share > 0.0);
        ensure(is_sound, "`mix` needs shares of 0 or more, and one above 0").map_err(|error| error.at(&mix.place))?;
        Ok(Self(shares))
    }

    pub fn draw(&self, rng: &mut Rng) -> u32 {
        roulette::spin(self.0.iter().copied(), rng) as u32
    }
}
