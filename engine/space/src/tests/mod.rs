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
        0xff5e_3f32_fdae_e4b1,
        0x2f42_48b6_d605_19a1,
        0xe9ae_ec11_a0da_bc09,
        0x9b93_2883_e0d8_452a,
        0x437a_6c2a_b687_c0a2,
        0xb8e1_c00d_f824_2dbb,
    ];
    assert_eq!(digests, expected);
}
