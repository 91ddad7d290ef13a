//! Walks a project as a harness would, and counts what it finds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ctxview_core::count::count_text;
use ctxview_core::model::{Category, Family};
use walkdir::{DirEntry, WalkDir};

use super::folder::MeasuredFile;
use super::rules::{Memory, Reach, Rules};
use crate::{markdown, read_text};

const MOST_IMPORT_HOPS: usize = 5;
const MEMORY_INDEX_LINES: usize = 200;
/// Other people's code, and what is built.
const SKIPPED_FOLDERS: [&str; 5] = [
    "node_modules",
    "target",
    "venv",
    "__pycache__",
    "site-packages",
];
const MOST_ENTRIES: usize = 200_000;

pub struct Loader<'a> {
    pub rules: &'a Rules,
    pub family: Family,
    pub project: &'a Path,
    /// None to leave out the user's own files.
    pub home: Option<&'a Path>,
    pub files: Vec<MeasuredFile>,
    pub problems: Vec<String>,
    pub seen: HashSet<PathBuf>,
}

impl Loader<'_> {
    pub fn load_all(&mut self) {
        let Self { rules, home, .. } = *self;
        if let Some(home) = home {
            first_of_each(home, rules.personal).for_each(|path| self.instructions(&path, None, 0));
            self.rule_folder(home);
        }
        let folders = self.folders_reached();
        let mut room = rules.most_bytes;
        for folder in &folders {
            for path in first_of_each(folder, rules.in_each_folder) {
                match path.metadata().map_or(0, |file| file.len() as usize) {
                    bytes if bytes > room => self.cut(&path, std::mem::take(&mut room)),
                    bytes => {
                        room -= bytes;
                        self.instructions(&path, None, 0);
                    }
                }
            }
            self.rule_folder(folder);
        }
        self.nested();
        home.into_iter().for_each(|home| self.memory(home));
        let own = folders
            .iter()
            .rev()
            .flat_map(|folder| rules.skills.0.iter().map(|it| folder.join(it)));
        let personal = home
            .iter()
            .flat_map(|home| rules.skills.1.iter().map(|it| home.join(it)));
        own.chain(personal).for_each(|folder| self.skills(&folder));
    }

    /// From the outermost down to the project.
    fn folders_reached(&self) -> Vec<PathBuf> {
        let to_repository = self
            .project
            .ancestors()
            .position(|it| it.join(".git").exists());
        let above = match (self.rules.reach, self.home) {
            (Reach::Folder, _) => 0,
            (Reach::Root, Some(_)) => usize::MAX - 1,
            (Reach::Repository | Reach::Root, _) => to_repository.unwrap_or(0),
        };
        let mut folders: Vec<_> = self
            .project
            .ancestors()
            .take(above + 1)
            .map(PathBuf::from)
            .collect();
        folders.reverse();
        folders
    }

    /// `waits_for` says when the file is loaded, if not at the start.
    fn instructions(&mut self, path: &Path, waits_for: Option<&str>, hops: usize) {
        let Some(text) = self.read(path) else { return };
        let when = waits_for.unwrap_or(if hops > 0 {
            "at the start, by an import"
        } else {
            "at the start"
        });
        let parts = if waits_for.is_some() {
            ("", &*text)
        } else {
            (&*text, "")
        };
        self.add(path, Category::Instructions, parts, when);
        if !self.rules.imports || hops == MOST_IMPORT_HOPS {
            return;
        }
        for import in markdown::imports(&text) {
            let target = match import.strip_prefix("~/") {
                Some(in_home) => self.home.map(|home| home.join(in_home)),
                None => path.parent().map(|folder| folder.join(import)),
            };
            if let Some(target) = target.filter(|target| should_be_read(target)) {
                self.instructions(&target, waits_for, hops + 1);
            }
        }
    }

    fn cut(&mut self, path: &Path, bytes: usize) {
        if let Some(text) = self.read(path) {
            let when = format!("at the start, cut after {bytes} bytes");
            self.add(
                path,
                Category::Instructions,
                (&text[..text.floor_char_boundary(bytes)], ""),
                &when,
            );
        }
    }

    fn rule_folder(&mut self, parent: &Path) {
        let folders = self.rules.rule_folder.iter().map(|name| parent.join(name));
        let paths: Vec<_> = folders.flat_map(|it| self.markdown_under(&it)).collect();
        for path in paths {
            let text = read_text(&path).unwrap_or_default();
            let names_paths = markdown::split_front_matter(&text).0.contains_key("paths");
            self.instructions(
                &path,
                names_paths.then_some("when one of its paths is read"),
                0,
            );
        }
    }

    fn nested(&mut self) {
        let is_own_folder = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.file_type().is_dir()
                && !name.starts_with('.')
                && !SKIPPED_FOLDERS.contains(&&*name)
        };
        let folders = WalkDir::new(self.project)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_own_folder);
        for folder in self.walk(self.project, folders) {
            for path in first_of_each(&folder, self.rules.in_each_folder) {
                let when = match self.rules.loads_nested {
                    true => "when a file in its folder is read",
                    false => "only if the agent starts in its folder",
                };
                self.instructions(&path, Some(when), 0);
            }
        }
    }

    fn memory(&mut self, home: &Path) {
        let (paths, lines) = match self.rules.memory {
            Memory::Files(names) => (
                names
                    .iter()
                    .map(|name| home.join(name))
                    .filter(|it| should_be_read(it))
                    .collect(),
                usize::MAX,
            ),
            Memory::ByProject => {
                let repository = self.project.ancestors().find(|it| it.join(".git").exists());
                let path = repository.unwrap_or(self.project).to_string_lossy();
                let slug = path
                    .trim_start_matches(r"\\?\")
                    .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
                (
                    self.markdown_under(&home.join(".claude/projects").join(slug).join("memory")),
                    MEMORY_INDEX_LINES,
                )
            }
        };
        for path in paths {
            let Some(text) = self.read(&path) else {
                continue;
            };
            let is_topic = lines < usize::MAX && !path.ends_with("MEMORY.md");
            let end = text
                .split_inclusive('\n')
                .take(if is_topic { 0 } else { lines })
                .map(str::len)
                .sum();
            let when = match end {
                0 => "when the agent reads it".into(),
                _ if end < text.len() => format!("its first {lines} lines at the start"),
                _ => "at the start".to_owned(),
            };
            self.add(&path, Category::Memory, text.split_at(end), &when);
        }
    }

    fn skills(&mut self, folder: &Path) {
        for path in self
            .markdown_under(folder)
            .iter()
            .filter(|path| path.ends_with("SKILL.md"))
        {
            let Some(text) = self.read(path) else {
                continue;
            };
            let (mut fields, body) = markdown::split_front_matter(&text);
            let mut field = |name: &str| fields.remove(name);
            let own_folder = path.parent().and_then(Path::file_name).unwrap_or_default();
            let name = field("name").unwrap_or_else(|| own_folder.to_string_lossy().into());
            let listing = format!("- {name}: {}\n", field("description").unwrap_or_default());
            self.add(
                path,
                Category::Skills,
                (&listing, body),
                "its description at the start, its body when used",
            );
        }
    }

    /// None for a file that was read before, under any name.
    fn read(&mut self, path: &Path) -> Option<String> {
        let is_new = self
            .seen
            .insert(path.canonicalize().unwrap_or_else(|_| path.into()));
        let text = is_new.then(|| read_text(path))?;
        text.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn markdown_under(&mut self, folder: &Path) -> Vec<PathBuf> {
        if is_absent(folder) {
            return Vec::new();
        }
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        let mut paths = self.walk(folder, entries.into_iter());
        paths.retain(|path| path.extension().is_some_and(|it| it == "md") && !path.is_dir());
        paths
    }

    /// The paths that could be reached. The others are problems.
    fn walk(
        &mut self,
        root: &Path,
        mut entries: impl Iterator<Item = Result<DirEntry, walkdir::Error>>,
    ) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for entry in entries.by_ref().take(MOST_ENTRIES) {
            match entry {
                Ok(entry) => paths.push(entry.into_path()),
                // A link to a folder above leads to nothing new.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => self.problems.push(format!(
                    "{} cannot be read ({}). Check its permissions and, if it is a link, its target.",
                    error.path().unwrap_or(root).display(),
                    error.io_error().map(ToString::to_string).unwrap_or_default()
                )),
            }
        }
        if entries.next().is_some() {
            self.problems.push(format!(
                "{} has more than {MOST_ENTRIES} entries, and the rest were not read. Name a smaller folder.",
                root.display()
            ));
        }
        paths
    }

    fn add(
        &mut self,
        path: &Path,
        category: Category,
        (at_start, later): (&str, &str),
        when: &str,
    ) {
        self.files.push(MeasuredFile {
            path: self.short_name(path),
            category,
            at_start: count_text(at_start, self.family),
            later: count_text(later, self.family),
            when: when.into(),
        });
    }

    /// A name that gives away no folder above the project, but for the harness's own in the home folder.
    fn short_name(&self, path: &Path) -> String {
        let is_hidden = |rest: &&Path| rest.to_string_lossy().starts_with('.');
        let in_home = self
            .home
            .and_then(|home| path.strip_prefix(home).ok())
            .filter(is_hidden);
        let mut above = self.project.ancestors().enumerate();
        let name = match (
            above.find_map(|(up, folder)| Some((up, path.strip_prefix(folder).ok()?))),
            in_home,
        ) {
            (Some((1.., _)) | None, Some(rest)) if rest.starts_with(".claude/projects") => {
                format!("memory/{}", rest.file_name().unwrap_or_default().display())
            }
            (Some((1.., _)) | None, Some(rest)) => format!("~/{}", rest.display()),
            (Some((up, rest)), _) => format!("{}{}", "../".repeat(up), rest.display()),
            (None, None) => path.display().to_string(),
        };
        name.replace('\\', "/")
    }
}

fn first_of_each<'a>(folder: &'a Path, lists: &'a [&[&str]]) -> impl Iterator<Item = PathBuf> + 'a {
    lists.iter().filter_map(|names| {
        names
            .iter()
            .map(|name| folder.join(name))
            .find(|path| should_be_read(path))
    })
}

/// A broken link, or a file in a folder that cannot be entered, is not absent.
fn is_absent(path: &Path) -> bool {
    use std::io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
    let found = path.symlink_metadata();
    found.is_err_and(|error| matches!(error.kind(), NotFound | NotADirectory | InvalidFilename))
}

fn should_be_read(path: &Path) -> bool {
    !is_absent(path) && !path.is_dir()
}
