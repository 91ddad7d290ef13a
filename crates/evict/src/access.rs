//! What a tool call does to files, judged by its name and arguments.

use serde_json::Value;

pub use ctxview_core::model::Action;
use ctxview_core::model::{Block, Category, FileAccess, Origin};

const PATCHED_FILE: &str = "*** Update File: ";
const PRINTING_COMMANDS: [&str; 5] = ["cat", "head", "tail", "nl", "sed"];

#[derive(Debug, PartialEq, Eq)]
pub struct Access {
    pub action: Action,
    pub files: Vec<String>,
}

/// None for anything else, such as running the tests.
pub fn access_of(call: &Block, project: Option<&str>) -> Option<Access> {
    if let Some(keys) = &call.keys {
        let files = keys.files.clone();
        return keys.action.map(|action| Access { action, files });
    }
    let arguments: Value = serde_json::from_str(&call.text).unwrap_or_default();
    let access = |action, files: Vec<&str>| {
        let files = files
            .into_iter()
            .map(|file| relative(file, project))
            .collect();
        Some(Access { action, files })
    };
    let mut name = call.name.as_deref()?.to_ascii_lowercase();
    let command = ["command", "cmd"]
        .iter()
        .find_map(|key| match &arguments[key] {
            Value::Array(words) => words.last()?.as_str(),
            other => other.as_str(),
        });
    // One editor tool does several things, and names which as its command.
    if name.contains("str_replace_") || name.ends_with("editor") {
        name = command.unwrap_or("edit").to_owned();
    }
    let is = |words: &[&str]| {
        words
            .iter()
            .any(|word| name.split(['_', '-']).any(|part| part.ends_with(word)))
    };
    let path = FileAccess::path_argument(&arguments);
    let patched = patched_files(&call.text);
    match path {
        Some(path) if is(&["edit", "replace", "patch", "insert"]) => {
            access(Action::Edit, vec![path])
        }
        Some(path) if is(&["write", "create", "writefile"]) => access(Action::Write, vec![path]),
        Some(path) if is(&["read", "view", "readfile"]) => access(Action::Read, vec![path]),
        _ if !patched.is_empty() => access(Action::Edit, patched),
        _ if is(&["grep", "glob", "search", "fetch"]) => access(Action::Look, Vec::new()),
        _ => access(Action::Read, vec![printed_file(command?)?]),
    }
}

/// A file that the harness put in holds its content as a read does.
pub(super) fn attached_file(block: &Block, project: Option<&str>) -> Option<String> {
    let is_file = block.category == Category::Retrieval || block.category.is_guidance();
    match &block.keys {
        _ if !is_file || block.origin == Origin::Model => None,
        Some(keys) => keys.files.first().cloned(),
        None => Some(relative(block.name.as_ref()?, project)),
    }
}

/// The lines of a patch end in a line break, which may be escaped once or twice.
fn patched_files(text: &str) -> Vec<&str> {
    let files = text
        .split(PATCHED_FILE)
        .skip(1)
        .filter_map(|rest| rest.lines().next()?.split("\\n").next());
    files
        .map(|file| file.trim_end_matches('\\').trim())
        .collect()
}

/// The file that a plain `cat`, `sed -n` or the like prints.
fn printed_file(command: &str) -> Option<&str> {
    let words: Vec<_> = command.split_whitespace().collect();
    let (&program, &file) = words.first().zip(words[1.min(words.len())..].last())?;
    let is_plain = !command.contains(['|', '>', '<', ';', '&', '\n']);
    let prints = PRINTING_COMMANDS.contains(&program) && (program != "sed" || words[1] == "-n");
    (is_plain && prints).then(|| file.trim_matches(['"', '\'']))
}

/// One spelling for a file, whether a call names it from the root or from the project.
pub fn relative(file: &str, project: Option<&str>) -> String {
    let file = file.replace("\\\\", "/").replace('\\', "/");
    let inside = project.and_then(|project| inside_project(&file, project));
    inside.unwrap_or(&file).trim_start_matches("./").to_owned()
}

/// The rest of a path with forward slashes, below a project. After a drive letter, case is ignored.
pub fn inside_project<'a>(file: &'a str, project: &str) -> Option<&'a str> {
    let project = project.replace('\\', "/");
    let project = project.trim_end_matches('/');
    let (start, rest) = file.split_at_checked(project.len())?;
    let has_drive = project.get(1..2) == Some(":");
    let is_same = start == project || (has_drive && start.eq_ignore_ascii_case(project));
    rest.strip_prefix('/').filter(|_| is_same)
}

/// With `~` for a home folder, whichever system the path is from.
pub fn from_home(path: &str) -> String {
    let path = path.replace('\\', "/");
    let folders: Vec<_> = path.splitn(4, '/').collect();
    match folders[..] {
        [root, "home" | "Users", _, ref rest @ ..] if root.is_empty() || root.ends_with(':') => {
            [&["~"], rest].concat().join("/")
        }
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::Action::{Edit, Look, Read, Write};
    use super::*;
    use ctxview_core::model::{Category, Role};

    #[test]
    fn each_harnesss_tools_are_understood() {
        for (name, arguments, expected) in [
            ("Read", r#"{"file_path": "/lab/a.py"}"#, Some(Read)),
            ("read_file", r#"{"path": "./a.py"}"#, Some(Read)),
            (
                "shell",
                r#"{"command": ["bash", "-lc", "sed -n '1,80p' a.py"]}"#,
                Some(Read),
            ),
            (
                "str_replace_editor",
                r#"{"command": "view", "path": "a.py"}"#,
                Some(Read),
            ),
            ("MultiEdit", r#"{"file_path": "a.py"}"#, Some(Edit)),
            ("replace", r#"{"file_path": "a.py"}"#, Some(Edit)),
            (
                "apply_patch",
                "*** Begin Patch\n*** Update File: a.py\n@@",
                Some(Edit),
            ),
            (
                "exec",
                r#"{"input": "patch(\"*** Update File: /lab/a.py\\n@@\")"}"#,
                Some(Edit),
            ),
            (
                "write",
                r#"{"filePath": "a.py", "content": ""}"#,
                Some(Write),
            ),
            ("Grep", r#"{"pattern": "x", "path": "a.py"}"#, Some(Look)),
            ("Bash", r#"{"command": "pytest a.py"}"#, None),
            ("Bash", r#"{"command": "cat > a.py"}"#, None),
            ("Bash", r#"{"command": "sed -i s/a/b/ a.py"}"#, None),
        ] {
            let call = Block::new(Role::Assistant, Category::ToolCalls, arguments).named(name);
            let files = if expected == Some(Look) {
                vec![]
            } else {
                vec!["a.py".to_owned()]
            };
            assert_eq!(
                access_of(&call, Some("/lab")),
                expected.map(|action| Access { action, files }),
                "{arguments}"
            );
        }
    }
}
