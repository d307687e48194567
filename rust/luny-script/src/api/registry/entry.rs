use luny_ir::Span;

use super::{Block, BlockKind, Typed};
use crate::source::Diagnostic;

/// The name of the entry behind `receiver[index]`.
pub const INDEX: &str = "[]";

/// How many arguments a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// Exactly one.
    One,
    /// One or none.
    Optional,
    /// All that are left.
    Many,
}

/// One parameter of an [`Entry`].
#[derive(Debug)]
pub struct Param {
    /// Its name.
    pub name: &'static str,
    /// What each argument must be.
    pub kind: &'static BlockKind,
    /// How many arguments it takes.
    pub arity: Arity,
}

/// The arguments of one call in text, and the mistakes found in them.
pub struct Supply<'a> {
    arguments: std::slice::Iter<'a, Block>,
    mistakes: Vec<Diagnostic>,
}

impl Supply<'_> {
    /// Reads the next argument. `None` if there is none or `read` refuses it.
    pub fn read<T>(&mut self, read: impl FnOnce(&Block) -> Result<T, Diagnostic>) -> Option<T> {
        read(self.arguments.next()?).map_err(|mistake| self.mistakes.push(mistake)).ok()
    }

    /// Reads all that are left, leaving out the wrong ones.
    pub fn rest<T: Typed>(&mut self) -> Vec<T> {
        (0..self.arguments.len()).filter_map(|_| self.read(Block::expect)).collect()
    }
}

/// A type that a block's parameter may have.
pub trait Parameter: Sized {
    /// What each argument must be.
    const EXPECTS: &'static BlockKind;
    /// How many arguments it takes.
    const ARITY: Arity = Arity::One;

    /// Takes its arguments.
    fn take(supply: &mut Supply<'_>) -> Option<Self>;
}

impl<T: Typed> Parameter for T {
    const EXPECTS: &'static BlockKind = T::KIND;

    fn take(supply: &mut Supply<'_>) -> Option<Self> {
        supply.read(Block::expect)
    }
}

/// One block of the vocabulary. Several entries may share a name if they take different numbers of arguments.
pub struct Entry {
    /// The heading it has in the reference.
    pub topic: &'static str,
    /// The kind it is called on. `None` if it starts a chain.
    pub receiver: Option<&'static BlockKind>,
    /// Its name in text, then its other names.
    pub names: &'static [&'static str],
    /// Its name in Rust.
    pub rust_name: &'static str,
    /// Its parameters.
    pub params: &'static [Param],
    /// The kind it gives.
    pub returns: &'static BlockKind,
    #[doc(hidden)]
    pub doc_lines: &'static [&'static str],
    #[doc(hidden)]
    pub build: fn(Option<&Block>, &mut Supply<'_>, Span) -> Option<Block>,
}

impl Entry {
    /// What it does, in a sentence or two.
    pub fn doc(&self) -> String {
        self.doc_lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ")
    }

    /// How it is called: `Move(direction, speed)`, `Send(event, value?)`, `Do(actions…)`, `[name]`, `Length`.
    pub fn signature(&self) -> String {
        let mark = |param: &Param| match param.arity {
            Arity::One => param.name.to_owned(),
            Arity::Optional => format!("{}?", param.name),
            Arity::Many => format!("{}…", param.name),
        };
        let params = self.params.iter().map(mark).collect::<Vec<_>>().join(", ");
        match self.names[0] {
            INDEX => format!("[{params}]"),
            name if params.is_empty() => name.to_owned(),
            name => format!("{name}({params})"),
        }
    }

    /// Whether it can be called with `count` arguments.
    pub fn accepts(&self, count: usize) -> bool {
        let with = |arity| self.params.iter().filter(|param| param.arity == arity).count();
        count >= with(Arity::One) && (with(Arity::Many) > 0 || count <= self.params.len())
    }

    /// Calls it. `span` is where messages about the new block will point.
    pub fn apply(
        &self,
        receiver: Option<&Block>,
        arguments: &[Block],
        span: Span,
    ) -> Result<Block, Vec<Diagnostic>> {
        let refuse = |message: String| vec![Diagnostic::error(span, message)];
        if !self.accepts(arguments.len()) {
            let given = if arguments.len() == 1 {
                "1 argument".to_owned()
            } else {
                format!("{} arguments", arguments.len())
            };
            return Err(refuse(format!(
                "{} does not take {given}; write it like {}",
                self.names[0],
                self.signature()
            )));
        }
        let mut supply = Supply { arguments: arguments.iter(), mistakes: Vec::new() };
        match luny_core::panics::catch(|| (self.build)(receiver, &mut supply, span)) {
            Err(panic) => Err(refuse(format!("the block {} panicked: {panic}", self.names[0]))),
            _ if !supply.mistakes.is_empty() => Err(supply.mistakes),
            Ok(Some(block)) => block.made_of(receiver.into_iter().chain(arguments)),
            Ok(None) => Err(refuse(format!("{} cannot be called on this", self.names[0]))),
        }
    }
}
