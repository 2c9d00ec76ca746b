//! A TTF or an OTF at one weight. HarfRust shapes with it, and Skrifa reads its outlines.

use super::{GlyphImage, path::Path, pixel_grid::pixel_side};
use harfrust::{Buffer, ShapeOptions, ShapePlan, ShapePlanKey, ShaperFont, font::Blob};
use skrifa::{
    FontRef, GlyphId, MetadataProvider, Tag,
    instance::{Location, Size},
    outline::{
        DrawSettings, Engine, GlyphStyles, HintingInstance, HintingOptions, SmoothMode, Target, pen::PathElement,
    },
};
use space::{Vec2, vec2};
use std::{
    fmt,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

/// The axis along which a variable font grows heavier, and where on it plain and bold text are.
const WEIGHT: Tag = Tag::new(b"wght");
const PLAIN_WEIGHT: f32 = 400.0;
const BOLD_WEIGHT: f32 = 700.0;
/// How much wider the strokes of a font that has no bold are made, in ems.
const EMBOLDENING: f32 = 0.06;
/// Up to this many pixels to the em, the tops and bottoms of letters are fitted to whole pixels.
const LARGEST_HINTED: f32 = 48.0;
/// Below 1, this gives the faint pixels at a stroke's edge more weight, without which small text looks thin.
const GAMMA: f32 = 0.75;
/// A glyph with more lines and curves than this is not drawn. No real font comes near.
const MAX_SEGMENTS: usize = 10_000;
/// A font that makes more glyphs than this of each character has rules that run away, and is not used again.
const MAX_GROWTH: usize = 64;
/// The letters by which a pixel font is known. Most are round or slanted in any other font.
const SAMPLE: &str = "AOSaegos028永";

pub(super) struct OutlineFace {
    bytes: Blob,
    shaper: harfrust::Font,
    location: Location,
    /// Ems to a text size, across and up.
    scale: Vec2,
    /// The side of a pixel in font units, if it is a pixel font.
    pixel: Option<f32>,
    /// How much wider its strokes are made, in ems.
    emboldening: f32,
    /// One for each script, language and direction that it has shaped.
    plans: Mutex<Vec<ShapePlan>>,
    has_run_away: AtomicBool,
    /// The height of its small letters, in ems.
    x_height: Option<f32>,
    /// What the hinter knows of its glyphs, if it is hinted.
    styles: Option<GlyphStyles>,
    /// The hinter of the size that was drawn last.
    hinter: Mutex<Option<HintingInstance>>,
}

impl fmt::Debug for OutlineFace {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("OutlineFace").field("scale", &self.scale).field("pixel", &self.pixel).finish_non_exhaustive()
    }
}

impl OutlineFace {
    /// Opens a font for plain or for bold text. One that is too light for bold text is emboldened.
    pub fn new(bytes: Blob, scale: Vec2, is_bold: bool) -> Option<Self> {
        let font = FontRef::from_index(&bytes, 0).ok()?;
        let weight = [(WEIGHT, if is_bold { BOLD_WEIGHT } else { PLAIN_WEIGHT })];
        let heaviest = font.axes().get_by_tag(WEIGHT).map_or(font.attributes().weight.value(), |axis| axis.max_value());
        let mut face = Self {
            shaper: harfrust::Font::new(bytes.clone(), 0)?.instance_builder().variations(weight).build(),
            location: font.axes().location(weight),
            bytes: bytes.clone(),
            scale,
            pixel: None,
            emboldening: 0.0,
            plans: Mutex::default(),
            has_run_away: AtomicBool::new(false),
            x_height: None,
            styles: None,
            hinter: Mutex::default(),
        };
        let sample = SAMPLE.chars().filter_map(|letter| face.unscaled_outline(font.charmap().map(letter)?));
        face.pixel = pixel_side(&sample.collect::<Vec<_>>(), face.units_per_em());
        face.x_height = face.extent_of('x').map(|(top, _)| top);
        if is_bold && heaviest < 600.0 {
            face.emboldening = face.pixel.map_or(EMBOLDENING, |pixel| pixel / face.units_per_em());
        }
        Some(face)
    }

    /// Leaves the strokes as they are, since the file itself was chosen to be the bold one.
    pub fn without_emboldening(self) -> Self {
        Self { emboldening: 0.0, ..self }
    }

    /// Has its small glyphs hinted. Only a font that is known to be sound may be, since a damaged one can keep the
    /// hinter busy for minutes.
    pub fn hinted(self) -> Self {
        let styles = FontRef::from_index(&self.bytes, 0).ok().map(|font| GlyphStyles::new(&font.outline_glyphs()));
        Self { styles, ..self }
    }

    pub fn is_pixel_font(&self) -> bool {
        self.pixel.is_some()
    }

    /// How far above the baseline the middle of a capital letter is, in text sizes.
    pub fn middle_of_capitals(&self) -> Option<f32> {
        self.extent_of('A').map(|(top, bottom)| top.midpoint(bottom) * self.scale.y)
    }

    /// How far above the baseline the top and the bottom of `letter` are, in ems.
    fn extent_of(&self, letter: char) -> Option<(f32, f32)> {
        let outline = self.unscaled_outline(self.shaper.charmap().map_unicode(letter)?)?;
        let path = Path::new(&outline, Vec2::splat(1.0 / self.units_per_em()), 1.0)?;
        Some((-path.min.y, -path.max.y))
    }

    pub fn has(&self, character: char) -> bool {
        let glyph = self.shaper.charmap().map_unicode(character);
        glyph.is_some_and(|glyph| glyph != GlyphId::NOTDEF) && !self.has_run_away.load(Ordering::Relaxed)
    }

