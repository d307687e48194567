//! Scripts that use every topic's builders, beside the same scripts as text.

use luny_blocks::*;
use luny_script::{Expr, Literal, Script, script};
use luny_sim::{Blueprint, Kind, Sim, Vec2};

fn trace(script: Script) -> Vec<String> {
    let sim = Sim::new();
    sim.add_actions(["fire", "move_left", "move_right", "move_up", "move_down"]);
    sim.define_scene(
        "Shot",
        Blueprint::new("Shot", Kind::Node2D).script(r#"Debug.Log(Var.Export("power", 1))"#),
    );
    sim.define_sound("bang");
    sim.add(Blueprint::new("Score", Kind::Label));
    let foe =
        Blueprint::new("Foe", Kind::Area2D).group("foe").radius(4.0).set("position", Vec2::new(9.0, 0.0));
    sim.add(
        foe.signal("roared").script(r#"Var.Define("hp", 3); On.Event("hit").Do(Debug.Log(Event.Value))"#),
    );
    let host = Blueprint::new("Host", Kind::CharacterBody2D)
        .radius(4.0)
        .method("twice", |_, given| given[0].as_number().unwrap() * 2.0);
    let animation = Blueprint::new("Clips", Kind::AnimationPlayer).clip("walk");
    let host = sim.add(host.child(animation).script(script));
    sim.frames(3);
    sim.press("fire");
    sim.press("move_right");
    host.send("poke", 4);
    sim.frames(3);
    sim.release("fire");
    sim.frames(40);
    let effects = sim.take_effects().into_iter().map(|effect| format!("{effect:?}"));
    let shown = format!("{} {}", host.position(), sim.node("Score").unwrap().get("text"));
    sim.quit();
    sim.take_log().into_iter().chain(effects).chain([shown]).collect()
}

#[track_caller]
fn assert_twins(rust: Script, text: &str, least_lines: usize) {
    let text = luny_lang::build("twin", text);
    assert!(text.diagnostics().is_empty(), "{}", luny_lang::report(&text));
    let expected = trace(text);
    let is_sound = |line: &String| !line.starts_with("error") && !line.starts_with("warning");
    assert!(expected.len() >= least_lines && expected.iter().all(is_sound), "{expected:#?}");
    assert_eq!(trace(rust), expected);
}

#[test]
fn locals_waits_and_godots_names() {
    let (number, twice) = (luny_script::LocalName::new("n"), names::method(host(), "twice", 4));
    let round = (luny_script::Action::wait_for(wait(1).frames()), Debug.log((number.place(), twice)));
    let rust = script![
        "twin",
        coroutine("c").run(for_range(&number, 0, 3, group(round))),
        On.ready(names::dot(host(), "visible").set(false)),
        On.event("poke").do_(Debug.log(names::is_of_type(names::dot(host(), "visible"), "bool"))),
    ];
    let text = r#"
        Coroutine("c").Run { for n in 0..3 { Wait(1).Frames(); Debug.Log(n, Self.twice(4)) } }
        On.Ready { Self.visible = false }
        On.Event("poke") { Debug.Log(Self.visible is bool) }"#;
    assert_twins(rust, text, 5);
}

#[test]
fn values_variables_and_flow() {
    let hp = Var.define("hp", 10);
    let speed = Var.export("speed", 2.5).range(0, 9);
    let score = GVar.define("score", 0).saved().per_scene();
    let (at, max) = (Var.get("at"), Var.constant("max", 5));
    let names = Expr::list(("a", "b", "c"));
    let rust = script![
        "twin",
        Var.export("mob", Scene),
        group((hp.add_by(&speed), hp.sub_by(1), hp.mul_by(2), hp.div_by(&max), hp.inc(), score.dec())),
        at.set(vector2(3, 4) * 2 + Vector2.up()),
        at.x().set(-&hp),
        Debug.log(Expr::text((&hp, " ", &score, " ", &at, " ", at.length(), " ", at.normalized().dot(&at)))),
        Debug.log((1 - &hp, 2.0 * &speed, 7 % (&max + 0), 1 / Time.scale(), !hp.gt(3).and(hp.le(&max)))),
        Debug.log(hp.equals(Literal::Null).or(hp.differs(1)).choose(vector3(1, 2, 3).z(), Vector3.one())),
        Debug.log((
            Math.min(&hp, (1, 2)),
            Math.clamp(&hp, 0, 3),
            Math.lerp(0, 8, 0.25),
            Math.deg(90),
            Math.pi()
        )),
        Debug.log((color(1, 0, 0, ()), color_named("red"), names.get(1), names.count(), names.shuffled())),
        Debug.log((Random.int(1, 9), Random.range(0, 1), Random.pick((1, 2, 3)), Random.chance(0.5))),
        if_(hp.lt(0)).then(Debug.log("dead")).else_if((&hp, &max)).then(Debug.log("well")).else_(()),
        while_(hp.ge(1)).do_((hp.dec(), if_(hp.lt(3)).then(Loop.break_()), Debug.log(&hp))),
        for_(2, -1).do_(Debug.log(Loop.counter())),
        for_each(&names).do_(Debug.log(Loop.item())),
        Debug.assert(&hp, "alive"),
        On.ready((Save.write("a"), score.set(9), Save.read("a"), Debug.log((Save.exists("a"), &score)))),
    ];
    let text = r#"
        var hp = 10; var speed = Var.Export("speed", 2.5).Range(0, 9)
        var score = GVar.Define("score", 0).Saved().PerScene()
        var at = Var["at"]; var max = Var.Constant("max", 5); var names = ["a", "b", "c"]
        Var.Export("mob", Scene)
        Do(hp += speed, hp -= 1, hp *= 2, hp /= max, hp.Inc(), score.Dec())
        at = Vector2(3, 4) * 2 + Vector2.Up
        at.X = -hp
        Debug.Log($"{hp} {score} {at} {at.Length} {at.Normalized.Dot(at)}")
        Debug.Log(1 - hp, 2 * speed, 7 % (max + 0), 1 / Time.Scale, !(hp > 3 && hp <= max))
        Debug.Log(hp == null || hp != 1 ? Vector3(1, 2, 3).Z : Vector3.One)
        Debug.Log(Math.Min(hp, 1, 2), Math.Clamp(hp, 0, 3), Math.Lerp(0, 8, 0.25), Math.Deg(90), Math.Pi)
        Debug.Log(Color(1, 0, 0), Color("red"), names[1], names.Count, names.Shuffled)
        Debug.Log(Random.Int(1, 9), Random.Range(0, 1), Random.Pick(1, 2, 3), Random.Chance(0.5))
        If(hp < 0).Then(Debug.Log("dead")).ElseIf(hp, max).Then(Debug.Log("well")).Else()
        While(hp >= 1).Do(hp.Dec(), If(hp < 3).Then(Loop.Break()), Debug.Log(hp))
        For(2, -1).Do(Debug.Log(Loop.Counter))
        ForEach(names).Do(Debug.Log(Loop.Item))
        Debug.Assert(hp, "alive")
        On.Ready(Save.Write("a"), score = 9, Save.Read("a"), Debug.Log(Save.Exists("a"), score))
    "#;
    assert_twins(rust, text, 15);
}

#[test]
fn lists_and_maps() {
    use luny_blocks::names::{dot, is_within, method};
    let bag = Var.define("bag", Expr::list(Expr::map([("count", 1)])));
    let rust = script![
        "twin",
        method(&bag, "append", Expr::binary(luny_script::Bitwise::ShiftLeft, 1, 3)),
        dot(bag.get(0), "count").add_by(2),
        Debug.log((&bag, is_within(8, &bag), method(&bag, "size", ()))),
    ];
    let text = r#"let bag = [{count: 1}]
        bag.append(1 << 3); bag[0].count += 2; Debug.Log(bag, 8 in bag, bag.size())"#;
    assert_twins(rust, text, 2);
}

#[test]
fn events_input_and_objects() {
    let (foe, shot) = (Get.nearest("foe"), Var.get("shot"));
    let rust = script![
        "twin",
        Signal.define("hurt"),
        When.host().awakes(Debug.log((host().name(), Get.parent().name(), Get.count("foe"), Screen.size()))),
        On.ready(()).do_((
            Animation.play("walk"),
            Audio.play("bang"),
            Camera.follow(host()),
            Camera.shake(2, 1)
        )),
        On.signal("hurt").do_(Debug.log(Event.arg(1))),
        On.signal_of(&foe, "roared").do_(Debug.log(Event.value())),
        On.event("poke").do_((
            foe.send("hit", Event.value()),
            foe.var().get("hp").dec(),
            foe.emit("roared", foe.var().get("hp")),
            host().emit("hurt", (1, 2)),
            host().get("rotation").set(host().call("twice", 0.25)),
            Event.broadcast("hit", ()),
            Get.child("Clips").destroy(),
        )),
        On.change(Transform.rotation()).do_(Debug.log((Transform.forward(), foe.transform().position()))),
        On.input("Move").do_((Physics.move_(Input.direction(()), 30), Transform.move_(Input.value(()), 6))),
        On.input("Fire")
            .pressed(Prefab.instantiate("Shot").at(&foe).facing(Vector2.up()).with("power", 9).keep_in(&shot))
            .released(Debug.log((shot.exists(), host().distance_to(&shot), Input.is_held("Move")))),
        On.collision(()).with("foe").begins(Debug.log(other().name())).ends(Debug.log(Physics.velocity())),
        UI.bind("Score", Time.frame()),
        When.app().quits((UI.hide("Score"), Debug.log(Time.elapsed()))),
    ];
    let text = r#"
        var foe = Get.Nearest("foe"); var shot = Var["shot"]
        Signal.Define("hurt")
        When.Self.Awakes(Debug.Log(Self.Name, Get.Parent().Name, Get.Count("foe"), Screen.Size))
        On.Ready().Do(Animation.Play("walk"), Audio.Play("bang"), Camera.Follow(Self), Camera.Shake(2, 1))
        On.Signal("hurt").Do(Debug.Log(Event.Arg(1)))
        On.Signal(foe, "roared").Do(Debug.Log(Event.Value))
        On.Event("poke").Do(foe.Send("hit", Event.Value), foe.Var["hp"].Dec(), foe.Emit("roared", foe.Var["hp"]),
            Self.Emit("hurt", 1, 2), Self["rotation"] = Self.Call("twice", 0.25), Event.Broadcast("hit"),
            Get.Child("Clips").Destroy())
        On.Change(Transform.Rotation).Do(Debug.Log(Transform.Forward, foe.Transform.Position))
        On.Input("Move").Do(Physics.Move(Input.Direction(), 30), Transform.Move(Input.Value(), 6))
        On.Input("Fire").Pressed(Prefab.Instantiate("Shot").At(foe).Facing(Vector2.Up).With("power", 9).Into(shot))
            .Released(Debug.Log(shot.Exists, Self.DistanceTo(shot), Input.IsHeld("Move")))
        On.Collision().With("foe").Begins(Debug.Log(Other.Name)).Ends(Debug.Log(Physics.Velocity))
        UI.Bind("Score", Time.Frame)
        When.App.Quits(UI.Hide("Score"), Debug.Log(Time.Elapsed))
    "#;
    assert_twins(rust, text, 15);
}

#[test]
fn time_tasks_and_machines() {
    let say = |word: &str| Debug.log((word, Time.frame()));
    let glow = Var.define("glow", 0);
    let fuse = coroutine("fuse").for_(0.1).seconds().while_(&glow).on_update(Debug.log(Time.delta()));
    let fuse = fuse.time_scale(Tween.ease_in(0.5, ())).stopped(say("stopped")).elapsed(say("boom")).manual();
    let patrol = sequence((Transform.move_to(vector2(0, 3), 60), say("there"), wait(2).frames())).repeat(2);
    let rust = script![
        "twin",
        &fuse,
        timer("tick").every(20).heartbeats().do_((fuse.start(), Debug.log(timer("tick").remaining()))),
        On.event("poke").do_((timer("tick").time_scale(2), state_machine_named("ai").go_to("b"))),
        every(Even).frames().do_(glow.toggle()),
        every(16).frames().delay_by(1).do_(say("slice")),
        behaviour_tree("mind").run((
            selector((sequence((Time.frame().lt(0), say("never"))), patrol.guard(true)))
                .reactive()
                .finally(say("done")),
            race((Wait.event("never"), Tween.to(Transform.scale().x(), 2).in_(5).frames().ease("in_sine"))),
            parallel((repeat(say("again")).until(&glow), Wait.until(&glow).timeout(50).milliseconds()))
                .retry(()),
            sequence((say("a"), say("b"))).shuffled().cooldown(1).minutes().invert(),
        )),
        state_machine(
            "ai",
            (
                state("a").enter(say("a")).heartbeat(()).after(9).frames().go_to("p"),
                state("p").history().exit(say("-p")).states((
                    state("b").run(wait(0.2).seconds()).done().go_to("c"),
                    state("c").update(say("c")).when(state_machine_named("ai").is("c")).go_to("a"),
                )),
                any_state().on_input("Fire").go_to("c").on_event("never").go_to("a"),
            )
        ),
        test("idle").run((Input.press("fire", ()), expect(glow.equals(0)))),
    ];
    let text = r#"
        var glow = Var.Define("glow", 0); var now = Time.Frame
        var fuse = Coroutine("fuse").For(0.1).Seconds().While(glow).OnUpdate(Debug.Log(Time.Delta))
            .TimeScale(Tween.EaseIn(0.5)).Stopped(Debug.Log("stopped", now)).Elapsed(Debug.Log("boom", now)).Manual()
        var patrol = Sequence(Transform.MoveTo(Vector2(0, 3), 60), Debug.Log("there", now), Wait(2).Frames()).Repeat(2)
        Timer("tick").Every(20).Heartbeats().Do(fuse.Start(), Debug.Log(Timer("tick").Remaining))
        On.Event("poke").Do(Timer("tick").TimeScale(2), StateMachine("ai").GoTo("b"))
        Every(Even).Frames().Do(glow.Toggle())
        Every(16).Frames().DelayBy(1).Do(Debug.Log("slice", now))
        BehaviourTree("mind").Run(
            Selector(Sequence(now < 0, Debug.Log("never", now)), patrol.Guard(true)).Reactive().Finally(Debug.Log("done", now)),
            Race(Wait.Event("never"), Tween.To(Transform.Scale.X, 2).In(5).Frames().Ease("in_sine")),
            Parallel(Repeat(Debug.Log("again", now)).Until(glow), Wait.Until(glow).Timeout(50).Milliseconds()).Retry(),
            Sequence(Debug.Log("a", now), Debug.Log("b", now)).Shuffled().Cooldown(1).Minutes().Invert())
        StateMachine("ai",
            State("a").Enter(Debug.Log("a", now)).Heartbeat().After(9).Frames().GoTo("p"),
            State("p").History().Exit(Debug.Log("-p", now)).States(
                State("b").Run(Wait(0.2).Seconds()).Done().GoTo("c"),
                State("c").Update(Debug.Log("c", now)).When(StateMachine("ai").Is("c")).GoTo("a")),
            AnyState.OnInput("Fire").GoTo("c").OnEvent("never").GoTo("a"))
        Test("idle").Run(Input.Press("fire"), Expect(glow == 0))
    "#;
    assert_twins(rust, text, 30);
}
