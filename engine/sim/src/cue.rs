//! What a step leaves for the view to show and the lab to count. Nothing in the world depends on it.

use crate::{Data, EntityId, Offer, Team};
use defs::{Colour, DefId};
use space::Vec2;

/// One thing that happened in the last step.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are the same throughout: who, of what definition, and where")]
pub enum Cue {
    /// An entity appeared.
    Appear { id: EntityId, def: DefId, at: Vec2, facing: Vec2 },
    /// It lost health.
    Hurt { id: EntityId, def: DefId, at: Vec2, amount: f64 },
    /// It gained health.
    Heal { id: EntityId, def: DefId, at: Vec2, amount: f64 },
    /// It died, was collected, or was spent on a touch or a wall.
    Death { id: EntityId, def: DefId, at: Vec2 },
    /// What a seat controlled was killed, by a hit tallied under `cause`.
    Fall { seat: u32, def: DefId, at: Vec2, cause: Option<DefId> },
    /// A seat took this option of an offer.
    Answer { offer: Box<Offer>, option: u32 },
    /// It cast the attachment `def`.
    Cast { id: EntityId, def: DefId, at: Vec2 },
    /// It was teleported.
    Jump { id: EntityId },
    /// A body on its way somewhere was stuck here, and may have been `moved` to get it going.
    Stuck { at: Vec2, moved: bool },
    /// A map was started, as the match began or moved. The cues before this one were on the last map.
    MapStart { def: DefId },
    /// A script asked for an effect or a sound.
    Show(Box<Show>),
}

/// An `Effect` or a `Sound`, and how this showing of it differs from its definition.
#[derive(Clone, Debug)]
pub struct Show {
    /// Which.
    pub def: DefId,
    /// Where. Without a place it belongs to the whole screen.
    pub at: Option<Vec2>,
    /// The far end of a bolt or a beam.
    pub to: Option<Vec2>,
    /// Its size.
    pub radius: Option<f32>,
    /// Its colour.
    pub colour: Option<Colour>,
    /// Words to float: a string, a number or a table by language.
    pub text: Data,
    /// Only this team sees and hears it.
    pub team: Option<Team>,
}
