//! The names that scripts rely on. Removing or renaming one breaks users' games.

use crate::mistakes;

/// A chain in which `@` stands for each of the calls after it in turn.
const NAMES: &[(&str, &str)] = &[
    ("@", "Vector2(1,0) Vector3(1,0,0) Vector3.Up Color(1,0,0) Color('red') Do() Self Other Screen.Size"),
    ("@", "Var['v'] GVar['g'] Var.Define('d',1) Var.Constant('k',5) Var.Export('e',2).Range(0,5)"),
    ("Var.Export('slot',@)", "Scene Node Resource"),
    ("GVar.Define('g',0).@", "PerScene() Saved() PerScene().Saved()"),
    ("Save.@('slot')", "Write Read Delete Exists"),
    (
        "v.@",
        "Set(1) Add(1) Sub(1) Mul(1) Div(1) Inc() Dec() Toggle() X Y Z Length Normalized Angle Rotated(1) Dot(v)",
    ),
    ("v@", ".X=1 ['size'] [0] .Count .Shuffled"),
    (
        "Math.@",
        "Min(1,2) Max(1,2) Clamp(1,2,3) Abs(1) Sign(1) Round(1) Floor(1) Ceil(1) Sqrt(1) Pow(1,2) Sin(1) Cos(1)",
    ),
    ("Math.@", "Lerp(1,2,3) MoveToward(1,2,3) Pi Deg(90)"),
    ("Random.@", "Range(1,2) Int(1,2) Chance(1) Direction() Pick(1,2) Pick([1,2])"),
    ("Time.@", "Delta Elapsed Frame Scale Pause() Resume() TogglePause()"),
    ("@", "If(v,v).Then(a).ElseIf(v).Then(a).Else(a) While(v).Do(a) For(2,-1).Do(Loop.Break())"),
    ("@", "For(2).Do(v=Loop.Counter) ForEach('group').Do(v=Loop.Item) ForEach([1]).Do(a)"),
    ("Debug.@", "Log(1) Warn(1) Error(1) Assert(v,'why')"),
    ("On.@(a)", "Awake Enabled Disabled Destroyed Ready Heartbeat Update FrameUpdate LateUpdate Update().Do"),
    ("When.Self.@(a)", "Awakes Spawns Enables Disables Destroys Steps Updates LateUpdates"),
    (
        "When.@(a)",
        "Scene.Loads Scene.Unloads App.Quits App.Suspends App.Resumes Gamepad.Connects Gamepad.Disconnects",
    ),
    (
        "On.@.Do(a)",
        "Event('e') Signal('s') Signal(Self,'s') Collision() Collision(Self) Change(v) Input('i')",
    ),
    ("On.Collision().With('g').@", "Begins(a).Stays(a).Ends(v=Collision.Normal) Ends(a) Do(a)"),
    ("Event.@", "Value Arg(0) Broadcast('e',1) Broadcast('e') Emit('e',1)"),
    ("@.Input('i').Pressed(a).Held(a).Released(a)", "On When"),
    ("On.Input('i').Do(v=Input.@())", "Value Direction Magnitude IsPressed IsHeld IsReleased"),
    ("Input.@('i')", "Value Direction Magnitude IsPressed IsHeld IsReleased Press Release"),
    ("@", "Input.Define('steer','l','r','u','d') Signal.Define('s') Godot['OS'] Godot.Constant('OK')"),
    ("Timer('t').In(1).@().Do(a)", "Milliseconds Seconds Minutes Frames Heartbeats"),
    (
        "Timer('t').Every(1).Seconds().Do(a).@",
        "Manual() WhilePaused() Started(a) Paused(a) Resumed(a) Stopped(a) Elapsed(a)",
    ),
    (
        "Coroutine('t').For(3).Seconds().@",
        "While(v,v).OnUpdate(a) OnHeartbeat(a) Heartbeat(a) Elapsed(a) OnElapsed(a)",
    ),
    ("Coroutine('t').OnUpdate(a).@", "Manual() WhilePaused() Started(a) Paused(a) Resumed(a) Stopped(a)"),
    (
        "Coroutine('c').@",
        "Start() Stop() Pause() Resume() IsRunning IsPaused Progress Remaining TimeScale(2)",
    ),
    ("c.@", "Start() IsRunning TimeScale(Tween.EaseIn(.25)) TimeScale(Tween.EaseOut(.1))"),
    ("Every(@.Do(a)", "2).Frames().DelayBy(1) 2).Heartbeats().Staggered() Even).Frames() Odd).Heartbeats()"),
    ("v=Input.@", "MousePosition MouseScreenPosition MouseDelta"),
    (
        "@",
        "Input.MoveMouse(v) Input.Click('Play') v=Physics.UnderMouse v=Physics.MousePoint(2) v=Get.Within('g',9)",
    ),
    (
        "Coroutine('n').RealTime().Run(@)",
        "Navigation.MoveTo(v,1) Navigation.DirectionTo(v) Selector(a.Score(v)).ByScore()",
    ),
    ("StateMachine('n',State('s')).RealTime().@", "Start() Stop() Pause() Resume() IsRunning IsPaused"),
    ("Var.Export('n',1).@", "Whole() OneOf(1,2) Range(0,5).Whole()"),
    ("Get.@", "Child('c') Parent() Node('..') First('g') Nearest('g') Count('g')"),
    ("Other@", "['position:x']=1 .Call('m',1,2) .Var['hp'] .Var['hp']=1 .Send('e',3) .Emit('s',1)"),
    (
        "Other.@",
        "Destroy() Enable() Disable() Show() Hide() Exists Name Children IsIn('g') DistanceTo(v) DirectionTo(v)",
    ),
    ("Other.Transform.@=v", "Position GlobalPosition Rotation Scale Forward"),
    ("Transform.@", "Position Move(v,1) MoveTowards(v,1) Rotate(1) LookAt(v) MoveTo(v,1)"),
    ("Prefab.Instantiate('p')@", ".At(v).Facing(v).Under(Self).With('speed',9).Set('mass',2).Into(v)"),
    ("Physics.@", "Move(v,1) Velocity Velocity.Y=1 Impulse(v) IsOnFloor IsOnWall Raycast(v)"),
    ("UI.@", "Show('n') Hide('n') Toggle('n') Text('n',v) Bind('n',v)"),
    (
        "@",
        "Animation.Play('n') Animation.Stop() Audio.Play('n') Audio.Stop('n') Camera.Follow(Self) Camera.Shake(1,1)",
    ),
    ("@", "Scene.Load('n') Scene.Reload() App.Quit()"),
    (
        "Coroutine('t').Run(@)",
        "Wait(2).Seconds() Wait.Until(v) Wait.Event('e') Wait.Signal(Self,'s') Repeat(a).Until(v)",
    ),
    ("Coroutine('t').Run(@)", "Tween.To(v,1).In(1).Seconds().Ease('out_back') Parallel(a,v) Race(a,v)"),
    ("BehaviourTree('t').Run(@(a,v).Reactive())", "Sequence Selector"),
    ("BehaviourTree('t').Run(@(a,v).Shuffled()).Start()", "Sequence Selector"),
    (
        "BehaviourTree('t').Run(a.@)",
        "Invert() Repeat(2) Retry(2) Cooldown(2).Seconds() Timeout(2).Seconds() Guard(v) Finally(a)",
    ),
    (
        "StateMachine('t',State('s').@)",
        "Enter(a) Exit(a) Update(a) Heartbeat(a) Run(a) States(State('inner')).History()",
    ),
    (
        "StateMachine('t',State('s').@.GoTo('s'))",
        "When(v) OnEvent('e') OnInput('i') After(1).Seconds() Run(a).Done()",
    ),
    ("StateMachine('t',State('s'),AnyState.@.GoTo('s'))", "When(v) OnEvent('e') OnInput('i')"),
    ("StateMachine('m').@('idle')", "Is GoTo"),
    ("@", "Test('t').Run(Input.Press('i'),Expect(v<0))"),
];

const DECLARATIONS: &str = "var v = Var.Define('v', 0); var a = Debug.Log(1)
    var c = Coroutine('c').For(1).Seconds().OnUpdate(a); StateMachine('m', State('idle'))";

#[test]
fn every_name_of_the_language_builds() {
    let mut failures = Vec::new();
    for chain in NAMES.iter().flat_map(|(form, calls)| calls.split(' ').map(|call| form.replace('@', call))) {
        // A chain that is unfinished would pass as the value of a `var`, so each must have a use.
        let uses = [chain.clone(), format!("Coroutine('use').Run({chain})")];
        let found = uses.map(|text| mistakes(&format!("{DECLARATIONS}\n{text}")));
        if found.iter().all(|found| !found.is_empty()) {
            failures.push(format!("{chain}: {}", found[0][0]));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
