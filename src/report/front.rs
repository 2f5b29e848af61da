//! Pareto fronts, drawn a pair of metrics at a time.

use super::chart::{Points, Series, scatter, shorten};
use super::page::Figure;

/// One figure for two metrics; for three, one for each pair of them. Each point has a value for each metric.
pub fn figures(stem: &str, caption: &str, metrics: &[String], fronts: &[Series<Vec<f64>>]) -> Vec<Figure> {
    let views = [[0, 1], [0, 2], [1, 2]].into_iter().filter(|&[_, up]| up < metrics.len() && !fronts.is_empty());
    let figure = |(number, [across, up]): (usize, [usize; 2])| {
        let project = |point: &Vec<f64>| Some([*point.get(across)?, *point.get(up)?]);
        let clouds = fronts.iter().map(|one| Points::new(one.name, one.style, one.values.iter().filter_map(project)));
        let drawing = scatter([&shorten(&metrics[across]), &shorten(&metrics[up])], &Vec::from_iter(clouds));
        let hidden =
            if metrics.len() > 2 { " A point that looks dominated is better in the metric not shown." } else { "" };
        Figure::new(format!("{stem}-{}", number + 1), format!("{caption}{hidden}"), drawing)
    };
    views.enumerate().map(figure).collect()
}
