//! Parsing a whole file, and the state shared while pest's pairs become a syntax tree.

use super::ast::{File, Name};
use super::grammar::{Pair, Pairs, Rule, is_blank, parse};
use super::mistakes;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::words::{grouped, name_key};

/// The pairs of a whole file, unless there would be too many to hold.
pub(super) fn parse_file(text: &str, whole: Span) -> Result<Pairs<'_>, Diagnostic> {
    if text.len() > limits::PIECES && text.lines().map(pieces).sum::<usize>() > limits::PIECES {
        return Err(too_many(limits::PIECES, "words, signs and table cells", whole.part(0, 0)));
    }
    parse(Rule::file, text).map_err(|error| mistakes::explain(text, whole, Rule::file, &error))
}

/// About how many things the parser makes of a line. A comment is one, and so is the prose of a
/// cell.
fn pieces(line: &str) -> usize {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    match line.trim_start().chars().next() {
        Some('#') => 1,
        Some('|') => {
            line.matches(['|', '{', '(', '+', '*', '/']).count()
                + line.split('-').skip(1).filter(|it| !it.is_empty()).count()
        }
        _ => {
            let signs =
                line.matches(|letter: char| !is_word(letter) && !letter.is_whitespace()).count();
            signs + line.split(|letter| !is_word(letter)).filter(|word| !word.is_empty()).count()
        }
    }
}

pub(super) fn too_many(limit: usize, things: &str, span: Span) -> Diagnostic {
    Diagnostic::error(format!(
        "There are more than {} {things}, which is the limit",
        grouped(limit)
    ))
    .at(span)
    .help("Split this into smaller parts.")
}

/// Parses a whole file, whose span is `whole`.
pub fn file(text: &str, whole: Span, problems: &mut Vec<Diagnostic>) -> File {
    let mut builder = TreeBuilder::new(text, whole);
    let file = match parse_file(text, whole) {
        Ok(pairs) => builder.file(pairs),
        Err(problem) => {
            builder.problems.push(problem);
            File { broken: vec![whole], ..File::default() }
        }
    };
    problems.append(&mut builder.problems);
    file
}

/// The pairs inside a pair, without comments and punctuation.
pub(super) struct Children<'t> {
    rest: Pairs<'t>,
    next: Option<Pair<'t>>,
}

impl<'t> Children<'t> {
    pub fn of(pair: Pair<'t>) -> Self {
        Self::new(pair.into_inner())
    }

    pub fn new(rest: Pairs<'t>) -> Self {
        let mut children = Self { rest, next: None };
        children.next();
        children
    }

    pub fn peek(&self) -> Option<&Pair<'t>> {
        self.next.as_ref()
    }

    /// The next pair, if it is of this rule.
    pub fn take_if(&mut self, rule: Rule) -> Option<Pair<'t>> {
        if self.next.as_ref()?.as_rule() == rule { self.next() } else { None }
    }

    pub fn skip_rest(&mut self) {
        while self.next().is_some() {}
    }

    /// A pair that the grammar always has here.
    pub fn required(&mut self) -> Pair<'t> {
        self.next().expect("the grammar requires this piece")
    }
}

impl<'t> Iterator for Children<'t> {
    type Item = Pair<'t>;

    fn next(&mut self) -> Option<Pair<'t>> {
        use Rule::*;
        let following = self.rest.find(|pair| {
            !matches!(
                pair.as_rule(),
                comment
                    | colon
                    | equals
                    | arrow
                    | open_brace
                    | close_brace
                    | close_paren
                    | close_quote
                    | close_curly_quote
                    | EOI
            )
        });
        std::mem::replace(&mut self.next, following)
    }
}

pub(super) struct TreeBuilder<'t> {
    pub text: &'t str,
    pub whole: Span,
    pub problems: Vec<Diagnostic>,
    pub broken: Vec<Span>,
    /// A `{` whose `}` is indented less than it: the likeliest one to have lost its own.
    pub suspect_brace: Option<Span>,
    /// The last `{` reported as never closed, and the number of problems just after that.
    last_unclosed: Option<(Span, usize)>,
    depth: usize,
}

impl<'t> TreeBuilder<'t> {
    pub fn new(text: &'t str, whole: Span) -> Self {
        Self {
            text,
            whole,
            problems: Vec::new(),
            broken: Vec::new(),
            suspect_brace: None,
            last_unclosed: None,
            depth: 0,
        }
    }

    pub fn span(&self, pair: &Pair) -> Span {
        let span = pair.as_span();
        self.whole.part(span.start(), span.end())
    }

