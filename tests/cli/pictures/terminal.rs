//! The timeline in characters.

use crate::support::Sandbox;

/// Two columns a cycle. The packets start in cycles 3 5 7 9 14 13 18 and are retired at 11 13 15 17
/// 22 24 26.
const FIGURE_8: &str = "\
cycle   0                                                 26
in      0###1###2###3###4###5###6###........................
core 0  ......0===========>>>>....5===========xxxxxx>>>>....
core 1  ..........1===========>>>>..4===========>>>>........
core 2  ..................3===========>>>>..6===========>>>>
core 3  ..............2===========>>>>......................
out     ..................0###1###2###3###......4###5###6###
";

#[test]
fn a_short_run_ends_with_its_timeline_and_a_pipe_gets_no_colour() {
    let text = Sandbox::new().ok("run figure-8");
    assert!(text.contains(FIGURE_8) && !text.contains('\x1b'), "{text}");
}

#[test]
fn a_long_run_or_a_large_chip_has_none() {
    let sandbox = Sandbox::new();
    let has_timeline = |flags: &str| sandbox.ok(&format!("run siwb {flags}")).contains("\ncore 0 ");
    assert!(has_timeline("--set workload.packets=200"));
    assert!(!has_timeline("--set workload.packets=201 --plot run.svg"));
    assert!(!has_timeline("--set workload.packets=64 --set cores.0.count=64"));
}
