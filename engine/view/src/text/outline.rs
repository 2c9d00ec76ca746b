//! A TTF or an OTF at one weight. HarfRust shapes with it, Skrifa reads its outlines, and Zeno fills them.

use super::{GlyphImage, pixel_grid::pixel_side};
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
        Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};
use zeno::{Command, Fill, Join, Mask, Stroke, Style};

/// The axis along which a variable font grows heavier, and where on it plain and bold text are.
const WEIGHT: Tag = Tag::new(b"wght");
const PLAIN_WEIGHT: f32 = 400.0;
const BOLD_WEIGHT: f32 = 700.0;
/// How much wider the strokes of a font that has no bold are made, in ems.
const EMBOLDENING: f32 = 0.04;
/// Up to this many pixels to the em, the tops and bottoms of letters are fitted to whole pixels. That is
/// slow for an intricate glyph, which is left as it is.
const LARGEST_HINTED: f32 = 48.0;
const MAX_HINTED_SEGMENTS: usize = 500;
/// Below 1, this gives the faint pixels at a stroke's edge more weight, without which small text looks thin.
const GAMMA: f32 = 0.75;
/// A glyph with more lines and curves than this, or more ems across, is not drawn. No real font comes near.
const MAX_SEGMENTS: usize = 10_000;
const MAX_EMS: f32 = 8.0;
/// A font that makes more glyphs than this of each character has rules that run away, and is not used again.
const MAX_GROWTH: usize = 64;
/// The work of reading and hinting a glyph, counted in pixels.
const OUTLINE_WORK: usize = 8 << 10;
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
    styles: OnceLock<GlyphStyles>,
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
            styles: OnceLock::new(),
            hinter: Mutex::default(),
        };
        let sample = SAMPLE.chars().filter_map(|letter| face.unscaled_outline(font.charmap().map(letter)?));
        face.pixel = pixel_side(&sample.collect::<Vec<_>>(), face.units_per_em());
        if is_bold && heaviest < 600.0 {
            face.emboldening = face.pixel.map_or(EMBOLDENING, |pixel| pixel / face.units_per_em());
        }
        Some(face)
    }

    /// Leaves the strokes as they are, since the file itself was chosen to be the bold one.
    pub fn without_emboldening(self) -> Self {
        Self { emboldening: 0.0, ..self }
    }

    pub fn is_pixel_font(&self) -> bool {
        self.pixel.is_some()
    }

    /// How far above the baseline the middle of a capital letter is, in text sizes.
    pub fn middle_of_capitals(&self) -> Option<f32> {
        let outline = self.unscaled_outline(self.shaper.charmap().map_unicode('A')?)?;
        let path = Path::new(&outline, self.unit(), self.scale.y)?;
        Some(-path.min.midpoint(path.max).y)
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
        let coverage = path.render(Fill::NonZero.into(), path.min, width, height);
        let is_set = |x: u32, y: u32| x < width && coverage[(y * width + x) as usize] > 127;
        let smear = u32::from(self.emboldening > 0.0);
        let opacity = |x: u32, y| if is_set(x, y) || is_set(x.wrapping_sub(smear), y) { u8::MAX } else { 0 };
        Some(path.charge(GlyphImage::from_fn(width + smear, height, path.min, em / self.scale.y, opacity)))
    }

    fn smooth_image(&self, id: GlyphId, size: f32, shift: f32) -> Option<GlyphImage> {
        let em = size * self.scale;
        let (outline, to_pixels) = match self.hinted_outline(id, em.y) {
            Some(outline) => (outline, vec2(em.x / em.y, 1.0)),
            None => (self.unscaled_outline(id)?, em / self.units_per_em()),
        };
        let path = Path::new(&outline, to_pixels, em.y)?;
        let stroke = self.emboldening * em.x;
        let shift = vec2(shift + stroke / 2.0, 0.0);
        let corner = (path.min + shift - stroke / 2.0).floor();
        let [width, height] = ((path.max + shift + stroke / 2.0).ceil() - corner).as_uvec2().to_array();

        let mut coverage = path.render(Fill::NonZero.into(), corner - shift, width, height);
        if stroke > 0.0 {
            let edge = path.render((*Stroke::new(stroke).join(Join::Round)).into(), corner - shift, width, height);
            for (inside, edge) in coverage.iter_mut().zip(edge) {
                // Half of the stroke lies over what is filled already.
                *inside = inside.saturating_add(edge / 2).max(edge);
            }
        }
        let opacity = |x, y| match coverage[(y * width + x) as usize] {
            whole @ (0 | u8::MAX) => whole,
            part => ((f32::from(part) / 255.0).powf(GAMMA) * 255.0) as u8,
        };
        Some(path.charge(GlyphImage::from_fn(width, height, corner, size, opacity)))
    }

    fn unscaled_outline(&self, id: GlyphId) -> Option<Vec<PathElement>> {
        let mut outline = Vec::new();
        let glyph = FontRef::from_index(&self.bytes, 0).ok()?.outline_glyphs().get(id)?;
        glyph.draw(DrawSettings::unhinted(Size::unscaled(), &self.location), &mut outline).ok()?;
        (outline.len() <= MAX_SEGMENTS).then_some(outline)
    }

    /// The outline in pixels, moved only up and down so that the spacing stays. The font's own programs are not run.
    fn hinted_outline(&self, id: GlyphId, em: f32) -> Option<Vec<PathElement>> {
        if em > LARGEST_HINTED {
            return None;
        }
        let mut outline = self.unscaled_outline(id).filter(|outline| outline.len() <= MAX_HINTED_SEGMENTS)?;
        let glyphs = FontRef::from_index(&self.bytes, 0).ok()?.outline_glyphs();
        let mut hinter = self.hinter.lock().unwrap_or_else(PoisonError::into_inner);
        if hinter.as_ref().is_none_or(|hinter| hinter.size() != Size::new(em)) {
            let styles = self.styles.get_or_init(|| GlyphStyles::new(&glyphs));
            let target =
                Target::Smooth { mode: SmoothMode::Light, symmetric_rendering: true, preserve_linear_metrics: true };
            let options = HintingOptions { engine: Engine::Auto(Some(styles.clone())), target };
            *hinter = HintingInstance::new(&glyphs, Size::new(em), &self.location, options).ok();
        }
        outline.clear();
        glyphs.get(id)?.draw(DrawSettings::hinted(hinter.as_ref()?, false), &mut outline).ok()?;
        Some(outline)
    }
}

