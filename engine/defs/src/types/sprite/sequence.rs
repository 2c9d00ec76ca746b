//! Frames in time.

/// The shortest that a frame lasts, in seconds. It keeps a cycle's length above zero.
const SHORTEST: f32 = 1e-6;

/// How often a sequence runs through its frames. Each way of a ping-pong counts as one pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Repeat {
    /// It loops, unless it is played for an event.
    #[default]
    Unsaid,
    Forever,
    Passes(u16),
}

/// The frames of a clip for one facing, each with its duration.
#[derive(Debug, Default)]
pub struct Sequence {
    /// The frames of one cycle, each with the time at which it ends.
    steps: Vec<(u32, f32)>,
    /// The seconds of one cycle.
    cycle: f32,
    length: f32,
    /// The frame that it ends on.
    last: u32,
    repeat: Repeat,
}

impl Sequence {
    /// `frames` has each frame's number and its seconds.
    pub(crate) fn new(frames: &[(u32, f32)], is_ping_pong: bool, repeat: Repeat) -> Self {
        // The frames at which a ping-pong turns are not shown twice.
        let way_back = if is_ping_pong && frames.len() > 2 { &frames[1..frames.len() - 1] } else { &[] };
        let mut cycle = 0.0;
        let mut steps = Vec::new();
        for &(frame, seconds) in frames.iter().chain(way_back.iter().rev()) {
            cycle += f64::from(seconds.clamp(SHORTEST, SHORTEST.recip()));
            steps.push((frame, cycle as f32));
        }
        if steps.is_empty() {
            return Self::default();
        }
        let passes = match repeat {
            Repeat::Passes(passes) => usize::from(passes.max(1)),
            _ if is_ping_pong => 2,
            _ => 1,
        };
        let last_step = if is_ping_pong { passes * (frames.len() - 1) } else { passes * frames.len() - 1 };
        let (last, end) = steps[last_step % steps.len()];
        let cycle = cycle as f32;
        Self { length: (last_step / steps.len()) as f32 * cycle + end, steps, cycle, last, repeat }
    }

    /// The seconds that it takes to play through, with any repeats that it has.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// Whether RON says that it loops. A tag can't, since Aseprite's default is no different.
    pub fn is_endless(&self) -> bool {
        self.repeat == Repeat::Forever
    }

    /// The frames of one cycle.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = u32> {
        self.steps.iter().map(|&(frame, _)| frame)
    }

    /// The frame at `index` of its cycle, which wraps round.
    pub fn step(&self, index: usize) -> u32 {
        index.checked_rem(self.steps.len()).map_or(0, |index| self.steps[index].0)
    }

    /// The frame `seconds` in, if it is left to itself.
    #[inline]
    pub fn frame(&self, seconds: f32) -> u32 {
        if matches!(self.repeat, Repeat::Passes(_)) { self.frame_once(seconds) } else { self.frame_looped(seconds) }
    }

    /// The frame `seconds` in, if it is played through and then held.
    #[inline]
    pub fn frame_once(&self, seconds: f32) -> u32 {
        if seconds >= self.length { self.last } else { self.frame_looped(seconds) }
    }

    /// The frame `seconds` in, if it never ends.
    #[inline]
    pub fn frame_looped(&self, seconds: f32) -> u32 {
        if self.steps.len() < 2 {
            return self.last;
        }
        let within = seconds - (seconds / self.cycle) as u64 as f32 * self.cycle;
        let index = self.steps.partition_point(|&(_, end)| end <= within);
        self.steps.get(index).unwrap_or(&self.steps[0]).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames in the middle of each of the first nine seconds.
    fn shown(count: u32, is_ping_pong: bool, repeat: Repeat) -> [u32; 9] {
        let frames: Vec<_> = (0..count).map(|frame| (frame, 1.0)).collect();
        let sequence = Sequence::new(&frames, is_ping_pong, repeat);
        std::array::from_fn(|second| sequence.frame(second as f32 + 0.5))
    }

    #[test]
    fn passes_are_counted_as_aseprite_counts_them() {
        assert_eq!(shown(3, false, Repeat::Unsaid), [0, 1, 2, 0, 1, 2, 0, 1, 2]);
        assert_eq!(shown(3, false, Repeat::Passes(2)), [0, 1, 2, 0, 1, 2, 2, 2, 2]);
        assert_eq!(shown(3, true, Repeat::Forever), [0, 1, 2, 1, 0, 1, 2, 1, 0]);
        assert_eq!(shown(3, true, Repeat::Passes(1)), [0, 1, 2, 2, 2, 2, 2, 2, 2]);
        assert_eq!(shown(3, true, Repeat::Passes(2)), [0, 1, 2, 1, 0, 0, 0, 0, 0]);
        assert_eq!(shown(3, true, Repeat::Passes(3)), [0, 1, 2, 1, 0, 1, 2, 2, 2]);
        assert_eq!(shown(2, true, Repeat::Passes(2)), [0, 1, 0, 0, 0, 0, 0, 0, 0]);
        assert_eq!(shown(1, true, Repeat::Passes(5)), [0; 9]);
    }
}
