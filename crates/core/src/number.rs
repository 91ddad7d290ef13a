//! The one parser for the numbers that people type.

/// Far above any window, and exact in the UI's floating point.
const LARGEST: u64 = 1_000_000_000_000;
/// Signs that only ever separate thousands.
const SPACES: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '_', '\'', '’'];

/// A whole number from `least` to `most`. A failure gives the cause and the remedy.
pub fn parse_within(text: &str, least: u64, most: Option<u64>) -> Result<u64, String> {
    let is_negative = text
        .trim()
        .strip_prefix(['-', '−'])
        .is_some_and(|it| parse(it).is_ok());
    let number = (!is_negative).then(|| parse(text)).transpose()?;
    let within = number.filter(|it| (least..=most.unwrap_or(LARGEST)).contains(it));
    within.ok_or_else(|| match most {
        Some(most) => format!("Give a number from {least} to {most}."),
        None => format!("Give a whole number, {least} or more."),
    })
}

/// Reads `8000`, `8,000`, `8.000`, `8 000`, `8k` and `1,5k`. As the number is whole, a comma or a
/// point before three digits separates thousands.
pub fn parse(text: &str) -> Result<u64, String> {
    let typed = text.trim();
    let lower_case = typed.to_lowercase();
    let bare = lower_case.trim_start_matches(['+', '≈', '~', ' ']);
    let bare = bare.trim_end_matches("tokens").trim_end();
    let (digits, zeros) = match bare.strip_suffix(['k', 'm']) {
        Some(digits) if bare.ends_with('k') => (digits.trim_end(), 3),
        Some(digits) => (digits.trim_end(), 6),
        None => (bare, 0),
    };
    let is_allowed = |c: char| c.is_ascii_digit() || ".,".contains(c) || SPACES.contains(&c);
    if !digits.chars().all(is_allowed) || !digits.contains(|c: char| c.is_ascii_digit()) {
        return Err(format!(
            "“{typed}” is not a whole number. Give one such as 8000, 8,000 or 8k."
        ));
    }
    let number = match (grouped(digits, zeros), decimal(digits, zeros)) {
        (Some(large), Some(small)) if large != small => {
            return Err(format!(
                "“{typed}” could mean {small} or {large}. Type the one that you mean."
            ));
        }
        (Some(number), _) | (None, Some(number)) => number,
        (None, None) => {
            return Err(format!(
                "“{typed}” is neither a whole number nor in groups of three digits. Type it without separators, such as 8000."
            ));
        }
    };
    let too_large = || format!("“{typed}” is too large. Give at most {LARGEST}.");
    let number = number.parse().ok().filter(|number| *number <= LARGEST);
    number.ok_or_else(too_large)
}

/// Reads what [`parse`] does, and also `0.5`, `2,5`, `45%`, `$0.12` and `call 7`.
pub fn parse_amount(text: &str) -> Result<f64, String> {
    let lower_case = text.trim().to_lowercase();
    let words = [
        "calls", "call", "tokens", "percent", "%", "$", "≈", "~", "≥", "<", "±",
    ];
    let bare = words
        .iter()
        .fold(lower_case.clone(), |rest, word| rest.replace(word, ""));
    let bare = bare.trim();
    let is_plain = |c: char| c.is_ascii_digit() || ".,".contains(c);
    let fraction = bare.replace(',', ".").parse::<f64>().ok();
    let fraction = fraction.filter(|it| bare.chars().all(is_plain) && *it <= LARGEST as f64);
    // Dollars and percentages have decimals more often than thousands.
    let has_decimals = lower_case.contains(['$', '%']) && bare.contains('.');
    match (parse(bare), fraction) {
        (_, Some(fraction)) if has_decimals => Ok(fraction),
        (Ok(whole), _) => Ok(whole as f64),
        (Err(_), Some(fraction)) => Ok(fraction),
        (Err(fault), None) if bare.starts_with(|c: char| c.is_ascii_digit()) => Err(fault),
        (Err(_), None) => Err(format!(
            "“{}” is not a number. Give one such as 8000, 8k or 2.5.",
            text.trim()
        )),
    }
}

