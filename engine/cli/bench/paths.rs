//! `gloaming bench paths`: a Moving AI scenario through the planner that bodies use.

use crate::output::{self, CommandResult, Failure};
use cpu_time::ProcessTime;
use defs::limits::MAP_SIDE;
use serde_json::json;
use space::nav::Planner;
use space::{IVec2, Tile, Tiles, ivec2};
use std::f64::consts::SQRT_2;
use std::path::{Path, PathBuf};

/// How many of a scenario's queries are run, evenly spaced from shortest to longest, as the peers do.
const QUERIES: usize = 200;
const PASSES: usize = 3;

/// Any body that is no wider than a tile takes the same paths.
const RADIUS: f32 = 0.4;

const EXAMPLES: &str = "Examples:
  # 200 of the queries on one maze
  gloaming bench paths maze512-1-0.map maze512-1-0.map.scen";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .map file
    map: PathBuf,
    /// A .scen file of queries on that map
    #[arg(value_name = "SCEN")]
    scenario: PathBuf,
}

#[derive(Clone, Copy)]
struct Query {
    from: IVec2,
    to: IVec2,
    /// The published length of the shortest path.
    length: f64,
}

/// Times the planner and checks its paths, before smoothing. Times are process CPU time, from the best pass.
pub fn run(Args { map, scenario }: Args) -> CommandResult {
    let tiles = parse(&map, read_map)?;
    let queries = parse(&scenario, |text| read_queries(text, &tiles))?;

    let planner = Planner::default();
    let before = ProcessTime::now();
    planner.prepare(&tiles, RADIUS);
    let build = before.elapsed();

    let pass = |_| {
        let before = ProcessTime::now();
        let paths: Vec<_> = queries.iter().map(|query| planner.path(&tiles, query.from, query.to, RADIUS)).collect();
        (before.elapsed(), paths)
    };
    let (best, paths) = (0..PASSES).map(pass).min_by_key(|pass| pass.0).unwrap_or_default();

    let mut walked = Vec::new();
    for (query, path) in queries.iter().zip(paths) {
        if let Some(path) = path
            && let Some(length) = walk(&tiles, query, &path)
        {
            walked.push((query, length));
        }
    }
    // Published lengths have six significant digits.
    let optimal = walked.iter().filter(|(query, length)| (length - query.length).abs() <= query.length * 1e-5).count();
    let count = queries.len() as f64;
    output::json(&json!({
        "peer": "gloaming",
        "map": map.file_stem().unwrap_or_default().to_string_lossy(),
        "queries": queries.len(),
        "us_per_query": (best.as_secs_f64() * 1e8 / count).round() / 100.0,
        "build_ms": (build.as_secs_f64() * 1e4).round() / 10.0,
        "optimal": optimal as f64 / count,
        "legal": walked.len() as f64 / count,
    }));
    if optimal == queries.len() { Ok(()) } else { Err(Failure::Reported) }
}

/// The length of a path, if it joins the query's ends and neither meets a wall nor cuts a corner.
fn walk(tiles: &Tiles, query: &Query, path: &[IVec2]) -> Option<f64> {
    let mut at = query.from;
    let mut length = 0.0;
    for &turn in path {
        while at != turn {
            let step = (turn - at).signum();
            if ![step, step.with_x(0), step.with_y(0)].into_iter().all(|step| is_free(tiles, at + step)) {
                return None;
            }
            at += step;
            length += if step.length_squared() == 2 { SQRT_2 } else { 1.0 };
        }
    }
    (at == query.to).then_some(length)
}

fn is_free(tiles: &Tiles, cell: IVec2) -> bool {
    cell.min_element() >= 0 && cell.cmplt(tiles.size()).all() && !tiles.get(cell).solid
}

/// A line number and what is wrong there.
type ParseError = (usize, String);

fn parse<T>(file: &Path, read: impl FnOnce(&str) -> Result<T, ParseError>) -> Result<T, Failure> {
    let name = file.display();
    let text = std::fs::read_to_string(file).map_err(|error| Failure::Usage(format!("{name}: {error}")))?;
    read(&text).map_err(|(line, fault)| Failure::Usage(format!("{name}:{line}: {fault}")))
}

fn read_map(text: &str) -> Result<Tiles, ParseError> {
    let rows: Vec<(usize, &str)> = (1..).zip(text.lines()).skip(4).filter(|row| !row.1.is_empty()).collect();
    let Some((_, first_row)) = rows.first() else {
        return Err((5, "expected rows of tiles after four lines of header".into()));
    };
    let columns = first_row.len();
    if columns.max(rows.len()) > MAP_SIDE {
        return Err((5, format!("a map may be at most {MAP_SIDE} tiles a side")));
    }
    let mut tiles = Tiles::new(columns as i32, rows.len() as i32, 1.0);
    for (y, (line, row)) in (0..).zip(rows) {
        if row.len() != columns {
            return Err((line, format!("this row has {} tiles, and the first has {columns}", row.len())));
        }
        for (x, letter) in (0..).zip(row.bytes()) {
            tiles.set(ivec2(x, y), Tile { solid: !b".GS".contains(&letter), ..Tile::default() });
        }
    }
    Ok(tiles)
}

/// Reads a row of a scenario, whose last five fields are the start, the goal and the length.
fn read_query(row: &str) -> Option<Query> {
    let fields: Vec<_> = row.split_whitespace().collect();
    let [_, _, _, _, x0, y0, x1, y1, length] = fields[..] else { return None };
    let cell = |x: &str, y: &str| Some(ivec2(x.parse().ok()?, y.parse().ok()?));
    Some(Query { from: cell(x0, y0)?, to: cell(x1, y1)?, length: length.parse().ok()? })
}

/// Reads a scenario, and keeps up to [`QUERIES`] of its queries.
fn read_queries(text: &str, tiles: &Tiles) -> Result<Vec<Query>, ParseError> {
    let mut all = Vec::new();
    for (line, row) in (1..).zip(text.lines()) {
        if row.trim().is_empty() || row.starts_with("version") {
            continue;
        }
        let query = read_query(row).ok_or((line, "expected nine fields, ending in start, goal and length".into()))?;
        if !is_free(tiles, query.from) || !is_free(tiles, query.to) {
            return Err((line, "the start or the goal is not a free cell of the map".into()));
        }
        all.push(query);
    }
    let count = QUERIES.min(all.len());
    if count == 0 {
        return Err((1, "there are no queries".into()));
    }
    Ok((0..count).map(|i| all[i * all.len() / count]).collect())
}