/// An outline in pixels from the pen, with down positive.
struct Path {
    commands: Vec<Command>,
    min: Vec2,
    max: Vec2,
}

impl Path {
    /// Scales `outline`, whose em is then `em` pixels. There is no path if it is empty or absurdly large.
    fn new(outline: &[PathElement], scale: Vec2, em: f32) -> Option<Self> {
        let mut min = Vec2::INFINITY;
        let mut max = Vec2::NEG_INFINITY;
        let mut point = |x: f32, y: f32| {
            let point = vec2(x, -y) * scale;
            min = min.min(point);
            max = max.max(point);
            zeno::Point::new(point.x, point.y)
        };
        let commands = outline.iter().map(|element| match *element {
            PathElement::MoveTo { x, y } => Command::MoveTo(point(x, y)),
            PathElement::LineTo { x, y } => Command::LineTo(point(x, y)),
            PathElement::QuadTo { cx0, cy0, x, y } => Command::QuadTo(point(cx0, cy0), point(x, y)),
            PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                Command::CurveTo(point(cx0, cy0), point(cx1, cy1), point(x, y))
            }
            PathElement::Close => Command::Close,
        });
        let commands = commands.collect();
        let reach = min.abs().max(max.abs()).max(max - min).max_element();
        (reach <= MAX_EMS * em).then_some(Self { commands, min, max })
    }

    /// Adds the work of filling it to that of `image`.
    fn charge(&self, image: GlyphImage) -> GlyphImage {
        GlyphImage { work: image.work + OUTLINE_WORK + self.commands.len() * image.pixels.height() as usize, ..image }
    }

    /// How much of each pixel it covers, in a picture whose top left corner is at `corner`.
    fn render(&self, style: Style, corner: Vec2, width: u32, height: u32) -> Vec<u8> {
        let mut coverage = vec![0; (width * height) as usize];
        if !coverage.is_empty() {
            let shift = zeno::Transform::translation(-corner.x, -corner.y);
            let mut mask = Mask::new(&self.commands);
            mask.style(style).transform(Some(shift)).size(width, height).render_into(&mut coverage, None);
        }
        coverage
    }
}
