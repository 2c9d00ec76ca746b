//! The balance lab, on a duel whose odds are known.

mod compare;
mod forecast;
mod forms;
mod maps;
mod searches;
mod shards;
mod sim;

use crate::support::{Run, Sandbox};

const DEFS: &str = r#"[
    Mode(
        id: "fight", map: "pit", character: "knight", outcomes: ["win", "loss"], script: "rules.luau",
        params: (odds: 0.3, ogre: (wrath: 0), unused: 1, seconds: 0.5),
    ),
    Map(id: "pit", tile_size: 50, rows: [" ###", "    ", "    "], legend: {'#': (solid: true)}),
    Character(id: "knight", team: "knights", hp: 10),
    Character(id: "squire", like: "knight"),
    Character(id: "ogre", team: "ogres", hp: 20, carries: {"club": (id: "club")}),
    Weapon(id: "club", automatic: true, cooldown: 0.2, max_level: 1),
    Passive(id: "charm", tags: ["gift"], params: (odds: 0.2)),
    Passive(id: "pebble", tags: ["gift"], params: (odds: 0)),
]"#;

/// The first seat takes the first gift, and wins at the mode's `odds`, plus the gift's, less the ogre's wrath: 50%.
const RULES: &str = r#"
local rules = {}
function rules.start(self)
    local seat, foe = world.seats[1], world.add_seat({ character = "ogre" })
    seat.entity = world.spawn(seat.character, { at = vec(30, 100) })
    foe.entity = world.spawn("ogre", { at = vec(170, 100) })
    local options = {}
    for _, gift in content.list({ tag = "gift" }) do
        table.insert(options, { card = "take", gift = gift.id, price = random.offers.integer(1, 99) })
    end
    seat:offer("take", { kind = "gift", options = options, pauses = true })
    self:after(self.params.seconds, "strike")
end
function rules.take(self, _seat, option)
    self.state.gift = content.get(option.gift).params.odds
end
function rules.strike(self)
    local hero, ogre, roll = world.seats[1].entity, world.seats[2].entity, random.number(1)
    world.set_metric("roll", roll)
    if roll < self.params.odds + self.state.gift - self.params.ogre.wrath then
        ogre:hurt(99, { by = hero })
    else
        hero:hurt(99, { by = ogre:attachment("club") })
    end
end
function rules.any_died(_self, hit)
    world.finish(if hit.victim.team == "ogres" then "win" else "loss")
end
return rules"#;

/// A sandbox whose only game is the duel, which is quick to load.
fn duel() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.pack("root/content/base", "", "[]");
    sandbox.pack("root/content/duel", "", DEFS);
    sandbox.write("root/content/duel/rules.luau", RULES);
    sandbox.write("root/scripts/README.md", "");
    sandbox
}

/// Runs a command line in which no argument has a space.
fn gloaming(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.run(&line.split_whitespace().collect::<Vec<_>>())
}

#[track_caller]
fn number(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// Takes no notice of how a table is padded.
#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.split_whitespace().collect::<Vec<_>>().join(" ").contains(words), "no `{words}` in:\n{text}");
}

#[test]
fn questions_that_make_no_sense_are_refused_with_the_reason() {
    let sandbox = duel();
    sandbox.pack("mine", "", "[]");
    let odds = "duel:fight --runs 2 --vary duel:fight.params.odds";
    for (line, code, words) in [
        ("sim duel:fight --shard 0/2", 2, "I from 1 to N"),
        ("sim duel:fight --shard 3/2", 2, "I from 1 to N"),
        ("sim duel:fight --runs 2 --seed 18446744073709551615", 2, "limit"),
        ("sim duel:fight --error win=0", 2, "above zero"),
        ("sim duel:fight --error rol=1", 2, "did you mean `roll`"),
        ("sim duel:fight --html nowhere/page.html", 2, "a folder that exists"),
        ("compare duel:fight --set duel:knight.hpp=1", 1, "hp"),
        ("sweep duel:fight --ban gif", 2, "did you mean `gift`"),
        ("sweep duel:fight --vary duel:fight.params.oods=0..1:1", 1, "odds"),
        ("sweep duel:fight --vary duel:knight.team=0..1:1", 2, "not a number"),
        (&format!("sweep {odds}=0..1"), 2, "give a step"),
        (&format!("sweep {odds}=0..1:0"), 2, "above zero"),
        (&format!("sweep {odds}=1..0:1"), 2, "backwards"),
        (&format!("sweep {odds}=0..NaN:1"), 2, "not a number"),
        (&format!("sweep {odds}=0..1e12:1"), 2, "limit of 1000 points"),
        (&format!("tune {odds}=0..1 --target win=50 -o out"), 2, "is a rate"),
        (&format!("tune {odds}=0..1 --target wins=0.5 -o out"), 2, "did you mean `win`"),
        (&format!("tune {odds}=0..1 --target win=0.5 -o mine"), 2, "did not write"),
        ("report mine/mod.ron", 1, "mine/mod.ron is not the output of `sim --json`"),
    ] {
        assert_says(&gloaming(&sandbox, line).exits(code).stderr, words);
    }
}

#[test]
fn a_packs_test_fails_when_a_rate_leaves_its_band() {
    let sandbox = duel();
    let case = "test.case('fair', { mode = 'fight' }, function()\n test.balance({ win = { 0.35, 0.65 } }) end)";
    sandbox.write("root/content/duel/balance.test.luau", case);
    assert_says(&gloaming(&sandbox, "test duel").exits(0).stdout, "1 passed");

    let failed = gloaming(&sandbox, "test duel --set duel:fight.params.odds=1").exits(1).stderr;
    assert_says(&failed, "win is 1 (95%: 0.963 to 1), outside its band of 0.35 to 0.65");
    assert_says(&failed, "balance.test.luau:2");
    assert_says(&gloaming(&sandbox, "test duel --set duel:fight.params.ogre=Delete").exits(1).stderr, "on seed 1,");
}
