//! Builds bands from pest's pairs.

use super::ast::{BandItem, Bands, Bound};
use super::grammar::{Pair, Rule};
use super::parser::{Children, TreeBuilder};

impl<'t> TreeBuilder<'t> {
    pub(super) fn bands(&mut self, pair: Pair<'t>) -> Bands {
        Bands {
            span: self.span(&pair),
            items: Children::of(pair).map(|band| self.band(band)).collect(),
        }
    }

    fn band(&mut self, pair: Pair<'t>) -> BandItem {
        let mut parts = Children::of(pair);
        let first = parts.required();
        if first.as_rule() == Rule::text {
            return BandItem::Text(self.plain_text(first));
        }
        if first.as_rule() == Rule::limit {
            let bound = self.bound(&parts.required());
            return match first.as_str() {
                "<" => BandItem::UpTo(bound, 1),
                ">" => BandItem::From(bound, 1),
                "<=" | "≤" => BandItem::UpTo(bound, 0),
                _ => BandItem::From(bound, 0),
            };
        }
        let bound = self.bound(&first);
        match parts.next() {
            None => BandItem::One(bound),
            Some(next) if next.as_rule() == Rule::upward => BandItem::From(bound, 0),
            Some(next) if next.as_rule() == Rule::downward => BandItem::UpTo(bound, 0),
            // A band that starts at 00 is on a die numbered from 00 to 99.
            Some(next) if is_zeros(&first) => {
                BandItem::Between(Bound::Number(0), self.bound(&next))
            }
            Some(next) => BandItem::Between(bound, self.bound(&next)),
        }
    }

    fn bound(&mut self, pair: &Pair) -> Bound {
        match pair.as_rule() {
            Rule::signed if is_zeros(pair) => Bound::Number(10_i64.pow(pair.as_str().len() as u32)),
            Rule::signed => Bound::Number(self.integer(pair)),
            _ => Bound::Name(self.name(pair)),
        }
    }
}

/// Books write 100 as 00 and 1000 as 000.
fn is_zeros(pair: &Pair) -> bool {
    matches!(pair.as_str(), "00" | "000" | "0000")
}
