//! What a script tells the inspector of its exported variables.

use super::{Expr, ExprNode, Linker, Name};
use crate::source::{Export, Holder, Literal, Origin, SlotType};

impl Linker<'_> {
    fn exported(&mut self, name: &Name) -> Option<&mut Export> {
        self.outline.exports.iter_mut().rfind(|export| export.name == name.as_str())
    }

    pub(super) fn export(&mut self, name: &Name, default: Literal, slot: Option<SlotType>) {
        self.define_first(name, &Expr::from_node(ExprNode::Literal(default.clone())), false);
        let given = match slot {
            Some(SlotType::Scene) => Origin::Declared("PackedScene".into()),
            Some(SlotType::Node) => Origin::Declared("Node".into()),
            Some(SlotType::Resource) => Origin::Declared("Resource".into()),
            None if matches!(default, Literal::Text(_)) => Origin::Stored(name.shared()),
            None => Origin::Unknown,
        };
        self.flows(Holder::Variable(name.shared()), given);
        if !std::mem::replace(&mut self.variable(name).is_exported, true) {
            self.outline.exports.push(Export {
                name: name.to_string(),
                default,
                slot,
                range: None,
                class: None,
                is_whole: false,
                choices: Vec::new(),
            });
        }
    }

    pub(super) fn range(&mut self, name: &Name, low: &Expr, high: &Expr) {
        let [from, to] = [low, high].map(|end| self.constant(end).and_then(|end| end.as_number()));
        match (self.exported(name), from.zip(to).filter(|(from, to)| from < to)) {
            (Some(export), range @ Some(_)) if matches!(export.default, Literal::Number(_)) => {
                export.range = range
            }
            (_, Some(_)) => self.error_at(low.span, "only an exported number can have a range"),
            (_, None) => {
                self.error_at(low.span, "a range is two fixed numbers, the lower first: .Range(0, 500)")
            }
        }
    }

    pub(super) fn narrow_slot(&mut self, name: &Name, class: &str) {
        if let Some(export) = self.exported(name) {
            export.class = Some(class.to_owned());
        }
    }

    pub(super) fn whole(&mut self, name: &Name) {
        let Some(export) = self.exported(name) else { return };
        export.is_whole = true;
        match export.default {
            Literal::Number(number) if number.fract() != 0.0 => {
                self.error(format!(
                    "the first value of a Whole() export must be whole, but this is {number}"
                ));
            }
            Literal::Number(_) | Literal::List(_) | Literal::Map(_) => {}
            _ => self.error("only an exported number, list or map can be Whole()"),
        }
    }

    pub(super) fn one_of(&mut self, name: &Name, choices: &[Expr]) {
        let mut offered = Vec::new();
        for choice in choices {
            match self.constant(choice).as_ref().and_then(Literal::of) {
                // The inspector's list of choices has no way to escape these.
                Some(Literal::Text(text)) if text.is_empty() || text.contains([',', ':']) => {
                    return self
                        .error_at(choice.span, "a choice cannot be empty, or have a comma or a colon");
                }
                Some(text @ Literal::Text(_)) => offered.push(text),
                Some(Literal::Number(number)) if number.fract() == 0.0 => {
                    offered.push(Literal::Number(number))
                }
                _ => return self.error_at(choice.span, "a choice is a fixed string or whole number"),
            }
        }
        let Some(export) = self.exported(name) else { return };
        let kind = std::mem::discriminant(&export.default);
        if !offered.contains(&export.default) {
            let message = format!("the first value, {}, is not among the choices", export.default);
            self.error(message);
        } else if offered.iter().any(|choice| std::mem::discriminant(choice) != kind) {
            self.error("the choices must be all strings or all numbers");
        } else {
            export.is_whole |= matches!(export.default, Literal::Number(_));
            export.choices = offered;
        }
    }
}
