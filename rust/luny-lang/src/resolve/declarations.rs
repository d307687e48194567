//! Walks the statements, and binds the names that they declare.

use luny_script::{FileId, Span};
use rustc_hash::FxHashMap;

use super::scope::Point;
use super::{Resolver, Role, Symbol, SymbolId, Writes};
use crate::syntax::tree::{Function, Statement};

impl<'a> Resolver<'a, '_> {
    /// Functions can be named anywhere in their file, and see all of its names.
    pub(super) fn whole_file(&mut self, file: FileId) {
        let outer = (std::mem::replace(&mut self.file, file), std::mem::take(&mut self.scope));
        let statements = &self.files.get(file).tree.statements;
        let functions = || {
            statements.iter().filter_map(|statement| match statement {
                Statement::Function(function) => Some(function),
                _ => None,
            })
        };
        for function in functions() {
            self.declare(function.name, Role::Function(function), Point::default());
        }
        self.statements(statements, Point::default(), Role::Variable);
        functions().for_each(|function| self.function(function));

        let mut exports = FxHashMap::default();
        for (name, id) in self.symbols.entries.at(self.scope.now) {
            let symbol = self.symbols.get(id);
            if symbol.name.file == file && !matches!(symbol.role, Role::Alias(_)) {
                exports.entry(name).or_insert(id);
            }
        }
        self.symbols.exports[file.0 as usize] = Some(exports);
        (self.file, self.scope) = outer;
    }

    /// `start` is where their braces began, and `lets` what a `let` among them declares.
    pub(super) fn statements(&mut self, statements: &'a [Statement], start: Point, lets: Role<'a>) {
        for statement in statements {
            match statement {
                Statement::Var { name, value } => {
                    self.expression(*value);
                    self.declare(*name, Role::Var, start);
                }
                Statement::Let { name, value, .. } => {
                    self.expression(*value);
                    self.declare(*name, lets, start);
                    // At the top level it gets a copy of a constant.
                    if matches!(lets, Role::Local) {
                        self.given.push((*name, self.file, *value));
                    }
                }
                Statement::For { name, from, to, body, .. } => {
                    [from, to].into_iter().for_each(|end| self.expression(*end));
                    self.with_local(*name, |resolver| resolver.statements(body, resolver.scope.now, lets));
                }
                Statement::Each { name, items, end, body, .. } => {
                    [items].into_iter().chain(end).for_each(|value| self.expression(*value));
                    self.with_local(*name, |resolver| resolver.expression(*body));
                    self.given.push((*name, self.file, *items));
                }
                Statement::Import { alias, span, .. } => self.import(*alias, *span),
                Statement::If { branches, otherwise, .. } => {
                    branches.iter().flatten().chain(otherwise).for_each(|part| self.expression(*part));
                }
                Statement::While { condition, body, .. } => {
                    [condition, body].into_iter().for_each(|part| self.expression(*part));
                }
                Statement::Expression(value) | Statement::Return { value: Some(value), .. } => {
                    self.expression(*value)
                }
                Statement::Function(_)
                | Statement::Extends(_)
                | Statement::ClassName(_)
                | Statement::Break(_)
                | Statement::Continue(_)
                | Statement::Return { value: None, .. } => {}
            }
        }
    }

    fn with_local(&mut self, name: Span, inside: impl FnOnce(&mut Self)) {
        let outer = self.scope.now;
        self.declare(name, Role::Local, outer);
        inside(self);
        self.scope.release(&self.symbols.entries, outer);
    }

    fn function(&mut self, function: &'a Function) {
        let outer = self.scope.now;
        // The caller computes a default, so that sees no parameter.
        function
            .parameters
            .iter()
            .filter_map(|parameter| parameter.default)
            .for_each(|value| self.expression(value));
        for parameter in &function.parameters {
            self.declare(parameter.name, Role::Local, outer);
        }
        self.expression(function.body);
        self.scope.release(&self.symbols.entries, outer);
    }

    fn import(&mut self, alias: Option<Span>, span: Span) {
        let file = self.files.imports.get(&span).copied();
        if let Some(file) = file.filter(|file| self.symbols.exports[file.0 as usize].is_none()) {
            self.whole_file(file);
        }
        if let Some(alias) = alias {
            return self.declare(alias, Role::Alias(file), Point::default());
        }
        for (_, symbol) in file.map(|file| self.symbols.exports(file)).unwrap_or_default() {
            self.bind(symbol, span, Point::default());
        }
    }

    fn declare(&mut self, name: Span, role: Role<'a>, start: Point) {
        let symbol = SymbolId(self.symbols.all.len() as u32);
        self.symbols.all.push(Symbol { name, role, writes: Writes::Never, is_changed_inside: false });
        self.symbols.by_declaration.insert(name, symbol);
        if matches!(role, Role::Variable | Role::Function(_)) && start == Point::default() {
            let first = *self.outside_names.entry(self.files.text(name)).or_insert(name);
            // The importer is where it can be put right.
            if first.file < name.file {
                self.refuse_second(first, name);
            } else if first != name {
                self.refuse_second(name, first);
            }
        }
        self.bind(symbol, name, start);
    }

    /// Makes a symbol visible from `place` on. Of those bound since `start`, only a `var` may shadow another.
    fn bind(&mut self, symbol: SymbolId, place: Span, start: Point) {
        let Symbol { name, role, .. } = *self.symbols.get(symbol);
        let text = self.files.text(name);
        let other = self.scope.get(&self.symbols.entries, text, start).filter(|other| *other != symbol);
        if let Some(other) = other.map(|other| self.symbols.get(other)) {
            // A function is bound before the lines above it.
            let is_later = other.name.file == place.file && other.name.start > place.start;
            match role {
                _ if is_later => self.refuse_second(other.name, name),
                Role::Var => {}
                _ => self.refuse_second(name, other.name),
            }
        }
        self.scope.bind(&mut self.symbols.entries, text, symbol);
    }

    fn refuse_second(&mut self, second: Span, first: Span) {
        let one = self.files.text(second);
        // A pair can be met twice, once from either end.
        if self.problems.wants_error(first) {
            self.problems.defined_twice(
                second,
                first,
                format!("`{}` is defined twice", crate::problems::shortened(one)),
            );
        }
    }
}
