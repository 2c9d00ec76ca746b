//! `bench paths`, on a benchmark small enough to work out by hand.

use crate::support::{Run, Sandbox};

const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n....\n.@T.\n....\n";

fn bench(map: &str, queries: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.map", map);
    let rows: String = queries.iter().map(|query| format!("0 tiny.map 4 3 {query}\n")).collect();
    sandbox.write("tiny.scen", format!("version 1\n{rows}"));
    sandbox.run(&["bench", "paths", "tiny.map", "tiny.scen"])
}

#[test]
fn paths_are_checked_against_the_published_lengths() {
    let line = bench(MAP, &["0 1 3 1 5", "0 0 3 0 3"]).exits(0).json();
    assert_eq!((&line["map"], &line["queries"]), (&"tiny".into(), &2.into()));
    assert_eq!((&line["legal"], &line["optimal"]), (&1.0.into(), &1.0.into()));

    // Only a path that cut both corners would be this short.
    let line = bench(MAP, &["0 1 3 1 3.82843", "0 0 3 0 3"]).exits(1).json();
    assert_eq!((&line["legal"], &line["optimal"]), (&1.0.into(), &0.5.into()));
}

#[test]
fn dear_ground_counts_and_whole_routes_are_timed() {
    let line = bench("type octile\nheight 3\nwidth 4\nmap\n.~..\n.^^.\n.==.\n", &["0 0 3 0 4"]).exits(0).json();
    assert_eq!(line["optimal"], 1.0);
    assert!(["us_per_route", "us_per_cold_route", "worst_cold_route_ms"].iter().all(|key| line[key].is_number()));
}

#[test]
fn a_faulty_benchmark_is_refused_at_its_line() {
    for (map, query, fault) in [
        (format!("{MAP}..\n"), "0 0 3 0 3", "tiny.map:8: this row has 2 tiles"),
        (MAP.into(), "1 1 3 0 3", "tiny.scen:2: the start or the goal is not a free cell"),
        (MAP.into(), "0 0 3", "tiny.scen:2: expected nine fields"),
    ] {
        let stderr = bench(&map, &[query]).exits(2).stderr;
        assert!(stderr.contains(fault), "{stderr}");
    }
}
