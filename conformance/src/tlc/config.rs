//! The little that the driver must know of a TLC configuration.

const KEYWORDS: [&str; 18] = [
    "ACTION_CONSTRAINT",
    "ACTION_CONSTRAINTS",
    "ALIAS",
    "CHECK_DEADLOCK",
    "CONSTANT",
    "CONSTANTS",
    "CONSTRAINT",
    "CONSTRAINTS",
    "INIT",
    "INVARIANT",
    "INVARIANTS",
    "NEXT",
    "POSTCONDITION",
    "PROPERTIES",
    "PROPERTY",
    "SPECIFICATION",
    "SYMMETRY",
    "VIEW",
];

/// What a configuration asks TLC to check.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Config {
    pub invariants: Vec<String>,
    pub properties: Vec<String>,
    pub symmetry: bool,
}

impl Config {
    pub fn read(text: &str) -> Self {
        let mut config = Self::default();
        let mut section = "";
        let text = without_comments_and_strings(text);
        for word in text.split_whitespace() {
            match section {
                _ if KEYWORDS.contains(&word) => section = word,
                "INVARIANT" | "INVARIANTS" => config.invariants.push(word.to_owned()),
                "PROPERTY" | "PROPERTIES" => config.properties.push(word.to_owned()),
                "SYMMETRY" => config.symmetry = true,
                _ => {}
            }
        }
        config
    }
}

fn without_comments_and_strings(text: &str) -> String {
    let mut kept = String::new();
    let mut chars = text.chars().peekable();
    let mut depth = 0_usize;
    while let Some(c) = chars.next() {
        match c {
            '(' if chars.next_if_eq(&'*').is_some() => depth += 1,
            '*' if depth > 0 && chars.next_if_eq(&')').is_some() => depth -= 1,
            _ if depth > 0 => {}
            '\\' if chars.next_if_eq(&'*').is_some() => _ = chars.find(|&c| c == '\n'),
            '"' => _ = chars.find(|&c| c == '"'),
            _ => {
                kept.push(c);
                continue;
            }
        }
        kept.push(' ');
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_comments_and_strings_do_not_count() {
        let config = Config::read(
            "CONSTANT Name = \"a PROPERTY b\" \\* SYMMETRY Perms\n\
             INVARIANTS A (* B (* C *) D *) E\nPROPERTY\n  Live\nCHECK_DEADLOCK FALSE",
        );
        assert_eq!(config.invariants, ["A", "E"]);
        assert_eq!(config.properties, ["Live"]);
        assert!(!config.symmetry);
        assert!(Config::read("SYMMETRY Perms").symmetry);
    }
}
