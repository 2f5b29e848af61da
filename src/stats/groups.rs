//! Groups of solvers that the pairwise tests do not separate.

use itertools::Itertools;

/// Groups of rows such that two rows share a group exactly when they are `joined`.
///
/// Pairwise tests need not follow the order of the ranks, so a group may skip a row.
pub(crate) fn cliques(rows: usize, joined: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for [one, other] in (0..rows).array_combinations() {
        if !joined(one, other) || groups.iter().any(|group| group.contains(&one) && group.contains(&other)) {
            continue;
        }
        let mut group = vec![one, other];
        for row in (one..rows).chain((0..one).rev()) {
            if group.iter().all(|&member| member != row && joined(member, row)) {
                group.push(row);
            }
        }
        group.sort_unstable();
        groups.push(group);
    }
    groups
}

#[cfg(test)]
mod tests {
    #[test]
    fn groups_join_exactly_the_joined_pairs_of_any_five_solvers() {
        let pairs: Vec<[usize; 2]> = (0..5).flat_map(|one| (0..one).map(move |other| [one, other])).collect();
        for pattern in 0..1 << pairs.len() {
            let bit =
                |one: usize, other: usize| pairs.iter().position(|pair| *pair == [one.max(other), one.min(other)]);
            let joined = |one, other| bit(one, other).is_some_and(|bit| pattern >> bit & 1 == 1);
            let groups = super::cliques(5, joined);
            for &[one, other] in &pairs {
                assert_eq!(
                    groups.iter().any(|group| group.contains(&one) && group.contains(&other)),
                    joined(one, other)
                );
            }
        }
    }
}
