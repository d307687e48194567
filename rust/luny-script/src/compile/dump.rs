//! A program's instructions as text.

use std::fmt::Write;

use luny_ir::{Effects, Field, Index, Label, Names, Register, Site, Space};

use super::{Script, link};
use crate::state::{Argument, CallSite, Globals, Listing, Native, Program, Slot};

impl Script {
    /// The instructions that it runs, a function at a time, each with its line and column.
    pub fn dump(&self) -> String {
        let (program, mut text) = (link(self, &Globals::default(), true, false), String::new());
        for listing in &program.code.listings {
            let (function, code) = (Function { program: &program, listing }, &program.code);
            let (file, line, column) = program.source.locate(program.sites[listing.site.0 as usize].0);
            writeln!(text, "{} at {file}:{line}:{column}", listing.purpose).ok();
            for (number, at) in listing.instructions.clone().map(|at| at as usize).enumerate() {
                let instruction = code.instructions[at].instruction.describe(&function);
                writeln!(text, "{number:>3} {:<7} {instruction}", function.place(code.instructions[at].site))
                    .ok();
            }
        }
        text
    }
}

struct Function<'a> {
    program: &'a Program,
    listing: &'a Listing,
}

impl Function<'_> {
    fn place(&self, site: Site) -> String {
        let (_, line, column) = self.program.source.locate(self.program.sites[site.0 as usize].0);
        format!("{line}:{column}")
    }

    fn call(&self, Native { signature, arguments, result, .. }: &Native) -> String {
        let arguments = self.program.code.arguments[arguments.start as usize..arguments.end as usize].iter();
        let arguments: Vec<String> = arguments
            .map(|argument| match argument {
                Argument::Constant(value) => format!("{value:?}"),
                Argument::Register(register) => self.register(*register),
            })
            .collect();
        let to = result.map(|to| format!("{} = ", self.register(to))).unwrap_or_default();
        let name = if signature.name.is_empty() { "closure" } else { signature.name };
        let result = signature.result.map(|result| format!(": {result}")).unwrap_or_default();
        let effects = match signature.effects {
            Effects::None => "",
            Effects::Reads => ", reads",
            Effects::Writes => ", writes",
            Effects::Any => ", may run anything",
        };
        format!("{to}{name}({}){result}{effects}", arguments.join(", "))
    }
}

impl Names for Function<'_> {
    fn register(&self, register: Register) -> String {
        let Program { code, variables, .. } = self.program;
        if register.space == Space::Instance {
            let variable = variables.all.iter().find(|variable| variable.slot.0 == register.word);
            let other = if register == Slot::HOST.register() { "Self" } else { "slot" };
            return variable.map_or(other, |variable| &variable.name).to_owned();
        }
        match code.temporaries.iter().position(|temporary| *temporary == register).map(|index| index as u32) {
            Some(_) if self.listing.delta == Some(register) => "delta".to_owned(),
            Some(index) if self.listing.temporaries.contains(&index) => {
                format!("%{}", index - self.listing.temporaries.start)
            }
            Some(_) => "%outer".to_owned(),
            None if code.functions.iter().any(|function| function.result == register) => "result".to_owned(),
            None => format!("{:?}", code.frame.get(register.word)),
        }
    }

    fn field(&self, field: Field) -> String {
        let mut saved = self.program.layout.parts.iter().flat_map(|part| &part.fields);
        format!("[{}]", saved.find(|saved| saved.field.0 == field.0).map_or("scratch", |saved| &saved.name))
    }

    fn label(&self, label: Label) -> String {
        (label.0 - self.listing.instructions.start).to_string()
    }

    fn entry(&self, table: &str, Index(index): Index) -> String {
        let (Program { code, tasks, .. }, at) = (self.program, index as usize);
        match table {
            "native" => self.call(&code.natives[at]),
            "call" => {
                let CallSite { function, arguments, result } = &code.calls[at];
                let arguments: Vec<String> =
                    arguments.iter().map(|argument| self.register(*argument)).collect();
                format!(
                    "{} = {}({})",
                    self.register(*result),
                    code.functions[*function].name,
                    arguments.join(", ")
                )
            }
            "global" => format!("GVar[{:?}]", code.globals[at].0),
            "job" => tasks[code.jobs[at].task.0 as usize].label.to_owned(),
            "task" => tasks[at].label.to_owned(),
            _ => format!("loop {index}"),
        }
    }
}
