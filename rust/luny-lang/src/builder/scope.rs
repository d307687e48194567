use rustc_hash::FxHashMap;

/// The script's own names. A later one shadows an earlier one until it is released.
pub(super) struct Scope<'a, T> {
    /// Each name, what it stands for, and the index of the one that it shadows.
    bound: Vec<(&'a str, T, Option<usize>)>,
    visible: FxHashMap<&'a str, usize>,
}

impl<T> Default for Scope<'_, T> {
    fn default() -> Self {
        Self { bound: Vec::new(), visible: FxHashMap::default() }
    }
}

impl<'a, T> Scope<'a, T> {
    pub fn bind(&mut self, name: &'a str, value: T) {
        let shadowed = self.visible.insert(name, self.bound.len());
        self.bound.push((name, value, shadowed));
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.visible.get(name).map(|index| &self.bound[*index].1)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.visible.get(name).map(|index| &mut self.bound[*index].1)
    }

    /// The visible names, the latest first.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &T)> {
        let all = self.bound.iter().enumerate().rev();
        all.filter(|(index, (name, ..))| self.visible[name] == *index)
            .map(|(_, (name, value, _))| (*name, value))
    }

    pub fn mark(&self) -> usize {
        self.bound.len()
    }

    /// Forgets the names bound since `mark`.
    pub fn release(&mut self, mark: usize) {
        for (name, _, shadowed) in self.bound.drain(mark..).rev() {
            match shadowed {
                Some(index) => self.visible.insert(name, index),
                None => self.visible.remove(name),
            };
        }
    }
}
