//! What a name such as `TOKEN_GITHUB`, `dbPw` or "Date of birth" says about its value.

use crate::mask::words::{is_in, segments};

/// Stems that mean a secret anywhere in a name.
pub const SECRET_STEMS: &str = "password passwort passwd passphrase passcode secret credential apikey \
    kennwort geheim zugangscode wachtwoord contraseña contrasena motdepasse senha hasło haslo heslo jelszó \
    jelszo lösenord salasana şifre sifre parola пароль 密码 密碼 密钥 パスワード 비밀번호 khẩu";
/// Words that mean a secret only as a whole word of a name.
pub const SECRET_WORDS: &str =
    "pass passe pw pwd psw pin cpin psk pat salt pepper otp totp cvv cvc mnemonic mdp clave";
pub const MAYBE_SECRET_WORDS: &str =
    "key auth sig signature cookie session sessionid sid code schlüssel";
pub const PERSON_WORDS: &str = "author authors creator committer maintainer fullname firstname lastname \
    surname realname vorname nachname 姓名 氏名";
pub const ACCOUNT_WORDS: &str =
    "user username role login logname owner benutzer benutzername netid uid";
pub const MACHINE_WORDS: &str = "host hostname computername server ssid essid userdomain";
pub const PHONE_WORDS: &str = "phone telephone tel telefon mobile handy fax whatsapp téléphone teléfono телефон 电话 手机 電話";
pub const NUMBER_WORDS: &str = "iban ssn passport matrikelnummer matrikel matriculation kontonummer konto \
    account acct card routing roll student tax insurance employee licence license dni nif cpf bsn 学号 학번 rekeningnummer studentnummer 学籍番号 身份证";
pub const BIRTH_WORDS: &str =
    "birth birthday birthdate dob born geburtsdatum geboren naissance nacimiento";
pub const ADDRESS_WORDS: &str = "address street adresse anschrift dirección";

/// The most words read of a name. A long value may be mistaken for one.
const MOST_WORDS: usize = 8;

/// With one of these, `key` is a secret.
const KEY_KINDS: &str = "access account activation admin api app auth client consumer deploy \
    encryption licence license master preshared private product content recovery service shared signing \
    subscription wifi";
/// After a keyword, these words name a property of the secret, as in `password_length`.
const ATTRIBUTES: &str = "age algorithm at attempts authentication budget button cache changed class \
    column cost count counts description dir enabled endpoint env error estimate expiration expires \
    expiry field file filename form format header helper hint id ids in index input kind label len \
    length lifetime limit list location manager match max message method min mode name names number \
    path pattern placeholder policy pos prefix prompt provider rate ref regex required reset rounds \
    scheme selector size source status store strength text time timeout title ttl type uri url usage \
    valid validator var variable version";
/// Before a keyword, these words name a count, a switch or a lookup, as in `has_password`.
const MODIFIERS: &str = "allow ask bos cls eos fetch find first get has is last load mask max min next \
    num pad primary public read render require sep show sort stop total unk use";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Secret,
    /// A secret, or a token in a tokenizer's sense.
    Token,
    /// A secret only if the value is not a word.
    MaybeSecret,
    Person,
    /// The name of a person or of anything else.
    Name,
    Account,
    Machine,
    /// The name of a wireless network, which may be any words.
    Network,
    Phone,
    Number,
    Birth,
    Address,
}

impl Meaning {
    pub fn of(name: &str) -> Option<Self> {
        let words: Vec<_> = segments(name)
            .take(MOST_WORDS)
            .map(str::to_lowercase)
            .collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        Self::of_secret(&words).or_else(|| Self::of_personal(&words))
    }

    fn of_secret(words: &[&str]) -> Option<Self> {
        let has = |list: &str, words: &[&str]| words.iter().any(|word| is_in(list, word));
        let is_secret = |word: &&str| {
            let has_stem = SECRET_STEMS.split(' ').any(|stem| word.contains(stem));
            let is_joined = word.ends_with("pass") && !is_in("bypass compass surpass", word);
            (has_stem && !word.starts_with("secretar"))
                || is_joined
                || is_in(SECRET_WORDS, word)
                || (*word == "key" && has(KEY_KINDS, words))
                || (is_in("phrase code codes", word)
                    && has("seed recovery backup wallet from", words))
        };
        let (at, meaning) = match words.iter().rposition(is_secret) {
            Some(at) => (at, Self::Secret),
            None => match words.iter().rposition(|word| word.ends_with("token")) {
                Some(at) => (at, Self::Token),
                None => return has(MAYBE_SECRET_WORDS, words).then_some(Self::MaybeSecret),
            },
        };
        let is_about_it = has(ATTRIBUTES, &words[at + 1..]) || has(MODIFIERS, &words[..at]);
        Some(if is_about_it {
            Self::MaybeSecret
        } else {
            meaning
        })
    }

    fn of_personal(words: &[&str]) -> Option<Self> {
        let (&last, earlier) = words.split_last()?;
        let previous = earlier.last().copied().unwrap_or_default();
        let is_numbered = is_in("number no nr num nummer id", last);
        let subject = if is_numbered { previous } else { last };
        let named = |list| is_in(list, last) || (last == "name" && is_in(list, previous));
        let kinds_of_name = "first last full given family real student customer patient";
        Some(match last {
            _ if named(PERSON_WORDS) => Self::Person,
            "name" if is_in(kinds_of_name, previous) => Self::Person,
            "user" | "by" if is_in("git authored off reviewed", previous) => Self::Person,
            _ if named(ACCOUNT_WORDS) => Self::Account,
            "ssid" | "essid" => Self::Network,
            _ if named(MACHINE_WORDS) => Self::Machine,
            "name" if is_in("computer machine device", previous) => Self::Machine,
            "name" | "student" => Self::Name,
            _ if is_in(PHONE_WORDS, subject) => Self::Phone,
            _ if is_in(NUMBER_WORDS, subject) => Self::Number,
            _ if words.iter().any(|word| is_in(BIRTH_WORDS, word)) => Self::Birth,
            _ if is_in(ADDRESS_WORDS, last) => Self::Address,
            _ => return None,
        })
    }
}
