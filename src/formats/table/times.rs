//! A column of times: seconds, dates, or Unix times.

use super::{Column, Row, Table};
use crate::Result;
use crate::model::units::{DateOrder, Moment, Scale, Seconds, Timestamp};

impl Table {
    /// A column of seconds or timestamps, as seconds. Timestamps count from the earliest.
    pub fn times(&self, column: &Column) -> Result<Vec<f64>> {
        let moments = self.moments(column)?;
        let epoch = moments.iter().flatten().filter_map(|moment| moment.stamp()).min();
        let seconds = |(row, moment): (Row, Option<Moment>)| match (moment, epoch) {
            (Some(Moment::After(seconds)), _) => Ok(seconds),
            (Some(Moment::At(stamp)), Some(epoch)) => stamp.since(epoch).map_err(|error| row.error(column, error)),
            _ => Err(row.error(column, "a time is missing")),
        };
        self.rows().zip(moments).map(seconds).collect()
    }

    /// Each row's time, if it has one: all of them seconds, or all of them timestamps.
    pub(in crate::formats) fn moments(&self, column: &Column) -> Result<Vec<Option<Moment>>> {
        let order = DateOrder::shown_by(self.rows().map(|row| row.text(column)));
        // Above timestamps, brackets hold a zone or a pattern, which is no unit and no fault.
        let scale = self.scale(column, Seconds::MEASURE);
        let unit = scale.clone().ok().flatten();
        let moment = |text| Moment::parse(text, self.decimal_for(text, column), unit.unwrap_or(Scale::ONE), order);
        // As Slurm and pandas write a time that has not come.
        let is_known = |row: &Row| !matches!(row.text(column), "Unknown" | "NaT");
        let moment = |row| if is_known(&row) { row.optional(column, moment) } else { Ok(None) };
        let moments = self.rows().map(moment).collect::<Result<Vec<_>>>()?;
        let mut rows = self.rows().zip(&moments);
        let Some((row, _)) = rows.find(|(_, moment)| matches!(moment, Some(Moment::After(_)))) else {
            return Ok(moments);
        };
        if moments.iter().flatten().any(|moment| moment.stamp().is_some()) {
            return Err(row.error(column, "expected a timestamp, as in other rows"));
        }
        // With no unit, Unix times may also be in milli-, micro- or nanoseconds.
        let rates: &[f64] = if unit.is_some() { &[1.0] } else { &[1.0, 1e3, 1e6, 1e9] };
        if let Some(stamps) = rates.iter().find_map(|&rate| as_unix_times(&moments, rate)) {
            return Ok(stamps);
        }
        if scale?.is_none() && are_serial_dates(&moments) {
            let remedy = format!("save them as dates or, if they are seconds, write `{} (s)`", self.heading(column));
            return Err(row.error(column, format!("these look like a spreadsheet's day numbers; {remedy}")));
        }
        Ok(moments)
    }
}

/// The numbers as timestamps, if at `per_second` they all lie between the years 2001 and 2286.
fn as_unix_times(moments: &[Option<Moment>], per_second: f64) -> Option<Vec<Option<Moment>>> {
    let convert = |moment: &Option<Moment>| match *moment {
        Some(Moment::After(ticks)) if (1e9..1e10).contains(&(ticks / per_second)) => {
            Timestamp::unix(ticks / per_second).map(|stamp| Some(Moment::At(stamp)))
        }
        Some(_) => None,
        None => Some(None),
    };
    moments.iter().map(convert).collect()
}

/// Whether all are days from 2009 to 2036 as spreadsheets count them, and some have a time of day.
fn are_serial_dates(moments: &[Option<Moment>]) -> bool {
    let is_day = |moment: &Moment| matches!(moment, Moment::After(40_000.0..50_000.0));
    let has_time = |moment: &Moment| matches!(moment, Moment::After(days) if days.fract() > 0.0);
    moments.iter().flatten().all(is_day) && moments.iter().flatten().any(has_time)
}
