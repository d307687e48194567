//! From the text of a file to its scenarios.

use crate::words::{binding, input, literal, number, split, tree};
use crate::{Command, Literal, Output, Scenario, Step};

pub fn file(file: &str, text: &str) -> Result<Vec<Scenario>, String> {
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().map(str::trim_end).collect();
    // The first has no title: it is the start that the others share.
    let mut scenarios =
        vec![Scenario { name: String::new(), steps: Vec::new(), is_alone: false, needs_child: false }];
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        index += 1;
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if let Some(title) = line.strip_prefix("== ") {
            scenarios.push(Scenario { name: format!("{file}: {title}"), ..scenarios[0].clone() });
            continue;
        }
        let place = format!("tests/scenarios/{file}.scenario:{index}: {line}");
        let is_in_block = |line: &&&str| line.is_empty() || line.starts_with(char::is_whitespace);
        let block: Vec<&str> = lines[index..].iter().take_while(is_in_block).copied().collect();
        index += block.len();
        let scenario = scenarios.last_mut().expect("there is always the shared start");
        add_line(scenario, line, &block, &place).map_err(|mistake| format!("{place}\n  {mistake}"))?;
    }
    scenarios.remove(0);
    match scenarios
        .iter()
        .find(|scenario| scenario.steps.iter().all(|step| step.expected == Output::default()))
    {
        Some(idle) => Err(format!("{}\n  expects nothing, so it would pass if nothing ran", idle.name)),
        None if scenarios.is_empty() => Err(format!("{file}\n  has no line \"== title\"")),
        None => Ok(scenarios),
    }
}

fn add_line(scenario: &mut Scenario, line: &str, block: &[&str], place: &str) -> Result<(), String> {
    let takes_block = matches!(line.split(' ').next(), Some("script" | "scene" | "run" | "add" | "make"));
    if !takes_block && block.iter().any(|line| !line.is_empty()) {
        return Err("this takes no indented lines".to_owned());
    }
    match line.split_once(' ') {
        Some((mark @ (">" | "!" | "?"), text)) => {
            let expected =
                &mut scenario.steps.last_mut().ok_or("an expectation follows its command")?.expected;
            match mark {
                ">" => expected.lines.extend(text.split(" | ").map(str::to_owned)),
                "!" => expected.errors.push(text.to_owned()),
                _ => expected.warnings.push(text.to_owned()),
            }
        }
        _ if line == "child" => scenario.needs_child = true,
        _ if line == "alone" => scenario.is_alone = true,
        _ if scenario.quits() => return Err("nothing can follow quit".to_owned()),
        _ => {
            let commands = commands(&split(line), block)?;
            scenario.steps.push(Step { place: place.to_owned(), commands, expected: Output::default() });
        }
    }
    Ok(())
}

fn script(name: &str, block: &[&str]) -> Command {
    let indents =
        block.iter().filter(|line| !line.is_empty()).map(|line| line.len() - line.trim_start().len());
    let indent = indents.min().unwrap_or(0);
    let lines: Vec<&str> = block.iter().map(|line| line.get(indent..).unwrap_or("")).collect();
    Command::Script { name: name.to_owned(), source: lines.join("\n") }
}

fn add(words: &[&str], children: &[&str]) -> Result<Command, String> {
    let option = |key: &str| words.iter().find_map(|word| word.strip_prefix(key));
    let is_of_node = |word: &&str| !word.starts_with("under=") && !word.starts_with("copies=");
    let root = tree(&words.iter().copied().filter(is_of_node).collect::<Vec<_>>(), children)?;
    let copies = number(option("copies=").unwrap_or("1"))?;
    Ok(Command::Add { root, under: option("under=").unwrap_or("Main").to_owned(), copies })
}

fn run(words: &[&str], block: &[&str]) -> Result<Vec<Command>, String> {
    let mut words = words.to_vec();
    if words.first().is_none_or(|word| word.contains('=')) {
        words.insert(0, "Host");
    }
    let option = format!("script={}", words[0]);
    words.insert(words.iter().take_while(|word| !word.contains('=')).count(), &option);
    Ok(vec![script(words[0], block), add(&words, &[])?])
}

fn call(node: &str, method: &str, arguments: &[&str], prints: bool) -> Result<Command, String> {
    let arguments = arguments.iter().copied().map(literal).collect::<Result<_, _>>()?;
    Ok(Command::Call { node: node.to_owned(), method: method.to_owned(), arguments, prints })
}

fn event(word: &str, value: f32, is_echo: bool) -> Result<Command, String> {
    input(word).map(|(input, pad)| Command::Input { input, pad, value, is_echo })
}

