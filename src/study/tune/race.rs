//! A race: settings run heat after heat, and leave once the tests show them to be worse than the leader.

use itertools::Itertools;

use super::Tuner;
use crate::Result;
use crate::scenario::Choice;
use crate::stats::{ALPHA, friedman, mean_ranks, wilcoxon};
use crate::study::fronts::Frame;

/// The fewest heats in which a signed-rank test can reach the significance level.
pub const LEAST_HEATS: usize = 6;
/// About the runs between two tests. It does not follow the threads, or the winner would.
const STEP: usize = 16;
/// Settings that so many heats on each instance do not tell apart are as good as each other.
const MOST_LAPS: usize = 40;

impl Tuner<'_, '_> {
    /// The settings that last, best first. Of equals, the one listed first leads.
    pub fn race(&mut self, mut field: Vec<Choice>, mut runs_left: usize) -> Result<Vec<Choice>> {
        let mut costs: Vec<Vec<f64>> = Vec::new();
        while field.len() > 1 && runs_left >= field.len() && costs.len() < MOST_LAPS * self.raced.len() {
            let wanted = if costs.is_empty() { LEAST_HEATS } else { STEP.div_ceil(field.len()) };
            let heats = wanted.min(runs_left / field.len());
            costs.extend(self.costs(&field, heats)?);
            runs_left -= heats * field.len();
            let lasting = survivors(&costs);
            field = pick(&field, &lasting);
            costs = costs.iter().map(|heat| pick(heat, &lasting)).collect();
        }
        let ranks = mean_ranks(&costs);
        Ok(pick(&field, &(0..field.len()).sorted_by(|&one, &other| ranks[one].total_cmp(&ranks[other])).collect_vec()))
    }

    /// A row of costs for each of the next heats.
    fn costs(&mut self, field: &[Choice], count: usize) -> Result<Vec<Vec<f64>>> {
        let numbers = self.heats..self.heats + count;
        let heats = numbers.map(|number| (self.raced[number % self.raced.len()], number)).collect_vec();
        let records = self.hold("race", &heats, field)?;
        (self.heats, self.runs) = (self.heats + count, self.runs + records.len());
        let rows = heats.iter().zip(records.chunks(field.len())).map(|(&(case, _), records)| {
            let case = &self.plan.cases[case];
            let frame = Frame::around(records.iter(), case.front_metrics());
            records.iter().map(|record| case.observe("", record, &frame).cost()).collect()
        });
        Ok(rows.collect())
    }
}

fn pick<T: Clone>(items: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&position| items[position].clone()).collect()
}

/// The settings that are not shown to be worse than the leader: by Friedman's test on all, and then by Wilcoxon's
/// on their ranks in each heat, since instances differ in scale. A wrong drop costs little, so nothing is corrected.
fn survivors(costs: &[Vec<f64>]) -> Vec<usize> {
    let all = 0..costs[0].len();
    let Some(test) = friedman(costs).filter(|test| test.iman_davenport.p < ALPHA) else { return all.collect() };
    let ranks: Vec<Vec<f64>> = costs.iter().map(|heat| mean_ranks(&[heat])).collect();
    let column = |setting: usize| ranks.iter().map(|heat| heat[setting]).collect::<Vec<_>>();
    let leader = all.clone().min_by(|&one, &other| test.mean_ranks[one].total_cmp(&test.mean_ranks[other]));
    let leader = column(leader.unwrap_or(0));
    let is_worse = |&setting: &usize| {
        let against = wilcoxon(&column(setting), &leader);
        against.p < ALPHA && against.w_plus > against.w_minus
    };
    all.filter(|setting| !is_worse(setting)).collect()
}

#[cfg(test)]
mod tests {
    use super::survivors;

    #[test]
    fn a_steady_loser_leaves_and_close_rivals_stay() {
        let heat = |number: i32| {
            let (scale, lead) = (10_f64.powi(number), f64::from(number % 2));
            vec![scale * (1.0 + lead), scale * (2.0 - lead), f64::INFINITY]
        };
        assert_eq!(survivors(&(0..5).map(heat).collect::<Vec<_>>()), [0, 1, 2], "five heats prove nothing");
        assert_eq!(survivors(&(0..6).map(heat).collect::<Vec<_>>()), [0, 1]);
    }
}
