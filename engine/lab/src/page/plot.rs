//! Plots, drawn as SVG.

use crate::{present::words::Unit, stats::Estimate};
use plotters::{coord::Shift, prelude::*};
use std::ops::Range;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const WIDTH: u32 = 580;
const FONT: (&str, u32) = ("sans-serif", 15);
const FAINT: RGBColor = RGBColor(232, 229, 240);

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
const COLOURS: [(u8, u8, u8); 7] =
    [(0, 114, 178), (213, 94, 0), (0, 158, 115), (204, 121, 167), (230, 159, 0), (86, 180, 233), (60, 60, 60)];

/// The colour of the series with this index.
pub fn colour(index: usize) -> (u8, u8, u8) {
    COLOURS[index % COLOURS.len()]
}

fn ink(index: usize) -> RGBColor {
    let (red, green, blue) = colour(index);
    RGBColor(red, green, blue)
}

/// Points under one name in the legend.
pub struct Series<P> {
    pub name: String,
    pub points: Vec<P>,
}

pub enum Plot {
    /// Curves, each in a band that shows its interval. `across` and `up` name the axes.
    Curves { across: String, up: String, unit: Unit, curves: Vec<Series<(f64, Estimate)>> },
    /// A bar and a whisker for each name.
    Bars { across: String, unit: Unit, bars: Vec<(String, Estimate)> },
    /// Deaths among walls, which are given by their corners. The map is named if there are several.
    Map { name: Option<String>, size: (f64, f64), walls: Vec<[(f64, f64); 2]>, dots: Vec<Series<(f64, f64)>> },
}

/// Whether an axis can hold `value`. A script can record a huge number, and an interval can be infinite.
fn drawable(value: f64) -> bool {
    value.abs() < 1e15
}

/// An axis that holds `values`, and has some length.
fn axis(values: impl Iterator<Item = f64>) -> Range<f64> {
    let ends = values.filter(|&value| drawable(value)).map(|value| (value, value));
    let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let least = 1e-6 * low.abs().max(1.0);
    if high - low < least { low..low + least * 1e6 } else { low..high }
}

fn within(range: &Range<f64>, value: f64) -> f64 {
    value.max(range.start).min(range.end)
}

impl Plot {
    pub fn legend(&self) -> Vec<&str> {
        match self {
            Self::Curves { curves, .. } => curves.iter().map(|curve| &*curve.name).collect(),
            Self::Map { dots, .. } => dots.iter().map(|dots| &*dots.name).collect(),
            Self::Bars { .. } => Vec::new(),
        }
    }

    pub fn svg(&self) -> String {
        let height = match self {
            Self::Curves { .. } => 320,
            Self::Bars { bars, .. } => 65 + 26 * bars.len() as u32,
            Self::Map { size, .. } => (f64::from(WIDTH) * (size.1 / size.0).clamp(0.2, 2.0)).max(50.0) as u32,
        };
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        let drawn = match self {
            Self::Curves { across, up, unit, curves } => draw_curves(&area, across, up, *unit, curves),
            Self::Bars { across, unit, bars } => draw_bars(&area, across, *unit, bars),
            Self::Map { size, walls, dots, .. } => draw_map(&area, *size, walls, dots),
        };
        drawn.and_then(|()| area.present()).expect("writing to a string can't fail");
        drop(area);
        svg
    }
}

