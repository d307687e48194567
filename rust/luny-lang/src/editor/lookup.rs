//! What a name in the text stands for, for a tooltip and for going to its definition.

use luny_core::classes::{Global, Member};
use luny_script::{FileId, Span};

use super::{Draft, Help, help, line_of};
use crate::builder::Place;
use crate::problems::Problems;
use crate::project::Survey;
use crate::resolve::{Files, Role, Symbol, SymbolId, Symbols};
use crate::syntax::lexer::lex;
use crate::syntax::token::TokenKind;
use crate::syntax::tree::{ExpressionId, Form};
use crate::{slice, vocabulary};

/// What a name stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// One of the script's own names.
    Own(Definition),
    /// One of Luny's blocks.
    Block(Help),
    /// A member of one of the engine's types or classes.
    Member {
        /// The type or class. It may have inherited the member.
        owner: String,
        /// What kind of member it is.
        member: Member,
    },
    /// One of the engine's or the project's global names.
    Global(Global),
}

/// Where a script declares a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// The import or other script that declares it, or `None` for the text itself.
    pub file: Option<String>,
    /// From 1.
    pub line: usize,
    /// That line, without a body.
    pub declaration: String,
    /// The comment right above it.
    pub doc: String,
    /// Whether it is a function, a task or an import.
    pub is_constant: bool,
}

/// What the name at `offset` stands for.
pub fn lookup<'a>(draft: impl Into<Draft<'a>>, offset: usize) -> Option<Meaning> {
    let draft = draft.into();
    let tokens = lex(FileId(0), draft.source, &mut Problems::default());
    let name = tokens.iter().position(|token| {
        token.kind == TokenKind::Name
            && (token.span.start as usize..=token.span.end as usize).contains(&offset)
    })?;
    let previous = tokens[..name].last().map(|token| token.kind);
    let span = tokens[name].span;
    if let Some(definition) = definition(draft, span) {
        return Some(Meaning::Own(definition));
    }
    let site = draft.probe(span.start).0.name.filter(|site| site.span == span);
    if let Some(entry) = site.as_ref().and_then(|site| vocabulary::overload(site.entries, site.arguments)) {
        return Some(Meaning::Block(help::describe(entry, None)));
    }
    let (classes, word) = (draft.project.classes(), slice(draft.source, span));
    let member = site.as_ref().and_then(|site| {
        let owner = site.owner.clone()?;
        Some(Meaning::Member { member: classes?.member(&owner, word)?, owner })
    });
    let starts_chain = match &site {
        Some(site) => matches!(site.place, Place::Start),
        None => !matches!(previous, Some(TokenKind::Dot | TokenKind::Dollar)),
    };
    member.or_else(|| classes.filter(|_| starts_chain)?.global(word).map(Meaning::Global))
}

fn definition(draft: Draft, name: Span) -> Option<Definition> {
    let mut problems = Problems::default();
    let files = Files::load(draft.path, draft.source, draft.project, &mut problems);
    let symbols = Symbols::resolve(&files, &mut problems);
    let declared = symbols.all.iter().find(|symbol| symbol.name == name);
    let symbol = declared.or_else(|| Some(symbols.get(used(&files, &symbols, name)?)))?;
    describe(&files, symbol)
}

/// The function or variable of another object's script that the name at `offset` stands for.
pub fn lookup_in_project(draft: Draft, offset: usize, survey: &Survey) -> Option<Meaning> {
    let (probe, script) = draft.probe(offset as u32);
    let site = probe.name.filter(|site| matches!(site.place, Place::Dot(_)))?;
    let name = slice(draft.source, site.span);
    survey.scripts_behind(&script, &site.receiver).iter().find_map(|other| {
        let mut problems = Problems::default();
        let files = Files::load(other.name(), other.source(), draft.project, &mut problems);
        let symbols = Symbols::resolve(&files, &mut problems);
        let is_member = |symbol: &&Symbol| !matches!(symbol.role, Role::Local | Role::Alias(_));
        let symbol = symbols.all.iter().filter(is_member).find(|symbol| files.text(symbol.name) == name)?;
        let found = describe(&files, symbol)?;
        Some(Meaning::Own(Definition { file: found.file.or(Some(other.name().to_owned())), ..found }))
    })
}

fn describe(files: &Files, symbol: &Symbol) -> Option<Definition> {
    let file = files.get(symbol.name.file);
    let line = line_of(&file.source, symbol.name.start as usize);
    let lines: Vec<&str> = super::lines(&file.source).take(line).map(str::trim).collect();
    let (declaration, above) = lines.split_last()?;
    let mut doc: Vec<&str> = above.iter().rev().map_while(|line| comment(line)).collect();
    doc.reverse();
    let declaration = match symbol.role {
        Role::Function(function) => {
            let head =
                Span { end: file.tree[function.body].span.start.max(function.name.end), ..function.name };
            format!("{} {}", if function.is_task { "task" } else { "func" }, files.text(head).trim())
        }
        _ => declaration.trim_end_matches([' ', '{']).to_owned(),
    };
    Some(Definition {
        file: (symbol.name.file != FileId(0)).then(|| file.path.clone()),
        line,
        declaration,
        doc: doc.join("\n"),
        is_constant: matches!(symbol.role, Role::Function(_) | Role::Alias(_)),
    })
}

fn comment(line: &str) -> Option<&str> {
    line.strip_prefix("//")
        .or_else(|| line.strip_prefix('#'))
        .map(|text| text.trim_start_matches(['/', '#']).trim())
}

/// The symbol that `name` means at the start of a chain, or after the alias of an import.
fn used(files: &Files, symbols: &Symbols, name: Span) -> Option<SymbolId> {
    let mut expressions = files.get(FileId(0)).tree.expressions.iter().enumerate();
    expressions.find_map(|(index, expression)| {
        let Form::Chain { root: None, links } = &expression.form else { return None };
        let position = links.iter().take(2).position(|link| link.name == Some(name))?;
        let used = symbols.use_of(FileId(0), ExpressionId(index as u32));
        match (position, used.is_qualified) {
            (0, false) | (1, true) => used.symbol,
            (0, true) => {
                symbols.visible(used).find(|(word, _)| *word == files.text(name)).map(|(_, alias)| alias)
            }
            _ => None,
        }
    })
}
