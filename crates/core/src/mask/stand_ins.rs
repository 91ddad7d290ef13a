//! Neutral names for files, tools and models, such as `file 2`. Equal names get equal stand-ins.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::words::compile;

/// The built-in tools of the harnesses that ctxview reads, in lower case and without underscores.
const KNOWN_TOOLS: &str = "agent applypatch askuser askuserquestion bash bashoutput clarify closeagent \
    codesearch create delegatetask edit editfile enterplanmode exec execcommand executecode exitplanmode \
    find glob googlewebsearch grep grepsearch killshell list listdirectory listfiles localshell ls lsp \
    memory multiedit notebookedit patch powershell process question read readfile readmanyfiles replace \
    reportintent requestuserinput runshellcommand savememory search searchfilecontent searchfiles \
    sendinput sendmessage shell shellcommand skill skillview slashcommand spawnagent strreplaceeditor \
    task taskcreate taskget tasklist taskoutput taskstop taskupdate terminal todo todoread todowrite \
    toolsearch updateplan view viewimage wait waitagent webfetch websearch write writefile writestdin \
    writetodos";

/// The files and folders that mean the same in everybody's project.
const KNOWN_PATH_PARTS: &str = "~ . .. CLAUDE.md CLAUDE.local.md AGENTS.md AGENTS.override.md GEMINI.md \
    copilot-instructions.md MEMORY.md SKILL.md README.md .claude .codex .gemini .github .agents \
    commands memory rules skills";

/// A fine-tuned model or a deployment may be named after its owner.
static KNOWN_MODEL: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        "^(?:(?:anthropic|openai|google)/)?(?:claude|gpt|gemini|o[0-9]|llama|qwen|deepseek|mistral|grok)\
        (?:[-.]?(?:[0-9]+[bo]?|opus|sonnet|haiku|mini|nano|pro|flash|lite|codex|coder|max|oss|turbo|chat\
        |instruct|preview|latest))*$",
    )
});

#[derive(Debug, Default)]
pub struct StandIns {
    numbers: HashMap<&'static str, HashMap<String, usize>>,
}

impl StandIns {
    /// Such as `skill 2`.
    pub fn numbered(&mut self, noun: &'static str, name: &str) -> String {
        let numbers = self.numbers.entry(noun).or_default();
        let next = numbers.len() + 1;
        format!("{noun} {}", numbers.entry(name.to_owned()).or_insert(next))
    }

    pub fn tool(&mut self, name: &str) -> String {
        let folded = name.to_ascii_lowercase().replace('_', "");
        if KNOWN_TOOLS.split(' ').any(|known| known == folded) {
            return name.to_owned();
        }
        let tool = self.numbered("tool", name);
        match name
            .strip_prefix("mcp__")
            .and_then(|it| it.split_once("__"))
        {
            Some((server, _)) => format!("mcp__{}__{tool}", self.numbered("server", server)),
            None => tool,
        }
    }

    pub fn model(&mut self, name: &str) -> String {
        if KNOWN_MODEL.is_match(name) {
            name.to_owned()
        } else {
            self.numbered("model", name)
        }
    }

    /// Part by part, so that the folder tree keeps its shape.
    pub fn file(&mut self, path: &str) -> String {
        match path.rsplit_once(['/', '\\']) {
            Some((folder, name)) => format!("{}/{}", self.folder(folder), self.part("file", name)),
            None => self.part("file", path),
        }
    }

    pub fn folder(&mut self, path: &str) -> String {
        let parts = path.split(['/', '\\']);
        let parts: Vec<_> = parts.map(|part| self.part("folder", part)).collect();
        parts.join("/")
    }

    fn part(&mut self, noun: &'static str, part: &str) -> String {
        if part.is_empty() || KNOWN_PATH_PARTS.split(' ').any(|known| known == part) {
            part.to_owned()
        } else {
            self.numbered(noun, part)
        }
    }
}
