//! The pages, built into the program.

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

const FILES: &[(&str, &str, &str)] = &[
    ("/", HTML, include_str!("../page/table/index.html")),
    ("/table.js", SCRIPT, include_str!("assets/table.js")),
    ("/table.css", STYLE, include_str!("../page/table/table.css")),
    ("/players", HTML, include_str!("../page/table/index.html")),
    ("/shared.css", STYLE, include_str!("../page/shared/shared.css")),
    ("/workshop", HTML, include_str!("../page/workshop/index.html")),
    ("/workshop.js", SCRIPT, include_str!("assets/workshop.js")),
    ("/workshop.css", STYLE, include_str!("../page/workshop/workshop.css")),
    ("/licences.txt", "text/plain; charset=utf-8", include_str!("assets/licences.txt")),
];

/// A file's type and text.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    FILES.iter().find(|(known, ..)| *known == path).map(|&(_, kind, text)| (kind, text))
}