/// The bare digits, if one kind of separator divides the number into thousands, or into India's lakhs.
fn grouped(digits: &str, zeros: usize) -> Option<String> {
    let separator = digits.chars().find(|c| !c.is_ascii_digit());
    let groups: Vec<_> = digits.split(separator.unwrap_or(',')).collect();
    let is_valid = match &groups[..] {
        [_] => true,
        [first, middle @ .., last] => {
            let all_have = |length| middle.iter().all(|group| group.len() == length);
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && (all_have(3) || (all_have(2) && separator == Some(',')))
                && last.len() == 3
        }
        [] => false,
    };
    let joined = groups.concat() + &"0".repeat(zeros);
    (is_valid && joined.bytes().all(|byte| byte.is_ascii_digit())).then_some(joined)
}

/// The bare digits, if the last point or comma is a decimal one and the value is whole.
fn decimal(digits: &str, zeros: usize) -> Option<String> {
    let at = digits.rfind(['.', ','])?;
    let (whole, fraction) = (&digits[..at], digits[at + 1..].trim_end_matches('0'));
    let is_plain = fraction.bytes().all(|byte| byte.is_ascii_digit());
    // `8,00` is more likely 8,000 with a digit missing than eight.
    if zeros == 0 || !is_plain || whole.contains(&digits[at..=at]) {
        return None;
    }
    let padding = "0".repeat(zeros.checked_sub(fraction.len())?);
    Some([&grouped(whole, 0)?, fraction, &padding].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_may_have_decimals_and_a_unit() {
        let spellings = [
            ("1,250|1.250|≈1,250 tokens|1.25k|$1,250", 1250.0),
            ("2.5|2,5|2.50|2,5 %|$2.500", 2.5),
            ("0.125|0,125|≈$0.125|.125", 0.125),
            ("7|Call 7|7 calls|±7%", 7.0),
        ];
        for (texts, number) in spellings {
            for text in texts.split('|') {
                assert_eq!(parse_amount(text), Ok(number), "{text}");
            }
        }
        for text in ["", "many", "1e9", "inf", "NaN", "-3", "1.2.3", "3 or 4"] {
            assert!(parse_amount(text).is_err(), "{text}");
        }
    }

    #[test]
    fn every_usual_spelling_gives_what_was_meant() {
        let spellings = [
            (
                "8000| 8000 |8,000|8.000|8 000|8\u{202f}000|8'000|8_000",
                8000,
            ),
            ("8k|8K|8 k|+8000|≈8,000|8000 tokens|8.0k|08000", 8000),
            ("10.000|10,000|10k", 10_000),
            ("1,500|1.500|1.5k|1,5k|1.50k", 1500),
            ("1.500.000|1,500,000|15,00,000|1.5m|1,5M|1 500k", 1_500_000),
            ("0.5k|.5k|500", 500),
            ("0", 0),
        ];
        for (texts, number) in spellings {
            for text in texts.split('|') {
                assert_eq!(parse(text), Ok(number), "{text}");
            }
        }
    }

    #[test]
    fn anything_else_gets_a_message_that_quotes_it() {
        let texts =
            "|k|1.5|8,00|0.500|1,000.5|1.000,000|12 34|-5|1e4|8kk|1.2345k|eight|8%|2000000m";
        for text in texts.split('|') {
            assert!(parse(text).unwrap_err().contains(text), "{text}");
        }
        assert!(parse("1.500k").unwrap_err().contains("1500 or 1500000"));
    }

    #[test]
    fn a_range_is_named() {
        assert_eq!(parse_within("3", 1, Some(3)), Ok(3));
        assert!(
            parse_within("4", 1, Some(3))
                .unwrap_err()
                .contains("1 to 3")
        );
        assert!(
            parse_within("0", 1, None)
                .unwrap_err()
                .contains("1 or more")
        );
    }
}
