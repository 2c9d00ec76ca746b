//! Finding entities by place and by kind. Each search also says how much work it was.

use crate::{EntityId, Team, World, team::on_side};
use defs::{DefId, Layer, Side};
use space::{Found, Vec2, first_contact};

/// Which entities a search wants. The dying and the match itself are never found.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    /// The layer to search.
    pub layer: Layer,
    /// Their side, seen from `team`.
    pub side: Side,
    /// The searcher's team.
    pub team: Option<Team>,
    /// A tag that they must have.
    pub tag: Option<&'a str>,
    /// What they must be made from.
    pub def: Option<DefId>,
    /// Those to pass over.
    pub except: &'a [EntityId],
    /// They must be visible to `team`, and in clear view of this point.
    pub seen_from: Option<Vec2>,
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self { layer: Layer::Body, side: Side::Anyone, team: None, tag: None, def: None, except: &[], seen_from: None }
    }
}

/// Where a search looks. An entity is found if its circle reaches into the shape.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Shape {
    /// Within `radius` of `at`.
    Circle { at: Vec2, radius: f32 },
    /// The part of a circle within half of `arc` radians either side of the unit vector `facing`.
    Sector { at: Vec2, radius: f32, facing: Vec2, arc: f32 },
    /// Within `radius` of the line between two points.
    Line { from: Vec2, to: Vec2, radius: f32 },
}

impl World {
    #[inline]
    fn wanted(&self, filter: &Filter, found: Found) -> Option<EntityId> {
        let (id, entity) = self.entities.in_slot(found.id)?;
        let wanted = entity.alive()
            && id != self.root
            && on_side(filter.side, filter.team, entity.team)
            && filter.def.is_none_or(|def| def == entity.def)
            && !filter.except.contains(&id)
            && filter.tag.is_none_or(|tag| self.has_tag(id, tag))
            && filter
                .seen_from
                .is_none_or(|eye| entity.visible_to(filter.team) && self.map.tiles().sees(eye, found.at));
        wanted.then_some(id)
    }

    /// The wanted entity that reaches within `radius` of `at` and whose centre is nearest.
    pub fn nearest(&self, at: Vec2, radius: f32, filter: &Filter) -> (Option<EntityId>, usize) {
        let (found, work) = self.layer(filter.layer).nearest(at, radius, |found| self.wanted(filter, found).is_some());
        let id = found.and_then(|found| self.entities.in_slot(found.id)).map(|(id, _)| id);
        (id, work)
    }

    /// Visits the wanted entities in `shape`, each with how far from the shape's start it is, in no set order.
    pub fn each_in(&self, shape: Shape, filter: &Filter, mut visit: impl FnMut(EntityId, Found, f32)) -> usize {
        let crowd = self.layer(filter.layer);
        let mut consider = |found: Found, distance: f32| {
            if let Some(id) = self.wanted(filter, found) {
                visit(id, found, distance);
            }
        };
        match shape {
            Shape::Circle { at, radius } => {
                crowd.each_in_circle(at, radius, |found| consider(found, found.at.distance(at)))
            }
            Shape::Sector { at, radius, facing, arc } => {
                let turn = space::heading(arc.min(std::f32::consts::TAU) / 2.0);
                let edges = [turn.rotate(facing) * radius, (turn * Vec2::new(1.0, -1.0)).rotate(facing) * radius];
                crowd.each_in_circle(at, radius, |found| {
                    let distance = found.at.distance(at);
                    let crosses = |&edge: &Vec2| first_contact(at, edge, found.at, found.radius).is_some();
                    if (found.at - at).dot(facing) >= distance * turn.x || edges.iter().any(crosses) {
                        consider(found, distance);
                    }
                })
            }
            Shape::Line { from, to, radius } => {
                crowd.each_in_box(from.min(to) - radius, from.max(to) + radius, |found| {
                    if let Some(along) = first_contact(from, to - from, found.at, radius + found.radius) {
                        consider(found, along * from.distance(to));
                    }
                })
            }
        }
    }

    /// The wanted entities in `shape`, nearest first and then by id.
    pub fn find(&self, shape: Shape, filter: &Filter) -> (Vec<EntityId>, usize) {
        let mut found = Vec::new();
        let work = self.each_in(shape, filter, |id, _, distance| found.push((distance.to_bits(), id)));
        found.sort_unstable();
        (found.into_iter().map(|(_, id)| id).collect(), work)
    }
}
