//! What a scenario does, in the form that the driver in Godot reads as JSON.
#![expect(missing_docs, reason = "the README of the scenarios describes each command and its words")]

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Script { name: String, source: String },
    Scene { name: String, root: NodeSpec },
    Add { root: NodeSpec, under: String, copies: u32 },
    Make { root: NodeSpec },
    Frames { count: u32 },
    Ticks { rate: u32 },
    TimeScale { scale: f64 },
    Pause { paused: bool },
    Load { scene: String },
    Quit,
    Set { node: String, property: String, value: Literal },
    Get { node: String, property: String },
    Call { node: String, method: String, arguments: Vec<Literal>, prints: bool },
    Remove { node: String },
    Global { name: String, value: Option<Literal> },
    Broadcast { event: String, value: Literal },
    Seed { seed: u32 },
    Watch { node: String, signal: String },
    Bind { action: String, inputs: Vec<(Input, f32)> },
    Unbind { action: String },
    Input { input: Input, pad: u32, value: f32, is_echo: bool },
    Action { action: String, pressed: bool },
    Plug { pad: u32, connected: bool },
    App { event: String },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
pub enum Literal {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Vector2([f32; 2]),
    Vector3([f32; 3]),
    Node(String),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
pub enum Input {
    Key(String),
    Mouse(u32),
    Button(u32),
    Axis(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct NodeSpec {
    pub name: String,
    pub class: String,
    pub script: Option<String>,
    pub variables: Vec<(String, Literal)>,
    pub properties: Vec<(String, Literal)>,
    pub groups: Vec<String>,
    pub signals: Vec<String>,
    pub clips: Vec<String>,
    pub radius: Option<f32>,
    pub children: Vec<NodeSpec>,
}
