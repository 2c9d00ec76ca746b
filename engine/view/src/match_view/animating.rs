//! Keeps an [`Animator`] for each look near the view that has clips, and shows the deaths of those that have gone.

use super::MatchView;
use crate::{
    animator::{Activity, Animator},
    draw::{Rect, WHITE, faded},
    looks::{LookInstance, look_def},
    placement::{Placement, placed_sprite},
};
use defs::{Clips, Colour, Content, DefId, EntityDef, Layer, Look, Role, SpriteDef};
use sim::{Attachment, Cue, Ending, Entity, EntityId, Handle, Id, Team, World};
use space::Vec2;

/// Entities farther than this outside the view are animated on only one tick in [`FAR_PERIOD`].
const MARGIN: f32 = 150.0;
const FAR_PERIOD: u32 = 8;
/// Deaths past this many at once are not shown.
const MAX_CORPSES: usize = 2000;
/// The seconds for which a corpse fades, after its clip.
const FADE_SECONDS: f32 = 0.5;

/// The animators of entities, or those of attachments, by slot.
#[derive(Debug, Default)]
struct Animators(Vec<Option<(Handle, Animator)>>);

impl Animators {
    #[inline]
    fn get<T>(&self, id: Id<T>) -> Option<&Animator>
    where
        Handle: From<Id<T>>,
    {
        let (owner, animator) = self.0.get(id.slot() as usize)?.as_ref()?;
        (*owner == id.into()).then_some(animator)
    }

    /// The animator of `id`, which is made afresh if it has none for the look of `def`.
    #[inline]
    fn entry<T>(&mut self, id: Id<T>, def: DefId, make: impl FnOnce() -> Animator) -> &mut Animator
    where
        Handle: From<Id<T>>,
    {
        let slot = id.slot() as usize;
        if slot >= self.0.len() {
            self.0.resize(slot + 1, None);
        }
        self.0[slot].take_if(|(owner, animator)| *owner != id.into() || animator.def != def);
        &mut self.0[slot].get_or_insert_with(|| (id.into(), make())).1
    }
}

/// What a corpse needs to know of its entity, which has gone by the time that its death is heard of.
#[derive(Clone, Copy, Debug, Default)]
struct Remains {
    /// The tick on which it was last seen, or `None` if it was hidden.
    seen: Option<u32>,
    radius: f32,
    tint: Option<Colour>,
    team: Option<Team>,
    layer: Option<Layer>,
}

/// An entity that has died, and plays its `death` clip.
#[derive(Debug)]
struct Corpse {
    animator: Animator,
    remains: Remains,
    at: Vec2,
    age: f32,
    /// The seconds of its clip.
    length: f32,
}

/// All that is remembered for animation. None of it is needed to carry on, so a rewind starts it afresh.
#[derive(Debug, Default)]
pub(super) struct Animations {
    entities: Animators,
    attachments: Animators,
    /// By slot, for the entities that have a `death` clip.
    remains: Vec<Remains>,
    corpses: Vec<Corpse>,
}

/// The look of `def` and its sprite, if that is one to animate.
#[inline]
fn animated(content: &Content, def: DefId) -> Option<(&Look, &SpriteDef)> {
    let look = content[def].look()?;
    Some((look, placed_sprite(content, look)?))
}

fn has_animations(content: &Content) -> bool {
    content.defs().any(|(def, _)| animated(content, def).is_some())
}

/// Whether a cast of `def` is something that its carrier does. A status or a passive works unseen.
fn is_wielded(content: &Content, def: DefId) -> bool {
    matches!(&*content[def].kind, "Weapon" | "Ability")
}

impl Animations {
    /// Starts the clips that the last step calls for. Call it before the tracks are brought up to date.
    pub fn hear(&mut self, world: &World, watched: Rect) {
        if !has_animations(&world.content) {
            return;
        }
        for cue in &world.cues {
            match *cue {
                Cue::Appear { id, def, at, facing } if watched.contains(at) && world.entity(id).is_none() => {
                    self.remember_unseen(world, id, def, facing);
                }
                Cue::Death { id, at, .. } => self.add_corpse(world, id, at),
                Cue::Cast { id, def, .. } => self.cast(world, id, def),
                Cue::Hurt { id, .. } => {
                    if let Some((animator, _, clips)) = self.of_entity(world, id) {
                        animator.flinch(clips, world.tick);
                    }
                }
                _ => {}
            }
        }
    }

