//! The map's pictures in one frame, and what each cell in view has been painted with so far.

use crate::draw::{Quad, Rect};
use space::{IVec2, Vec2, ivec2};

/// What has been painted, from the bottom up.
#[derive(Debug, Default)]
pub(super) struct Stack {
    /// The first cell in view, and how many there are each way.
    first: IVec2,
    size: IVec2,
    tile: Vec2,
    /// Each with the place of the cell that it lies wholly within, if it does.
    under: Vec<(Quad, Option<u32>)>,
    over: Vec<Quad>,
    /// For each cell, the last of `under` that hides all of it.
    covers: Vec<Option<u32>>,
    /// For each cell, the greatest depth of what stands among the bodies and reaches into it. It is empty until
    /// something does.
    fronts: Vec<Option<f32>>,
    /// What is to be added to those as the layer in hand ends.
    waiting: Vec<(Rect, f32)>,
}

impl Stack {
    /// Starts a frame that shows the cells from `first` up to `end`.
    pub fn begin(&mut self, first: IVec2, end: IVec2, tile: Vec2) {
        self.first = first;
        self.size = end - first;
        self.tile = tile;
        self.under.clear();
        self.over.clear();
        self.fronts.clear();
        self.covers.clear();
        self.covers.resize(self.size.element_product() as usize, None);
    }

    #[inline]
    fn place(&self, cell: IVec2) -> Option<u32> {
        let at = cell - self.first;
        (at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all()).then(|| (at.y * self.size.x + at.x) as u32)
    }

    /// Adds `quad` under the bodies. If it lies `within` one cell, it `hides` that cell or may be hidden there.
    #[inline]
    pub fn add_under(&mut self, quad: Quad, within: Option<IVec2>, hides: bool) {
        let place = within.and_then(|cell| self.place(cell));
        if let Some(place) = place.filter(|_| hides) {
            self.covers[place as usize] = Some(self.under.len() as u32);
        }
        self.under.push((quad, place));
    }

    pub fn add_over(&mut self, quad: Quad) {
        self.over.push(quad);
    }

    /// What is under the bodies, without what is hidden.
    pub fn under(&self) -> impl Iterator<Item = Quad> {
        let is_seen =
            |number, place: Option<u32>| place.is_none_or(|place| self.covers[place as usize] <= Some(number));
        (0..).zip(&self.under).filter(move |&(number, &(_, place))| is_seen(number, place)).map(|(_, &(quad, _))| quad)
    }

    pub fn over(&self) -> &[Quad] {
        &self.over
    }

    /// Whether the ground shows through in most cells.
    pub fn is_mostly_bare(&self) -> bool {
        2 * self.covers.iter().flatten().count() <= self.covers.len()
    }

    /// The first cell and the length of each stretch of a row in which the ground shows through.
    pub fn bare_runs(&self) -> Vec<(IVec2, usize)> {
        let mut runs = Vec::new();
        for (y, row) in (0..).zip(self.covers.chunks(self.size.x.max(1) as usize)) {
            let mut x = 0;
            for run in row.chunk_by(|left, right| left.is_some() == right.is_some()) {
                if run[0].is_none() {
                    runs.push((self.first + ivec2(x, y), run.len()));
                }
                x += run.len() as i32;
            }
        }
        runs
    }

    /// The places of the cells in view that `rect` reaches into.
    fn places(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        /// The share of a cell by which a neighbour may reach into it through rounding alone.
        const SLACK: f32 = 0.01;
        let first = ((rect.min / self.tile + SLACK).floor() - self.first.as_vec2()).as_ivec2().max(IVec2::ZERO);
        let end = ((rect.max() / self.tile - SLACK).ceil() - self.first.as_vec2()).as_ivec2().min(self.size);
        let width = self.size.x;
        (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| (y * width + x) as usize))
    }

    /// The greatest depth of what stands in `rect`.
    #[inline]
    pub fn front(&self, rect: Rect) -> Option<f32> {
        if self.fronts.is_empty() {
            return None;
        }
        self.places(rect).filter_map(|place| self.fronts[place]).reduce(f32::max)
    }

    /// Notes that something flat has been painted on what stands at `depth`, and has taken that depth.
    pub fn cling(&mut self, rect: Rect, depth: f32) {
        // Tiles that fit the grid never overlap within a layer. If the layer has an offset they do share cells, and
        // would hand the depth on from one to the next across all of it.
        if rect.size.cmple(self.tile).all() {
            self.waiting.push((rect, depth));
        } else {
            self.stand(rect, depth);
        }
    }

    pub fn end_layer(&mut self) {
        while let Some((rect, depth)) = self.waiting.pop() {
            self.stand(rect, depth);
        }
    }

    /// Notes that something stands in `rect` at `depth`.
    pub fn stand(&mut self, rect: Rect, depth: f32) {
        self.fronts.resize(self.covers.len(), None);
        for place in self.places(rect) {
            self.fronts[place] = Some(self.fronts[place].map_or(depth, |front| front.max(depth)));
        }
    }
}
