//! What the completions offer. `.ci/outside-tools` tries them in zsh and fish too.

use crate::support::Sandbox;

#[cfg(target_os = "linux")]
#[test]
fn bash_offers_choices_presets_and_files() {
    let sandbox = Sandbox::new();
    sandbox.write("single.json", "");
    // Calls the registered function as bash does when Tab is pressed after the line.
    sandbox.write(
        "tab.bash",
        r#"source <(wbsim completions bash)
        COMP_WORDS=(wbsim "$@") COMP_CWORD=$#
        [[ $(complete -p wbsim) =~ -F\ ([a-z_]+) ]]
        "${BASH_REMATCH[1]}" wbsim "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}""#,
    );
    for (line, offered) in [
        ("run siwb --fidelity ''", "event cycle datapath"),
        ("encrypt --cipher yo", "yoroi-16 yoroi-32"),
        ("decrypt --cipher a", "aes-128"),
        ("table --cipher w", "warx-16"),
        ("encrypt --mode c", "cbc ctr"),
        ("unit star --engine q", "quad"),
        ("run si", "siwb single.json"),
        ("compare siwb up", "upwb"),
        ("run siwb --trace si", "single.json"),
    ] {
        let output = sandbox.shell(&format!("bash tab.bash {line}"));
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), offered, "{line}: {output:?}");
    }
}

#[test]
fn every_shell_gets_a_script() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(Sandbox::new().ok(&format!("completions {shell}")).contains("fidelity"), "{shell}");
    }
}
