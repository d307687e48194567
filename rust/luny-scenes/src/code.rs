//! The names in GDScript and C#, from their tokens alone.

use luny_lang::import_path;
use luny_lang::project::{OtherScript, OtherUse, WILDCARD};
use luny_script::{Aspect, Origin, Role};

use crate::Files;
use crate::arguments::{Locals, computed, pattern, second_argument};
use crate::tokens::{Kind, Token, inside, lex};

/// A method's name as both languages spell it.
fn plain(word: &str) -> String {
    word.to_lowercase().replace('_', "")
}

/// What a method does with the name that it is given.
fn role_of(method: &str) -> Option<Role> {
    Some(match method {
        "send" | "broadcast" => Role::SendsEvent,
        "setglobal" => Role::DefinesGlobal,
        "getglobal" => Role::ReadsGlobal,
        "addtogroup" => Role::JoinsGroup,
        "setvar" => Role::AddsVariable,
        "addusersignal" => Role::AddsSignal,
        "setname" => Role::NamesNode(Origin::Unknown),
        "load" | "loadthreadedrequest" => Role::Loads,
        _ => return None,
    })
}

fn aspect_of(word: &str) -> Option<Aspect> {
    Some(match word {
        "reparent" | "removechild" | "replaceby" => Aspect::Parents,
        "addanimation" | "addanimationlibrary" | "renameanimation" | "setspriteframes" => Aspect::Clips,
        "setscript" => Aspect::Scripts,
        "getsingleton" | "getinterface" | "createobject" => Aspect::Members,
        _ => return None,
    })
}

struct Reader<'a> {
    path: &'a str,
    files: &'a dyn Files,
    tokens: &'a [Token<'a>],
    /// Whether it makes nodes, so that a `name` which it assigns to may be a node's.
    adds_nodes: bool,
    /// Whether it can reach the singleton `Luny`.
    names_luny: bool,
    /// Whether it has a function `send` of its own.
    defines_send: bool,
    locals: Locals<'a>,
    script: OtherScript,
}

