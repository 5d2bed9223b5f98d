//! The layout of the source: which way imports point, and how long a line may be.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

/// A file may name its own layer and those before it.
const LAYERS: [&str; 9] =
    ["base", "engine", "language", "game", "analysis", "authoring", "campaign", "service", "app"];
const COLUMNS: usize = 100;

/// Each file's text, by its path from the project's root.
type Files = BTreeMap<String, String>;
/// The names that follow `crate::`.
type ItemPath = Vec<String>;

fn rust_files(folder: &str) -> Files {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let is_source = |entry: &walkdir::DirEntry| {
        !matches!(entry.file_name().to_str(), Some("target" | "node_modules"))
    };
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(root.join(folder)).into_iter().filter_entry(is_source) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|ending| ending == "rs") {
            let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
            files.insert(name, std::fs::read_to_string(&path).unwrap());
        }
    }
    assert!(!files.is_empty(), "{folder} has no Rust files");
    files
}

/// A place where one module names something of this crate.
struct Import {
    /// `file:line`.
    place: String,
    from: ItemPath,
    to: ItemPath,
}

/// Collects the imports of all code but `#[cfg(test)]` items.
#[derive(Default)]
struct ImportFinder {
    file: String,
    module: ItemPath,
    /// The modules that the current file declares, which it can name with no prefix.
    children: BTreeSet<String>,
    imports: Vec<Import>,
    /// What each name that a `use` brings into a module stands for.
    aliases: BTreeMap<ItemPath, ItemPath>,
    test_modules: Vec<ItemPath>,
}

impl ImportFinder {
    /// Notes a path as it is written, and gives it in full. `None` if it is not of this crate.
    fn add(&mut self, written: &[String], line: usize) -> Option<ItemPath> {
        let first = written.first()?;
        let is_child = written.len() > 1 && self.children.contains(first);
        if !is_child && !matches!(first.as_str(), "crate" | "super" | "self") {
            return None;
        }
        let mut to = self.module.clone();
        for name in written {
            match name.as_str() {
                "crate" => to.clear(),
                "super" => _ = to.pop(),
                "self" => {}
                _ => to.push(name.clone()),
            }
        }
        let place = format!("{}:{line}", self.file);
        self.imports.push(Import { place, from: self.module.clone(), to: to.clone() });
        Some(to)
    }

    fn add_use(&mut self, tree: &syn::UseTree, prefix: &[String]) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, alias) = match tree {
            syn::UseTree::Path(path) => return self.add_use(&path.tree, &with(&path.ident)),
            syn::UseTree::Group(group) => {
                for item in &group.items {
                    self.add_use(item, prefix);
                }
                return;
            }
            syn::UseTree::Glob(glob) => {
                self.add(prefix, glob.star_token.span.start().line);
                return;
            }
            syn::UseTree::Name(name) => (&name.ident, &name.ident),
            syn::UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        if let Some(to) = self.add(&with(name), name.span().start().line) {
            self.aliases.insert([&self.module[..], &[alias.to_string()]].concat(), to);
        }
    }

    /// A macro's arguments are not parsed, so their paths are picked out of the tokens.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut paths: Vec<(Vec<String>, usize)> = Vec::new();
        let mut colons = 0;
        for token in tokens {
            match (&token, paths.last_mut()) {
                (TokenTree::Punct(sign), _) if sign.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                (TokenTree::Ident(name), Some((path, _))) if colons == 2 => {
                    path.push(name.to_string());
                }
                (TokenTree::Ident(name), _) => {
                    paths.push((vec![name.to_string()], name.span().start().line));
                }
                (TokenTree::Group(group), _) => self.add_tokens(group.stream()),
                _ => {}
            }
            colons = 0;
        }
        for (path, line) in paths {
            if path.len() > 1 {
                self.add(&path, line);
            }
        }
    }
}

fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        attribute.path().is_ident("cfg")
            && attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
    })
}

impl Visit<'_> for ImportFinder {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Use(item) if is_for_tests(&item.attrs) => {}
            syn::Item::Fn(item) if is_for_tests(&item.attrs) => {}
            syn::Item::Impl(item) if is_for_tests(&item.attrs) => {}
            syn::Item::Use(item) => self.add_use(&item.tree, &[]),
            syn::Item::Mod(item) => {
                self.module.push(item.ident.to_string());
                if is_for_tests(&item.attrs) {
                    self.test_modules.push(self.module.clone());
                }
                visit::visit_item_mod(self, item);
                self.module.pop();
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
        if !is_for_tests(&function.attrs) {
            visit::visit_impl_item_fn(self, function);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A lone `crate` or `super` is a visibility, and a lone `self` is a value.
        if path.segments.len() > 1 {
            let names: Vec<_> = path.segments.iter().map(|each| each.ident.to_string()).collect();
            self.add(&names, path.segments[0].ident.span().start().line);
        }
        visit::visit_path(self, path);
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.add_tokens(tokens.clone());
    }
}

