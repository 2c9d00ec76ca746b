//! A sprite's clips, each of which has a sequence of frames for every way of facing.

use super::{
    names::{ClipName, key},
    sequence::{Repeat, Sequence},
};
use crate::{common::nearest, types::kinds::Facing};
use indexmap::IndexMap;
use std::{collections::BTreeMap, sync::Arc};

/// The parts that the circle is cut into. Whichever facings a clip has, none of these lies across two of them.
const SECTORS: usize = 16;

/// Something that an entity does, for which a clip is played by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It stands still.
    Idle,
    /// It moves.
    Walk,
    /// It winds up a cast.
    Windup,
    /// It has cast.
    Cast,
    /// It has lost health.
    Hurt,
    /// It has died.
    Death,
}

impl Role {
    pub(super) const ALL: [Self; 6] = [Self::Idle, Self::Walk, Self::Windup, Self::Cast, Self::Hurt, Self::Death];

    /// The names of the clips that will do, the best first.
    pub(super) fn names(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &["idle", "stand", "standing"],
            Self::Walk => &["walk", "walking", "run", "running", "move", "moving", "fly", "flying"],
            Self::Windup => &["windup", "anticipation", "telegraph"],
            Self::Cast => &["cast", "casting", "attack", "attacking", "atk", "shoot", "shooting"],
            Self::Hurt => &["hurt", "hit", "damage", "damaged"],
            Self::Death => &["death", "die", "dying", "dead"],
        }
    }
}

/// A tag, or one facing of a clip in RON.
#[derive(Clone, Debug)]
pub(crate) struct Take {
    pub name: ClipName,
    /// Each frame's number and its seconds.
    pub frames: Vec<(u32, f32)>,
    pub is_ping_pong: bool,
    pub repeat: Repeat,
}

/// The index of a clip among those of one sprite. The default is the clip of all its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClipId(u32);

/// One animation, in all its facings.
#[derive(Debug)]
pub struct Clip {
    /// Its name in lower case, with `_` between the words.
    pub name: Arc<str>,
    /// Whether it was drawn for particular facings, and so decides for itself when it is mirrored.
    pub has_facings: bool,
    /// For each sector, its frames and whether they are mirrored.
    by_sector: [(Arc<Sequence>, bool); SECTORS],
}

impl Clip {
    fn new(name: &str, mut variants: Vec<(Option<Facing>, Arc<Sequence>)>) -> Self {
        let has_facings = variants.iter().any(|(facing, _)| facing.is_some());
        let spare = spare_facing(&variants);
        for (facing, _) in &mut variants {
            *facing = facing.or(spare);
        }
        // Angles are in 32nds of a turn, clockwise from the right. Of two that are equally near, the first is taken.
        let drawn = variants.iter().filter_map(|(facing, frames)| Some(((*facing)? as i32 * 4, frames, false)));
        let mirrored = drawn.clone().map(|(angle, frames, _)| (16 - angle, frames, has_facings));
        let choices: Vec<_> = drawn.chain(mirrored).collect();
        let by_sector = std::array::from_fn(|sector| {
            let apart = |angle: i32| (angle - middle_of(sector) + 16).rem_euclid(32).abs_diff(16);
            let nearest = choices.iter().min_by_key(|(angle, ..)| apart(*angle));
            nearest.map_or_else(Default::default, |&(_, frames, is_mirrored)| (frames.clone(), is_mirrored))
        });
        Self { name: name.into(), has_facings, by_sector }
    }

    fn nameless(frames: &[(u32, f32)]) -> Self {
        Self::new("", vec![(None, Sequence::new(frames, false, Repeat::Unsaid).into())])
    }

    /// Its frames for one who faces along `direction`, and whether they are mirrored.
    #[inline]
    pub fn facing(&self, direction: [f32; 2]) -> (&Sequence, bool) {
        let (frames, is_mirrored) = &self.by_sector[if self.has_facings { sector_of(direction) } else { 0 }];
        (frames, *is_mirrored)
    }

    /// Its frames where nothing has a facing, as on a tile or a screen.
    #[inline]
    pub fn front(&self) -> &Sequence {
        self.facing([0.0, 1.0]).0
    }
}

/// The facing of a tag that names none, as `walk` is beside `walk_up` and `walk_side`. It is whichever is missing.
fn spare_facing(variants: &[(Option<Facing>, Arc<Sequence>)]) -> Option<Facing> {
    let has = |facing| variants.iter().any(|(own, _)| *own == Some(facing));
    let has_side = has(Facing::Left) || has(Facing::Right);
    let wanted =
        if has_side && has(Facing::Up) { [Facing::Down, Facing::Right] } else { [Facing::Right, Facing::Left] };
    wanted.into_iter().find(|&facing| !has(facing))
}

/// The low two bits of a sector are how steep it is, the next whether it is on the left, and the last whether it is up.
#[inline]
fn sector_of([x, y]: [f32; 2]) -> usize {
    // The second slope is just over 1, so that an exact diagonal counts as sideways.
    const SLOPES: [f32; 3] = [0.414, 1.05, 2.414];
    let steepness = SLOPES.iter().filter(|&&slope| y.abs() > x.abs() * slope).count();
    steepness | usize::from(x < 0.0) << 2 | usize::from(y < 0.0) << 3
}

fn middle_of(sector: usize) -> i32 {
    let angle = (sector & 3) as i32 * 2 + 1;
    let angle = if sector & 4 == 0 { angle } else { 16 - angle };
    if sector & 8 == 0 { angle } else { -angle }
}

