//! Writes maps of our own in the Moving AI format, each with its queries. Usage: generate FOLDER

use path_peers::{Cell, Map, STRAIGHT};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::{error::Error, fmt::Write, fs, path::Path};

const SIDE: i32 = 512;
const QUERIES: usize = 200;

/// A number below 100 that depends only on a cell and a salt.
fn percent((x, y): Cell, salt: u64) -> i32 {
    Pcg32::seed_from_u64((salt << 40) + ((x as u64) << 20) + y as u64).random_range(0..100)
}

/// Whether a cell is a wall among square rooms, most of whose walls have a one-tile door.
fn is_room_wall((x, y): Cell, room: i32) -> bool {
    let corner = (x / room, y / room);
    let is_door =
        |along: i32, salt| percent(corner, salt) < 85 && along % room == 1 + percent(corner, salt + 2) % (room - 1);
    (x % room == 0 && !is_door(y, 1)) || (y % room == 0 && !is_door(x, 2))
}

/// Bare ground, or with this chance in a hundred, one of the three dear sorts.
fn ground(cell: Cell, chance: i32) -> char {
    if percent(cell, 5) < chance { ['~', '=', '^'][percent(cell, 6) as usize % 3] } else { '.' }
}

fn write(folder: &Path, name: &str, letter: impl Fn(Cell) -> char) -> Result<(), Box<dyn Error>> {
    let rows: Vec<String> = (0..SIDE).map(|y| (0..SIDE).map(|x| letter((x, y))).collect()).collect();
    fs::write(
        folder.join(format!("{name}.map")),
        format!("type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n{}\n", rows.join("\n")),
    )?;

    let map = Map::new(&rows.iter().map(String::as_str).collect::<Vec<_>>())?;
    let mut rng = Pcg32::seed_from_u64(1);
    let mut queries = String::from("version 1\n");
    while queries.lines().count() <= QUERIES {
        let [from, to] = [(); 2].map(|()| (rng.random_range(0..SIDE), rng.random_range(0..SIDE)));
        if let Some((_, cost)) = (map.free(from) && map.free(to)).then(|| map.astar(from, to)).flatten() {
            let cost = f64::from(cost) / f64::from(2 * STRAIGHT);
            writeln!(queries, "0 {name}.map {SIDE} {SIDE} {} {} {} {} {cost}", from.0, from.1, to.0, to.1)?;
        }
    }
    Ok(fs::write(folder.join(format!("{name}.map.scen")), queries)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().nth(1).ok_or("expected FOLDER")?;
    let folder = Path::new(&folder);
    for room in [8, 64] {
        write(folder, &format!("rooms-{room}"), |cell| if is_room_wall(cell, room) { '@' } else { '.' })?;
    }
    write(folder, "dear-rooms", |cell| if is_room_wall(cell, 16) { '@' } else { ground(cell, 5) })?;
    write(folder, "dear-rubble", |cell| if percent(cell, 7) < 20 { '@' } else { ground(cell, 5) })?;
    write(folder, "dear-lakes", |(x, y)| ground((x / 16, y / 16), 30))?;
    write(folder, "dear-marsh", |cell| ground(cell, 50))
}
