//! The words of a line: values, inputs and nodes.

use std::str::FromStr;

use crate::{Input, Literal, NodeSpec};

const BEHAVIOUR: &str = "LunyBehaviour";

/// Splits at spaces, except those in quotes or brackets.
pub fn split(line: &str) -> Vec<&str> {
    let mut is_enclosed = false;
    let is_gap = |character: char| {
        is_enclosed ^= matches!(character, '"' | '(' | ')');
        character.is_whitespace() && !is_enclosed
    };
    line.split(is_gap).filter(|word| !word.is_empty()).collect()
}

pub fn number<T: FromStr>(word: &str) -> Result<T, String> {
    word.trim().parse().map_err(|_| format!("\"{word}\" is not a fitting number"))
}

pub fn literal(word: &str) -> Result<Literal, String> {
    if let Some(parts) = word.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return match parts.split(',').map(number).collect::<Result<Vec<f32>, _>>()?[..] {
            [x, y] => Ok(Literal::Vector2([x, y])),
            [x, y, z] => Ok(Literal::Vector3([x, y, z])),
            _ => Err(format!("{word} has neither two parts nor three")),
        };
    }
    Ok(match (word, word.strip_prefix('@'), word.parse()) {
        ("null", ..) => Literal::Null,
        ("true" | "false", ..) => Literal::Bool(word == "true"),
        (_, Some(node), _) => Literal::Node(node.to_owned()),
        (.., Ok(number)) => Literal::Number(number),
        _ => Literal::Text(word.trim_matches('"').to_owned()),
    })
}

/// An input, and the pad that it is on.
pub fn input(word: &str) -> Result<(Input, u32), String> {
    let (name, pad) = word.split_once('@').unwrap_or((word, "0"));
    let input = match name.split_at(name.find(|character: char| character.is_ascii_digit()).unwrap_or(0)) {
        ("mouse", index) => Input::Mouse(number(index)?),
        ("button", index) => Input::Button(number(index)?),
        ("axis", index) => Input::Axis(number(index)?),
        _ if name.starts_with(char::is_uppercase) => Input::Key(name.to_owned()),
        _ => return Err(format!("\"{word}\" is no key, mouse button, gamepad button or axis")),
    };
    Ok((input, number(pad)?))
}

/// An input, and the direction in which it holds its action.
pub fn binding(word: &str) -> Result<(Input, f32), String> {
    Ok((input(word.trim_end_matches(['+', '-']))?.0, if word.ends_with('-') { -1.0 } else { 1.0 }))
}

/// A node from its line, with the more indented lines below it as its descendants.
pub fn tree(words: &[&str], below: &[&str]) -> Result<NodeSpec, String> {
    let mut root = node(words)?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut rest = below;
    while let [first, later @ ..] = rest {
        let (own, siblings) =
            later.split_at(later.iter().take_while(|line| indent(line) > indent(first)).count());
        root.children.push(tree(&split(first), own)?);
        rest = siblings;
    }
    Ok(root)
}

fn node(words: &[&str]) -> Result<NodeSpec, String> {
    let (name, class, options) = match words {
        [name, class, options @ ..] if !class.contains('=') => (name, *class, options),
        [name, options @ ..] if !name.contains('=') => (name, "Node2D", options),
        _ => return Err("a node starts with its name".to_owned()),
    };
    let mut node = NodeSpec { name: (*name).to_owned(), class: class.to_owned(), ..NodeSpec::default() };
    for option in options {
        let (key, value) = option.split_once('=').ok_or(format!("\"{option}\" is not key=value"))?;
        match (key, key.strip_prefix("var.")) {
            ("script", _) => add_script(&mut node, value),
            ("group", _) => node.groups.push(value.to_owned()),
            ("signal", _) => node.signals.push(value.to_owned()),
            ("clip", _) => node.clips.push(value.to_owned()),
            ("radius", _) => node.radius = Some(number(value)?),
            (_, Some(name)) => behaviour(&mut node, key)?.variables.push((name.to_owned(), literal(value)?)),
            ("enabled" | "order" | "input_device" | "input_pattern", _) => {
                behaviour(&mut node, key)?.properties.push((key.to_owned(), literal(value)?));
            }
            _ => node.properties.push((key.to_owned(), literal(value)?)),
        }
    }
    Ok(node)
}

fn add_script(node: &mut NodeSpec, script: &str) {
    let script = Some(script.to_owned());
    if node.class == BEHAVIOUR {
        node.script = script;
        return;
    }
    let name =
        if node.children.is_empty() { "Luny".to_owned() } else { format!("Luny{}", node.children.len() + 1) };
    node.children.push(NodeSpec { name, class: BEHAVIOUR.to_owned(), script, ..NodeSpec::default() });
}

fn behaviour<'a>(node: &'a mut NodeSpec, key: &str) -> Result<&'a mut NodeSpec, String> {
    if node.class == BEHAVIOUR {
        return Ok(node);
    }
    node.children.last_mut().ok_or(format!("\"{key}\" must follow a script"))
}