/// The imports of all files but the crate's roots, each followed to where its item is defined.
fn imports(files: &Files) -> Vec<Import> {
    let mut finder = ImportFinder::default();
    for (file, text) in files {
        let module = file.trim_start_matches("src/").trim_end_matches(".rs");
        if matches!(module, "lib" | "main") {
            continue;
        }
        let tree = syn::parse_file(text).unwrap_or_else(|error| panic!("{file}: {error}"));
        finder.file = file.clone();
        finder.module = module.trim_end_matches("/mod").split('/').map(String::from).collect();
        finder.children.clear();
        for item in &tree.items {
            if let syn::Item::Mod(child) = item {
                finder.children.insert(child.ident.to_string());
            }
        }
        finder.visit_file(&tree);
    }
    let ImportFinder { mut imports, aliases, test_modules, .. } = finder;
    imports.retain(|import| !test_modules.iter().any(|tests| import.from.starts_with(tests)));
    for import in &mut imports {
        for length in 2..=import.to.len() {
            let Some(alias) = import.to.get(..length) else { break };
            // Only what a module passes on from its own children. Its other imports are judged
            // where they are written. A function may share its name with the child that has it.
            if let Some(defined) = aliases.get(alias)
                && defined.starts_with(&alias[..length - 1])
                && !defined.starts_with(alias)
            {
                import.to = [defined, &import.to[length..]].concat();
            }
        }
    }
    imports
}

fn layer(path: &[String]) -> Option<usize> {
    LAYERS.iter().position(|layer| path.first().is_some_and(|first| first == layer))
}

fn imports_against_the_layers(files: &Files) -> Vec<String> {
    let mut offences = Vec::new();
    for Import { place, from, to } in imports(files) {
        let why = match (layer(&from), layer(&to)) {
            (None, _) => "is named in a file that is in no layer",
            (_, None) => "goes through the crate's root; name its layer",
            (Some(own), Some(named)) if named > own => "is in a later layer",
            _ => continue,
        };
        offences.push(format!("{place}: crate::{} {why}", to.join("::")));
    }
    offences
}

/// The imports that are part of a circle between the folders and files directly inside a layer.
fn imports_in_circles(files: &Files) -> Vec<String> {
    let mut edges: BTreeMap<(String, String), String> = BTreeMap::new();
    for Import { place, from, to } in imports(files) {
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        if shared == 1 && from.len() > shared && to.len() > shared {
            let ends = (from[..=shared].join("::"), to[..=shared].join("::"));
            edges.entry(ends).or_insert(place);
        }
    }
    let leads_to = |start: &String, goal: &String| {
        let (mut pending, mut seen) = (vec![start], BTreeSet::new());
        while let Some(next) = pending.pop() {
            for (from, to) in edges.keys() {
                if from == next && seen.insert(to) {
                    pending.push(to);
                }
            }
        }
        seen.contains(goal)
    };
    let mut offences = Vec::new();
    for ((from, to), place) in &edges {
        if leads_to(to, from) {
            offences.push(format!("{place}: {from} imports {to}, which leads back to it"));
        }
    }
    offences
}

fn long_lines(files: &Files) -> Vec<String> {
    let mut offences = Vec::new();
    for (file, text) in files {
        for (line, number) in text.lines().zip(1..) {
            let columns = line.chars().count();
            if columns > COLUMNS {
                offences.push(format!("{file}:{number}: {columns} columns"));
            }
        }
    }
    offences
}

#[track_caller]
fn assert_none(offences: Vec<String>) {
    assert!(offences.is_empty(), "\n{}\n", offences.join("\n"));
}

#[test]
fn a_file_names_only_its_own_and_earlier_layers() {
    assert_none(imports_against_the_layers(&rust_files("src")));
}

#[test]
fn the_modules_of_a_layer_form_no_circle() {
    assert_none(imports_in_circles(&rust_files("src")));
}

#[test]
fn no_line_is_too_long() {
    assert_none([long_lines(&rust_files("src")), long_lines(&rust_files("tests"))].concat());
}

fn files(texts: &[(&str, &str)]) -> Files {
    texts.iter().map(|&(file, text)| (file.into(), text.into())).collect()
}

#[test]
fn a_wrong_import_is_caught_however_it_is_written() {
    let text = "use crate::{base::Band, game::Rules};
        use super::super::Call;
        fn f() { format!(\"{}\", crate::app::name()); }
        pub(crate) fn g(_: crate::Value) {}
        #[cfg(test)] mod inline { use crate::Rules; }
        #[cfg(test)] mod tests;";
    let files = files(&[("src/engine/a.rs", text), ("src/engine/a/tests.rs", "use crate::Game;")]);
    assert_eq!(
        imports_against_the_layers(&files),
        [
            "src/engine/a.rs:1: crate::game::Rules is in a later layer",
            "src/engine/a.rs:2: crate::Call goes through the crate's root; name its layer",
            "src/engine/a.rs:3: crate::app::name is in a later layer",
            "src/engine/a.rs:4: crate::Value goes through the crate's root; name its layer",
        ]
    );
}

#[test]
fn a_circle_is_caught_through_a_re_export() {
    let files = files(&[
        ("src/game/mod.rs", "mod a; mod b; mod c; pub use a::A;"),
        ("src/game/a.rs", "use super::b::B;"),
        ("src/game/b/inner.rs", "use crate::game::A;"),
        ("src/game/c.rs", "use super::A;"),
    ]);
    assert_eq!(
        imports_in_circles(&files),
        [
            "src/game/a.rs:1: game::a imports game::b, which leads back to it",
            "src/game/b/inner.rs:1: game::b imports game::a, which leads back to it",
        ]
    );
}

#[test]
fn a_line_is_measured_in_letters() {
    let text = format!("{}\n{}\n", "é".repeat(100), "e".repeat(101));
    assert_eq!(long_lines(&files(&[("a.rs", &text)])), ["a.rs:2: 101 columns"]);
}
