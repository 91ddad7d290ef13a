//! Who sent a file, by the name that Moodle or Canvas gave it or its folder.

use std::sync::LazyLock;

use regex::Regex;

/// `Name_ID_assignsubmission_file`, as a folder or before the file's own name.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<name>.+?)_(?<id>\d*)_assignsubmission_"));
/// `lastfirst_USER_FILE_name`, with `LATE` after the name. Typed text and links have no file's id.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?<name>[^_\p{Lu}]+)_(?<late>LATE_)?(?<id>\d+)_(\d+_.|(text|link)\.html$)")
});
static CANVAS_ANONYMOUS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<late>LATE_)?(?<name>anon)_(?<id>[0-9A-Za-z]+)_."));
/// A name such as `lab_20260131_0930_final.json` has the shape of Canvas's, and names nobody.
static DATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[^_]+_20\d\d_?(0[1-9]|1[0-2])_?(0[1-9]|[12]\d|3[01])_"));
/// What a browser or Canvas adds to the name of a second file.
static COPY_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r" ?\((?<number>\d+)\)"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the tests compile each pattern")
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sender {
    pub name: String,
    pub id: String,
    pub is_late: bool,
    /// The folder or archive of one download, within which an id means one student.
    pub download: String,
}

impl Sender {
    /// `file` has `/` between its folders.
    pub fn of(file: &str) -> Option<Self> {
        let parts: Vec<_> = file.split('/').collect();
        let in_part = |(depth, part): (usize, &&str)| {
            let found = MOODLE.captures(part).or_else(|| {
                let canvas = CANVAS_ANONYMOUS
                    .captures(part)
                    .or_else(|| CANVAS.captures(part));
                canvas.filter(|_| part.contains('.') && !DATE.is_match(part))
            })?;
            let (name, id) = (found["name"].trim(), &found["id"]);
            Some(Self {
                name: match name {
                    "Participant" | "anon" => format!("{name} {id}"),
                    _ => name.to_owned(),
                },
                id: id.to_owned(),
                is_late: found.name("late").is_some(),
                download: parts[..depth].join("/"),
            })
        };
        parts.iter().enumerate().find_map(in_part)
    }
}

/// A file's name without a mark such as ` (2)`, and that number or 0.
pub fn without_copy_number(file: &str) -> (String, u32) {
    let last = COPY_NUMBER.captures_iter(file).last();
    let number = last.and_then(|found| found["number"].parse().ok());
    (
        COPY_NUMBER.replace_all(file, "").into_owned(),
        number.unwrap_or(0),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platforms_names_give_the_student() {
        let files = [
            (
                "Anna Müller_101_assignsubmission_file/a_1_2_b.json",
                "Anna Müller",
                "101",
            ),
            (
                "week 3.zip/Anna Müller_101_assignsubmission_file_/a.json",
                "Anna Müller",
                "101",
            ),
            (
                "Anna Müller_101_assignsubmission_file_a.json",
                "Anna Müller",
                "101",
            ),
            (
                "Participant_7_assignsubmission_onlinetext/onlinetext.html",
                "Participant 7",
                "7",
            ),
            (
                "mülleranna_4711_98765_budget.handin.json",
                "mülleranna",
                "4711",
            ),
            (
                "mülleranna_LATE_4711_98765_all.zip/a.json",
                "mülleranna",
                "4711",
            ),
            ("mülleranna_4711_text.html", "mülleranna", "4711"),
            ("LATE_anon_x7Ab2_98765_a.json", "anon x7Ab2", "x7Ab2"),
        ];
        for (file, name, id) in files {
            let sender = Sender::of(file).unwrap();
            assert_eq!((&*sender.name, &*sender.id), (name, id));
            assert_eq!(sender.is_late, file.contains("LATE"));
        }
    }

    #[test]
    fn a_name_with_a_date_or_a_folder_of_numbers_is_nobodys() {
        for file in [
            "a.json",
            "lab_20260131_0930_x.json",
            "lab_2026_01_31_x.json",
            "week_3_1_labs/a.json",
        ] {
            assert_eq!(Sender::of(file), None, "{file}");
        }
        assert_eq!(
            without_copy_number("a (2).handin.json"),
            ("a.handin.json".into(), 2)
        );
    }
}
