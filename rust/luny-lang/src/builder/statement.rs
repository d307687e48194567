//! The top level of a file: its declarations, and the statements that become part of the program.

use luny_script::registry::{Block, Typed};
use luny_script::{
    Code, Declaration, Definition, Expr, FileId, Literal, Name, Place, Span, Task, Variable, limits,
};

use super::types::{Known, NULL};
use super::{Binding, Builder, Built, Current};
use crate::resolve::Writes;
use crate::syntax::tree::{ExpressionId, Form, Statement};

impl Builder<'_> {
    /// Builds a file, unless that has been done. Its functions come last, when all its names are there.
    pub(super) fn whole_file(&mut self, id: FileId) {
        if !self.built_files.insert(id) {
            return;
        }
        let (source, tree) = (&self.files.get(id).source, &self.files.get(id).tree);
        let outer = std::mem::replace(&mut self.file, Current { id, source, tree, host: None });
        self.losses.is_incomplete |= tree.is_incomplete;
        for statement in &tree.statements {
            if let Statement::Extends(class) = statement {
                self.extend(*class);
            }
        }
        self.statements(&tree.statements);
        for statement in &tree.statements {
            if let Statement::Function(function) = statement {
                self.define_function(function);
            }
        }
        self.file = outer;
    }

    /// The host must be of the class that each file extends, so those must lie on one line of descent.
    fn extend(&mut self, span: Span) {
        let Some(class) = self.written_type(span) else { return };
        let name = &*class.name;
        if !self.is_class(name) || self.classes.is_some() && !self.extends(name, "Node") {
            return self.problems.error(span, format!("a host is a node, and `{name}` is no kind of node"));
        }
        match self.host_class.clone() {
            Some((_, first)) if first.file == span.file => {
                self.problems.defined_twice(span, first, "a file has one `extends`".to_owned());
            }
            Some((other, _)) if self.classes.is_none() || self.extends(&other, name) => {}
            Some((other, first)) if !self.extends(name, &other) => {
                self.problems.defined_twice(
                    span,
                    first,
                    format!("no host can be both a {name} and a {other}"),
                );
            }
            _ => self.host_class = Some((name.to_owned(), span)),
        }
        self.file.host = Some(class);
    }

    /// The `class_name` of an import names that file's own class, and not its importer's.
    fn name_class(&mut self, span: Span) {
        let name = self.text(span);
        let is_godots = self.classes.is_some_and(|classes| classes.is_complete(name));
        if is_godots || crate::vocabulary::starts_chain(name) {
            let owner = if is_godots { "Godot" } else { "Luny" };
            self.problems.error(span, format!("`{name}` is one of {owner}'s own names; choose another"));
        } else if self.file.id == FileId(0) && self.class_name.replace(name.to_owned()).is_some() {
            self.problems.error(span, "a file has one `class_name`");
        }
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                _ if self.is_over_limit() => return,
                Statement::Expression(id) => self.statement(*id),
                Statement::Var { name, value } => self.variable(*name, *value),
                Statement::Let { name, type_name, value } => self.stored_variable(*name, *type_name, *value),
                Statement::For { name, from, to, body, span } => {
                    self.repeat(*name, [*from, *to], body, *span)
                }
                Statement::Import { span, .. } => match self.files.imports.get(span) {
                    Some(file) => self.whole_file(*file),
                    None => (self.losses.is_incomplete, self.losses.lacks_import) = (true, true),
                },
                Statement::ClassName(name) => self.name_class(*name),
                Statement::Function(_) | Statement::Extends(_) => {}
                flow => {
                    let built = self.body_statement(flow);
                    self.statements.extend(built.to::<luny_script::Statement>());
                }
            }
        }
    }

    fn statement(&mut self, id: ExpressionId) {
        let mut built = self.evaluate(id);
        self.refuse_bare_function(id, &mut built);
        let Built::Block(block, _) = built else { return };
        let is_declared_name = self.binding(id).is_some() && block.kind().is::<Declaration>();
        match block.expect::<luny_script::Statement>() {
            Ok(_) if is_declared_name => {}
            Ok(statement) => self.statements.push(statement.at(block.span())),
            Err(mistake) => {
                self.fail_as(
                    Code::TypeMismatch,
                    mistake.span,
                    mistake.message + self.advice_for_value(id),
                    None,
                );
                self.lose_names(id);
            }
        }
    }

    fn writes_to(&self, name: Span) -> Writes {
        self.symbols.get(self.symbols.declared_at(name)).writes
    }

    /// The type of what is stored under `name`. Without a declared one, that of its first value is the best guess.
    pub(super) fn stored_type(
        &self,
        name: Span,
        declared: Option<&Known>,
        first: Option<&Known>,
    ) -> Option<Known> {
        let is_kept = self.writes_to(name) != Writes::Whole;
        let first = first.filter(|first| *first.name != *NULL && (is_kept || !self.is_class(&first.name)));
        declared
            .cloned()
            .or_else(|| first.map(|first| Known { is_certain: first.is_certain && is_kept, ..first.clone() }))
    }

    fn variable(&mut self, name: Span, value: ExpressionId) {
        let (blocks, rolls) = (self.blocks, self.rolls);
        let named = self.evaluate(value);
        let is_stored = self.is_stored(name, value, &named);
        let built = if is_stored { self.assignable(name, named) } else { self.frozen(value, named) };
        if !is_stored && built.block().is_some() {
            self.warn_of_new_at_each_use(name, value, self.writes_to(name) != Writes::Never);
        }
        let kind = built.kind();
        let declaration = built.block().and_then(Block::declaration);
        let is_value = kind.is_some_and(|kind| kind.is::<Expr>());
        // A timer is linked once and then only named, whereas a value or an action is linked at each use.
        let is_linked_at_use = declaration.is_none() || kind.is_some_and(|kind| kind.is::<Task>());
        let weight = if is_linked_at_use { (self.blocks - blocks).saturating_sub(1) } else { 0 };
        let is_unfinished =
            declaration.is_none() && kind.is_some_and(|kind| !kind.form.is_empty() && !kind.is::<Task>());
        let is_random = self.rolls > rolls && is_value && declaration.is_none();
        if self.binding(value).is_none() || is_stored {
            self.statements.extend(declaration);
        }
        if kind == Some(Expr::KIND) && !self.defined.contains_key(self.text(name)) {
            let name = Name::new(self.text(name), name);
            self.statements.push(Declaration::new(move |linker| linker.name_value(&name)).into());
        }
        if let Some(block) = built.block().filter(|_| is_unfinished) {
            self.unfinished.insert(name, block.clone());
        }
        self.bind(name, Binding { value: Some(value), weight, is_random, ..Binding::new(built) });
    }

    /// Whether a `var` must be a variable. Writing to a member of an object that it names changes only the object.
    fn is_stored(&self, name: Span, value: ExpressionId, built: &Built) -> bool {
        let has_parts = |literal| {
            !matches!(literal, Literal::Null | Literal::Bool(_) | Literal::Number(_) | Literal::Text(_))
        };
        let is_collection = matches!(self.file.tree[value].form, Form::List(_) | Form::Map(_));
        let is_changed = is_collection && self.symbols.get(self.symbols.declared_at(name)).is_changed_inside;
        match self.writes_to(name) {
            Writes::Never if !is_changed => false,
            Writes::Whole => true,
            Writes::Part if is_collection => true,
            Writes::Never | Writes::Part | Writes::Deep => {
                built.to::<Expr>().and_then(|value| value.constant()).is_some_and(has_parts)
            }
        }
    }

    /// A list or a map of constants that nothing changes is made once, and is read-only.
    fn frozen(&mut self, value: ExpressionId, built: Built) -> Built {
        let is_collection = matches!(self.file.tree[value].form, Form::List(_) | Form::Map(_));
        let constant = built.to::<Expr>().filter(|_| is_collection).and_then(|value| value.constant());
        constant.map_or(built, |constant| Self::constant(constant, self.file.tree[value].span))
    }

    /// `var t = Timer("t").In(5)` would otherwise be no timer and no error.
    pub(super) fn refuse_unfinished(&mut self) {
        // The use that finishes it may have been passed over after another mistake.
        if self.problems.has_errors() {
            return;
        }
        for block in std::mem::take(&mut self.unfinished).into_values() {
            self.problems.take(block.mismatch(luny_script::Statement::KIND));
        }
    }

    /// Turns a literal into a variable with that first value.
    fn assignable(&mut self, name: Span, built: Built) -> Built {
        let Some(kind) = built.block().map(Block::kind) else { return Built::Failed(None) };
        let Some(first) = built.to::<Expr>().filter(|_| !kind.is::<Place>()) else { return built };
        if first.constant().is_none() {
            let text = self.text(name);
            let message = format!(
                "`{text}` is assigned to, but it names a value that is computed at each use; \
                 for a variable write `let {text} = …`"
            );
            return self.fail_as(Code::VarForLet, name, message, Some(Variable::KIND));
        }
        let (variable, known) = (self.define(name, first), self.stored_type(name, None, built.known()));
        self.made(variable, name, [&built]).of_type(known)
    }

    /// Each name is a variable of its own, also where it shadows another or `for` repeats it.
    fn define(&mut self, name: Span, first: Expr) -> Variable {
        let text = self.text(name);
        let count = self.defined.entry(text).and_modify(|count| *count += 1).or_insert(1);
        let unique = if *count == 1 { text.to_owned() } else { format!("{text}#{count}") };
        Variable::named(Name::new(&unique, name)).defined(Definition::First(first))
    }

    fn stored_variable(&mut self, name: Span, type_name: Option<Span>, value: ExpressionId) {
        let (built, subject) = (self.value(value), format!("`{}`", self.text(name)));
        let declared = type_name.and_then(|span| self.written_type(span));
        // `let speed = Var.Export("speed", 5)` makes one variable, and not also a copy of it.
        let variable = match built.to::<Variable>().filter(|_| self.is_definition(value)) {
            Some(variable) => variable,
            None => {
                let first = self.as_declared(&built, declared.as_ref(), &subject);
                self.define(name, first).at(name)
            }
        };
        let is_integer = declared.as_ref().is_some_and(|it| *it.name == *"int") && !self.is_definition(value);
        let variable = if is_integer { variable.defined(Definition::Integer) } else { variable };
        self.statements.push(luny_script::Statement::from(variable.clone()).at(name));
        let known = self.stored_type(name, declared.as_ref(), built.known());
        let block = match &declared {
            Some(declared) => Block::new(variable.guarded(self.guard(declared, &subject)), name),
            None => Block::new(variable, name),
        };
        self.bind(name, Binding { declared, ..Binding::new(Built::Block(block, known)) });
    }

    fn is_definition(&self, id: ExpressionId) -> bool {
        let Form::Chain { root: None, links } = &self.file.tree[id].form else { return false };
        links
            .get(1)
            .is_some_and(|link| matches!(link.name_in(self.file.source), "Define" | "Export" | "Constant"))
    }

    fn repeat(&mut self, name: Span, ends: [ExpressionId; 2], body: &[Statement], span: Span) {
        let [from, to] = ends.map(|end| self.whole_number(end));
        let is_written_out = ends.iter().all(|end| matches!(self.file.tree[*end].form, Form::Number(_)));
        if is_written_out && from.zip(to).is_some_and(|(from, to)| from > to) {
            self.problems.error(span, "`for` counts upwards, so the lower number comes first");
        }
        let rounds = from.zip(to).map_or(0..0, |(from, to)| from..to);
        self.losses.is_incomplete |= from.is_none() || to.is_none();
        if rounds.is_empty() {
            // Its mistakes are mistakes all the same.
            let (kept, defined) = (self.statements.len(), std::mem::take(&mut self.defined));
            self.round(name, Built::Failed(Some(Expr::KIND)), body);
            self.statements.truncate(kept);
            self.defined = defined;
        } else if self.spend(u32::try_from(rounds.end - rounds.start).unwrap_or(limits::BLOCKS + 1), span) {
            for counter in rounds {
                self.round(name, Self::constant(Literal::Number(counter as f64), name), body);
            }
        }
    }

    fn round(&mut self, name: Span, counter: Built, body: &[Statement]) {
        self.bind(name, Binding::new(counter));
        self.depth += 1;
        self.statements(body);
        self.depth -= 1;
    }

    fn whole_number(&mut self, id: ExpressionId) -> Option<i64> {
        /// Beyond this a float skips whole numbers.
        const LARGEST: f64 = (1_u64 << 53) as f64;
        let built = self.evaluate(id);
        let message = match built.block()?.to::<Expr>().and_then(|value| value.constant()) {
            Some(Literal::Number(number)) if number.fract() == 0.0 => {
                return Some(number.clamp(-LARGEST, LARGEST) as i64);
            }
            Some(_) => "`for` needs a whole number here",
            None => {
                "at the top level `for` repeats when the script is built, so it needs a fixed number; \
                 to count at run time, put it in a body such as `On.Awake { … }`"
            }
        };
        self.fail(self.file.tree[id].span, message.to_owned(), None);
        None
    }
}
