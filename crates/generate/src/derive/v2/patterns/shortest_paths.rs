//! Graphs on which careless searches for a shortest path do quadratic work, or worse.

use super::graphs::{Core, around};
use super::{Pattern, hard};

/// A search that visits a vertex again on a tie doubles its work at each diamond.
pub(super) const TIES: &[Pattern] = &[hard("diamonds", 3, |case, var| {
    around(case, var, |size, _| {
        let diamond = |at: usize| {
            [(0, 1), (0, 2), (1, 3), (2, 3)].map(|(from, to)| (3 * at + from, 3 * at + to, 2))
        };
        Core {
            vertices: 3 * size + 1,
            edges: (0..size).flat_map(diamond).collect(),
        }
    })
})];

pub(super) const WEIGHTED: &[Pattern] = &[
    // Each relay lowers the hub's distance, and each stale entry of the hub visits all its leaves.
    hard("stale-entries", 2, |case, var| {
        around(case, var, |size, heaviest| {
            let relays = (size as i128).min((heaviest / 2 - 1).max(1)) as usize;
            let (hub, leaves) = (relays + 1, 2 * size - relays);
            let relay = |at: usize| {
                [
                    (0, at, at as i128),
                    (at, hub, 2 * (relays - at) as i128 + 2),
                ]
            };
            let edges = (1..=relays)
                .flat_map(relay)
                .chain((1..=leaves).map(|leaf| (hub, hub + leaf, heaviest)));
            Core {
                vertices: hub + leaves + 1,
                edges: edges.collect(),
            }
        })
    }),
    // With a queue, each pass carries the path's true distances only a step or two past the shortcuts.
    hard("shortcuts", 3, |case, var| {
        around(case, var, |size, heaviest| {
            let spacing = (size as i128 + 1).min((heaviest / 2).max(2)) as usize;
            let path = (0..=size).map(|at| (at, at + 1, 1));
            let shortcuts = (2..=size + 1)
                .map(|to| ((to - 2) / spacing * spacing, to))
                .map(|(hub, to)| (hub, to, 2 * (to - hub) as i128));
            Core {
                vertices: size + 2,
                edges: path.chain(shortcuts).collect(),
            }
        })
    }),
    hard("thin-grid", 2, |case, var| {
        around(case, var, |size, heaviest| {
            let width = size.isqrt().clamp(2, 10);
            let vertices = (size / width + 2) * width;
            // A fixed scramble: the core has no random source.
            let weight = |at: usize| {
                2 + i128::from(
                    (at as u64)
                        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                        .rotate_left(29)
                        .wrapping_mul(0xD6E8_FEB8_6659_FD93)
                        >> 8,
                ) % (heaviest - 1).max(1)
            };
            let across = (0..vertices)
                .filter(|at| at % width > 0)
                .map(|at| (at - 1, at, 1));
            let along = (width..vertices).map(|at| (at - width, at, weight(at)));
            Core {
                vertices,
                edges: across.chain(along).collect(),
            }
        })
    }),
    // In a dense graph, every edge lowers a distance when it is first tried.
    hard("all-edges-relax", 3, |case, var| {
        around(case, var, |size, _| {
            let vertices = (2 * size).isqrt().max(size.min(1500)).max(2);
            let edge = |from: usize, to: usize| {
                (
                    from,
                    to,
                    if to == from + 1 {
                        1
                    } else {
                        2 * (to - from) as i128
                    },
                )
            };
            Core {
                vertices,
                edges: (1..vertices)
                    .flat_map(|to| (0..to).map(move |from| edge(from, to)))
                    .collect(),
            }
        })
    }),
];
