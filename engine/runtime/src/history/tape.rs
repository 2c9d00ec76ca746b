//! All that happens to a match from outside, in order. With its setup, that is the whole match.

use crate::Cheat;
use defs::{Bundle, Content, Library, Loaded};
use serde::{Deserialize, Serialize};
use sim::Input;
use space::Vec2;
use std::sync::{Arc, Mutex, Weak};

/// One thing on the tape.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Entry {
    Step(Step),
    Cheat(Cheat),
    /// How the match stood, in full.
    Check {
        tick: u32,
        hash: u64,
        outcome: Option<Arc<str>>,
    },
    /// A script was switched off. If the clock or the memory cap did that, another machine may go differently.
    Fault {
        tick: u32,
        error: String,
    },
    /// The content changed. A file spells this out in lines of its own.
    #[serde(skip)]
    Swap(Arc<ContentVersion>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Step {
    /// The tick and the pulse after it.
    pub tick: u32,
    #[serde(rename = "pulse")]
    pub checksum: u32,
    /// By seat: the person's input, and that of each bot whose input changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub said: Vec<(u32, RecordedInput)>,
    /// Whether the match was waiting for the person's answer.
    #[serde(skip)]
    pub waited: bool,
}

/// An [`Input`] with its actions by id, so that it means the same in any content.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RecordedInput {
    movement: Vec2,
    #[serde(skip_serializing_if = "Option::is_none")]
    destination: Option<Vec2>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aim: Option<Vec2>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    held: Vec<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<u32>,
}

impl RecordedInput {
    /// Leaves out what is not finite, as the world does.
    pub fn new(input: &Input, content: &Content) -> Self {
        let finite = |point: Option<Vec2>| point.filter(|point| point.is_finite());
        Self {
            movement: finite(Some(input.movement)).unwrap_or_default(),
            destination: finite(input.destination),
            aim: finite(input.aim),
            held: input.held.iter().map(|&action| content[action].id.clone()).collect(),
            answer: input.answer,
        }
    }

    pub fn input(&self, content: &Content) -> Input {
        let Self { movement, destination, aim, answer, .. } = *self;
        Input { movement, destination, aim, answer, held: self.held.iter().filter_map(|id| content.find(id)).collect() }
    }
}

/// Whether two inputs are the same to the bit: zero has two signs, which can lead different ways.
pub(crate) fn same(a: &Input, b: &Input) -> bool {
    let bits =
        |it: &Input| [Some(it.movement), it.destination, it.aim].map(|it| it.map(|it| it.to_array().map(f32::to_bits)));
    a == b && bits(a) == bits(b)
}

/// One version of the content. It holds the files, and not the far heavier content that they make.
pub(crate) struct ContentVersion {
    pub bundle: Bundle,
    built: Mutex<Weak<Content>>,
}

impl ContentVersion {
    pub fn new(bundle: Bundle, content: Weak<Content>) -> Arc<Self> {
        Arc::new(Self { bundle, built: Mutex::new(content) })
    }

    /// Builds it again, unless something still has it.
    pub fn content(&self, mode: &str) -> Result<Arc<Content>, String> {
        let mut built = self.built.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(content) = built.upgrade() {
            return Ok(content);
        }
        let Loaded { content, diagnostics } = Library::open(&self.bundle.sources()).load(Some(mode));
        if let Some(error) = diagnostics.errors().next().filter(|_| content.find(mode).is_none()) {
            return Err(format!("its files do not make the content that was played: {error}"));
        }
        *built = Arc::downgrade(&content);
        Ok(content)
    }
}
