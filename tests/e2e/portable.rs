//! Luau gives the same results whatever the C library, the locale, the processor and the addresses in memory.

use crate::{scene::Scene, support::Sandbox};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// Runs `body` as the `start` of a mode, and checks that it does not fail.
///
/// It can call `same(found, wanted)`, and `hidden(value)`, which keeps the compiler from working anything out.
#[track_caller]
fn run_with_header(header: &str, body: &str) {
    let script = format!(
        "{header}
        local function same(found, wanted)
            if found ~= wanted then error(`got {{found}}, not {{wanted}}`, 2) end
        end
        local function hidden(...) return select(1, ...) end
        return {{ start = function() {body}\nworld.set_metric('finished', 1) end }}"
    );
    let mut scene = Scene::test(r#"Patch(id: "mode", script: "rules.luau")"#, &[("rules.luau", &script)]);
    scene.step(1);
    if let [fault, ..] = scene.game.faults() {
        panic!("{}: {}", script.lines().nth(fault.line as usize - 1).unwrap().trim(), fault.message);
    }
    assert_eq!(scene.metric("finished"), 1.0);
}

#[track_caller]
fn run(body: &str) {
    run_with_header("", body);
    run_with_header("--!optimize 2", body);
}

#[test]
fn every_way_of_writing_a_power_gives_that_of_libm() {
    let mut rng = Pcg32::seed_from_u64(1);
    let mut pairs = vec![(1.3, 45.0)];
    pairs.extend((0..200).map(|_| (rng.random_range(0.1..9.0), rng.random_range(-40.0..40.0))));
    let mut body = String::new();
    for (base, power) in pairs {
        let wanted = libm::pow(base, power);
        body += &format!("same({base} ^ {power}, {wanted:e}) same(hidden({base}) ^ {power}, {wanted:e})\n");
        body += &format!("same({base} ^ hidden({power}), {wanted:e}) same('{base}' ^ {power}, {wanted:e})\n");
        body += &format!("same(math.pow({base}, {power}), {wanted:e})\n");
        for power in ["0.5", "2", "3"] {
            body += &format!("same(hidden({base}) ^ {power}, math.pow({base}, {power}))\n");
        }
    }
    run(&body);
}

#[test]
fn powers_of_ten_are_the_numbers_that_are_written_with_an_e() {
    run("for power = -22, 22 do same(10 ^ power, tonumber(`1e{power}`)) end");
}

#[test]
fn so_does_the_rest_of_the_maths() {
    let mut rng = Pcg32::seed_from_u64(2);
    let mut body = String::new();
    for _ in 0..100 {
        let x = rng.random_range(0.01..1.0);
        for (call, wanted) in [
            ("sin(x)", libm::sin(x)),
            ("cos(x)", libm::cos(x)),
            ("tan(x)", libm::tan(x)),
            ("asin(x)", libm::asin(x)),
            ("acos(x)", libm::acos(x)),
            ("atan(x)", libm::atan(x)),
            ("atan2(x, 0.3)", libm::atan2(x, 0.3)),
            ("sinh(x)", libm::sinh(x)),
            ("cosh(x)", libm::cosh(x)),
            ("tanh(x)", libm::tanh(x)),
            ("exp(x)", libm::exp(x)),
            ("log(x)", libm::log(x)),
            ("log(x, 2)", libm::log2(x)),
            ("log10(x)", libm::log10(x)),
        ] {
            body += &format!("same(math.{}, {wanted:e})\n", call.replace("(x", &format!("({x}")));
        }
    }
    run(&(body + "same(math.log(1000, 10), 3)"));
}

#[test]
fn no_multiplication_is_fused_with_an_addition() {
    run("same(1 % 0.1, 0) same(hidden(1) % 0.1, 0) same(1 % hidden(0.1), 0) same(hidden(1) // 0.1, 10)
        same(math.lerp(hidden(-1), 9, 0.1), 0)
        same(vector.cross(hidden(vec(0.1, 0.7)), vec(0.1, 0.7)), vector.zero)");
}

#[test]
fn a_number_too_large_for_an_integer_has_one_meaning() {
    run("same(string.sub('gloaming', 2, math.huge), 'loaming') same(string.sub('gloaming', -1e20, 2), 'gl')
        same(string.byte('a', 0 / 0), nil) same(math.ldexp(1, 1e20), math.huge) same(math.ldexp(3, 0 / 0), 3)
        same(bit32.bor(1e30, 1), 1) same(bit32.band(math.huge, 7), 0) same(bit32.bnot(-1), 0)
        same(bit32.lshift(5, 0 / 0), 5) same(bit32.lrotate(2, 1e20), 1)
        same(math.noise(2 ^ 40, 0.3, 0.6), math.noise(0, 0.3, 0.6))
        same(string.format('%d %d %d', math.huge, -1e30, 0 / 0), '9223372036854775807 -9223372036854775808 0')
        same(string.format('%x %x', 1e30, -1), 'ffffffffffffffff ffffffffffffffff')
        same(pcall(string.pack, 'i8', 1e30), false)
        same(string.unpack('d', string.pack('dXi4s1i2', 1e30, 1e30, 3)), 1e30)");
}

#[test]
fn a_nan_shows_no_sign() {
    run("local nan = hidden(0) / 0
        for _, value in { nan, -nan } do
            same(string.format('%f %5g %E %*', value, value, value, value), 'nan   nan NAN nan')
            same(string.pack('>df', value, value), '\\x7f\\xf8\\0\\0\\0\\0\\0\\0\\x7f\\xc0\\0\\0')
        end");
}

#[test]
fn formats_follow_the_c_standard() {
    run(r#"same(("%5d|%-5d|%05d|%+i|%.3d|% d"):format(42, 42, -42, 42.9, 7, 7), "   42|42   |-0042|+42|007| 7")
        same(("%x %#X %o %u %c%3c"):format(255, 255, 8, 3, 65, 66), "ff 0XFF 10 3 A  B")
        same(("%.0f %.0f %.2f %8.3f|%-6.1f|"):format(0.5, 1.5, 2.675, math.pi, -0.04), "0 2 2.67    3.142|-0.0  |")
        for sixteenths = -99, 99 do
            local number = sixteenths / 16
            same(("%.0f %.1f %.3f"):format(number, number, number), ("%1.0f %1.1f %1.3f"):format(number, number, number))
        end
        same(("%e %g %g %#g %.3G"):format(1234.5, 1e-5, 100000, 2, 1e20), "1.234500e+03 1e-05 100000 2.00000 1E+20")
        same(("%05s|%-4s|%.2s|%s|100%%"):format("a", "b", "cde", 12), "    a|b   |cd|12|100%")
        same(("%q"):format('a"\\\n\r\0'), '"a\\"\\\\\\\n\\r\\000"')
        same(`{string.rep("x", 600)}{true}{vec(1, 2)}`, string.rep("x", 600) .. "true1, 2, 0")
        for format, problem in {
            ["%d %d"] = "missing argument #3", ["%p"] = "invalid option '%p'", ["%100d"] = "too long",
            ["%5*"] = "does not take a form", ["%"] = "invalid format", ["%------d"] = "repeated flags",
        } do
            assert(string.find(select(2, pcall(string.format, format, 1)), problem, 1, true), format)
        end
        assert(string.find(select(2, pcall(string.format, "%d", {})), "argument #2 to 'format'"))"#);
}

#[test]
fn numbers_are_read_in_one_way() {
    run(r#"for text, wanted in {
            ["1.5"] = 1.5, [" \t-.5e1\n"] = -5, ["+5."] = 5, ["0x1F"] = 31, ["-0x.8p2"] = -2, ["1e999"] = math.huge,
            ["-Infinity"] = -math.huge, ["0.1"] = 1 / 10, ["0x20000000000001000001"] = 2 ^ 77 + 2 ^ 25,
        } do
            same(tonumber(text), wanted)
        end
        for _, text in { "", ".", "1,5", "1e", "0x", "1x", "--1", "+-1", "\xa01", "1\xa0", "nan(1)", "infinit" } do
            same(tonumber(text), nil)
        end
        same(tonumber(" 0xff ", 16), 255) same(tonumber("Z", 36), 35) same(tonumber("101", 2), 5)
        same(tonumber("0b1", 2), nil) same(tonumber("2", 2), nil) same(0b101 + 0xA + 1_0.5, 25.5)"#);
}

#[test]
fn only_ascii_has_cases_and_classes() {
    run(r#"local all = ""
        for byte = 0, 255 do all ..= string.char(byte) end
        for class, count in { a = 52, c = 33, d = 10, g = 94, l = 26, p = 32, s = 6, u = 26, w = 62, x = 22 } do
            same(select(2, all:gsub("%" .. class, "")), count)
            same(select(2, all:gsub("%" .. class:upper(), "")), 256 - count)
        end
        same(("title é\xe9"):upper(), "TITLE é\xe9") same(("TITLE É\xc9"):lower(), "title É\xc9")
        assert(hidden("Z") < "a" and hidden("z") < "é")"#);
}

#[test]
fn no_address_is_shown() {
    run(r#"local disguised = setmetatable({}, { __metatable = { __tostring = true } })
        same(`{hidden({})} {same} {coroutine.create(same)} {disguised}`, "table function thread table")
        same(string.format("%*", print) .. tostring(disguised), "functiontable")"#);

    let rules =
        "return { start = function() error(tostring(select(2, pcall(require, './odd'))):match('[^\\n]*')) end }";
    let files = [("rules.luau", rules), ("odd.luau", "error(print)")];
    let mut scene = Scene::test(r#"Patch(id: "mode", script: "rules.luau")"#, &files);
    scene.step(1);
    assert_eq!(scene.game.faults()[0].message, "runtime error: function");
}

#[test]
fn a_table_can_not_be_made_weak_afterwards() {
    let script = "return { think = function(self)
        local meta = {}
        local list = setmetatable({ {} }, meta)
        meta.__mode = 'v'
        for count = 1, 70 do local _ = string.rep('x', 1000000 + count) end
        world.set_metric('kept', #list)
    end }";
    let mut scene = Scene::test(r#"Patch(id: "mode", script: "rules.luau")"#, &[("rules.luau", script)]);
    scene.step(1);
    assert_eq!((scene.game.faults(), scene.metric("kept")), (&[][..], 1.0));
}

#[test]
fn the_order_of_tables_as_keys_is_the_same_in_every_process() {
    let sandbox = Sandbox::new();
    let defs = r#"[Patch(id: "night:classic", behaviours: {"order": (script: "order.luau")})]"#;
    sandbox.pack("order", r#"needs: {"night": "*"}"#, defs);
    let script = "return { start = function()
        local set, order = {}, ''
        for number = 1, 20 do
            set[{}], set[coroutine.create(print)], set[function() return number end] = number, -number, number / 4
        end
        for _, number in set do order ..= ` {number}` end
        print(order)
    end }";
    sandbox.write("order/order.luau", script);
    let order = || sandbox.run(&["sim", "night:classic", "--mod", "order", "--seconds", "1"]).exits(0).stderr;
    let first = order().lines().find(|line| line.split_whitespace().count() == 60).unwrap().to_owned();
    assert!(order().contains(&first));
}
