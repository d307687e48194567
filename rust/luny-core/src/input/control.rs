//! What a name in a script means in the input map.

use heck::ToSnakeCase;

use crate::Text;

/// The actions behind one name.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// One action.
    Button(Text),
    /// A negative and a positive action.
    Pair([Text; 2]),
    /// Left, right, up and down.
    Axes([Text; 4]),
}

impl Control {
    /// Finds the action `name`, else its snake case, else four or two actions named after that.
    /// `pattern` renames each of them: `{}` in it stands for the action's name.
    pub fn resolve(name: &str, pattern: &str, has_action: impl Fn(&Text) -> bool) -> Option<Self> {
        let snake = name.to_snake_case();
        let stems = [name, snake.as_str()];
        let find =
            |stem: &str, suffix: &str| Some(rename(&format!("{stem}{suffix}"), pattern)).filter(&has_action);
        if let Some(action) = stems.iter().find_map(|stem| find(stem, "")) {
            return Some(Self::Button(action));
        }
        stems.iter().rev().find_map(|stem| {
            let pair = |negative, positive| Some([find(stem, negative)?, find(stem, positive)?]);
            let vertical = pair("_up", "_down").or_else(|| pair("_forward", "_back"));
            match (pair("_left", "_right"), vertical) {
                (Some([left, right]), Some([up, down])) => Some(Self::Axes([left, right, up, down])),
                (horizontal, vertical) => horizontal.or(vertical).map(Self::Pair),
            }
        })
    }

    /// The control made of exactly these one, two or four actions, each renamed by `pattern`.
    pub fn of(actions: &[String], pattern: &str) -> Option<Self> {
        let actions: Vec<Text> = actions.iter().map(|action| rename(action, pattern)).collect();
        match actions.len() {
            1 => Some(Self::Button(actions[0].clone())),
            2 => actions.try_into().ok().map(Self::Pair),
            _ => actions.try_into().ok().map(Self::Axes),
        }
    }

    /// Its actions.
    pub fn actions(&self) -> &[Text] {
        match self {
            Self::Button(action) => std::slice::from_ref(action),
            Self::Pair(actions) => actions,
            Self::Axes(actions) => actions,
        }
    }
}

pub(super) fn rename(action: &str, pattern: &str) -> Text {
    match pattern.contains("{}") {
        true => pattern.replace("{}", action).into(),
        false => format!("{pattern}{action}").into(),
    }
}

/// The message for a name that [`Control::resolve`] does not find among `actions`.
pub fn unknown_action_message(name: &str, pattern: &str, actions: &[String]) -> String {
    let wanted = rename(&name.to_snake_case(), pattern);
    let suffixes = ["_left", "_right", "_up", "_down", "_forward", "_back"];
    let stems = actions.iter().filter_map(|action| suffixes.iter().find_map(|end| action.strip_suffix(end)));
    let candidates = actions.iter().map(String::as_str).chain(stems);
    // The engine's many built-in actions would bury the game's own.
    let own = candidates.filter(|action| action.split('_').next() != Some("ui") || wanted.starts_with("ui"));
    let hint = crate::suggest::hint(&wanted, own.filter(|action| *action != wanted.as_str()));
    format!("the input map has no action \"{}\"{hint}", rename(name, pattern))
}
