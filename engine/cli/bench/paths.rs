//! `gloaming bench paths`: a Moving AI scenario through the planner that bodies use.

use crate::output::{self, CommandResult, Failure};
use cpu_time::ProcessTime;
use defs::limits::MAP_SIDE;
use serde_json::json;
use space::nav::{Path as CellPath, Planner, Terrain};
use space::{IVec2, Tile, Tiles, ivec2};
use std::f64::consts::SQRT_2;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How many of a scenario's queries are run, evenly spaced from shortest to longest, as the peers do.
const QUERIES: usize = 200;
const PASSES: usize = 3;

/// What a step costs on each letter of a map. No published map has a `~`, `=` or `^`, so these are our own.
const DEAR_TILES: [(u8, f32); 3] = [(b'~', 2.0), (b'=', 4.0), (b'^', 15.0)];

/// Any body that is no wider than a tile takes the same paths.
const RADIUS: f32 = 0.4;

const EXAMPLES: &str = "Examples:
  # 200 of the queries on one maze
  gloaming bench paths maze512-1-0.map maze512-1-0.map.scen";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .map file. On it `~`, `=` and `^` may stand for ground that costs 2, 4 and 15
    map: PathBuf,
    /// A .scen file of queries on that map
    #[arg(value_name = "SCEN")]
    scenario: PathBuf,
}

#[derive(Clone, Copy)]
struct Query {
    from: IVec2,
    to: IVec2,
    /// The published cost of the cheapest path.
    length: f64,
}

/// Times the planner's search and checks its paths, and times whole routes. Times are process CPU time. Those with a full
/// cache are from the best pass.
pub fn run(Args { map, scenario }: Args) -> CommandResult {
    let tiles = parse(&map, read_map)?;
    let queries = parse(&scenario, |text| read_queries(text, &tiles))?;

    let costs: Vec<f32> = [1.0].into_iter().chain(DEAR_TILES.map(|(_, cost)| cost)).collect();
    let mut terrain = Terrain { tiles: &tiles, costs: &costs, links: &[] };
    if terrain.is_uniform() {
        terrain.costs = &[];
    }
    let cold_routes = time_routes(terrain, &Planner::default(), &queries);

    let planner = Planner::default();
    let before = ProcessTime::now();
    planner.prepare(terrain, RADIUS);
    let build = before.elapsed();
    let warm_routes = (0..PASSES).map(|_| time_routes(terrain, &planner, &queries).iter().sum::<Duration>()).min();

    let pass = |_| {
        let before = ProcessTime::now();
        let paths: Vec<_> = queries.iter().map(|query| planner.path(terrain, query.from, query.to, RADIUS)).collect();
        (before.elapsed(), paths)
    };
    let (best, paths) = (0..PASSES).map(pass).min_by_key(|pass| pass.0).unwrap_or_default();

    let mut walked = Vec::new();
    for (query, path) in queries.iter().zip(paths) {
        if let Some(path) = path
            && let Some(length) = walk(terrain, query, &path)
        {
            walked.push((query, length));
        }
    }
    // Published lengths have six significant digits.
    let optimal = walked.iter().filter(|(query, length)| (length - query.length).abs() <= query.length * 1e-5).count();
    let count = queries.len() as f64;
    let micros_each = |time: Duration| (time.as_secs_f64() * 1e8 / count).round() / 100.0;
    let millis = |time: Duration| (time.as_secs_f64() * 1e4).round() / 10.0;
    output::json(&json!({
        "peer": "gloaming",
        "map": map.file_stem().unwrap_or_default().to_string_lossy(),
        "queries": queries.len(),
        "us_per_query": micros_each(best),
        "build_ms": millis(build),
        "us_per_route": warm_routes.map(micros_each),
        "us_per_cold_route": micros_each(cold_routes.iter().sum()),
        "worst_cold_route_ms": cold_routes.iter().copied().max().map(millis),
        "optimal": optimal as f64 / count,
        "legal": walked.len() as f64 / count,
    }));
    if optimal == queries.len() { Ok(()) } else { Err(Failure::Reported) }
}

/// How long each query takes as the call that games make, which finds its ends, searches and smooths.
fn time_routes(terrain: Terrain, planner: &Planner, queries: &[Query]) -> Vec<Duration> {
    let time = |query: &Query| {
        let before = ProcessTime::now();
        std::hint::black_box(planner.route(
            terrain,
            terrain.tiles.centre(query.from),
            terrain.tiles.centre(query.to),
            RADIUS,
        ));
        before.elapsed()
    };
    queries.iter().map(time).collect()
}

/// The cost of a path, if it joins the query's ends and neither meets a wall nor cuts a corner.
fn walk(terrain: Terrain, query: &Query, path: &CellPath) -> Option<f64> {
    let tiles = terrain.tiles;
    let mut at = query.from;
    let mut length = 0.0;
    for turn in path.turns.iter().map(|turn| turn.cell) {
        while at != turn {
            let step = (turn - at).signum();
            if ![step, step.with_x(0), step.with_y(0)].into_iter().all(|step| is_free(tiles, at + step)) {
                return None;
            }
            let cost = f64::from(terrain.cost_in(at) + terrain.cost_in(at + step)) / 2.0;
            length += cost * if step.length_squared() == 2 { SQRT_2 } else { 1.0 };
            at += step;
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
            let kind = DEAR_TILES.iter().position(|dear| dear.0 == letter).map_or(0, |place| place as u8 + 1);
            tiles.set(ivec2(x, y), Tile { kind, solid: kind == 0 && !b".GS".contains(&letter), opaque: false });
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
