use std::collections::HashMap;

use crate::support::Sandbox;

/// Three tenants on four cores, at about half of what those can take.
pub(super) fn write_tenants(sandbox: &Sandbox, names: [&str; 3], packets: u64) {
    let tenant = |name| serde_json::json!({"name": name, "cipher": "spnbox-16", "rate_gbps": 0.4, "arrivals": "poisson", "keys": 2});
    let config = serde_json::json!({
        "cores": [{"count": 4, "cipher": "spnbox-16"}],
        "workload": {"packets": packets, "seed": 7, "tenants": names.map(tenant)},
    });
    sandbox.write("tenants.json", config.to_string());
}

/// The rows of a packet log, by column.
pub(super) fn packet_log(sandbox: &Sandbox, name: &str) -> Vec<HashMap<String, u64>> {
    let text = sandbox.text(name);
    let mut lines = text.lines().map(|line| line.split(','));
    let header: Vec<&str> = lines.next().unwrap().collect();
    let cell = |(name, cell): (&&str, &str)| Some((name.to_string(), cell.parse().ok()?));
    lines.map(|cells| header.iter().zip(cells).filter_map(cell).collect()).collect()
}

/// An SVG file as an XML reader sees it.
pub(super) struct Svg {
    pub(super) texts: Vec<String>,
    /// What pointing at each packet or point tells.
    pub(super) hovers: Vec<String>,
    /// The fill, x, y and width of each rectangle.
    pub(super) rectangles: Vec<(String, [f64; 3])>,
    pub(super) tags: Vec<String>,
}

impl Svg {
    /// Also checks that the file is well-formed, of finite numbers, and under 2 MB.
    #[track_caller]
    pub(super) fn read(sandbox: &Sandbox, name: &str) -> Self {
        let text = sandbox.text(name);
        assert!(text.len() < 2_000_000, "{name} has {} bytes", text.len());
        assert!(!text.contains("NaN") && !text.contains("2147483647"), "{name}");
        let document = roxmltree::Document::parse(&text).unwrap();
        let named = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
        let texts =
            |tag| named(tag).map(|node| node.text().unwrap_or("").trim().to_owned()).collect();
        let rectangle = |node: roxmltree::Node| {
            let number = |name| node.attribute(name).map_or(0.0, |value| value.parse().unwrap());
            (node.attribute("fill").unwrap().to_owned(), ["x", "y", "width"].map(number))
        };
        Self {
            texts: texts("text"),
            hovers: texts("title"),
            rectangles: named("rect").map(rectangle).collect(),
            tags: document.descendants().map(|node| node.tag_name().name().to_owned()).collect(),
        }
    }

    /// Draws a saved file.
    #[track_caller]
    pub(super) fn plot(sandbox: &Sandbox, arguments: &str) -> Self {
        sandbox.ok(&format!("plot {arguments} --output plot.svg --force"));
        Self::read(sandbox, "plot.svg")
    }

    #[track_caller]
    pub(super) fn assert_says(&self, parts: &[&str]) {
        let all = self.texts.join(" ");
        for part in parts {
            assert!(all.contains(part), "no `{part}` in: {all}");
        }
    }
}

/// Saves what a command prints.
#[track_caller]
pub(super) fn save(sandbox: &Sandbox, name: &str, line: &str) {
    let format = name.rsplit('.').next().unwrap();
    sandbox.write(name, sandbox.ok(&format!("{line} --format {format}")));
}

/// Writes `parts.json`, a chip with a link and a shared buffer, whose times are easy
/// to work out. A cycle is a nanosecond, a transfer takes one on the link and on each bus, and the
/// link adds 5. Core 0 takes 20 cycles, so the result of core 1, after 2, waits in the shared buffer.
pub(super) fn write_parts(sandbox: &Sandbox) {
    sandbox.write("parts.csv", "core,tenant,key\n0,slow,a\n1,quick,b\n");
    sandbox.write(
        "parts.json",
        r#"{"clock_mhz": 1000,
            "cores": [{"engine": "fixed", "cycles": 20, "blocks": 1},
                      {"engine": "fixed", "cycles": 2, "blocks": 1}],
            "scheduler": {"output_buffer": 0, "shared_output_buffer": 2},
            "link": {"rate_gbps": 128, "latency_ns": 5},
            "workload": {"trace": "parts.csv"}}"#,
    );
}