fn draw_curves(area: &Area, across: &str, up: &str, unit: Unit, curves: &[Series<(f64, Estimate)>]) -> Drawn {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    // A rate's axis always runs from 0 to 1.
    let whole = if unit == Unit::Rate { vec![0.0, 1.0] } else { Vec::new() };
    let xs = axis(points().map(|point| point.0));
    let ys = axis(points().flat_map(|(_, it)| [it.low, it.mean, it.high]).chain(whole));
    let mut chart = ChartBuilder::on(area);
    chart.margin(12).margin_right(24).x_label_area_size(42).y_label_area_size(64);
    let mut chart = chart.build_cartesian_2d(xs.clone(), ys.clone())?;
    let mut mesh = chart.configure_mesh();
    mesh.label_style(FONT).bold_line_style(FAINT).max_light_lines(0).x_labels(8).y_labels(6);
    mesh.x_desc(defs::printable(across)).y_desc(defs::printable(up));
    mesh.x_label_formatter(&|&x| Unit::Plain.tick(x)).y_label_formatter(&|&y| unit.tick(y)).draw()?;
    for (index, curve) in curves.iter().enumerate() {
        let edge = |of: fn(&Estimate) -> f64| {
            // The inner closure moves `of`, but must only borrow the axes.
            let xs = &xs;
            let ys = &ys;
            curve.points.iter().map(move |(x, estimate)| (within(xs, *x), within(ys, of(estimate))))
        };
        if curve.points.iter().any(|(_, estimate)| estimate.error() > 0.0) {
            let band: Vec<_> = edge(|it| it.low).chain(edge(|it| it.high).rev()).collect();
            chart.draw_series([Polygon::new(band, ink(index).mix(0.15))])?;
            chart.draw_series(edge(|it| it.mean).map(|at| Circle::new(at, 3, ink(index).filled())))?;
        }
        chart.draw_series(LineSeries::new(edge(|it| it.mean), ink(index).stroke_width(2)))?;
    }
    Ok(())
}

fn draw_bars(area: &Area, across: &str, unit: Unit, bars: &[(String, Estimate)]) -> Drawn {
    const LONGEST_NAME: usize = 28;
    let xs = axis(bars.iter().flat_map(|(_, it)| [it.low, it.mean, it.high]).chain([0.0]));
    let mut chart = ChartBuilder::on(area);
    chart.margin(8).margin_right(24).x_label_area_size(42).y_label_area_size(190);
    let mut chart = chart.build_cartesian_2d(xs.clone(), bars.len() as f64..0.0)?;
    let mut mesh = chart.configure_mesh();
    mesh.label_style(FONT).bold_line_style(FAINT).max_light_lines(0).x_labels(6).disable_y_mesh().disable_y_axis();
    mesh.x_desc(defs::printable(across)).x_label_formatter(&|&x| unit.tick(x)).draw()?;
    for (row, (name, estimate)) in bars.iter().enumerate() {
        let y = row as f64 + 0.5;
        let [low, mean, high] = [estimate.low, estimate.mean, estimate.high].map(|x| within(&xs, x));
        let fill = ink(usize::from(mean < 0.0)).mix(0.6).filled();
        chart.draw_series([Rectangle::new([(0.0, y - 0.35), (mean, y + 0.35)], fill)])?;
        chart.draw_series([PathElement::new([(low, y), (high, y)], BLACK)])?;
        let name: String = defs::printable(name).chars().take(LONGEST_NAME).collect();
        area.draw(&Text::new(name, (0, chart.backend_coord(&(0.0, y)).1 - 6), FONT))?;
    }
    Ok(())
}

fn draw_map(area: &Area, size: (f64, f64), walls: &[[(f64, f64); 2]], dots: &[Series<(f64, f64)>]) -> Drawn {
    let xs = axis([0.0, size.0].into_iter());
    let ys = axis([0.0, size.1].into_iter());
    let mut chart = ChartBuilder::on(area).margin(4).build_cartesian_2d(xs.clone(), ys.end..ys.start)?;
    let on_map = |(x, y): (f64, f64)| (within(&xs, x), within(&ys, y));
    chart.plotting_area().fill(&FAINT.mix(0.5))?;
    chart.draw_series(walls.iter().map(|wall| Rectangle::new(wall.map(on_map), RGBColor(170, 164, 188).filled())))?;
    for (index, dots) in dots.iter().enumerate() {
        chart.draw_series(dots.points.iter().map(|&at| Circle::new(on_map(at), 3, ink(index).mix(0.55).filled())))?;
    }
    Ok(())
}
