//! Values that do not fit an integer slot.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::words::text_key;
use crate::engine::dice::Formula;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Text(Box<str>),
    Dice(Box<Formula>),
    List(Box<[i64]>),
}

type Objects = IndexSet<Object, FxBuildHasher>;

/// Each object is stored once and never changes, so states that hold equal values have equal slots.
/// The rules' own objects are shared by every copy.
#[derive(Clone, Debug, Default)]
pub struct Heap {
    shared: Arc<Objects>,
    own: Objects,
    bytes: usize,
    /// The name of each value of the type `character`. Those past the world's own have left it.
    pub names: Arc<[String]>,
}

impl Heap {
    pub fn add(&mut self, object: Object) -> i64 {
        let index = self.shared.get_index_of(&object);
        index.unwrap_or_else(|| {
            let bytes = 64
                + match &object {
                    Object::Text(text) => text.len(),
                    Object::Dice(_) => 64,
                    Object::List(list) => size_of_val(&**list),
                };
            let (index, is_new) = self.own.insert_full(object);
            self.bytes += if is_new { bytes } else { 0 };
            self.shared.len() + index
        }) as i64
    }

    pub fn add_text(&mut self, text: impl Into<Box<str>>) -> i64 {
        self.add(Object::Text(text.into()))
    }

    /// Makes the heap cheap to copy.
    pub fn into_shared(mut self) -> Self {
        if self.shared.is_empty() {
            self.shared = Arc::new(std::mem::take(&mut self.own));
        } else if !self.own.is_empty() {
            Arc::make_mut(&mut self.shared).extend(self.own.drain(..));
        }
        Self { bytes: 0, ..self }
    }

    /// Roughly the memory of the objects added since it was shared.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// How many objects it has.
    pub fn size(&self) -> usize {
        self.shared.len() + self.own.len()
    }

    pub fn get(&self, slot: i64) -> Option<&Object> {
        let index = usize::try_from(slot).ok()?;
        self.shared.get_index(index).or_else(|| self.own.get_index(index - self.shared.len()))
    }

    pub fn text(&self, slot: i64) -> &str {
        match self.get(slot) {
            Some(Object::Text(text)) => text,
            _ => "",
        }
    }

    /// Outside a campaign, the one character may have no name.
    pub fn name(&self, character: i64) -> &str {
        self.names.get(character as usize).map_or("the character", String::as_str)
    }

    pub fn formula(&self, slot: i64) -> Formula {
        match self.get(slot) {
            Some(Object::Dice(formula)) => (**formula).clone(),
            _ => Formula::default(),
        }
    }

    pub fn list(&self, slot: i64) -> &[i64] {
        match self.get(slot) {
            Some(Object::List(list)) => list,
            _ => &[],
        }
    }

    /// Whether two texts are the same but for letter case and outer spaces.
    pub fn same_text(&self, left: i64, right: i64) -> bool {
        if left == right || left == super::NONE || right == super::NONE {
            return left == right;
        }
        let (left, right) = (self.text(left).trim(), self.text(right).trim());
        if left.is_ascii() && right.is_ascii() {
            left.eq_ignore_ascii_case(right)
        } else {
            text_key(left) == text_key(right)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_counted_once_and_by_its_length() {
        let mut heap = Heap::default();
        for _ in 0..2 {
            heap.add(Object::List([7; 1000].into()));
        }
        assert!((8000..9000).contains(&heap.bytes()));
    }
}
