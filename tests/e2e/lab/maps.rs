//! The lab's reports on runs over several maps.

use super::{assert_says, duel, gloaming, number};
use serde_json::json;

/// After a second, the knight dies in the pit on an odd seed. On an even one he dies in the crypt two seconds later.
const RULES: &str = r#"
local rules = {}
function rules.start(self)
    world.seats[1].entity = world.spawn("knight", { at = vec(30, 100) })
    self:after(1, if world.seed % 2 == 0 then "descend" else "strike")
end
function rules.descend(self)
    world.set_map("crypt")
    self:after(2, "strike")
end
function rules.strike() world.seats[1].entity:hurt(99) end
function rules.any_died() world.finish("loss") end
return rules"#;

#[test]
fn a_run_over_several_maps_is_reported_by_map() {
    let sandbox = duel();
    sandbox.write("root/content/duel/rules.luau", RULES);
    sandbox.write("root/content/duel/crypt.ron", r#"[Map(id: "crypt", size: (400, 200))]"#);
    let table = gloaming(&sandbox, "sim duel:fight --runs 4").exits(0).stdout;
    for row in ["reached.duel:crypt 50.0%", "duel:pit 100.0% 1 1 0.50", "duel:crypt 50.0% 1 2 1"] {
        assert_says(&table, row);
    }

    for shard in [1, 2] {
        let part = gloaming(&sandbox, &format!("sim duel:fight --runs 4 --shard {shard}/2 --json")).exits(0);
        sandbox.write(&format!("{shard}.out"), part.stdout);
    }
    let report = gloaming(&sandbox, "report 1.out 2.out --json --html page.html").exits(0).json();
    assert_eq!(number(&report["summary"]["metrics"]["seconds"]["max"]).round(), 3.0);
    let death = &report["runs"][1]["deaths"][0];
    assert_eq!((&death["map"], &death["at"]), (&json!("duel:crypt"), &json!([200, 100])));
    let page = std::fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert!(page.contains("Where they died on duel:pit") && page.contains("Where they died on duel:crypt"));
}
