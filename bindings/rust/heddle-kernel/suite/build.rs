//! Writes seeded random functions, which mix every type of number with branches and loops.

use std::{env, fs, path::Path};

const TYPES: [&str; 10] = ["f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];

struct Author(u64);

impl Author {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn condition(&mut self, depth: u32) -> String {
        let (sort, mark) = (self.pick(&TYPES), self.pick(&["<", "<=", ">", ">=", "==", "!="]));
        let simple = format!("({} {mark} {})", self.value(sort, depth), self.value(sort, 0));
        match self.below(4) {
            0 if depth > 0 => {
                format!("({simple} {} !{})", self.pick(&["&&", "||", "^"]), self.condition(depth - 1))
            }
            _ => simple,
        }
    }

    fn value(&mut self, sort: &str, depth: u32) -> String {
        if depth == 0 {
            return format!("v_{sort}");
        }
        let (a, b, other) = (self.value(sort, depth - 1), self.value(sort, depth / 2), self.pick(&TYPES));
        let is_real = sort.starts_with('f');
        let literal =
            if is_real { self.pick(&["0.1", "-2.5e3", "7.0"]) } else { self.pick(&["1", "3", "100"]) };
        match (self.below(9), is_real) {
            (0, _) => format!("({} as {sort})", self.value(other, depth - 1)),
            (1, _) => format!("(if {} {{ {a} }} else {{ {literal} }} as {sort})", self.condition(depth - 1)),
            (2, _) => format!("({a} {} {literal})", self.pick(&["+", "-", "*", "/", "%"])),
            (3, _) => format!("({a} - {{ v_{sort} = {b}; v_{sort} }})"),
            (4, _) => format!("{a}.{}({literal})", self.pick(&["min", "max", "rem_euclid"])),
            (5, true) => {
                format!("{a}.{}()", self.pick(&["abs", "sqrt", "floor", "round", "signum", "fract"]))
            }
            (5, false) => format!("({a} {} v_{})", self.pick(&["<<", ">>"]), self.pick(&TYPES[2..])),
            (6, false) => {
                format!("{a}.{}(v_u32 % 70)", self.pick(&["rotate_left", "rotate_right", "wrapping_pow"]))
            }
            (7, false) => {
                let method = self.pick(&["saturating_add", "saturating_sub", "abs_diff"]);
                format!("(!{a} {} ({b}.{method}(v_{sort}) as {sort}))", self.pick(&["&", "|", "^"]))
            }
            (_, true) => format!("(-{a} {} {b})", self.pick(&["+", "-", "*", "/", "%"])),
            _ => format!("({a} {} {b})", self.pick(&["+", "-", "*"])),
        }
    }

    /// An iterator of `u64`. Its closures borrow no variable, so that the one that ends it may change any.
    fn chain(&mut self) -> String {
        let mut text = self.pick(&["(1..v_u64 % 9)", "(2..=7u64)", "(v_u64 % 5..3)"]).to_owned();
        for _ in 0..self.below(3) {
            text += self.pick(&[".skip(v_u8 as usize % 4)", ".take(v_u16 as usize % 6)", ".step_by(2)"]);
        }
        for _ in 0..self.below(4) {
            text += self.pick(&[
                ".map(|k| k * 7 % 5)",
                ".filter(|k| k % 3 != 0)",
                ".take_while(|&k| k != 4)",
                ".enumerate().map(|(at, k)| k + at as u64)",
            ]);
        }
        text
    }

    fn statement(&mut self, depth: u32, in_loop: bool) -> String {
        let sort = self.pick(&TYPES);
        let ranges = ["0..v_u8 % 3", "(-1..=v_i8 % 2).rev()", "(0..7u64).step_by(3)"];
        match self.below(if depth == 0 { 3 } else { 8 }) {
            0 if in_loop => format!("if {} {{ {}; }}", self.condition(1), self.pick(&["break", "continue"])),
            0..3 => format!("v_{sort} {} {};", self.pick(&["=", "+=", "-="]), self.value(sort, 2)),
            3 => format!(
                "for k in {} {{ {} v_{sort} += k as {sort}; }}",
                self.pick(&ranges),
                self.statement(depth - 1, true)
            ),
            4 => format!(
                "match v_i32 % 9 {{ -3..=1 | 7 => {{ {} }} k if k > 2 && {} => v_i32 = k, _ => {{ {} }} }}",
                self.statement(depth - 1, in_loop),
                self.condition(0),
                self.statement(depth - 1, in_loop)
            ),
            5 => format!(
                "v_{sort} = {}.fold(v_{sort}, |so_far, k| so_far * (k as {sort}) + {});",
                self.chain(),
                self.value(sort, 1)
            ),
            6 => format!(
                "if {}.{}(|k| {{ v_{sort} += k as {sort}; {} }}) {{ {} }}",
                self.chain(),
                self.pick(&["any", "all"]),
                self.condition(0),
                self.statement(depth - 1, in_loop)
            ),
            _ => format!("if {} {{ {} }}", self.condition(1), self.statement(depth - 1, in_loop)),
        }
    }

    fn function(&mut self, name: &str) -> String {
        let mut lines = vec![format!(
            "#[kernel] fn {name}(i: usize, whole: &[i64], real: &[f64], out: &mut [f64; 24]) {{"
        )];
        let start =
            |sort: &str| format!("{}[i] as {sort}", if sort.starts_with('f') { "real" } else { "whole" });
        lines.extend(TYPES.map(|sort| format!("let mut v_{sort} = {};", start(sort))));
        for k in 0..24 {
            let sort = self.pick(&TYPES);
            lines.push(if k % 4 == 3 { self.statement(2, false) } else { String::new() });
            let narrowed = if sort.ends_with("64") && sort != "f64" { " % 1_000_000_007" } else { "" };
            lines.push(format!("out[{k}] = ({}{narrowed}) as f64;", self.value(sort, 2)));
        }
        lines.join("\n") + "}\n"
    }
}

fn main() {
    println!("cargo::rerun-if-env-changed=HEDDLE_TEST_EXAMPLES");
    println!("cargo::rerun-if-changed=build.rs");
    let count = env::var("HEDDLE_TEST_EXAMPLES").map_or(3, |text| text.parse().expect("a count"));
    let program = |seed| {
        format!("{}agrees!(test{seed}, random{seed});\n", Author(seed).function(&format!("random{seed}")))
    };
    let path = Path::new(&env::var("OUT_DIR").expect("cargo sets it")).join("random.rs");
    fs::write(path, (0..count).map(program).collect::<String>()).expect("the build's folder is writable");
}
