//! What is in the world.

use crate::{
    AttachmentId, Blackboard, Id, LookChanges, MoveGoal, Team, health::Health, navigation::PathState, reload::Remap,
    ticks, time::SLACK,
};
use defs::{Barrier, Content, DefId, EntityDef, Layer, Stat, Stats};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use space::Vec2;
use std::sync::{Arc, LazyLock};

/// Names an [`Entity`].
pub type EntityId = Id<Entity>;

/// Stats that a script has set on one entity or attachment, in place of its definition's.
pub(crate) type Bases = SmallVec<[(Stat, f64); 4]>;

/// A fighter, a shot, a zone, a pickup, a prop, or the match itself. Its position is kept in its layer's crowd.
///
/// Nothing else depends on the public fields, so they can be changed freely. The rest change only through the
/// world's methods, which keep the crowds and the indexes in step.
#[derive(Clone)]
pub struct Entity {
    /// What it is made from.
    pub def: DefId,
    /// Whom its hits are credited to.
    pub owner: Option<EntityId>,
    /// The attachment that made it.
    pub weapon: Option<AttachmentId>,
    /// The tick on which it appeared.
    pub born: u32,
    pub(crate) health: Health,
    pub(crate) target: Option<EntityId>,
    pub(crate) facing: Vec2,
    pub(crate) layer: Layer,
    pub(crate) team: Option<Team>,
    pub(crate) life: Life,
    /// The number of the map's terrain that it walks on.
    pub(crate) terrain: u8,
    /// The tick on which its `duration` ends.
    pub(crate) expires: Option<u32>,
    /// Speed gained from `acceleration`.
    pub(crate) speed_gained: f32,
    /// How many touches it has made. It is spent when they reach its `pierce`.
    pub(crate) touches: u32,
    /// Those that it has touched, in order of id, each with the tick from which it may touch them again.
    pub(crate) rehit_timers: SmallVec<[(EntityId, f64); 2]>,
    pub(crate) bases: Bases,
    pub(crate) extras: Option<Box<Extras>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Life {
    Alive,
    /// It is out of health, and will be removed when deaths are next resolved. This is its place among them.
    Dying(u32),
    /// It is being removed, and its `stop` handlers are running.
    Leaving,
}

/// Who can see an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    /// Everyone.
    #[default]
    All,
    /// Its own team.
    Team,
    /// No one.
    Nobody,
}

/// A movement that takes the place of walking for a while.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Dash {
    /// Pixels each tick.
    pub step: Vec2,
    /// Ticks left.
    pub ticks: u32,
    /// Whether a link is carrying it, over walls and other bodies.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_airborne: bool,
}

impl Dash {
    /// Covers `offset` in `seconds`.
    pub fn new(offset: Vec2, seconds: f64) -> Self {
        let ticks = ticks(seconds).max(1);
        Self { step: offset / ticks as f32, ticks, is_airborne: false }
    }
}

/// A clip that a script has an entity play. Only the view reads it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Playing {
    /// Its name, which is looked up in whatever sprite the entity has.
    pub clip: Arc<str>,
    /// The tick on which it began.
    pub since: u32,
    /// What it does at its end.
    pub ending: Ending,
}

/// What a clip does at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// It gives way to the clips that play by themselves.
    Once,
    /// It stays on its last frame.
    Hold,
    /// It starts again.
    Loop,
}

/// The fields that few entities need. A plain enemy or bullet has none of them, and so allocates nothing.
#[derive(Clone, Default)]
pub struct Extras {
    /// The way it walks. A length of 1 is its full speed.
    pub heading: Vec2,
    /// Plain data that scripts share.
    pub blackboard: Blackboard,
    /// The definition whose look it wears in place of its own.
    pub look: Option<DefId>,
    /// Multiplies the colours of its look.
    pub tint: Option<defs::Colour>,
    /// What scripts have changed about its look.
    pub look_changes: Option<Box<LookChanges>>,
    /// The clip that a script last had it play.
    pub playing: Option<Playing>,
    /// Who can see it.
    pub visibility: Visibility,
    /// The tick from which it can start an ability again.
    pub busy_until: f64,
    pub(crate) dash: Option<Dash>,
    /// The seat that controls it.
    pub(crate) seat: Option<u32>,
    /// If a script has set it, the tag that it chases in place of its definition's, or that it chases none.
    pub(crate) chase: Option<Option<Arc<str>>>,
    /// Where the rules have sent it.
    pub(crate) move_goal: Option<MoveGoal>,
    pub(crate) path: Option<Box<PathState>>,
    pub(crate) attachments: Vec<AttachmentId>,
    /// Its stats with their modifiers. This and the next two are worked out from its attachments.
    pub(crate) stats: Option<Stats>,
    pub(crate) cannot_move: bool,
    pub(crate) cannot_cast: bool,
}

impl Extras {
    /// Whether it is in the middle of a dash.
    pub fn is_dashing(&self) -> bool {
        self.dash.is_some()
    }
}

