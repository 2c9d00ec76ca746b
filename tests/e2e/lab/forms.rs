//! CSV and HTML.

use super::{duel, gloaming};
use crate::support::Sandbox;

fn read(sandbox: &Sandbox, name: &str) -> String {
    std::fs::read_to_string(sandbox.path(name)).unwrap()
}

#[test]
fn every_question_has_a_sheet_and_a_page_with_plots() {
    let sandbox = duel();
    let odds = "--vary duel:fight.params.odds=0..1:0.5";
    for (line, plots, head) in [
        ("sim duel:fight", 3, "seed,outcome,hash,script_errors,casts.duel:club,"),
        ("compare duel:fight --set duel:fight.params.odds=1", 2, "metric,base,changed,difference,low,high\n"),
        (&format!("sweep duel:fight {odds}"), 2, "duel:fight.params.odds,metric,mean,low,high\n0,casts.duel:club,3,"),
        ("sweep duel:fight --ban gift", 2, "banned,metric,base,changed,difference,low,high\nduel:charm,"),
        (
            &format!("tune duel:fight {odds} --target win=1 -o out"),
            1,
            "stage,duel:fight.params.odds,runs,mean,low,high\n",
        ),
    ] {
        // One run has endless intervals, which a plot must survive.
        for runs in [1, 8] {
            gloaming(&sandbox, &format!("{line} --runs {runs} --csv out.csv --html out.html")).exits(0);
            let (sheet, page) = (read(&sandbox, "out.csv"), read(&sandbox, "out.html"));
            assert!(sheet.starts_with(head), "{sheet}");
            assert_eq!(page.matches("<svg").count(), plots, "{line}");
            assert!(!page.contains("NaN") && !page.contains("src=") && !page.contains("href="), "{page}");
        }
    }
}

#[test]
fn names_and_numbers_from_a_mod_stay_harmless() {
    let sandbox = duel();
    let defs =
        r#"[Patch(id: "duel:fight", behaviours: {"odd": (script: "odd.luau")}), Patch(id: "duel:ogre", team: "<b>")]"#;
    sandbox.pack("odd", r#"needs: {"duel": "*"}"#, defs);
    let script = r#"return { start = function()
        world.set_metric("<script>x</script>", 1)
        world.set_metric('=SUM(1,"2")', -1)
        world.set_metric("\27[31mred", random.number(1) * 1.7e308)
    end }"#;
    sandbox.write("odd/odd.luau", script);
    let sweep = "sweep duel:fight --vary duel:ogre.hp=1..2:1 --metric <script>x</script> --metric \x1b[31mred";
    for line in ["sim duel:fight", "compare duel:fight --base-mod odd", sweep] {
        let run = gloaming(&sandbox, &format!("{line} --mod odd --runs 9 --csv out.csv --html out.html")).exits(0);
        let (sheet, page) = (read(&sandbox, "out.csv"), read(&sandbox, "out.html"));
        assert!(page.contains("&lt;script&gt;x") && !page.contains("<script") && !page.contains("<b>"), "{page}");
        assert!(sheet.contains(r#""'=SUM(1,""2"")""#) && sheet.contains(",-1,"), "{sheet}");
        assert!([run.stdout, sheet, page].iter().all(|text| text.contains("[31mred") && !text.contains('\x1b')));
    }
}
