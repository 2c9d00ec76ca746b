//! Tests of the whole crate at once: that its results never change, and that its records restore them.

mod records;
mod scenario;

use scenario::Scenario;

/// Recorded matches depend on every bit of these results, so a change here breaks every replay.
#[test]
fn results_are_pinned() {
    let digests = [1, 2, 3, 4, 5, 6].map(|seed| {
        let mut scenario = Scenario::new(seed);
        for _ in 0..600 {
            scenario.tick();
            scenario.ask_planner();
        }
        scenario.digest
    });
    let expected = [
        0x1480_e660_10a3_8db6,
        0x5da1_7200_341b_3979,
        0x7a71_33b1_2cdd_d739,
        0xe227_fb2c_51c0_1a56,
        0x5f3d_3f89_6001_557e,
        0x9923_c866_5be6_ba79,
    ];
    assert_eq!(digests, expected);
}
