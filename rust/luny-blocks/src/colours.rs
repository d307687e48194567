//! Colours.

use color::Srgb;
use luny_core::{Color, Text};
use luny_script::{Expr, Fault, Optional, Outcome, blocks};

blocks! {
    "Vectors":
    /// A colour from red, green, blue and alpha, each from 0 to 1. Alpha is 1 unless it is given.
    "Color" fn color(red: Expr, green: Expr, blue: Expr, alpha: Optional) -> Expr {
        Expr::pure([red, green, blue, alpha.or(1)], |parts: (f64, f64, f64, f64)| {
            Ok(Color(<[f64; 4]>::from(parts).map(|part| part as f32)))
        })
    }
    /// A colour by Godot's name for it, such as `"dark_red"`, or by a code such as `"#ff8800"`.
    "Color" fn color_named(name: Expr) -> Expr {
        Expr::pure([name], |name: Text| parse(&name))
    }
}

fn parse(name: &str) -> Outcome<Color> {
    let plain = name.to_lowercase().replace(['_', ' ', '-'], "");
    // Godot's names are those of CSS, except for these.
    let css = match plain.as_str() {
        "gray" => "#bebebe",
        "green" => "#00ff00",
        "maroon" => "#b03060",
        "purple" => "#a020f0",
        "transparent" => "#ffffff00",
        "lightgoldenrod" => "lightgoldenrodyellow",
        "navyblue" => "navy",
        other => other.strip_prefix("web").unwrap_or(other),
    };
    let parsed = color::parse_color(css).or_else(|_| color::parse_color(&format!("#{css}")));
    let exact = |part: u8| f32::from(part) / 255.0;
    let colour =
        parsed.map(|colour| Color(colour.to_alpha_color::<Srgb>().to_rgba8().to_u8_array().map(exact)));
    colour.map_err(|_| {
        Fault::new(format!(
            "\"{name}\" is not a colour; write a name like \"red\" or a code like \"#ff8800\""
        ))
    })
}
