//! Which checks of a replay keep the whole state of the match.

use crate::{KEYFRAME, Snapshot, history::Check};

/// Ticks between two checkpoints, where the budget allows: ten seconds.
const EVERY: u32 = 2 * KEYFRAME;

/// The bytes of checkpoints that a replay may have at its start, and gains with each tick. Twenty minutes may so take
/// 6 MB. A huge horde has its checkpoints farther apart.
const FIRST_BYTES: usize = 256 << 10;
const BYTES_A_TICK: usize = 80;

/// Spends a replay's allowance for checkpoints.
#[derive(Default)]
pub(super) struct Checkpoints {
    spent: usize,
}

impl Checkpoints {
    /// The check of `snapshot`. The final one always has its checkpoint, so that the replay ends as it was played.
    pub fn check(&mut self, snapshot: &Snapshot, is_final: bool) -> Check {
        let state = snapshot.state();
        let mut check = Check { hash: Some(state.hash()), ..Check::of(snapshot.world()) };
        let is_due = check.tick.is_multiple_of(EVERY) && self.spent <= FIRST_BYTES + check.tick as usize * BYTES_A_TICK;
        // A state that passes its own limit is left out, and the replay still has all its input.
        if (is_due || is_final)
            && let Ok(bytes) = state.to_bytes()
        {
            self.spent += bytes.len();
            check.checkpoint = Some(bytes.into());
        }
        check
    }
}
