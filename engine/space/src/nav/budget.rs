//! Sharing out the planning of routes, so that no tick takes long.

/// How much [`Route::work`](super::Route::work) is begun in one tick. It is a few hundred routes across a small map, or
/// a few across the largest.
const WORK_PER_TICK: u32 = 16_384;

/// The work of a route that needs no search.
const LEAST_WORK: u32 = 16;

/// What is left of one tick's planning. Those who are refused ask again in the next, and the longest waiting go first.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlanningBudget {
    spent: u32,
    /// A body may plan only if it has waited for this many ticks.
    least_wait: u32,
    longest_wait: u32,
}

impl PlanningBudget {
    /// The budget of a tick that is over, and had this [`PlanningBudget::longest_wait`].
    pub fn spent(longest_wait: u32) -> Self {
        Self { spent: WORK_PER_TICK, least_wait: 0, longest_wait }
    }

    /// Begins the next tick.
    pub fn renew(&mut self) {
        *self = Self { spent: 0, least_wait: self.longest_wait / 2, longest_wait: 0 };
    }

    /// The most ticks that any body which was refused in this one has now waited.
    pub fn longest_wait(&self) -> u32 {
        self.longest_wait
    }

    /// Whether a body may plan. `waited` is how many times running it has been refused, which this keeps up to date.
    pub(super) fn admits(&mut self, waited: &mut u32) -> bool {
        let is_admitted = self.spent < WORK_PER_TICK && *waited >= self.least_wait;
        *waited = if is_admitted { 0 } else { waited.saturating_add(1) };
        self.longest_wait = self.longest_wait.max(*waited);
        is_admitted
    }

    pub(super) fn spend(&mut self, work: u32) {
        self.spent = self.spent.saturating_add(work.max(LEAST_WORK));
    }
}
