//! A layer's blend modes. The formulas are those of the W3C's "Compositing and Blending", and three more.

type Rgb = [f32; 3];

/// How a layer's colours are mixed with those below it.
#[derive(Clone, Copy, Debug)]
pub(super) enum BlendMode {
    Normal,
    /// Each channel is a function of the one below and the one above.
    ByChannel(fn(f32, f32) -> f32),
    ByColour(fn(Rgb, Rgb) -> Rgb),
}

impl BlendMode {
    /// The mode that a file knows by `number`.
    pub fn from_number(number: u16) -> Result<Self, String> {
        Ok(match number {
            0 => Self::Normal,
            1 => Self::ByChannel(|below, above| below * above),
            2 => Self::ByChannel(screen),
            3 => Self::ByChannel(overlay),
            4 => Self::ByChannel(f32::min),
            5 => Self::ByChannel(f32::max),
            6 => Self::ByChannel(colour_dodge),
            7 => Self::ByChannel(colour_burn),
            8 => Self::ByChannel(hard_light),
            9 => Self::ByChannel(soft_light),
            10 => Self::ByChannel(|below, above| (below - above).abs()),
            11 => Self::ByChannel(exclusion),
            12 => Self::ByColour(|below, above| with_luminosity(with_saturation(above, saturation(below)), below)),
            13 => Self::ByColour(|below, above| with_luminosity(with_saturation(below, saturation(above)), below)),
            14 => Self::ByColour(|below, above| with_luminosity(above, below)),
            15 => Self::ByColour(with_luminosity),
            16 => Self::ByChannel(|below, above| below + above),
            17 => Self::ByChannel(|below, above| below - above),
            18 => Self::ByChannel(divide),
            _ => return Err(format!("a layer has the unknown blend mode {number}")),
        })
    }

    /// Lays `above` over `below`. Neither is premultiplied.
    #[inline]
    pub fn blend(self, below: [u8; 4], above: [u8; 4], opacity: u8) -> [u8; 4] {
        let alpha = multiply(above[3], opacity);
        if alpha == 0 {
            return below;
        }
        let plain = over(below, above, alpha);
        let unit = |[r, g, b, _]: [u8; 4]| [r, g, b].map(|channel| f32::from(channel) / 255.0);
        let mixed = match self {
            Self::Normal => return plain,
            Self::ByChannel(mix) => std::array::from_fn(|at| mix(unit(below)[at], unit(above)[at])),
            Self::ByColour(mix) => mix(unit(below), unit(above)),
        };
        let [r, g, b] = mixed.map(|channel| (channel * 255.0).round() as u8);
        let mixed = over(below, [r, g, b, alpha], alpha);
        // Where little is below, Aseprite fades to the plain result in these two steps.
        lerp(lerp(plain, mixed, below[3]), mixed, multiply(below[3], alpha))
    }
}

/// The product of two shares of 255, rounded.
#[inline]
pub(super) fn multiply(left: u8, right: u8) -> u8 {
    ((u16::from(left) * u16::from(right) + 127) / 255) as u8
}

/// Lays the colour of `above` over `below`, with an `alpha` that is not 0.
#[inline]
fn over(below: [u8; 4], above: [u8; 4], alpha: u8) -> [u8; 4] {
    if below[3] == 0 || alpha == u8::MAX {
        return [above[0], above[1], above[2], alpha];
    }
    let covered = alpha + (below[3] - multiply(below[3], alpha));
    let channel = |at: usize| {
        let change = (i32::from(above[at]) - i32::from(below[at])) * i32::from(alpha) / i32::from(covered);
        (i32::from(below[at]) + change) as u8
    };
    [channel(0), channel(1), channel(2), covered]
}

fn lerp(from: [u8; 4], to: [u8; 4], share: u8) -> [u8; 4] {
    std::array::from_fn(|at| {
        let change = multiply(from[at].abs_diff(to[at]), share);
        if to[at] > from[at] { from[at] + change } else { from[at] - change }
    })
}

fn screen(below: f32, above: f32) -> f32 {
    below + above - below * above
}

fn overlay(below: f32, above: f32) -> f32 {
    hard_light(above, below)
}

fn hard_light(below: f32, above: f32) -> f32 {
    if above <= 0.5 { below * above * 2.0 } else { screen(below, above * 2.0 - 1.0) }
}

fn soft_light(below: f32, above: f32) -> f32 {
    let lightest = if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
    let room = if above <= 0.5 { below * (1.0 - below) } else { lightest - below };
    below + (above * 2.0 - 1.0) * room
}

fn divide(below: f32, above: f32) -> f32 {
    if below == 0.0 { 0.0 } else { (below / above).min(1.0) }
}

fn colour_dodge(below: f32, above: f32) -> f32 {
    divide(below, 1.0 - above)
}

fn colour_burn(below: f32, above: f32) -> f32 {
    1.0 - divide(1.0 - below, above)
}

fn exclusion(below: f32, above: f32) -> f32 {
    below + above - 2.0 * below * above
}

/// Its darkest and its brightest channel.
fn extremes([r, g, b]: Rgb) -> (f32, f32) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn saturation(colour: Rgb) -> f32 {
    let (least, most) = extremes(colour);
    most - least
}

fn with_saturation(colour: Rgb, wanted: f32) -> Rgb {
    let (least, most) = extremes(colour);
    colour.map(|channel| if most > least { (channel - least) * wanted / (most - least) } else { 0.0 })
}

fn luminosity([r, g, b]: Rgb) -> f32 {
    0.3 * r + 0.59 * g + 0.11 * b
}

/// `colour` made as bright as `model`, and then drawn towards grey until every channel is in range.
fn with_luminosity(colour: Rgb, model: Rgb) -> Rgb {
    let wanted = luminosity(model);
    let colour = colour.map(|channel| channel + wanted - luminosity(colour));
    let (least, most) = extremes(colour);
    let above_zero = if least < 0.0 { wanted / (wanted - least) } else { 1.0 };
    let below_one = if most > 1.0 { (1.0 - wanted) / (most - wanted) } else { 1.0 };
    colour.map(|channel| wanted + (channel - wanted) * above_zero.min(below_one))
}
