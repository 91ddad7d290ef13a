//! Runs a student's `fn score(block)`. The script gets numbers and names, and can reach nothing else.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, ImmutableString, Position, Scope};

/// Each field of a `block`, and what it means.
pub const FIELDS: [(&str, &str); 7] = [
    ("tokens", "its size"),
    ("age", "calls since it came"),
    ("idle", "calls since it came, or its file was last used"),
    ("uses", "how often its file was read or changed"),
    ("category", "\"tool_results\", \"user\", \"assistant\", …"),
    ("tool", "the tool’s name, or \"\""),
    ("file", "the file’s path, or \"\""),
];

pub const LONGEST_SCRIPT: usize = 20_000;
/// For one block, and in the mean over a run, of which the first million are free.
const MOST_OPERATIONS: u64 = 10_000;
const MEAN_OPERATIONS: u64 = 300;
const FREE_OPERATIONS: u64 = 1_000_000;
const LONGEST_STRING: usize = 4096;
const LONGEST_LIST: usize = 256;
const DEEPEST: usize = 32;

/// What a script knows of a block, or of a step's blocks together.
#[derive(Clone, Default)]
pub struct Facts {
    pub tokens: i64,
    pub age: i64,
    pub idle: i64,
    pub uses: i64,
    pub category: ImmutableString,
    pub tool: ImmutableString,
    pub file: ImmutableString,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptFault {
    /// From 1.
    pub line: Option<usize>,
    /// Not masked: a script can put a file's name in it.
    pub message: String,
}

impl ScriptFault {
    fn at(position: Position, message: impl ToString) -> Self {
        Self {
            line: position.line(),
            message: message.to_string(),
        }
    }
}

pub struct Script {
    engine: Engine,
    ast: AST,
    /// What is left of the run's operations.
    allowance: Rc<Cell<u64>>,
    /// Where `score` starts. Rhai gives no place for a wrong result or a limit that is passed.
    start: Position,
}

impl Script {
    pub fn compile(source: &str) -> Result<Self, ScriptFault> {
        if source.len() > LONGEST_SCRIPT {
            let message = format!("The rule has over {LONGEST_SCRIPT} bytes. Shorten it");
            return Err(ScriptFault::at(Position::NONE, message));
        }
        let allowance = Rc::new(Cell::new(FREE_OPERATIONS));
        let engine = engine(allowance.clone());
        let ast = engine
            .compile(source)
            .map_err(|error| ScriptFault::at(error.1, error.0))?;
        if !ast
            .iter_functions()
            .any(|it| it.name == "score" && it.params.len() == 1)
        {
            let message = "There is no `fn score(block)`. Write one that gives a number";
            return Err(ScriptFault::at(Position::START, message));
        }
        let line = source.lines().position(|line| line.contains("fn score"));
        Ok(Self {
            start: Position::new(line.unwrap_or(0) as u16 + 1, 1),
            engine,
            ast,
            allowance,
        })
    }

    pub fn score(&self, facts: Facts) -> Result<f64, ScriptFault> {
        self.allowance.set(self.allowance.get() + MEAN_OPERATIONS);
        let options = CallFnOptions::new().eval_ast(false);
        let result: Dynamic = self
            .engine
            .call_fn_with_options(options, &mut Scope::new(), &self.ast, "score", (facts,))
            .map_err(|error| self.fault_of(*error))?;
        let number = result
            .as_float()
            .or(result.as_int().map(|whole| whole as f64));
        match number {
            // Adding 0 makes −0 equal to 0.
            Ok(number) if !number.is_nan() => Ok(number + 0.0),
            found => {
                let found = match found {
                    Ok(_) => "NaN",
                    Err("()") => "nothing",
                    Err(kind) => kind,
                };
                let message =
                    format!("`score` gave {found}. Make every path through it end in a number");
                Err(ScriptFault::at(self.start, message))
            }
        }
    }

