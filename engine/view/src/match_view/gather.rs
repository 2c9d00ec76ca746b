//! Collects the looks, the lines and the lights that a frame shows.

use super::{FLASH_SECONDS, MatchView};
use crate::{
    Atlas, Rect,
    darkness::Vision,
    draw_queue::DrawQueue,
    light::LightInstance,
    looks::{self, LookInstance, look_def},
    stroke::{MAX_PIECES, StrokeInstance},
};
use defs::{Colour, DefId, Layer, Light, Look, Stat, Stroke, StrokeEnd};
use sim::{Entity, EntityId, LinePoint, LookChanges, World};
use space::{DT, Vec2};

/// Fills a frame's queue and its list of lights.
pub(super) struct Gatherer<'a> {
    view: &'a MatchView,
    world: &'a World,
    atlas: &'a mut Atlas,
    queue: &'a mut DrawQueue,
    lights: &'a mut Vec<LightInstance>,
    visible: Rect,
    /// How many more pieces of lines may be looked at.
    pieces_left: usize,
}

/// A look, with the entity that wears it or that carries the attachment which does.
struct Worn<'a> {
    id: EntityId,
    entity: &'a Entity,
    look: &'a Look,
    /// What scripts have changed about it.
    changes: Option<&'a LookChanges>,
    /// The entity's owner, or the attachment's giver.
    owner: Option<EntityId>,
    /// The y of the entity's foot.
    depth: f32,
    /// Whether the entity lies on the ground.
    is_flat: bool,
    instance: LookInstance,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        view: &'a MatchView,
        world: &'a World,
        atlas: &'a mut Atlas,
        queue: &'a mut DrawQueue,
        lights: &'a mut Vec<LightInstance>,
    ) -> Self {
        Self { view, world, atlas, queue, lights, visible: view.camera.visible(), pieces_left: MAX_PIECES }
    }

    pub fn gather(mut self) {
        for &id in &self.view.near {
            if let Some(entity) = self.world.entity(id)
                && entity.visible_to(self.view.team)
            {
                self.gather_entity(id, entity);
            }
        }
        for (look, layer, corpse) in self.view.corpses(self.world) {
            self.queue.add(look, layer, corpse.at.y, corpse);
        }
    }

    /// Gathers the look of an entity, and those of the attachments that it carries.
    #[inline]
    fn gather_entity(&mut self, id: EntityId, entity: &Entity) {
        let Self { view, world, .. } = *self;
        let track = &view.tracks[id.slot() as usize];
        let at = track.position(view.tick_fraction);
        let radius = world.stat_f32(entity, Stat::RADIUS);
        let def = look_def(entity);
        let depth = track.steady_y + radius;
        let is_flat = lies_flat(world, entity, def);
        let instance = |def: DefId, look: &Look, radius, born| LookInstance {
            def,
            at,
            facing: if look.turns || look.flips == Some(true) { world.facing(id).unwrap_or(Vec2::X) } else { Vec2::X },
            stride: track.now - track.before,
            radius,
            age: (world.since(born) as f32 - (1.0 - view.tick_fraction) * DT).max(0.0),
            flash: track.flash * (1.0 - track.since_hit / FLASH_SECONDS),
            health: None,
            tint: None,
            sprite_outline: look.sprite_outline,
            placement: None,
        };

        if let Some(look) = world.content[def].look() {
            let changes = entity.look_changes();
            let instance = LookInstance {
                health: if look.bar.is_some() { health_share(world, entity) } else { None },
                tint: entity.extras().and_then(|extras| extras.tint),
                sprite_outline: changes.and_then(|it| it.sprite_outline).map(Colour).or(look.sprite_outline),
                placement: view.place_entity(world, id, look, radius),
                ..instance(def, look, radius, entity.born)
            };
            self.gather_look(&Worn { id, entity, look, changes, owner: entity.owner, depth, is_flat, instance });
        }
        // Only an entity with extras can carry anything.
        if entity.extras().is_none() {
            return;
        }
        for (own_id, carried) in world.carried(id).iter().filter_map(|&id| Some((id, world.attachment(id)?))) {
            let Some(look) = world.content[carried.def].look() else { continue };
            let range = carried.stats()[Stat::RANGE] as f32;
            let radius = if range > 0.0 { range } else { radius };
            let placement = view.place_carried(world, own_id, look, radius);
            let instance = LookInstance { placement, ..instance(carried.def, look, radius, carried.born) };
            let owner = carried.giver;
            self.gather_look(&Worn { id, entity, look, changes: None, owner, depth, is_flat, instance });
        }
    }

    #[inline]
    fn gather_look(&mut self, worn: &Worn) {
        let &Worn { entity, look, depth, instance, .. } = worn;
        let reach = looks::reach(look, instance.radius) + instance.placement.map_or(0.0, |placement| placement.reach);
        let in_view = self.visible.inset(-Vec2::splat(reach)).contains(instance.at);
        if in_view && !self.view.darkness_hides(self.world, entity.team(), look, instance.at) {
            if worn.is_flat && !look.tall {
                self.queue.add_flat(look, instance);
            } else {
                self.queue.add(look, entity.layer(), depth, instance);
            }
        }
        if look.light.is_some() || worn.changes.is_some() {
            self.gather_light(worn);
        }
        if look.stroke.is_some() || worn.changes.is_some_and(|it| !it.points.is_empty()) {
            self.gather_stroke(worn);
        }
    }

    fn gather_light(&mut self, worn: &Worn) {
        let &Worn { id, entity, look, instance, .. } = worn;
        let changed = worn.changes.and_then(|it| it.light).map(|it| it.laid_over(look.light.unwrap_or_default()));
        let Some(light) = changed.or(look.light) else { return };
        let light = LightInstance {
            light: Light { colour: instance.tinted(light.colour), ..light },
            at: instance.at,
            facing: self.world.facing(id).unwrap_or(Vec2::X),
            age: instance.age,
            seed: id.slot(),
            unhidden: self.view.vision.is_none_or(|vision| vision.always_shows(entity.team(), look)),
        };
        // A torch round a corner lights the ground that is in sight. The light of a hidden foe would give it away.
        let is_secret =
            || entity.team().is_some() && self.view.darkness_hides(self.world, entity.team(), look, instance.at);
        if light.reaches(self.visible) && !is_secret() {
            self.lights.push(light);
        }
    }

    fn gather_stroke(&mut self, worn: &Worn) {
        let Self { view, world, .. } = *self;
        let &Worn { entity, look, instance, .. } = worn;
        let plain = Stroke::default();
        let stroke = look.stroke.as_ref().unwrap_or(&plain);
        let end = match stroke.to {
            StrokeEnd::Nothing => None,
            StrokeEnd::Owner => worn.owner,
            StrokeEnd::Target => entity.target(),
        };
        let corners = worn.changes.iter().flat_map(|it| it.points.iter().copied()).chain(end.map(LinePoint::Entity));
        let mut points = vec![instance.at];
        let mut touches_hidden = false;
        for corner in corners {
            match corner {
                LinePoint::Place(at) => points.push(at),
                LinePoint::Entity(id) => {
                    let Some(at) = view.visible_position(world, id) else { continue };
                    touches_hidden |= view.is_in_darkness(world, id, at);
                    points.push(at);
                }
            }
        }

        // An ally's line is drawn in the darkness too, unless it would point out a hidden foe there.
        let is_whole = |vision: &Vision| look.unhidden || (vision.always_shows(entity.team(), look) && !touches_hidden);
        let vision = view.vision.filter(|vision| !is_whole(vision));
        let sees = |point| vision.is_none_or(|vision| vision.sees(world, point));
        let line = StrokeInstance {
            stroke,
            colour: instance.tinted(stroke.colour),
            link: stroke.sprite.and_then(|link| self.atlas.sprite(&world.content, link.id, instance.age)),
            age: instance.age,
            visible: self.visible,
            sees: vision.is_some().then_some(&sees),
        };
        for quad in line.quads(&points, &mut self.pieces_left) {
            self.queue.add_under(look, entity.layer(), quad);
        }
    }
}

/// Whether `entity`, which has the look of `def`, lies on the ground as a rug does.
///
/// A body stands up if it blocks, walks or can be hurt, or if its look says so.
#[inline]
fn lies_flat(world: &World, entity: &Entity, def: DefId) -> bool {
    // Its definition counts too, or a ghost would sink into the floor while it is stunned.
    let has = |stat| world.stat(entity, stat) > 0.0 || world.content[entity.def].stats(1)[stat] > 0.0;
    let stands = |look: &Look| look.tall || look.shadow || look.bob != 0.0;
    entity.layer() == Layer::Body
        && !entity.spec(&world.content).solid
        && !has(Stat::SPEED)
        && !has(Stat::HP)
        && !world.content[def].look().is_some_and(stands)
}

/// The share of its health that `entity` has left, if it has any to lose.
fn health_share(world: &World, entity: &Entity) -> Option<f32> {
    let full = world.stat(entity, Stat::HP);
    (full > 0.0).then(|| (entity.hp() / full) as f32)
}
