//! What moves a session's match along.

use crate::{Cheat, history::Loop};

/// Whether the next step is played afresh or read from the tape, and how fast.
pub(super) enum Transport {
    /// People and bots give input, and the tape grows.
    Play,
    /// A match that was wound back follows its tape, until it is played on from there.
    Rewound,
    /// A replay follows its tape, and can't be changed.
    Watch,
    /// A stretch of the people's input is played over and over.
    Loop(Loop),
    /// The tape is followed as fast as can be to this tick. Then the other transport takes over.
    Seek { to: u32, then: Box<Transport> },
    /// Bots play on as fast as can be to this tick. Then these cheats undo what made that possible.
    Jump { to: u32, undo: Vec<Cheat> },
}

impl Transport {
    /// Itself, or during a seek, the one that follows the seek.
    pub fn settled(&self) -> &Self {
        match self {
            Self::Seek { then, .. } => then,
            other => other,
        }
    }

    pub fn settled_mut(&mut self) -> &mut Self {
        match self {
            Self::Seek { then, .. } => then,
            other => other,
        }
    }

    /// Starts a seek, in place of any that is under way.
    pub fn begin_seek(&mut self, to: u32) {
        self.end_seek();
        let then = Box::new(std::mem::replace(self, Self::Play));
        *self = Self::Seek { to, then };
    }

    pub fn end_seek(&mut self) {
        if let Self::Seek { then, .. } = self {
            *self = std::mem::replace(&mut **then, Self::Play);
        }
    }

    /// The tick that a seek or a jump is on its way to.
    pub fn goal(&self) -> Option<u32> {
        match self {
            Self::Seek { to, .. } | Self::Jump { to, .. } => Some(*to),
            _ => None,
        }
    }
}