    fn fault_of(&self, mut error: EvalAltResult) -> ScriptFault {
        use EvalAltResult::*;
        let position = Some(error.take_position()).filter(|it| !it.is_none());
        let message = match error {
            ErrorInFunctionCall(_, _, inner, _) => return self.fault_of(*inner),
            ErrorTooManyOperations(_) | ErrorTerminated(..) => {
                "`score` takes too long. Check that its loops end, and keep them short".into()
            }
            ErrorStackOverflow(_) => "`score` calls functions too deeply".into(),
            ErrorDataTooLarge(..) | ErrorTooManyVariables(_) => {
                "`score` uses too much memory".into()
            }
            ErrorDotExpr(message, _) | ErrorPropertyNotFound(message, _) => {
                let cause = message.split(" - ").next().unwrap_or_default();
                format!(
                    "{cause}. A block has {}",
                    FIELDS.map(|(name, _)| name).join(", ")
                )
            }
            other => other.to_string(),
        };
        ScriptFault::at(position.unwrap_or(self.start), message)
    }
}

/// The crate's features leave out `import` and the clock.
fn engine(allowance: Rc<Cell<u64>>) -> Engine {
    let mut engine = Engine::new();
    let no_sleep = || -> Result<(), Box<EvalAltResult>> { Err("A rule cannot sleep".into()) };
    engine
        .set_max_operations(MOST_OPERATIONS)
        .set_max_string_size(LONGEST_STRING)
        .set_max_array_size(LONGEST_LIST)
        .set_max_map_size(LONGEST_LIST)
        .set_max_variables(LONGEST_LIST)
        .set_max_call_levels(DEEPEST / 2)
        .set_max_expr_depths(2 * DEEPEST, 2 * DEEPEST)
        .set_max_strings_interned(0)
        .disable_symbol("eval")
        .on_print(|_| {})
        .on_debug(|_, _, _| {})
        .on_progress(move |_| match allowance.get().checked_sub(1) {
            Some(left) => {
                allowance.set(left);
                None
            }
            None => Some(Dynamic::UNIT),
        })
        .register_fn("sleep", move |_: i64| no_sleep())
        .register_fn("sleep", move |_: f64| no_sleep())
        .register_type_with_name::<Facts>("block")
        .register_get("tokens", |it: &mut Facts| it.tokens)
        .register_get("age", |it: &mut Facts| it.age)
        .register_get("idle", |it: &mut Facts| it.idle)
        .register_get("uses", |it: &mut Facts| it.uses)
        .register_get("category", |it: &mut Facts| it.category.clone())
        .register_get("tool", |it: &mut Facts| it.tool.clone())
        .register_get("file", |it: &mut Facts| it.file.clone());
    engine
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(body: &str) -> Result<f64, ScriptFault> {
        let facts = Facts {
            tokens: 30,
            file: "src/a.py".into(),
            ..Facts::default()
        };
        Script::compile(&format!("// A rule.\nfn score(block) {{\n{body}\n}}"))?.score(facts)
    }

    #[test]
    fn a_score_is_a_whole_number_or_a_fraction_of_any_field() {
        assert_eq!(score("-block.tokens"), Ok(-30.0));
        assert_eq!(
            score(r#"if block.file.ends_with(".py") { 0.5 } else { 2 }"#),
            Ok(0.5)
        );
        for (field, _) in FIELDS {
            assert_eq!(score(&format!("let it = block.{field}; 1")), Ok(1.0));
        }
    }

    #[test]
    fn a_fault_names_its_line_and_its_cause() {
        let faults = [
            ("1 + )", 3, "Unexpected"),
            ("block.size", 3, "A block has tokens, age"),
            ("1 / block.age", 3, "Division by zero"),
            ("\"pear\"", 2, "gave string"),
            ("if false { 1 }", 2, "gave nothing"),
            ("0.0 / 0.0", 2, "gave NaN"),
            ("loop {}", 2, "takes too long"),
            ("loop { try { loop {} } catch {} }", 2, "takes too long"),
            ("score(block)", 2, "too deeply"),
            ("let s = \"x\"; loop { s += s; }", 2, "too much memory"),
            ("let a = []; a.pad(1000000000, 1); 1", 2, "too much memory"),
            ("sleep(100); 1", 3, "cannot sleep"),
            ("import \"other\" as other; 1", 3, "import"),
            ("eval(\"1\")", 3, "eval"),
            ("timestamp(); 1", 3, "timestamp"),
        ];
        for (body, line, words) in faults {
            let fault = score(body).unwrap_err();
            assert!(
                fault.line == Some(line) && fault.message.contains(words),
                "{body}: {fault:?}"
            );
        }
    }

    #[test]
    fn a_rule_that_is_slow_for_every_block_is_stopped() {
        let script =
            Script::compile("fn score(b) { let n = 0; for i in 0..1000 { n += i } n }").unwrap();
        let scored = (0..10_000).take_while(|_| script.score(Facts::default()).is_ok());
        assert!((1..1000).contains(&scored.count()));
    }
}
