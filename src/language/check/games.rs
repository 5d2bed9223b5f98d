//! Telling two games that are loaded together from two parts of one game that share a name.

use indexmap::IndexMap;

use super::load::Loaded;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Address;
use crate::engine::graph::CallableKind;
use crate::language::syntax::ast::{Declaration, Item};

/// Trying a pair of files may compile both, so only the first few are tried.
const PAIRS: usize = 8;

/// A declaration, and a later one of the same name in another file.
pub type Clash<'a> = [&'a Declaration; 2];

/// The one error that stands for all the `clashes`, if they come of mixing games.
/// `stands_alone` tells whether some parts compile with no others.
pub fn mixed(
    loaded: &Loaded,
    clashes: &[Clash],
    stands_alone: impl Fn(&[usize]) -> bool,
) -> Option<Diagnostic> {
    let mut pairs = IndexMap::new();
    for clash in clashes {
        pairs.entry(clash.map(|each| each.span.file as usize)).or_insert(clash);
    }
    // One check, table or condition in common is more likely a forgotten `override`.
    let is_slight = match clashes {
        [[only, _]] => matches!(only.item, Item::Callable(_) | Item::Condition(_)),
        _ => false,
    };
    pairs.into_iter().take(PAIRS).find_map(|([first, second], clash)| {
        let names = match (ruleset(loaded, first), ruleset(loaded, second)) {
            (Some(one), Some(other)) if one == other => return None,
            (Some(one), Some(other)) => [one, other],
            _ if is_slight => return None,
            _ => {
                let games = [game_of(loaded, first, second)?, game_of(loaded, second, first)?];
                let [one, other] = games.map(|game| loaded.with_used(game));
                let are_apart = !one.iter().any(|part| other.contains(part))
                    && !is_in_folder_of(loaded, games[0], games[1])
                    && !is_in_folder_of(loaded, games[1], games[0]);
                if !(are_apart && stands_alone(&one) && stands_alone(&other)) {
                    return None;
                }
                games.map(|game| ruleset(loaded, game).unwrap_or(loaded.name(game)))
            }
        };
        Some(problem(loaded, names, clash))
    })
}

fn problem(loaded: &Loaded, games: [&str; 2], clash: &Clash) -> Diagnostic {
    let [first, second] = clash.map(|each| each.span.file as usize);
    let mut problem =
        Diagnostic::error(format!("These are different games: {} and {}", games[0], games[1]));
    // The user's own `use` line is the thing to change, so it is the place to show.
    let mut is_placed = false;
    for (part, game) in [(second, games[1]), (first, games[0])] {
        let mut own = loaded
            .order
            .iter()
            .filter(|&&user| ruleset(loaded, user).is_none() && loaded.name(user) != game);
        let line = own.find_map(|&user| {
            let mut lines = loaded.parts[user].uses.iter().zip(&loaded.parts[user].use_lines);
            lines
                .find(|&(&used, _)| used == part || loaded.uses(used, part))
                .map(|(_, line)| (user, *line))
        });
        if let Some((user, line)) = line {
            problem = problem.help(format!("{} uses {game}.", loaded.name(user)));
            if !std::mem::replace(&mut is_placed, true) {
                problem = problem.at(line);
            }
        }
    }
    if !is_placed {
        problem = problem.at(clash[1].name.span);
    }
    let (name, first, second) =
        (loaded.sources.text(clash[1].name.span), loaded.name(first), loaded.name(second));
    problem
        .help(format!("Each has its own `{name}`, in {first} and in {second}."))
        .help("Load one game at a time, with only the variants that were written for it.")
}

fn address(loaded: &Loaded, part: usize) -> Option<&Address> {
    loaded.sources.get(part as u32)?.address.as_ref()
}

/// The bundled ruleset that a part belongs to.
fn ruleset(loaded: &Loaded, part: usize) -> Option<&str> {
    let address = address(loaded, part)?;
    if address.bundled { address.path.split(['/', '.']).next() } else { None }
}

fn is_in_folder_of(loaded: &Loaded, part: usize, owner: usize) -> bool {
    let (Some(part), Some(owner)) = (address(loaded, part), address(loaded, owner)) else {
        return false;
    };
    owner.within("any.rule") == part.beside("any.rule")
}

/// The file of the game that `part` is in and `rival` is not: the owner of its folder, or else the
/// first to have a check.
fn game_of(loaded: &Loaded, part: usize, rival: usize) -> Option<usize> {
    let has_check = |part: usize| {
        let mut items = loaded.parts[part].file.declarations.iter().map(|each| &each.item);
        items.any(
            |item| matches!(item, Item::Callable(callable) if callable.kind == CallableKind::Check),
        )
    };
    let mut games = Vec::new();
    for &game in &loaded.order {
        let parts = loaded.with_used(game);
        if parts.contains(&part) && !parts.contains(&rival) && parts.into_iter().any(has_check) {
            games.push(game);
        }
    }
    games.iter().find(|&&game| is_in_folder_of(loaded, part, game)).or(games.first()).copied()
}
