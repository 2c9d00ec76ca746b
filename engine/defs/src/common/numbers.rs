//! Keeping the noise of binary arithmetic out of numbers that people write in decimal.

/// How far a few steps of arithmetic may leave a number from its value on paper, as a share of it.
pub const NOISE: f64 = 2e-15;

/// Rounds `number` to twelve figures, so that 0.1 × 3 is the 0.3 that a modder expects.
pub fn round_off(number: f64) -> f64 {
    // Powers of ten are exact up to this one.
    const LARGEST_SCALE: f64 = 1e22;
    if number.fract() == 0.0 {
        return number;
    }
    let mut scale = 1.0;
    while (number * scale).abs() < 1e11 {
        scale *= 10.0;
        if scale > LARGEST_SCALE {
            return number;
        }
    }
    (number * scale).round() / scale
}

/// The short decimal that `number` is but for noise. Any other number, such as a third, is left as it is.
pub fn denoise(number: f64) -> f64 {
    let rounded = round_off(number);
    if (rounded - number).abs() <= number.abs() * NOISE { rounded } else { number }
}

/// The double that is written as `number` is, so that 0.1 stays 0.1.
pub fn widen(number: f32) -> f64 {
    if number.fract() == 0.0 { number.into() } else { number.to_string().parse().unwrap_or(number.into()) }
}

/// `number` as it should be shown to a person. A short decimal that has been a part of a vector, and so has passed
/// through single precision, is shown as it was written too.
pub fn for_display(number: f64) -> f64 {
    let single = number as f32;
    let six_figures: f64 = format!("{single:.5e}").parse().unwrap_or(number);
    let was_single = number.fract() != 0.0 && f64::from(single) == number && six_figures as f32 == single;
    if was_single { six_figures } else { round_off(number) }
}
