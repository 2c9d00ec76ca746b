//! Light and darkness. Each is worked out on a coarse grid, which the renderer stretches over the view.

mod map;
mod shadows;
mod tall_walls;

pub use map::LightMap;

use crate::draw::{DrawList, Quad, QuadKind, Rect, WHITE};
use defs::{Colour, Light};
use map::Grid;
use shadows::Field;
use space::{Tiles, Vec2};
use std::f32::consts::TAU;
use tall_walls::TallWalls;

/// The level of a light map that leaves a colour as it is. Twice this doubles it.
const NEUTRAL: f32 = 127.5;
/// The outer share of the sight radius over which sight fades out.
const FADE_SHARE: f32 = 0.35;
/// The radians over which the side of a cone of light fades out.
const CONE_EDGE: f32 = 0.25;
/// The texels that one frame's lights may cover between them, which is about 40 views. Farther lights are left out.
const MAX_WORK: usize = 2_500_000;

/// One light in this frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LightInstance {
    pub light: Light,
    pub at: Vec2,
    /// The way that its cone points.
    pub facing: Vec2,
    /// The seconds since it appeared.
    pub age: f32,
    /// Keeps its flicker out of step with that of others.
    pub seed: u32,
    /// Whether it shows in the darkness too, and not only on what the seat sees.
    pub unhidden: bool,
}

/// All that decides how a frame is lit. It is turned into maps only if the frame is really drawn.
#[derive(Debug)]
pub(crate) struct Lighting {
    grid: Grid,
    /// Where the grid lies in the window.
    area: Rect,
    /// It is `None` if there is no light to apply.
    ambient: Option<Colour>,
    lamps: Vec<Lamp>,
    /// The colour of the darkness, and the field of sight that is cut out of it.
    darkness: Option<(Colour, Field)>,
    tall_walls: TallWalls,
}

#[derive(Debug)]
struct Lamp {
    field: Field,
    /// What it adds at its middle, in levels of the map.
    levels: [f32; 3],
    /// The way that it points, and the cosines of the angles at which it starts and ends fading.
    cone: Option<(Vec2, f32, f32)>,
    unhidden: bool,
}

impl Lighting {
    /// Even light and no darkness over `visible`, which is the part of the world that `list` shows.
    pub fn new(list: &DrawList, tiles: &Tiles, visible: Rect, ambient: Option<Colour>) -> Self {
        let grid = Grid::covering(visible, tiles.side());
        let ambient = ambient.filter(|&colour| colour != WHITE);
        Self {
            grid,
            area: list.transform.rect(grid.area()),
            ambient,
            lamps: Vec::new(),
            darkness: None,
            tall_walls: TallWalls::default(),
        }
    }

    /// Covers all that can't be seen from `eye` within `reach`.
    pub fn darken(&mut self, tiles: &Tiles, colour: Colour, eye: Vec2, reach: f32) {
        self.darkness = Some((colour, Field::new(&self.grid, Some(tiles), eye, reach)));
    }

    /// Adds `lights`, those nearest to the middle of the view first. `flicker` multiplies the flicker of each.
    pub fn add(&mut self, tiles: &Tiles, lights: &mut [LightInstance], flicker: f32) {
        let middle = self.grid.area().centre();
        let remoteness = |it: &LightInstance| it.at.distance(middle) - it.light.radius;
        lights.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        let mut work = 0;
        for instance in lights {
            let LightInstance { light, at, facing, unhidden, .. } = *instance;
            let strength = instance.strength(flicker) * f32::from(light.colour.0[3]) / 255.0;
            if strength <= 0.0 {
                continue;
            }
            let field = match light.shadows {
                true => Field::new(&self.grid, Some(tiles), shadows::out_of_wall(tiles, at), light.radius),
                false => Field::new(&self.grid, None, at, light.radius),
            };
            // One light among very many walls must not put itself and all the others out.
            work += field.work().min(MAX_WORK / 4);
            if work > MAX_WORK {
                break;
            }
            let levels = std::array::from_fn(|channel| f32::from(light.colour.0[channel]) / 255.0 * NEUTRAL * strength);
            let half_arc = light.arc.to_radians() / 2.0;
            let cone = (light.arc < 360.0).then(|| (facing, (half_arc - CONE_EDGE).max(0.0).cos(), half_arc.cos()));
            self.lamps.push(Lamp { field, levels, cone, unhidden });
        }
        if !self.lamps.is_empty() {
            self.ambient.get_or_insert(WHITE);
        }
    }