    /// Moves the corpses on by `dt` seconds. Those of a match that is over stay where they fell.
    pub fn advance(&mut self, world: &World, dt: f32) {
        self.corpses.retain_mut(|corpse| {
            corpse.age = if world.outcome.is_some() { corpse.length.min(corpse.age + dt) } else { corpse.age + dt };
            corpse.age < corpse.length + FADE_SECONDS
        });
    }

    #[inline]
    fn of_entity<'a>(&mut self, world: &'a World, id: EntityId) -> Option<(&mut Animator, &'a Look, &'a Clips)> {
        let entity = world.entity(id)?;
        let def = look_def(entity);
        let (look, sprite) = animated(&world.content, def)?;
        let clips = &sprite.sheet.clips;
        let make = || Animator::new(def, look, clips, entity.born, world.facing(id).unwrap_or(Vec2::X));
        Some((self.entities.entry(id, def, make), look, clips))
    }

    fn of_attachment<'a>(
        &mut self,
        world: &'a World,
        id: Id<Attachment>,
    ) -> Option<(&mut Animator, &'a Look, &'a Clips)> {
        let &Attachment { def, born, carrier, .. } = world.attachment(id)?;
        let (look, sprite) = animated(&world.content, def)?;
        let clips = &sprite.sheet.clips;
        let make = || Animator::new(def, look, clips, born, world.facing(carrier).unwrap_or(Vec2::X));
        Some((self.attachments.entry(id, def, make), look, clips))
    }

    /// Has the entity `id`, and the look of its attachment `def`, show that this was cast.
    fn cast(&mut self, world: &World, id: EntityId, def: DefId) {
        let mut is_automatic = false;
        for &carried in world.carried(id) {
            let Some(attachment) = world.attachment(carried).filter(|attachment| attachment.def == def) else {
                continue;
            };
            is_automatic = attachment.spec(&world.content).automatic;
            if let Some((animator, _, clips)) = self.of_attachment(world, carried)
                && let Some(clip) = clips.role(Role::Cast)
            {
                animator.play(clip, world.tick);
            }
        }
        let Some((animator, _, clips)) = self.of_entity(world, id) else { return };
        // A player's weapons may fire all the time, and would hide its walk.
        let is_players = world.entity(id).and_then(Entity::seat).is_some();
        let shows = is_wielded(&world.content, def) && !(is_automatic && is_players && animator.is_walking(world.tick));
        let own = clips.find(defs::local_name(&world.content[def].id));
        if let Some(clip) = own.or(clips.role(Role::Cast).filter(|_| shows)) {
            animator.play(clip, world.tick);
        }
    }

    /// Takes note of an entity that came and went within one step, as a shot does at point-blank range.
    fn remember_unseen(&mut self, world: &World, id: EntityId, def: DefId, facing: Vec2) {
        let Some((look, sprite)) = animated(&world.content, def) else { return };
        self.entities.entry(id, def, || Animator::new(def, look, &sprite.sheet.clips, world.tick, facing));
        let remains = Remains {
            seen: Some(world.tick),
            radius: world.content[def].levels[0][defs::Stat::RADIUS] as f32,
            layer: world.content.get::<EntityDef>(def).map(|spec| spec.layer),
            ..Remains::default()
        };
        self.keep_remains(id, remains);
    }

    fn keep_remains(&mut self, id: EntityId, remains: Remains) {
        let slot = id.slot() as usize;
        self.remains.resize(self.remains.len().max(slot + 1), Remains::default());
        self.remains[slot] = remains;
    }

    fn add_corpse(&mut self, world: &World, id: EntityId, at: Vec2) {
        if let Some(&animator) = self.entities.get(id)
            && let Some(&remains) = self.remains.get(id.slot() as usize)
            && remains.seen.is_some_and(|seen| seen >= world.tick.saturating_sub(1))
            && let Some((_, sprite)) = animated(&world.content, animator.def)
            && let Some(clip) = sprite.sheet.clips.role(Role::Death)
            && self.corpses.len() < MAX_CORPSES
        {
            let length = animator.length_of(&sprite.sheet.clips, clip);
            self.corpses.push(Corpse { animator, remains, at, age: 0.0, length });
        }
    }
}

impl MatchView {
    /// Brings the animators of the tracked entities up to date.
    pub(super) fn animate(&mut self, world: &World) {
        if !has_animations(&world.content) {
            return;
        }
        let close = self.camera.visible().inset(-Vec2::splat(MARGIN));
        for index in 0..self.near.len() {
            let id = self.near[index];
            let is_its_turn = world.tick % FAR_PERIOD == id.slot() % FAR_PERIOD;
            if is_its_turn || close.contains(self.tracks[id.slot() as usize].now) {
                self.animate_entity(world, id);
            }
        }
    }

