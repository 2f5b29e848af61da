//! Reports: what they hold, how large they grow, and how a browser shows them.

mod browser;
mod fleet;
mod latex;
mod samples;
mod solve;
mod study;

/// The words of a chart, after checking that it is well-formed and that every coordinate is a number.
fn words(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    for attribute in document.descendants().flat_map(|node| node.attributes()) {
        assert!(!["NaN", "inf", "--"].iter().any(|bad| attribute.value().contains(bad)), "{attribute:?}");
    }
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .map(Into::into)
        .collect()
}