    /// Notes the tall tiles in view, each with the y of its foot. Call it after the lights and the darkness are added.
    pub fn add_tall_walls<'a>(&mut self, tiles: &Tiles, quads: impl Iterator<Item = (&'a Quad, f32)>) {
        if !self.lamps.is_empty() || self.darkness.is_some() {
            self.tall_walls = TallWalls::new(&self.grid, tiles, quads);
        }
    }

    /// The quad that lays the darkness over what has been drawn so far.
    pub fn darkness_quad(&self) -> Option<Quad> {
        self.darkness.as_ref().map(|_| self.quad(QuadKind::Darkness))
    }

    /// The quad that lights what has been drawn so far.
    pub fn light_quad(&self) -> Option<Quad> {
        self.ambient.map(|_| self.quad(QuadKind::Light))
    }

    fn quad(&self, kind: QuadKind) -> Quad {
        Quad::new(kind, self.grid.area().centre(), self.grid.area().size / 2.0, WHITE)
    }

    /// The maps of the light and of the darkness.
    pub fn render(&self) -> [Option<LightMap>; 2] {
        let seen = self.darkness.as_ref().map(|(_, sight)| self.seen(sight));
        let light = self.ambient.map(|ambient| self.light(ambient, seen.as_deref()));
        let darkness = self.darkness.as_ref().zip(seen).map(|((colour, _), seen)| self.darkness(*colour, seen));
        [light, darkness]
    }

    /// How well each texel is seen, from 0 to 255.
    fn seen(&self, sight: &Field) -> Vec<u8> {
        let mut seen = vec![0; self.grid.len()];
        sight.each_row(&self.grid, |row| {
            for (texel, (offset, open)) in seen[row.texels.clone()].iter_mut().zip(row.samples()) {
                let fade = ((1.0 - offset.length()) / FADE_SHARE).clamp(0.0, 1.0);
                *texel = (open * fade * 255.0 + 0.5) as u8;
            }
        });
        seen
    }

    fn darkness(&self, Colour([r, g, b, a]): Colour, mut seen: Vec<u8>) -> LightMap {
        self.tall_walls.spread(&self.grid, &mut seen, u8::max);
        let shades: [[u8; 4]; 256] = std::array::from_fn(|seen| {
            let opacity = usize::from(a) * (255 - seen) / 255;
            [r, g, b, 255].map(|channel| (usize::from(channel) * opacity / 255) as u8)
        });
        self.map(seen.iter().map(|&seen| shades[usize::from(seen)]).collect())
    }

    fn light(&self, Colour([r, g, b, _]): Colour, seen: Option<&[u8]>) -> LightMap {
        let [r, g, b] = [r, g, b].map(|channel| channel.div_ceil(2));
        let mut texels = vec![[r, g, b, 128]; self.grid.len()];
        let mut weights = Vec::new();
        for lamp in &self.lamps {
            lamp.field.each_row(&self.grid, |row| {
                weights.clear();
                weights.extend(row.samples().map(|(offset, open)| open * falloff(offset)));
                if let Some((facing, inner, outer)) = lamp.cone {
                    for (weight, (offset, _)) in weights.iter_mut().zip(row.samples()) {
                        let cosine = offset.dot(facing) / offset.length().max(1e-6);
                        *weight *= ((cosine - outer) / (inner - outer).max(1e-6)).clamp(0.0, 1.0);
                    }
                }
                if let Some(seen) = seen.filter(|_| !lamp.unhidden) {
                    for (weight, &seen) in weights.iter_mut().zip(&seen[row.texels.clone()]) {
                        *weight *= f32::from(seen) / 255.0;
                    }
                }
                brighten(&mut texels[row.texels.clone()], &weights, lamp.levels);
            });
        }
        self.tall_walls
            .spread(&self.grid, &mut texels, |a, b| std::array::from_fn(|channel| a[channel].max(b[channel])));
        self.map(texels)
    }

    fn map(&self, texels: Vec<[u8; 4]>) -> LightMap {
        LightMap { area: self.area, size: self.grid.size, texels }
    }
}

/// The share of a light that reaches `offset` from it, which is in radii.
#[inline]
fn falloff(offset: Vec2) -> f32 {
    let share = (1.0 - offset.length_squared()).max(0.0);
    share * share
}

/// Adds `levels` to each of `texels`, times its weight.
#[inline]
fn brighten(texels: &mut [[u8; 4]], weights: &[f32], levels: [f32; 3]) {
    let [red, green, blue] = levels.map(|level| level as u32);
    for (texel, weight) in texels.iter_mut().zip(weights) {
        let weight = u32::from((weight * 4096.0) as u16);
        let add = |old: u8, level: u32| (u32::from(old) + ((level * weight + 2048) >> 12)).min(255) as u8;
        *texel = [add(texel[0], red), add(texel[1], green), add(texel[2], blue), texel[3]];
    }
}

impl LightInstance {
    /// Whether any of its light can fall on `area`.
    #[inline]
    pub fn reaches(&self, area: Rect) -> bool {
        area.inset(-Vec2::splat(self.light.radius)).contains(self.at)
    }

    /// Its intensity now, with its flicker and its fading.
    fn strength(&self, flicker: f32) -> f32 {
        let phase = self.seed.wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
        // Waves whose rates share no factor wander as a flame does. None is fast enough to strobe.
        let waves = [1.1, 1.9, 2.9].map(|rate: f32| ((self.age + phase * 7.0) * rate * TAU).sin());
        let dip = 0.5 + waves.iter().sum::<f32>() / 6.0;
        let left = self.light.life.map_or(1.0, |life| 1.0 - self.age / life);
        self.light.intensity * (1.0 - self.light.flicker * flicker * dip) * left
    }
}
