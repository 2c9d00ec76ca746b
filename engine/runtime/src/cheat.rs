//! Changes to a match from outside its rules.

use crate::Match;
use defs::Stat;
use serde::{Deserialize, Serialize};
use sim::{Attach, EntityId, Error, Spawn};
use space::Vec2;

/// One cheat. It names content by id, so a recording can hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cheat {
    /// Makes entities.
    Spawn {
        /// The id of their definition.
        id: String,
        /// Where they appear.
        at: Vec2,
        /// How many, up to [`Cheat::MOST`].
        count: u32,
    },
    /// Gives an entity an attachment, or one more level of it.
    Grant(EntityId, String),
    /// Stops an entity taking damage, or lets it again.
    Invulnerable(EntityId, bool),
    /// Lets the mode's bot play a person's seat, or gives it back.
    Autopilot {
        /// Which seat.
        seat: u32,
        /// Whether the bot takes it.
        on: bool,
    },
}

impl Cheat {
    /// The most entities that one cheat makes.
    pub const MOST: u32 = 1000;

    pub(crate) fn apply(&self, game: &mut Match) -> Result<(), Error> {
        let content = game.world.content.clone();
        let find = |id: &str| content.find(id).ok_or_else(|| Error::Not(id.into(), "defined"));
        game.edit(|world, hooks| {
            match self {
                Self::Spawn { id, at, count } => {
                    let spawn = Spawn { at: at.max(Vec2::ZERO).min(world.map.size()), ..Spawn::default() };
                    for _ in 0..Self::MOST.min(*count) {
                        world.spawn(hooks, find(id)?, &spawn)?;
                    }
                }
                Self::Grant(to, id) => {
                    let def = find(id)?;
                    let mut carried = world.carried(*to).iter().filter_map(|&id| Some((id, world.attachment(id)?)));
                    match carried.find(|(_, attachment)| attachment.def == def) {
                        Some((id, attachment)) => {
                            let level = attachment.level() + 1;
                            world.set_level(hooks, id, level);
                        }
                        None => {
                            world.attach(hooks, *to, def, Attach::default())?;
                        }
                    }
                }
                Self::Invulnerable(who, on) => world.set_base((*who).into(), Stat::DAMAGE_TAKEN, on.then_some(0.0)),
                Self::Autopilot { seat, on } => {
                    let bot = world.rules().bot.filter(|_| *on).map(|bot| bot.id);
                    if let Some(seat) = world.seats.get_mut(*seat) {
                        seat.bot = bot;
                    }
                }
            }
            Ok(())
        })
    }
}