impl Reader<'_> {
    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn add(&mut self, at: usize, role: Role, name: String) {
        self.script.uses.push(OtherUse { role, name, line: self.tokens[at].line });
    }

    fn add_argument(&mut self, at: usize, role: Role, argument: usize) {
        if let Some(name) = computed(self.tokens, argument, &self.locals) {
            self.add(at, role, name);
        }
    }

    /// Whether the method at `at` only shares its name with one of Luny's.
    fn is_namesake(&self, at: usize, method: &str) -> bool {
        let before = |steps| at.checked_sub(steps).map_or("", |at| self.text(at));
        let receiver = before(2);
        match method {
            "broadcast" | "setglobal" | "getglobal" => !self.names_luny,
            "send" if before(1) != "." => self.defines_send,
            "send" => {
                // An autoload or a class that passes an event on has a line of its own that does so.
                let is_global = receiver.starts_with(char::is_uppercase)
                    && !receiver.contains("Luny")
                    && !matches!(before(3), "$" | "%" | "/" | ".")
                    && !self.path.ends_with(".cs");
                is_global || self.locals.sockets.contains(receiver)
            }
            _ => false,
        }
    }

    fn file(&self, written: &str) -> String {
        let id = Some(written).filter(|written| written.starts_with("uid://"));
        let path = import_path(self.path, written);
        id.and_then(|id| self.files.locate(Some(id), "")).unwrap_or(path)
    }

    fn take_string(&mut self, at: usize) {
        let (text, pattern) = (inside(&self.tokens[at]), pattern(self.tokens, at));
        let is_file = [".tscn", ".scn", ".luny"].iter().any(|end| text.ends_with(end));
        let is_folder =
            text.starts_with("res://") && !text.rsplit('/').next().unwrap_or_default().contains('.');
        let is_opened = at >= 2 && plain(self.text(at - 2)) == "changescenetofile";
        let role = if is_opened { Role::OpensScene } else { Role::Loads };
        if is_folder || is_file && pattern != text {
            self.add(at, role, if is_folder { format!("{pattern}{WILDCARD}") } else { pattern.clone() });
        } else if is_file || text.starts_with("uid://") {
            self.add(at, role, self.file(&text));
        }
        // As in `call("send", event)`.
        if at >= 2
            && plain(self.text(at - 2)).starts_with("call")
            && let Some(role) = role_of(&plain(&text))
        {
            self.add_argument(at, role, at + 2);
        }
        // A pattern such as `%s_%s` would stand for nearly every name, and a unit as in `%ds` for every plural.
        let letters = pattern.chars().filter(|letter| letter.is_alphanumeric()).count();
        let is_unit = pattern.starts_with(WILDCARD) && letters < 3 && !pattern.contains('_');
        if pattern != text && letters > 0 && !is_unit {
            self.script.strings.push(pattern);
        }
        self.script.strings.push(text);
    }

    fn take_word(&mut self, at: usize) {
        let (word, before) =
            (self.tokens[at].text, at.checked_sub(1).map_or("\n", |at| self.tokens[at].text));
        let (name, is_assigned) = (plain(word), self.text(at + 1) == "=" && self.text(at + 2) != "=");
        if before == "." || self.path.ends_with(".cs") {
            self.script.words.push(word.to_owned());
        }
        if let Some(aspect) = aspect_of(&name) {
            self.add(at, Role::Changes(aspect), String::new());
        }
        let (role, argument) = match (role_of(&name), name.as_str()) {
            _ if matches!(before, "func" | "var" | "signal") || self.is_namesake(at, &name) => return,
            (Some(role), _) if self.text(at + 1) == "(" => {
                let takes_node =
                    at >= 2 && self.text(at - 2) == "Luny" && matches!(name.as_str(), "send" | "setvar");
                (role, if takes_node { second_argument(self.tokens, at + 2) } else { at + 2 })
            }
            // As in `send.call_deferred(event)`.
            (Some(role), _) if self.text(at + 1) == "." && self.text(at + 3) == "(" => (role, at + 4),
            (Some(role), _) if before == "." && role != Role::Loads => {
                return self.add(at, role, WILDCARD.into());
            }
            (_, "name") if is_assigned && self.adds_nodes && matches!(before, "." | "\n") => {
                (Role::NamesNode(Origin::Unknown), at + 2)
            }
            (_, "spriteframes") if is_assigned => {
                return self.add(at, Role::Changes(Aspect::Clips), String::new());
            }
            (_, "script" | "lunyscript") if is_assigned && before == "." => {
                return self.add(at, Role::Changes(Aspect::Scripts), String::new());
            }
            (_, "new") if before == "." && at >= 2 => {
                return self.add(at, Role::MakesObject, self.text(at - 2).to_owned());
            }
            _ => return,
        };
        self.add_argument(at, role, argument);
    }

    fn take_declaration(&mut self, at: usize) {
        let (Token { text: keyword, is_indented, .. }, Some(next)) =
            (self.tokens[at], self.tokens.get(at + 1))
        else {
            return;
        };
        let name = next.text.to_owned();
        match (keyword, next.kind) {
            ("class_name", Kind::Word) => self.script.class_name = Some(name),
            // An inner class names its own base.
            ("extends", _) if is_indented || at >= 2 && self.text(at - 2) == "class" => {}
            ("extends", Kind::Text) => self.script.base = Some(self.file(&inside(next))),
            ("extends", Kind::Word) => {
                self.script.is_open |= self.text(at + 2) == ".";
                self.script.base = Some(name);
            }
            ("var" | "func" | "signal" | "const" | "enum" | "class", Kind::Word) => {
                if keyword == "func" && matches!(next.text, "_get" | "_set") {
                    self.script.is_open |= !is_indented;
                    self.add(at, Role::Changes(Aspect::Properties), String::new());
                }
                self.script.signals.extend((keyword == "signal" && !is_indented).then(|| name.clone()));
                if is_indented { &mut self.script.inner_members } else { &mut self.script.members }
                    .push(name);
            }
            // The constants of an enum without a name are the script's own.
            ("enum", _) => {
                let inside = self.tokens[at + 1..].iter().take_while(|token| token.text != "}");
                self.script
                    .members
                    .extend(inside.filter(|it| it.kind == Kind::Word).map(|it| it.text.to_owned()));
            }
            _ => {}
        }
    }
}

/// Reads GDScript, or by its path C#.
pub fn read_code(path: &str, source: &str, files: &dyn Files) -> OtherScript {
    let tokens = lex(source);
    let adds = |token: &Token| matches!(token.text, "add_child" | "add_sibling" | "instantiate" | "AddChild");
    let adds_nodes = tokens.iter().any(adds);
    let mut reader = Reader {
        path,
        files,
        tokens: &tokens,
        adds_nodes,
        names_luny: tokens.iter().any(|token| token.text.contains("Luny")),
        defines_send: tokens.windows(2).any(|pair| pair[0].text == "func" && pair[1].text == "send"),
        locals: Locals::of(&tokens),
        script: OtherScript::default(),
    };
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Text => reader.take_string(at),
            Kind::Word => {
                reader.take_word(at);
                reader.take_declaration(at);
            }
            _ => {}
        }
    }
    let mut script = reader.script;
    for names in [&mut script.words, &mut script.strings] {
        names.sort_unstable();
        names.dedup();
    }
    if path.ends_with(".cs") {
        (script.is_open, script.inner_members) = (true, script.words.clone());
    }
    script
}

/// Reads what a damaged scene may have been meant to supply, so that its names give no warnings elsewhere.
pub fn read_damaged(text: &str) -> OtherScript {
    // A lost quote would swap strings and the rest, so both count.
    let strings: Vec<String> =
        text.split(['"', '\n']).filter(|part| !part.contains(WILDCARD)).map(str::to_owned).collect();
    let files = strings.iter().filter(|text| text.starts_with("res://"));
    OtherScript {
        uses: files.map(|path| OtherUse { role: Role::Loads, name: path.clone(), line: 1 }).collect(),
        strings,
        ..OtherScript::default()
    }
}