    #[inline]
    fn animate_entity(&mut self, world: &World, id: EntityId) {
        let Some(entity) = world.entity(id) else { return };
        let content = &*world.content;
        let track = &self.tracks[id.slot() as usize];
        let activity = |winding, playing| Activity {
            tick: world.tick,
            aim: world.facing(id).unwrap_or(Vec2::X),
            // A chaser faces what it chases, which is steadier than its way through a crowd.
            always_aims: entity.layer() != Layer::Body || entity.seat().is_some() || world.chase(id).is_some(),
            to_target: entity.target().and_then(|target| Some(world.position(target)? - track.now)),
            stride: track.now - track.before,
            winding,
            playing,
        };

        let mut winding = None;
        for &carried in world.carried(id) {
            let Some(attachment) = world.attachment(carried) else { continue };
            let own_windup = attachment.winding.map(|_| attachment);
            winding = winding.or(own_windup.filter(|attachment| is_wielded(content, attachment.def)));
            if let Some((animator, look, clips)) = self.animations.of_attachment(world, carried) {
                animator.update(content, look, clips, &activity(own_windup, None));
            }
        }

        let Some((animator, look, clips)) = self.animations.of_entity(world, id) else { return };
        let playing = entity.extras().and_then(|extras| extras.playing.as_ref());
        animator.update(content, look, clips, &activity(winding, playing));
        if clips.role(Role::Death).is_some() {
            let remains = Remains {
                seen: entity.visible_to(self.team).then_some(world.tick),
                radius: world.stat_f32(entity, defs::Stat::RADIUS),
                tint: entity.extras().and_then(|extras| extras.tint),
                team: entity.team(),
                layer: Some(entity.layer()),
            };
            self.animations.keep_remains(id, remains);
        }
    }

    /// The frame that the entity `id` shows now in its `look` of `radius`, unless its sprite is a plain one.
    #[inline]
    pub(super) fn place_entity(&self, world: &World, id: EntityId, look: &Look, radius: f32) -> Option<Placement> {
        let stands = world.entity(id)?.layer() == Layer::Body;
        self.place(world, self.animations.entities.get(id), look, radius, stands)
    }

    /// The same for the look of an attachment.
    pub(super) fn place_carried(
        &self,
        world: &World,
        id: Id<Attachment>,
        look: &Look,
        radius: f32,
    ) -> Option<Placement> {
        self.place(world, self.animations.attachments.get(id), look, radius, false)
    }

    #[inline]
    fn place(
        &self,
        world: &World,
        animator: Option<&Animator>,
        look: &Look,
        radius: f32,
        stands: bool,
    ) -> Option<Placement> {
        let sprite = placed_sprite(&world.content, look)?;
        let clips = &sprite.sheet.clips;
        let (frame, is_mirrored) = match animator {
            Some(animator) => animator.frame(look, clips, world.tick, self.tick_fraction),
            None => (clips[clips.resting].front().step(0), false),
        };
        Some(Placement { is_mirrored, ..Placement::on_look(sprite, frame, look, radius, stands) })
    }

    /// Each corpse that the darkness does not hide, with its look and its layer.
    pub(super) fn corpses<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (&'a Look, Layer, LookInstance)> {
        self.animations.corpses.iter().filter_map(|&Corpse { ref animator, remains, at, age, length }| {
            let Remains { radius, tint, team, layer, .. } = remains;
            let (look, sprite) = animated(&world.content, animator.def)?;
            if self.darkness_hides(world, team, look, at) {
                return None;
            }
            let clips = &sprite.sheet.clips;
            let (frame, is_mirrored) =
                animator.frame_of(look, clips, clips.role(Role::Death)?, Some(Ending::Hold), age);
            let placement = Placement::on_look(sprite, frame, look, radius, layer? == Layer::Body);
            let opacity = 1.0 - (age - length) / FADE_SECONDS;
            let instance = LookInstance {
                def: animator.def,
                at,
                facing: animator.facing(),
                stride: Vec2::ZERO,
                radius,
                age: 0.0,
                flash: 0.0,
                health: None,
                tint: Some(faded(tint.unwrap_or(WHITE), opacity)),
                sprite_outline: None,
                placement: Some(Placement { is_mirrored, ..placement }),
            };
            Some((look, layer?, instance))
        })
    }
}