impl Entity {
    /// What scripts have changed about its look.
    #[inline]
    pub fn look_changes(&self) -> Option<&LookChanges> {
        self.extras()?.look_changes.as_deref()
    }

    /// One of `def`, with no health, team or anything else yet.
    pub(crate) fn new(content: &Content, def: DefId, born: u32) -> Self {
        Self {
            def,
            health: Health::default(),
            owner: None,
            weapon: None,
            born,
            target: None,
            facing: Vec2::X,
            layer: spec_of(content, def).layer,
            team: None,
            life: Life::Alive,
            terrain: 0,
            expires: None,
            speed_gained: 0.0,
            touches: 0,
            rehit_timers: SmallVec::new(),
            bases: Bases::new(),
            extras: None,
        }
    }

    /// Its health.
    #[inline]
    pub fn hp(&self) -> f64 {
        self.health.get()
    }

    /// The group that it is kept and searched in.
    pub fn layer(&self) -> Layer {
        self.layer
    }

    /// Its side.
    pub fn team(&self) -> Option<Team> {
        self.team
    }

    /// What it steers at.
    pub fn target(&self) -> Option<EntityId> {
        self.target
    }

    /// False once it is out of health or is being removed.
    pub fn alive(&self) -> bool {
        self.life == Life::Alive
    }

    /// Its rarely used fields, if it has needed any.
    pub fn extras(&self) -> Option<&Extras> {
        self.extras.as_deref()
    }

    /// The seat that controls it.
    pub fn seat(&self) -> Option<u32> {
        self.extras()?.seat
    }

    /// Whether a member of `team` can see it.
    pub fn visible_to(&self, team: Option<Team>) -> bool {
        match self.extras().map_or(Visibility::All, |extras| extras.visibility) {
            Visibility::All => true,
            Visibility::Team => team == self.team,
            Visibility::Nobody => false,
        }
    }

    /// The fields of its kind.
    #[inline]
    pub fn spec<'a>(&self, content: &'a Content) -> &'a EntityDef {
        spec_of(content, self.def)
    }

    /// Whether a link is carrying it.
    pub(crate) fn is_airborne(&self) -> bool {
        self.extras().and_then(|extras| extras.dash).is_some_and(|dash| dash.is_airborne)
    }

    /// Whether walls stop it now.
    #[inline]
    pub(crate) fn heeds_walls(&self, content: &Content) -> bool {
        self.spec(content).walls != Barrier::Ignore && !self.is_airborne()
    }

    /// Whether its `rehit` lets it touch `other` on the tick `now`.
    pub(crate) fn may_touch(&self, other: EntityId, now: u32) -> bool {
        match self.rehit_timers.binary_search_by_key(&other, |&(id, _)| id) {
            Ok(at) => self.rehit_timers[at].1 <= f64::from(now) + SLACK,
            Err(_) => true,
        }
    }

    /// Keeps it from touching `other` again for `ticks` from `now`.
    pub(crate) fn start_rehit_timer(&mut self, other: EntityId, now: u32, ticks: f64) {
        // Timers that have run out are dropped only when the list is full, which keeps this cheap on average.
        if self.rehit_timers.len() == self.rehit_timers.capacity() {
            self.rehit_timers.retain(|&mut (_, until)| rehit_timer_counts(until, now));
            self.rehit_timers.reserve(self.rehit_timers.len());
        }
        match self.rehit_timers.binary_search_by_key(&other, |&(id, _)| id) {
            Ok(at) => {
                let until = &mut self.rehit_timers[at].1;
                *until = if rehit_timer_counts(*until, now) { *until + ticks } else { f64::from(now) + ticks };
            }
            Err(at) => self.rehit_timers.insert(at, (other, f64::from(now) + ticks)),
        }
    }

    /// Follows a reload, in which its definition is still there. Its terrain must then be chosen again.
    pub(crate) fn remap(&mut self, remap: &Remap) {
        self.def = remap.def(self.def).expect("those that lost their definition have been removed");
        self.bases = remap.by_stat(self.bases.drain(..));
        self.terrain = 0;
        if let Some(extras) = &mut self.extras {
            extras.look = extras.look.and_then(|def| remap.def(def));
        }
    }
}

/// Whether a `rehit` timer has yet to run out, or did so within the last tick. A touch is then timed from its end.
pub(crate) fn rehit_timer_counts(until: f64, now: u32) -> bool {
    until > f64::from(now) - 1.0 + SLACK
}

/// The fields of the entity `def`. The match itself is made from a `Mode`, and behaves as a shot that touches nothing.
#[inline]
fn spec_of(content: &Content, def: DefId) -> &EntityDef {
    static MATCH: LazyLock<EntityDef> =
        LazyLock::new(|| EntityDef { layer: Layer::Shot, walls: Barrier::Ignore, ..EntityDef::default() });
    content.get(def).unwrap_or_else(|| &*MATCH)
}
