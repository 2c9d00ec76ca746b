//! The engine's own words, in Chinese.

use super::*;
use crate::support::files_in;
use std::path::Path;

#[test]
fn errors_and_toasts_follow_the_language_and_the_terminal_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("home/saves/night.ron", "rubbish");
    install(&sandbox, EXTRA_SCREEN, r#"function it.draw() error("oh no") end"#, "");
    let mut player =
        Player::new(Launch { language: Some("zh-CN".into()), ..launch(&sandbox, Some("night:classic"), &[]) });
    player.wait(0.1);
    player.expect(&["有脚本出错", "oh no", "损坏的存档已移至", "night.ron.damaged-1"]);
    assert!(player.log.iter().any(|line| line.starts_with("a damaged save was moved")), "{:?}", player.log);
    player.tap(Button::PadEast);
    assert!(!player.sees("oh no"));
}

#[test]
fn every_message_has_its_chinese_and_every_translation_is_used() {
    let engine = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("engine"));
    let text = |ending| {
        let files = engine.iter().filter(|(name, _)| name.ends_with(ending));
        files.map(|(_, bytes)| str::from_utf8(bytes).unwrap()).collect::<String>()
    };
    let (source, table) = (text(".rs"), text("messages.ron"));

    let calls = ["message!(", "say!("].into_iter().flat_map(|call| source.split(call).skip(1));
    let used: Vec<_> = calls.filter_map(|call| call.trim_start().strip_prefix('"')?.split('"').next()).collect();
    assert!(used.len() > 50);
    for english in used {
        let details = (0..english.matches("{}").count()).map(|number| format!("<{number}>")).collect::<Vec<_>>();
        let message = runtime::Message { english: english.to_owned().leak(), details };
        let chinese = message.get("zh");
        assert!(!chinese.is_ascii() && message.details.iter().all(|it| chinese.contains(it)), "{english}: {chinese}");
    }
    for english in table.lines().filter_map(|line| line.trim_start().strip_prefix('"')?.split('"').next()) {
        assert!(source.contains(&format!("\"{english}\"")), "nothing says `{english}`");
    }
}