    fn units_per_em(&self) -> f32 {
        self.shaper.units_per_em().max(1).into()
    }

    /// Text sizes to a font unit.
    pub fn unit(&self) -> Vec2 {
        self.scale / self.units_per_em()
    }

    /// What emboldening adds to each letter's advance, in text sizes.
    pub fn tracking(&self) -> f32 {
        self.emboldening * self.scale.x
    }

    /// Turns the characters in `buffer` into glyphs. If that fails, it is left empty.
    pub fn shape(&self, buffer: &mut Buffer) {
        if self.has_run_away.load(Ordering::Relaxed) {
            return buffer.clear();
        }
        let characters = buffer.len();
        let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
        let key = ShapePlanKey::new(&self.shaper, buffer.script(), buffer.direction()).language(buffer.language());
        let index = plans.iter().position(|plan| key.matches(plan)).unwrap_or_else(|| {
            plans.push(ShapePlan::new(&self.shaper, buffer.direction(), buffer.script(), buffer.language(), &[]));
            plans.len() - 1
        });
        let options = ShapeOptions::new().plan(Some(&plans[index]));
        let is_shaped = harfrust::shape(&ShaperFont::new(&self.shaper), buffer, options).is_ok();
        // A long text may exhaust the shaper through no fault of the font's, as a heap of accents does.
        let is_exhausted = !buffer.allocation_successful() && characters <= MAX_GROWTH;
        if !is_shaped || is_exhausted || buffer.len() > characters * MAX_GROWTH {
            self.has_run_away.store(true, Ordering::Relaxed);
            buffer.clear();
        }
    }

    /// The glyph for text that is `size` pixels high, with the pen `shift` of a pixel to the right. A pixel font
    /// ignores both, and gives one pixel for each of its own.
    pub fn image(&self, id: u32, size: f32, shift: f32) -> Option<GlyphImage> {
        match self.pixel {
            Some(side) => self.pixel_image(id.into(), side),
            None => self.smooth_image(id.into(), size, shift),
        }
    }

    fn pixel_image(&self, id: GlyphId, side: f32) -> Option<GlyphImage> {
        let em = self.units_per_em() / side;
        let path = Path::new(&self.unscaled_outline(id)?, Vec2::splat(1.0 / side), em)?;
        let [width, height] = (path.max - path.min).round().as_uvec2().to_array();
        let smear = f32::from(self.emboldening > 0.0);
        let coverage = path.render(path.min, width + smear as u32, height, smear);
        let opacity = |share| if share > 127 { u8::MAX } else { 0 };
        Some(coverage.image(path.min, em / self.scale.y, opacity))
    }

    fn smooth_image(&self, id: GlyphId, size: f32, shift: f32) -> Option<GlyphImage> {
        let em = size * self.scale;
        let (outline, to_pixels) = match self.hinted_outline(id, em.y) {
            Some(outline) => (outline, vec2(em.x / em.y, 1.0)),
            None => (self.unscaled_outline(id)?, vec2(em.x, self.fitted_em(em.y)) / self.units_per_em()),
        };
        let path = Path::new(&outline, to_pixels, em.y)?;
        let smear = self.emboldening * em.x;
        let shift = vec2(shift, 0.0);
        let corner = (path.min + shift).floor();
        let [width, height] = ((path.max + shift).ceil() + vec2(smear.ceil(), 0.0) - corner).as_uvec2().to_array();
        let opacity = |share| match share {
            0 | u8::MAX => share,
            _ => ((f32::from(share) / 255.0).powf(GAMMA) * 255.0) as u8,
        };
        Some(path.render(corner - shift, width, height, smear).image(corner, size, opacity))
    }

    /// The em near `em` pixels at which small letters are a whole number of pixels high, so that their tops are sharp.
    fn fitted_em(&self, em: f32) -> f32 {
        let height = self.x_height.map(|height| height * em).filter(|&height| height >= 4.0 && em <= LARGEST_HINTED);
        height.map_or(em, |height| em * height.round() / height)
    }

    fn unscaled_outline(&self, id: GlyphId) -> Option<Vec<PathElement>> {
        let mut outline = Vec::new();
        let glyph = FontRef::from_index(&self.bytes, 0).ok()?.outline_glyphs().get(id)?;
        glyph.draw(DrawSettings::unhinted(Size::unscaled(), &self.location), &mut outline).ok()?;
        (outline.len() <= MAX_SEGMENTS).then_some(outline)
    }

    /// The outline in pixels, moved only up and down so that the spacing stays. The font's own programs are not run.
    fn hinted_outline(&self, id: GlyphId, em: f32) -> Option<Vec<PathElement>> {
        let styles = self.styles.as_ref().filter(|_| em <= LARGEST_HINTED)?;
        let glyphs = FontRef::from_index(&self.bytes, 0).ok()?.outline_glyphs();
        let mut hinter = self.hinter.lock().unwrap_or_else(PoisonError::into_inner);
        if hinter.as_ref().is_none_or(|hinter| hinter.size() != Size::new(em)) {
            let target =
                Target::Smooth { mode: SmoothMode::Light, symmetric_rendering: true, preserve_linear_metrics: true };
            let options = HintingOptions { engine: Engine::Auto(Some(styles.clone())), target };
            *hinter = HintingInstance::new(&glyphs, Size::new(em), &self.location, options).ok();
        }
        let mut outline = Vec::new();
        glyphs.get(id)?.draw(DrawSettings::hinted(hinter.as_ref()?, false), &mut outline).ok()?;
        Some(outline)
    }
}
