//! Save a game at any frame, load it in a new process, and the rest of the run is the same.
//!
//! `LUNY_RESUME="7 40"` asks for 40 saves of each game from the seed 7, over its whole run.

use luny_tests::{Project, Run};

struct Game {
    name: &'static str,
    /// The frames that the suite plays, and that a whole run takes.
    frames: [u32; 2],
    /// How many frames lie between two digests.
    every: u32,
}

/// The lines after the first digest that is later than `frame`.
fn after(run: &Run, frame: u32) -> Vec<&str> {
    let is_later = |line: &str| {
        let number = line.strip_prefix("frame ").and_then(|rest| rest.split(':').next()?.parse::<u32>().ok());
        number.is_some_and(|number| number > frame)
    };
    run.lines().into_iter().skip_while(|line| !is_later(line)).collect()
}

fn resumes(game: &Game) {
    let asked = std::env::var("LUNY_RESUME").ok();
    let numbers: Vec<u64> =
        asked.iter().flat_map(|text| text.split(' ')).map(|it| it.parse().unwrap()).collect();
    let (seed, count, last) = match numbers[..] {
        [seed, count] => (seed, count as u32, game.frames[1]),
        _ => (1, 4, game.frames[0]),
    };
    // One in each stretch of the run, and both ways of saving in turn.
    let (mut random, stretch) = (fastrand::Rng::with_seed(seed), (last - 2 * game.every) / count);
    let frames = (0..count).map(|at| (2 + at * stretch + random.u32(..stretch.max(2) - 1)) & !1 | (at % 2));
    let frames: Vec<String> = frames.map(|frame| frame.to_string()).collect();

    let project = Project::demo().with_files("tests/godot/games");
    project.import();
    let (scene, last, every) =
        (format!("res://{}/autoplay.tscn", game.name), last.to_string(), game.every.to_string());
    let mut arguments = vec!["-s", "resume.gd", "--", "play", &scene, &last, &every];
    arguments.extend(frames.iter().map(String::as_str));
    let whole = project.godot(&arguments).run();
    for frame in &frames {
        let resumed = project.godot(&["-s", "resume.gd", "--", "resume", frame, &last, &every]).run();
        let [expected, found] = [&whole, &resumed].map(|run| after(run, frame.parse().unwrap()));
        assert!(!expected.is_empty(), "the run had ended by frame {frame}");
        let difference = expected.iter().zip(&found).find(|(expected, found)| expected != found);
        assert_eq!(difference, None, "after a save in frame {frame}");
        assert_eq!(expected.len(), found.len(), "after a save in frame {frame}");
    }
}

#[test]
fn the_demo_goes_on_as_it_would_have() {
    resumes(&Game { name: "survivor", frames: [600, 1700], every: 60 });
}

#[test]
fn the_platformer_goes_on_as_it_would_have() {
    resumes(&Game { name: "platformer", frames: [500, 720], every: 10 });
}

#[test]
fn the_rpg_goes_on_as_it_would_have() {
    resumes(&Game { name: "rpg", frames: [500, 3700], every: 20 });
}