    pub fn slice(&self, span: Span) -> &'t str {
        &self.text[(span.start - self.whole.start) as usize..(span.end - self.whole.start) as usize]
    }

    pub fn trimmed(&self, span: Span) -> Span {
        let text = self.slice(span);

        let start = text.len() - text.trim_start_matches(is_blank).len();
        span.part(start, start + text.trim_matches(is_blank).len())
    }

    pub fn name(&self, pair: &Pair) -> Name {
        Name { key: name_key(pair.as_str()), span: self.span(pair) }
    }

    pub fn names(&self, pairs: impl Iterator<Item = Pair<'t>>) -> Vec<Name> {
        pairs.filter(|pair| pair.as_rule() == Rule::name).map(|pair| self.name(&pair)).collect()
    }

    pub fn report(&mut self, problem: Diagnostic) {
        if self.problems.len() <= limits::PROBLEMS {
            self.problems.push(problem);
        }
    }

    /// Builds something one level deeper, unless that passes the nesting limit.
    pub fn nested<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth > limits::NESTING {
            self.report(mistakes::too_deep(span));
            self.broken.push(span);
            return None;
        }
        self.depth += 1;
        let built = build(self);
        self.depth -= 1;
        Some(built)
    }

    /// Starts the count of nesting afresh, as for the one expression of a statement.
    pub fn unnested<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let depth = std::mem::take(&mut self.depth);
        let built = build(self);
        self.depth = depth;
        built
    }

    /// Reports a piece that should have been a `strict` but could not be read.
    pub fn unreadable(&mut self, span: Span, strict: Rule) {
        self.broken.push(span);
        if self.problems.len() <= limits::PROBLEMS {
            self.report(mistakes::diagnose(self.slice(span), span, strict));
        }
    }

    /// Builds each item between braces, or in a file. Gives `None` for those that were unreadable.
    pub fn items<T>(
        &mut self,
        mut pairs: Children<'t>,
        strict: Rule,
        mut build: impl FnMut(&mut Self, Pair<'t>) -> T,
    ) -> Vec<Option<T>> {
        let mut items = Vec::new();
        while let Some(pair) = pairs.next() {
            let span = self.span(&pair);
            let leftover =
                pairs.take_if(Rule::leftover_line).or_else(|| pairs.take_if(Rule::leftover_lines));
            match (pair.as_rule(), leftover) {
                (Rule::unclosed, _) => continue,
                (Rule::broken_line | Rule::broken_lines, _) => self.unreadable(span, strict),
                (_, Some(leftover)) => self.unreadable(span.to(self.span(&leftover)), strict),
                (_, None) => {
                    items.push(Some(build(self, pair)));
                    continue;
                }
            }
            items.push(None);
        }
        items
    }

    /// Reports braces that were never closed. Call it after building what is inside them.
    pub fn check_closed(&mut self, braces: Pair<'t>) -> bool {
        let span = self.span(&braces);
        let opening = span.part(0, 1);
        if braces.into_inner().next_back().is_some_and(|last| last.as_rule() == Rule::unclosed) {
            let brace = self.suspect_brace.take().unwrap_or(opening);
            // One missing `}` leaves all the braces around it open too.
            let follows_inner = self
                .last_unclosed
                .is_some_and(|(inner, count)| count == self.problems.len() && inner > span);
            if !follows_inner {
                self.report(
                    Diagnostic::error("This `{` is never closed")
                        .at(brace)
                        .help("Add a `}` where its lines end."),
                );
                self.last_unclosed = Some((brace, self.problems.len()));
            }
            self.broken.push(span);
            return false;
        }
        if self.suspect_brace.is_none() && self.indent_at(span.end - 1) < self.indent_at(span.start)
        {
            self.suspect_brace = Some(opening);
        }
        true
    }

    fn indent_at(&self, offset: u32) -> Option<usize> {
        let before = &self.text.as_bytes()[..offset as usize];
        // Far enough for any line that a person would indent, and no scan of a huge one.
        let line = before.iter().rev().take(200).position(|&byte| byte == b'\n')?;
        Some(
            before[before.len() - line..]
                .iter()
                .take_while(|byte| byte.is_ascii_whitespace())
                .count(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> (File, Vec<Diagnostic>) {
        let mut problems = Vec::new();
        let whole = Span { file: 0, start: 0, end: text.len() as u32 };
        (file(text, whole, &mut problems), problems)
    }

    #[test]
    fn declarations_around_a_bad_one_are_kept() {
        let (file, problems) = parsed("stat a = 1\nstat = 2\nstat c = 3\n");
        let names: Vec<_> = file.declarations.iter().map(|each| each.name.key.as_str()).collect();
        assert_eq!(names, ["a", "c"]);
        assert_eq!(problems.len(), 1);
    }

    #[test]
    fn nested_open_braces_are_one_mistake() {
        let (_, problems) = parsed("rule a {\n  if yes {\n    if no {\n      say \"x\"\n");
        assert_eq!(problems.len(), 1);
    }
}
