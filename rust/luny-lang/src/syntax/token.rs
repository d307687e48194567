use logos::Logos;
use luny_script::Span;

/// What a token is. The patterns match only how a long token begins, and the lexer finds its end:
/// a loop in a pattern compiles to recursion, which a long comment would overflow in a debug build.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    #[regex("[A-Za-z_]")]
    Name,
    #[regex(r"\.?[0-9]")]
    Number,
    #[regex("[\"']")]
    String,
    #[regex("\\$[\"']")]
    TemplateOpen,
    #[token("//")]
    #[token("#")]
    LineComment,
    #[token("/*")]
    BlockComment,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(".")]
    Dot,
    #[token("..")]
    DotDot,
    #[token("?")]
    Question,
    #[token(":")]
    Colon,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("%")]
    Percent,
    #[token("<<")]
    ShiftLeft,
    #[token(">>")]
    ShiftRight,
    #[token("&")]
    Ampersand,
    #[token("^")]
    Caret,
    #[token("|")]
    Bar,
    #[token("~")]
    Tilde,
    #[token("$")]
    Dollar,
    #[token("->")]
    Arrow,
    #[token("==")]
    Equal,
    #[token("!=")]
    NotEqual,
    #[token("<")]
    Less,
    #[token("<=")]
    LessOrEqual,
    #[token(">")]
    Greater,
    #[token(">=")]
    GreaterOrEqual,
    #[token("&&")]
    And,
    #[token("||")]
    Or,
    #[token("!")]
    Not,
    #[token("=")]
    Assign,
    #[token("+=")]
    PlusAssign,
    #[token("-=")]
    MinusAssign,
    #[token("*=")]
    StarAssign,
    #[token("/=")]
    SlashAssign,
    #[token("%=")]
    PercentAssign,
    #[token("|=")]
    BarAssign,
    #[token("&=")]
    AmpersandAssign,
    Var,
    For,
    In,
    True,
    False,
    Null,
    /// The text between the holes of `$"…"`.
    TemplateText,
    HoleOpen,
    HoleClose,
    TemplateClose,
    /// Something that the lexer has already reported.
    Unknown,
    End,
}

pub(crate) const KEYWORDS: [(&str, TokenKind); 9] = [
    ("var", TokenKind::Var),
    ("for", TokenKind::For),
    ("in", TokenKind::In),
    ("true", TokenKind::True),
    ("false", TokenKind::False),
    ("null", TokenKind::Null),
    ("and", TokenKind::And),
    ("or", TokenKind::Or),
    ("not", TokenKind::Not),
];

/// The words that are keywords only where they start their own form, and names anywhere else.
pub(crate) const FORM_WORDS: [&str; 14] = [
    "let",
    "func",
    "task",
    "import",
    "as",
    "extends",
    "class_name",
    "if",
    "else",
    "while",
    "break",
    "continue",
    "return",
    "is",
];

impl TokenKind {
    /// The bracket that closes this one.
    pub fn closer(self) -> Option<Self> {
        match self {
            Self::OpenParen => Some(Self::CloseParen),
            Self::OpenSquare => Some(Self::CloseSquare),
            Self::OpenBrace => Some(Self::CloseBrace),
            Self::HoleOpen => Some(Self::HoleClose),
            Self::TemplateOpen => Some(Self::TemplateClose),
            _ => None,
        }
    }

    pub fn is_closer(self) -> bool {
        matches!(
            self,
            Self::CloseParen | Self::CloseSquare | Self::CloseBrace | Self::HoleClose | Self::TemplateClose
        )
    }

    /// Whether it is a number or part of a string, or was meant as one.
    pub fn is_literal(self) -> bool {
        matches!(self, Self::Number | Self::String | Self::TemplateOpen | Self::TemplateText | Self::Unknown)
    }

    pub fn is_comment(self) -> bool {
        matches!(self, Self::LineComment | Self::BlockComment)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// For the first token of a line, comments aside, the number of blanks that the line starts with.
    pub indent: Option<u32>,
    /// A string that the end of its line cut short, and that may have swallowed brackets.
    pub is_cut: bool,
}
