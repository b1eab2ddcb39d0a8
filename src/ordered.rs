//! Parallel work with ordered results and bounded memory.

use rayon::prelude::*;

/// Maps `items` in parallel and hands the results to `consume` in order.
///
/// Items run in batches whose weights add up to about `budget`, so no more than one batch's
/// input and output is alive at once, whatever the number of threads.
pub fn map<T: Sync, R: Send, E>(
    items: &[T],
    budget: u64,
    weight: impl Fn(&T) -> u64,
    work: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let mut rest = items;
    while !rest.is_empty() {
        let (mut count, mut total) = (0, 0);
        while count < rest.len() && total < budget {
            total += weight(&rest[count]);
            count += 1;
        }
        let (batch, later) = rest.split_at(count);
        // Costs are very uneven, so the heaviest start first, and none is left to run alone at the end.
        let mut queue: Vec<(usize, &T)> = batch.iter().enumerate().collect();
        queue.sort_by_cached_key(|(_, item)| std::cmp::Reverse(weight(item)));
        let mut results: Vec<(usize, R)> =
            queue.into_iter().par_bridge().map(|(index, item)| (index, work(item))).collect();
        results.sort_unstable_by_key(|&(index, _)| index);
        for (_, result) in results {
            consume(result)?;
        }
        rest = later;
    }
    Ok(())
}

/// As [`map`], for results that are small enough to keep.
pub fn collect<T: Sync, R: Send>(
    items: &[T],
    weight: impl Fn(&T) -> u64,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    const BUDGET: u64 = 64 << 20;
    let mut results = Vec::with_capacity(items.len());
    let Ok(()) = map(items, BUDGET, weight, work, |result| {
        results.push(result);
        Ok::<_, std::convert::Infallible>(())
    });
    results
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_their_order_whatever_the_weights_and_batches() {
        let items: Vec<u64> = (0..500).map(|n| n * 7919 % 101).collect();
        assert_eq!(super::collect(&items, |&item| item << 20, |&item| item), items);
    }
}
