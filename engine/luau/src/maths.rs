//! The maths that C libraries round differently from one another.

use std::ffi::c_int;

/// Exports functions of `libm` under the names that `portable.h` declares.
macro_rules! export {
    ($($name:ident = $function:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $type),*) -> f64 {
            libm::$function($($argument),*)
        }
    )*};
}

export! {
    gloaming_acos = acos(x: f64);
    gloaming_asin = asin(x: f64);
    gloaming_atan = atan(x: f64);
    gloaming_atan2 = atan2(y: f64, x: f64);
    gloaming_cos = cos(x: f64);
    gloaming_cosh = cosh(x: f64);
    gloaming_exp = exp(x: f64);
    gloaming_ldexp = ldexp(x: f64, exponent: c_int);
    gloaming_log = log(x: f64);
    gloaming_log10 = log10(x: f64);
    gloaming_log2 = log2(x: f64);
    gloaming_sin = sin(x: f64);
    gloaming_sinh = sinh(x: f64);
    gloaming_tan = tan(x: f64);
    gloaming_tanh = tanh(x: f64);
}

/// Luau takes these three shortcuts where the power is a constant. Taking them always gives `^` and `math.pow` one
/// result, however the power is written.
#[unsafe(no_mangle)]
extern "C" fn gloaming_pow(base: f64, power: f64) -> f64 {
    match power {
        0.5 => base.sqrt(),
        2.0 => base * base,
        3.0 => base * base * base,
        _ if base == 10.0 && power.fract() == 0.0 && power.abs() <= 22.0 => power_of_ten(power),
        _ => libm::pow(base, power),
    }
}

/// The very number that `1e-5` is for a power of -5. Up to the 22nd, every product here is exact.
fn power_of_ten(power: f64) -> f64 {
    let whole: f64 = std::iter::repeat_n(10.0, power.abs() as usize).product();
    if power < 0.0 { whole.recip() } else { whole }
}

#[unsafe(no_mangle)]
extern "C" fn gloaming_frexp(x: f64, exponent: &mut std::mem::MaybeUninit<c_int>) -> f64 {
    let (fraction, power_of_two) = libm::frexp(x);
    exponent.write(power_of_two);
    fraction
}