/// All the clips of a sprite.
#[derive(Debug)]
pub struct Clips {
    /// The first has no name, and is all the frames in order.
    list: Vec<Clip>,
    by_key: BTreeMap<String, ClipId>,
    roles: [Option<ClipId>; Role::ALL.len()],
    /// The clip that is shown when nothing calls for another.
    pub resting: ClipId,
}

impl Default for Clips {
    fn default() -> Self {
        Self::new(&[], &[])
    }
}

impl Clips {
    /// Groups `takes` by their names. `durations` are those of all the sprite's frames.
    pub(crate) fn new(durations: &[f32], takes: &[Take]) -> Self {
        let all: Vec<_> = (0..).zip(durations.iter().copied()).collect();
        let list = vec![Clip::nameless(&all)];
        let mut clips = Self { list, by_key: BTreeMap::new(), roles: Default::default(), resting: ClipId::default() };

        let sequence = |take: &Take| Arc::new(Sequence::new(&take.frames, take.is_ping_pong, take.repeat));
        let sequences: Vec<_> = takes.iter().map(sequence).collect();
        let mut groups: IndexMap<String, (&str, Vec<_>)> = IndexMap::new();
        for (Take { name, .. }, sequence) in takes.iter().zip(&sequences) {
            let (_, variants) = groups.entry(key(&name.base)).or_insert((&name.base, Vec::new()));
            variants.push((name.facing, sequence.clone()));
        }
        for (name, variants) in groups.into_values() {
            clips.add(Clip::new(name, variants));
        }
        clips.roles = Role::ALL.map(|role| clips.best_for(role));
        let has_no_role = |id: &ClipId| !clips.roles.contains(&Some(*id));
        let resting = clips.role(Role::Idle).or(clips.role(Role::Walk)).or(clips.ids().find(has_no_role));
        clips.resting = match resting {
            Some(resting) => resting,
            None if takes.is_empty() => ClipId::default(),
            // Every clip is for an event, so it rests on the frames before them, or else on its first.
            None => {
                let first_used = takes.iter().flat_map(|take| &take.frames).map(|&(frame, _)| frame as usize).min();
                clips.list.push(Clip::nameless(&all[..first_used.unwrap_or(0).max(1)]));
                ClipId(clips.list.len() as u32 - 1)
            }
        };

        // One facing can be asked for by its whole name. That also finds `level_up`, whose last word is no facing.
        for (Take { name, .. }, sequence) in takes.iter().zip(sequences) {
            let has_facings = !matches!(name.facing, Some(Facing::Up | Facing::Down));
            clips.add(Clip { has_facings, ..Clip::new(&name.whole, vec![(None, sequence)]) });
        }
        clips
    }

    /// Adds `clip`, unless its name is taken.
    fn add(&mut self, clip: Clip) {
        let id = ClipId(self.list.len() as u32);
        if *self.by_key.entry(key(&clip.name)).or_insert(id) == id {
            self.list.push(clip);
        }
    }

    /// The clips that have names.
    fn ids(&self) -> impl Iterator<Item = ClipId> {
        (0..self.list.len() as u32).map(ClipId).filter(|&id| !self[id].name.is_empty())
    }

    /// The clip with one of the role's names, or else one that has such a word in it, as `hero_attack1` does.
    fn best_for(&self, role: Role) -> Option<ClipId> {
        let has_word =
            |id, wanted| self[id].name.split('_').any(|word| word.trim_end_matches(char::is_numeric) == wanted);
        let named = role.names().iter().find_map(|&name| self.find(name));
        named.or_else(|| role.names().iter().find_map(|&name| self.ids().find(|&id| has_word(id, name))))
    }

    /// Whether any has a name.
    #[inline]
    pub fn any(&self) -> bool {
        self.list.len() > 1
    }

    /// The clip that is played for `role`.
    #[inline]
    pub fn role(&self, role: Role) -> Option<ClipId> {
        self.roles[role as usize]
    }

    /// The clip called `name`, whatever its case and punctuation. A role's own name finds the clip that plays it.
    pub fn find(&self, name: &str) -> Option<ClipId> {
        let role = || Role::ALL.into_iter().find(|role| role.names()[0] == name);
        let named = self.by_key.get(name).or_else(|| self.by_key.get(&key(name)));
        named.copied().or_else(|| self.role(role()?))
    }

    /// The same, or a complaint that the sprite `id` has no such clip.
    pub fn require(&self, id: &str, name: &str) -> Result<ClipId, String> {
        self.find(name).ok_or_else(|| {
            let names: Vec<_> = self.ids().map(|id| &*self[id].name).collect();
            no_such("clip", id, name, &names)
        })
    }
}

/// Complains that the sprite `id` has no clip or tag called `name`, and says which of `names` may have been meant.
pub(crate) fn no_such(what: &str, id: &str, name: &str, names: &[&str]) -> String {
    const MOST_LISTED: usize = 20;
    let advice = match nearest(name, names.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if names.is_empty() => format!("it has no {what}s at all"),
        None => format!("it has {}", names[..names.len().min(MOST_LISTED)].join(", ")),
    };
    format!("`{id}` has no {what} `{name:.200}`: {advice}")
}

impl std::ops::Index<ClipId> for Clips {
    type Output = Clip;

    /// An id from another sprite gives some clip, and no panic.
    #[inline]
    fn index(&self, id: ClipId) -> &Clip {
        self.list.get(id.0 as usize).unwrap_or(&self.list[0])
    }
}
