//! The arguments of every call and property in `gloaming.d.luau`, so that a new one is covered as it is declared.

use super::{mutate::pick, *};
use crate::support::Sandbox;
use defs::Library;
use rand::{RngExt, seq::IndexedRandom};
use runtime::Replay;
use sim::Handler;

/// Each script starts with this. `some` finds a handle of a sort, which may have gone.
const PRELUDE: &str = r#"local it = {}
local function cyclic() local t = {} t.self, t[1] = t, t return t end
local function deep(n) local t = {} for _ = 1, n do t = { t } end return t end
local function trap() return setmetatable({}, { __index = error, __len = error, __tostring = error, __iter = error }) end
local function some(sort, n)
    local all = { world.match, world.match:get("gone") }
    for _, layer in { "body", "shot", "pickup" } do
        for at, found in world.find({ layer = layer }) do if at < 5 then table.insert(all, found) end end
    end
    if sort == "Attachment" then
        local carried = { world.match:get("dropped") }
        for _, one in all do for _, held in one:attachments() do table.insert(carried, held) end end
        all = carried
    end
    all = if sort == "Seat" then world.seats else all
    return all[n % #all + 1]
end
function it.ping(self, data) return data end
"#;
/// Leaves handles to what has gone, whose slots are then used again.
const UNDERTAKER: &str = r#"function it.start(self)
    local urn = world.spawn("relic:urn")
    self:set("dropped", urn:attach("relic:boots"))
    self:set("gone", urn)
    urn:remove()
end"#;
/// Stops handlers that set each other off long before their budget would.
const FUEL: &str = "if world.metric('fuel') > 20 + 3 * world.tick then return end world.add_metric('fuel', 1)";

const NUMBERS: &str = "0 1 1 2 3 -1 0.5 0.1 40 300 -0 1e-45 1e-9 1e4 1e6 -1e6 1e12 3e38 -3e38 1e308 2^31 2^32-1 2^53 \
    0/0 1/0 -1/0";
const WRONG: &str = "nil 0/0 1/0 -1/0 true false 1 'a' {} print cyclic() deep(40) deep(70) trap() vec(0/0,1) vec(1/0,0) \
    '\\xff' '' string.rep('字',30000) coroutine.create(print) {[{}]=1} {[1.5]=1,[true]=2} {nil,1} self a b world \
    some('Entity',1) some('Attachment',0) some('Seat',1) table.create(3000,vec(1,1)) select(2,pcall(world.tile))";
const WORDS: &str =
    "ping ping ping think people vermin prey weapon gift win coins speed hp radius fortune # ~ = #ff8800 relic";

/// A type, or a global. One that is made of others, or is another's alias, has them in `more`.
#[derive(Default)]
struct Declared {
    more: String,
    /// Each with its type, and the words that its comment quotes.
    members: Vec<(String, String, Vec<String>)>,
}

struct Api {
    declared: BTreeMap<String, Declared>,
    /// The ids that there are, and the names of the stats.
    names: Vec<String>,
}

/// Splits `text` at each `mark` that is in no brackets.
fn split(text: &str, mark: char) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|letter| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        letter == mark && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

impl Api {
    fn new() -> Self {
        let source = include_str!("../../../scripts/gloaming.d.luau").split("\n-- Tests.").next().unwrap();
        let source = source.replace('\r', "").replace("\n\t\t", " ").replace("\n\t)", ")").replace("\n\t}", " }");
        let (mut declared, mut last, mut quoted) = (BTreeMap::<_, Declared>::new(), "", Vec::new());
        for line in source.lines() {
            let head = line.strip_prefix("export type ").and_then(|rest| rest.split_once(" = "));
            if line.trim_start().starts_with("--") {
                quoted.extend(line.split('"').skip(1).step_by(2).map(String::from));
            } else if let Some((name, more)) = head {
                last = name;
                declared.entry(name.into()).or_default().more = more.trim_end_matches(['{', '&', ' ']).into();
            } else if let Some((name, shape)) = line.strip_prefix('\t').and_then(|rest| rest.split_once(": ")) {
                let member = (name.into(), shape.trim_end_matches(',').into(), std::mem::take(&mut quoted));
                declared.get_mut(last).unwrap().members.push(member);
            } else if let Some((name, rest)) = line.strip_prefix("declare function ").and_then(|it| it.split_once('('))
            {
                let member = (name.into(), format!("({} -> ()", rest.rsplit_once(": ").unwrap().0), Vec::new());
                declared.entry("globals".into()).or_default().members.push(member);
            }
        }
        let content = Library::open(&Sources::default().with_pack(game())).content(Some(MODE)).unwrap();
        let ids = content.defs().map(|(_, def)| def.id.to_string());
        Self { declared, names: ids.chain(content.stats.iter().map(|stat| stat.name.to_string())).collect() }
    }

    /// Lua for a value of the type `shape`, or now and then of quite another.
    fn value(&self, shape: &str, hints: &[String], rng: &mut Pcg32) -> String {
        let shape = *split(shape, '|').choose(rng).unwrap();
        let inside = |open, close| shape.strip_prefix(open).and_then(|rest: &str| rest.strip_suffix(close));
        match shape {
            _ if rng.random_ratio(1, 12) => pick(WRONG, rng),
            _ if shape.ends_with('?') && rng.random_ratio(1, 4) => "nil".into(),
            _ if shape.ends_with('?') => self.value(&shape[..shape.len() - 1], hints, rng),
            _ if shape.starts_with('"') => shape.into(),
            _ if shape.contains("->") => format!("function() return {} end", pick(WRONG, rng)),
            "number" => pick(NUMBERS, rng),
            "boolean" => pick("true false", rng),
            "vector" if rng.random() => format!("vec({}, {})", rng.random_range(0..640), rng.random_range(0..360)),
            "vector" => format!("vec({}, {})", pick(NUMBERS, rng), pick(NUMBERS, rng)),
            "string" if !hints.is_empty() => format!("'{}'", hints.choose(rng).unwrap()),
            "string" if rng.random_ratio(2, 3) => format!("'{}'", pick(WORDS, rng)),
            "string" | "Id" => format!("'{}'", self.names.choose(rng).unwrap()),
            "Entity" | "Attachment" | "Seat" => format!("some('{shape}', {})", rng.random_range(0..20)),
            "Thing" | "Stats" => self.value("Entity | Entity | Attachment", hints, rng),
            "any" | "T" => self.value("number | string | vector | Thing | Seat | { any } | Def", hints, rng),
            _ => match (inside('(', ')'), inside('{', '}')) {
                (Some(inner), _) => self.value(inner, hints, rng),
                (_, Some(inner)) => {
                    let fields = split(inner, ',')
                        .into_iter()
                        .map(|it| it.split_once(": ").filter(|_| !it.starts_with('{')).unwrap_or(("", it)));
                    self.table(
                        &fields.map(|(name, shape)| (name.into(), shape.into(), Vec::new())).collect::<Vec<_>>(),
                        rng,
                    )
                }
                _ => match &self.declared[shape] {
                    Declared { more, members } if members.is_empty() => self.value(more, hints, rng),
                    Declared { members, .. } => self.table(members, rng),
                },
            },
        }
    }

    /// A table with a few of `fields`. One with no name is an item of a list.
    fn table(&self, fields: &[(String, String, Vec<String>)], rng: &mut Pcg32) -> String {
        let entries = (0..rng.random_range(0..4)).map(|_| {
            let (name, shape, hints) = fields.choose(rng).unwrap();
            let key = match name.strip_prefix('[') {
                Some(shape) => format!("[{}] =", self.value(shape.trim_end_matches(']'), &[], rng)),
                None if name.is_empty() => String::new(),
                None => format!("{name} ="),
            };
            format!("{key} {}", self.value(shape, hints, rng))
        });
        format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
    }

    /// A call, or a read and a write of a property, of one of `types`. Any error that it raises is caught.
    fn statement(&self, types: &str, rng: &mut Pcg32) -> String {
        let of = pick(types, rng);
        let (name, shape, hints) = self.declared[&of].members.choose(rng).unwrap();
        let subject = match &*of {
            "globals" => String::new(),
            "Stream" => "random.".into(),
            "World" | "Content" | "App" => of.to_lowercase() + ".",
            _ if rng.random_ratio(1, 4) => "self.".into(),
            _ => format!("({}).", self.value(&of, &[], rng)),
        };
        let code = match shape.rsplit_once(") -> ").and_then(|(head, _)| head.split_once('(')) {
            Some((_, parameters)) => {
                let parameters = split(parameters, ',').into_iter().filter_map(|it| it.split_once(": "));
                let given = parameters.filter(|it| it.0 != "self").map(|it| self.value(it.1, hints, rng));
                let subject =
                    if shape.contains("self: ") { subject[..subject.len() - 1].to_owned() + ":" } else { subject };
                format!("{subject}{name}({})", given.collect::<Vec<_>>().join(", "))
            }
            None => format!("local _ = {subject}{name}; {subject}{name} = {}", self.value(shape, hints, rng)),
        };
        format!("    pcall(function() {code} end)\n")
    }

    fn statements(&self, types: &str, most: u32, rng: &mut Pcg32) -> String {
        (0..rng.random_range(1..=most)).map(|_| self.statement(types, rng)).collect()
    }

    /// A handler that runs up to `most` other statements each time that `turn` goes up, `count` times.
    fn in_turn(&self, handler: &str, turn: &str, types: &str, [count, most]: [u32; 2], rng: &mut Pcg32) -> String {
        let branch = |at| format!("    if turn == {at} then\n{}    end\n", self.statements(types, most, rng));
        let body: String = (0..count).map(branch).collect();
        format!("\nfunction it.{handler}(self, a, b) local turn = {turn}\n{body}end\n")
    }

    /// A script for all that rules run, one for the match, one for bots and some for screens, with blank lines between.
    fn scripts(&self, rng: &mut Pcg32) -> String {
        let rules = "Stats Thing Thing Entity Entity Entity Attachment Seat World World World Content Stream";
        let mut text = String::new();
        for (_, handler) in Handler::ALL.iter() {
            if rng.random_ratio(1, 3) {
                let (body, changed) = (self.statements(rules, 3, rng), self.value("number", &[], rng));
                let change = format!("pcall(function() if type(a) == 'table' then a.amount = {changed} end end)");
                let answer = self.value("boolean?", &[], rng);
                text += &format!(
                    "function it.{handler}(self, a, b) {FUEL}\n{body}    {change}\n    return {answer}\nend\n"
                );
            }
        }
        text += &(self.in_turn("think", "world.tick", rules, [290, 1], rng) + UNDERTAKER + "\n");
        text += &self.in_turn("think", "world.tick // 30", "Seat Seat World Stream", [10, 6], rng);
        // Late, since some leave the match.
        text +=
            &self.in_turn("draw", "math.round(app.time * 10) - 53", "App App App globals World Entity", [9, 12], rng);
        for _ in 0..WIDGETS {
            let [outer, inner] = [(); 2].map(|()| self.table(&self.declared["Widget"].members, rng));
            let inner = inner.replacen('{', "{ text = 'two words', fill = '#ffffff',", 1);
            text += &format!(
                "\nfunction it.draw(self, a, b) return {} end\n",
                outer.replacen('{', &format!("{{ {inner},"), 1)
            );
        }
        text
    }
}

/// How many scripts return widgets. A wrong one can't be caught, and switches its script off.
const WIDGETS: usize = 4;

/// The game, with `scripts` as behaviours of all that is in it.
fn with_scripts(scripts: &str) -> Sources {
    let uses = |target: &str, file: usize| {
        format!(r#"Patch({target}, behaviours: {{"fuzz_{file}": (script: "{file}.luau")}}),"#)
    };
    let kinds = "Mode Character Enemy Shot Zone Pickup Weapon Ability Status".split(' ');
    let mut defs: String = kinds.map(|kind| uses(&format!("all: {kind}"), 0)).collect();
    defs += &(uses("all: Mode", 1) + &uses("all: Bot", 2));
    defs.extend((3..4 + WIDGETS).map(|file| uses("all: Screen", file)));
    let scripts = (0..)
        .zip(scripts.split("\n\n"))
        .map(|(file, text)| (format!("{file}.luau"), format!("{PRELUDE}{text}\nreturn it")));
    let others = [("fuzz.ron".into(), format!("[{defs}]"))];
    Sources::default()
        .with_pack(game().into_iter().chain(scripts.chain(others).map(|(name, text)| (name, text.into()))))
}

#[test]
fn every_call_and_property() {
    let (api, sandbox) = (Api::new(), Sandbox::new());
    fuzz(
        "api",
        30,
        |rng| format!("-- Rules\n{}", api.scripts(rng)).into(),
        |scripts| {
            let sources = with_scripts(str::from_utf8(scripts).unwrap());
            let content = Library::open(&sources).content(Some(MODE)).unwrap();
            assert_eq!(script::Vm::check(content), [], "the fuzzer wrote Lua that does not load");
            let mut app = App::new(Launch { record: Some(sandbox.path("replay")), ..launch(sources) }).unwrap();
            play(&mut app, 52, 6.0);
            let lasted = app.world().is_some_and(|world| world.tick > runtime::KEYFRAME);
            play(&mut app, 9, 6.0);
            drop(app);
            // Whatever was done is done the same way again, unless the clock stopped a script, as no replay can.
            let replay = Replay::open(&sandbox.path("replay")).unwrap();
            if !replay.summary.script_errors.iter().any(|(_, error)| error.contains("time limit")) {
                replay.verify().unwrap().unwrap();
            }
            lasted
        },
    );
}
