//! Checks every name in `docs/claims.toml`, and writes `docs/assurance.md`.

mod claims;
mod page;
mod sources;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use sources::Sources;

fn root() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn claims() -> Result<String> {
    Ok(fs::read_to_string(root().join("docs/claims.toml"))?)
}

fn render(claims: &str) -> Result<String> {
    page::render(&toml::from_str(claims)?, &Sources::new(&root())?)
}

fn main() -> Result<()> {
    Ok(fs::write(root().join("docs/assurance.md"), render(&claims()?)?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_exists_and_the_page_is_current() {
        let page = fs::read_to_string(root().join("docs/assurance.md")).unwrap();
        assert!(render(&claims().unwrap()).unwrap() == page, "run `make assurance`");
    }

    #[test]
    fn a_wrong_name_of_any_kind_is_refused() {
        for (kind, name) in [
            ("tla", "Btc.Secre"),
            ("models", "l3-two-quorums"),
            ("mutants", "btc-fast"),
            ("witnesses", "nobody"),
            ("coq", "secre"),
            ("rust", "impl/kernel/src/voting.rs::may"),
            ("tests", "impl/kernel/src/voting.rs::may_vote"),
            ("replays", "btc-fast"),
            ("scripts", "scripts"),
        ] {
            let planted = format!("{}\n[[claim]]\n{kind} = [{name:?}]\n", claims().unwrap());
            assert!(render(&planted).unwrap_err().to_string().starts_with(name), "{kind}");
        }
    }

    #[test]
    fn a_theorem_that_no_claim_names_is_refused() {
        let error = render(&claims().unwrap().replace("\"lemma1\",", "")).unwrap_err();
        assert_eq!(error.to_string(), "lemma1: no claim names this theorem");
    }
}