fn commands(words: &[&str], block: &[&str]) -> Result<Vec<Command>, String> {
    let nodes: Vec<&str> = block.iter().copied().filter(|line| !line.is_empty()).collect();
    let own = str::to_owned;
    let optional = |rest: &[&str]| rest.first().copied().map(literal).transpose();
    let command = match *words {
        ["run", ref node @ ..] => return run(node, block),
        [verb @ ("press" | "release"), ref inputs @ ..] if !inputs.is_empty() => {
            return inputs.iter().map(|word| event(word, f32::from(verb == "press"), false)).collect();
        }
        ["script", name] => script(name, block),
        ["scene", name] if !nodes.is_empty() => {
            Command::Scene { name: own(name), root: tree(&split(nodes[0]), &nodes[1..])? }
        }
        ["add", ref node @ ..] => add(node, &nodes)?,
        ["make", ref node @ ..] => Command::Make { root: tree(node, &nodes)? },
        ["frames", count] => Command::Frames { count: number(count)? },
        // Other rates do not divide a frame exactly, so rounding would decide which frame has a step.
        ["ticks", rate @ ("30" | "60" | "120" | "240")] => Command::Ticks { rate: number(rate)? },
        ["time_scale", scale] => Command::TimeScale { scale: number(scale)? },
        [verb @ ("pause" | "unpause")] => Command::Pause { paused: verb == "pause" },
        ["load", scene] => Command::Load { scene: own(scene) },
        ["quit"] => Command::Quit,
        ["set", node, property, value] => {
            Command::Set { node: own(node), property: own(property), value: literal(value)? }
        }
        ["get", node, property] => Command::Get { node: own(node), property: own(property) },
        [verb @ ("call" | "ask"), node, method, ref arguments @ ..] => {
            call(node, method, arguments, verb == "ask")?
        }
        [method @ ("free" | "queue_free"), node] => call(node, method, &[], false)?,
        ["remove", node] => Command::Remove { node: own(node) },
        ["send", node, _] | ["send", node, _, _] => {
            call(&format!("{node}/Luny"), "send", &words[2..], false)?
        }
        ["emit", node, _, ..] => call(node, "emit_signal", &words[2..], false)?,
        ["var", node, name] => call(&format!("{node}/Luny"), "get_var", &[name], true)?,
        ["var", node, name, value] => call(&format!("{node}/Luny"), "set_var", &[name, value], false)?,
        ["global", name] | ["global", name, _] => {
            Command::Global { name: own(name), value: optional(&words[2..])? }
        }
        ["broadcast", event] | ["broadcast", event, _] => {
            Command::Broadcast { event: own(event), value: optional(&words[2..])?.unwrap_or(Literal::Null) }
        }
        ["seed", seed] => Command::Seed { seed: number(seed)? },
        ["watch", node, signal] => Command::Watch { node: own(node), signal: own(signal) },
        ["bind", action, ref inputs @ ..] => Command::Bind {
            action: own(action),
            inputs: inputs.iter().copied().map(binding).collect::<Result<_, _>>()?,
        },
        ["unbind", action] => Command::Unbind { action: own(action) },
        ["echo", key] => event(key, 1.0, true)?,
        ["tilt", axis, value] => event(axis, number(value)?, false)?,
        [verb @ ("action_press" | "action_release"), action] => {
            Command::Action { action: own(action), pressed: verb == "action_press" }
        }
        [verb @ ("plug" | "unplug"), pad] => Command::Plug { pad: number(pad)?, connected: verb == "plug" },
        ["app", event @ ("focus_out" | "focus_in" | "suspend" | "resume")] => {
            Command::App { event: own(event) }
        }
        _ => return Err("no command is written like this; see tests/scenarios/README.md".to_owned()),
    };
    Ok(vec![command])
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "seed 1\n\n== one\nrun A order=2\n    On.Ready(\n\n      x)\nframes 2\n> a | b\n! c\n";

    #[test]
    fn a_scenario_begins_with_the_shared_start() {
        let steps = &file("t/f", TEXT).unwrap()[0].steps;
        assert_eq!(steps[0].commands, [Command::Seed { seed: 1 }]);
        assert_eq!(
            steps[1].commands[0],
            Command::Script { name: "A".into(), source: "On.Ready(\n\n  x)".into() }
        );
        assert_eq!(steps[2].place, "tests/scenarios/t/f.scenario:8: frames 2");
        assert_eq!(steps[2].expected.lines, ["a", "b"]);
    }

    #[test]
    fn line_ends_and_a_byte_order_mark_change_nothing() {
        let saved = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
        assert_eq!(format!("{:?}", file("f", saved.trim_end())), format!("{:?}", file("f", TEXT)));
    }

    #[test]
    fn mistakes_are_named() {
        let cases = [
            ("== a\nframes 1", "expects nothing"),
            ("== a\nfrmaes 1", "f.scenario:2: frmaes 1\n  no command"),
            ("== a\nquit\nframes 1", "nothing can follow quit"),
            ("== a\nframes 1\n  > a", "takes no indented lines"),
            ("== a\nadd A order=1", "must follow a script"),
            ("frames 1", "has no line"),
        ];
        for (text, message) in cases {
            assert!(file("f", text).unwrap_err().contains(message), "{text}");
        }
    }
}
