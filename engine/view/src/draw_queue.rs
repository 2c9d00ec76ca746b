//! The order in which looks and tall tiles are drawn: by `order`, then by rank, and then bodies by depth.

use crate::{
    atlas::Atlas,
    draw::{DrawList, Quad},
    looks::LookInstance,
};
use defs::{Content, Layer, Look};

/// What is drawn between the ground and the effects in this frame.
#[derive(Debug, Default)]
pub(crate) struct DrawQueue {
    items: Vec<Item>,
    /// For each item, its sort key above its index. Items with equal keys thus stay in the order that they were added.
    keys: Vec<u64>,
}

#[derive(Debug)]
enum Item {
    Look(LookInstance),
    /// A tall tile, and the y of its foot.
    Tile(Quad, f32),
    /// Part of a line, which lies under the looks of its group.
    Under(Quad),
}

/// The groups within one `order`, from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rank {
    /// Bodies that lie on the ground, such as rugs.
    Flat,
    Pickup,
    Body,
    Shot,
}

impl From<Layer> for Rank {
    #[inline]
    fn from(layer: Layer) -> Self {
        match layer {
            Layer::Pickup => Self::Pickup,
            Layer::Body => Self::Body,
            Layer::Shot => Self::Shot,
        }
    }
}

/// The low bits of a key, which hold the item's index. Items past the most that they can count are not drawn.
const INDEX_BITS: u32 = 21;
/// The bits above those hold the depth, and the rest are the group: whether it is unlit, its `order` and its rank.
const GROUP_SHIFT: u32 = INDEX_BITS + u32::BITS;
const UNLIT: u64 = 1 << 63;

impl DrawQueue {
    pub fn clear(&mut self) {
        self.items.clear();
        self.keys.clear();
    }

    /// Adds a look on `layer`. `depth` is the y of its foot, which counts if it is a body's or is `tall`.
    #[inline]
    pub fn add(&mut self, look: &Look, layer: Layer, depth: f32, instance: LookInstance) {
        let rank = if look.tall { Rank::Body } else { layer.into() };
        let depth = if rank == Rank::Body { depth } else { 0.0 };
        self.push(group(look.unlit, look.order, rank), depth, Item::Look(instance));
    }

    /// Adds a look that lies on the ground, under all others of its `order`.
    pub fn add_flat(&mut self, look: &Look, instance: LookInstance) {
        self.push(group(look.unlit, look.order, Rank::Flat), 0.0, Item::Look(instance));
    }

    /// Adds part of the line of a look on `layer`.
    pub fn add_under(&mut self, look: &Look, layer: Layer, quad: Quad) {
        self.push(group(look.unlit, look.order, layer.into()), 0.0, Item::Under(quad));
    }

    /// Adds a tall tile, which is sorted among the bodies of `order` 0. `depth` is the y of its foot in the world.
    pub fn add_tile(&mut self, depth: f32, quad: Quad) {
        self.push(group(false, 0, Rank::Body), depth, Item::Tile(quad.darkened(true), depth));
    }

    /// Each tall tile, with the y of its foot.
    pub fn tiles(&self) -> impl Iterator<Item = (&Quad, f32)> {
        self.items.iter().filter_map(|item| match item {
            Item::Tile(quad, foot) => Some((quad, *foot)),
            Item::Look(_) | Item::Under(_) => None,
        })
    }

    #[inline]
    fn push(&mut self, group: u64, depth: f32, item: Item) {
        let index = self.items.len() as u64;
        if index >> INDEX_BITS != 0 {
            return;
        }
        self.keys.push(group | u64::from(ordered_bits(depth)) << INDEX_BITS | index);
        self.items.push(item);
    }

    /// Sorts it, and draws the part that light falls on. Health bars wait for the rest if the ambient light `is_dim`.
    pub fn draw_lit(&mut self, list: &mut DrawList, atlas: &mut Atlas, content: &Content, is_dim: bool) {
        self.keys.sort_unstable();
        self.draw(self.parts().0, list, atlas, content, !is_dim);
    }

    /// Draws what [`DrawQueue::draw_lit`] has left.
    pub fn draw_unlit(&self, list: &mut DrawList, atlas: &mut Atlas, content: &Content, is_dim: bool) {
        let (lit, unlit) = self.parts();
        if is_dim {
            self.draw_bars(lit, list, content);
        }
        self.draw(unlit, list, atlas, content, true);
    }

    /// The sorted keys of what is lit, and of what is not.
    fn parts(&self) -> (&[u64], &[u64]) {
        self.keys.split_at(self.keys.partition_point(|key| key & UNLIT == 0))
    }

    /// Draws each group in three passes, so that no shadow covers a neighbour and no neighbour covers a bar.
    fn draw(&self, keys: &[u64], list: &mut DrawList, atlas: &mut Atlas, content: &Content, with_bars: bool) {
        for group in keys.chunk_by(|a, b| a >> GROUP_SHIFT == b >> GROUP_SHIFT) {
            for (instance, look) in self.looks(group, content) {
                instance.draw_under(list, look);
            }
            for &key in group {
                if let Item::Under(quad) = self.item(key) {
                    list.push(*quad);
                }
            }
            for &key in group {
                match self.item(key) {
                    Item::Tile(quad, _) => list.push(*quad),
                    Item::Look(instance) => {
                        if let Some(look) = content[instance.def].look() {
                            instance.draw(list, atlas, content, look);
                        }
                    }
                    Item::Under(_) => {}
                }
            }
            if with_bars {
                self.draw_bars(group, list, content);
            }
        }
    }

    fn draw_bars(&self, keys: &[u64], list: &mut DrawList, content: &Content) {
        for (instance, look) in self.looks(keys, content) {
            instance.draw_bar(list, look);
        }
    }

    #[inline]
    fn item(&self, key: u64) -> &Item {
        &self.items[(key & ((1 << INDEX_BITS) - 1)) as usize]
    }

    fn looks<'a>(&'a self, keys: &[u64], content: &'a Content) -> impl Iterator<Item = (&'a LookInstance, &'a Look)> {
        keys.iter().filter_map(move |&key| match self.item(key) {
            Item::Look(instance) => Some((instance, content[instance.def].look()?)),
            Item::Tile(..) | Item::Under(_) => None,
        })
    }
}

/// The high bits of a sort key.
#[inline]
fn group(is_unlit: bool, order: i8, rank: Rank) -> u64 {
    (u64::from(is_unlit) << 10 | u64::from(order.abs_diff(i8::MIN)) << 2 | rank as u64) << GROUP_SHIFT
}

/// A whole number that sorts as `number` does.
#[inline]
fn ordered_bits(number: f32) -> u32 {
    let bits = number.to_bits();
    if number.is_sign_negative() { !bits } else { bits | 1 << 31 }
}
