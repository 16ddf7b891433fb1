//! Stake files as people have them, and as they get them wrong.

use prefin_stake::{DecimalMark, ReadError, ReadOptions, StakeTable};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{seeded, table};

fn amounts(table: &StakeTable) -> Vec<String> {
    table.committee().stakes().iter().map(|stake| table.amount(*stake)).collect()
}

fn refusal(text: &str) -> ReadError {
    match StakeTable::parse(text.as_bytes(), &ReadOptions::default()) {
        Ok(table) => panic!("{text:?} was read as {:?}", amounts(&table)),
        Err(error) => error,
    }
}

#[track_caller]
fn assert_refused(text: &str, line: Option<usize>, words: &str) {
    let error = refusal(text);
    assert!(error.line() == line && error.to_string().contains(words), "{text:?}: {error}");
}

fn read_with(text: &str, column: Option<&str>, mark: Option<DecimalMark>) -> Vec<String> {
    let mut options = ReadOptions::default();
    (options.column, options.decimal_mark) = (column.map(String::from), mark);
    amounts(&StakeTable::parse(text.as_bytes(), &options).unwrap())
}

#[test]
fn every_spelling_gives_the_same_stakes() {
    let files = [
        "1234567.5\n2000\n30\n",
        "\u{feff}1234567.50\r\n2000.0\r\n+30\r\n\r\n",
        "1.2345675e+6\r2E3\r300e-1",
        "1,234,567.5\n2,000\n30\n",
        "1.234.567,5\n2.000\n30\n",
        "1 234 567,5\n2 000\n30\n",
        "1\u{a0}234\u{a0}567.5\n2_000\n30\n",
        "1234567.5,\n2000,\n30,\n",
        "Voting power\n1'234'567.5\n2'000\n30\n",
        "# from the explorer, in May\n1234567.5\n# the rest\n2000\n30\n",
        "Validators of our chain, epoch 12\n\n1234567.5\n2000\n30\n",
        "Validators\n\"\"\n1234567.5\n2000\n30\n",
        "```\n1234567.5\n2000\n30\n```\n",
        "sep=,\n1234567.5\n2000\n30\n",
        "ash,1234567.5\nbeech,2000\ncedar,30\n",
        "Our validators,\n,\nash,1234567.5\nbeech,2000\ncedar,30\n",
        "ash 1234567.5\nbeech 2000\ncedar\t30\n",
        "name       stake\nOld Ash    1234567.5\nbeech      2000\ncedar      30\n",
        "name,stake\n\"Ash, Inc.\",\"1,234,567.5\"\nbeech,\"2,000\"\ncedar,30\n",
        "name, stake\n\"Ash\nand sons\", \"1,234,567.5\"\nbeech, 2000\n#1 Cedar, 30\n",
        "sep=;\nName;Stake (APT)\nAsh, Inc.;1234567,5\nbeech;2000\ncedar;30\n;\n",
        "Stake\t\t\nEpoch\t12\t\n\nrank\tstake\tfee\n1\t1234567.5\t5\n2\t2000\t5\n3\t30\t8\n",
        "| name | stake |\n|---|--:|\n| ash | 1234567.5 |\n| beech | 2000 |\n| cedar | 30 |\n",
        "#,holding\n1,1234567.5\n2,2000\n3,30\n",
        "name,stake\nash,1234567.5\nbeech,2000\ncedar,30\nTotal,1236597.5\n",
        "name,stake\nash,1234567.5\nbeech,2000\ncedar,30\n,1236597.5\n",
        "[1234567.5, \"2000\", 3e1]",
        r#"{"ash": 1234567.5, "beech": 2000, "cedar": 30}"#,
        "{\"stake\": 1234567.5}\n{\"stake\": 2000}\n{\"stake\": 30}\n",
        r#"{"result": {"validators": [{"power": "1234567.5"}, {"power": 2000}, {"power": 30}], "total": "3"}}"#,
    ];
    let expected = table(files[0]);
    assert_eq!(amounts(&expected), ["1234567.5", "2000", "30"]);
    for file in files {
        assert_eq!(table(file).committee(), expected.committee(), "{file:?}");
        assert_eq!(amounts(&table(file)), amounts(&expected), "{file:?}");
    }
}

#[test]
fn every_encoding_gives_the_same_names() {
    let text = "name,stake\nZoë,2\nash,1\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let files: [Vec<u8>; 5] = [
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        b"name,stake\nZo\xeb,2\nash,1\n".to_vec(),
    ];
    for bytes in files {
        let read = StakeTable::parse(&bytes, &ReadOptions::default()).unwrap();
        assert_eq!(read.validators(), table(text).validators());
    }
    assert_refused("PK\u{3}\u{4}", None, "save it as CSV");
}

#[test]
fn no_digit_is_lost() {
    let digits = ["36893488147419103233", "0.000000000000000001", "0"];
    assert_eq!(amounts(&table(&digits.join("\n"))), digits);
    assert_eq!(amounts(&table(&format!("[{}]", digits.join(",")))), digits);
    assert_eq!(amounts(&table("1.0349e+17")), ["103490000000000000"]);
}

#[test]
fn a_bad_value_is_refused_with_its_line() {
    for (value, cause) in [
        ("-5", "is negative"),
        ("NaN", "is not a number"),
        ("12x", "is not a number"),
        ("1.2.3", "is not a number"),
        ("1e999999999", "limit"),
        ("1e-999999999", "limit"),
        ("1e99999999999999999999", "limit"),
        ("\"\"", "is empty"),
    ] {
        assert_refused(&format!("10\n\n{value}\n30\n"), Some(3), cause);
        assert_refused(&format!("name,stake\r\na,1\r\n\r\nb,{value}\r\nc,3\r\n"), Some(4), cause);
    }
    assert_refused("[1,\n2,\nnull]", Some(3), "is empty");
    assert_refused("[1,\n2,\n]", Some(3), "invalid JSON");
    assert_refused("// stakes\n[1, 2]", Some(1), "invalid JSON");
}

#[test]
fn a_damaged_first_row_is_not_taken_for_a_title() {
    for file in
        ["n/a\n2\n3\n", "about 10\n2\n3\n", "1O\n2\n3\n", "a,\nb,2\nc,3\n", "a,#REF!\nb,2\nc,3"]
    {
        assert_refused(file, Some(1), "if this line is a title");
    }
}

#[test]
fn an_ambiguous_number_is_settled_only_by_the_user() {
    for file in ["stake\n1,234\n50\n", "stake\n1.234\n50\n", "stake\n1.234.567\n50\n"] {
        assert_refused(file, Some(2), "--decimal-mark");
    }
    assert_eq!(read_with("1,234\n50\n", None, Some(DecimalMark::Point)), ["1234", "50"]);
    assert_eq!(read_with("1,234\n50\n", None, Some(DecimalMark::Comma)), ["1.234", "50"]);
    assert_refused("name;stake\na;1.5\nb;2,5\n", Some(3), "line 2");

    let number_or_columns = "1,234\n2,567\n";
    assert_refused(number_or_columns, Some(1), "one number or 2 columns");
    assert_eq!(read_with(number_or_columns, Some("2"), None), ["234", "567"]);
    assert_eq!(read_with(number_or_columns, None, Some(DecimalMark::Point)), ["1234", "2567"]);
    assert_eq!(amounts(&table(&format!("id,stake\n{number_or_columns}"))), ["234", "567"]);
}

#[test]
fn an_ambiguous_column_is_settled_only_by_the_user() {
    let file = "name,stake,voting power,own\na,10,1,5\nb,20,2,6\n";
    assert_refused(file, None, "--column");
    assert_eq!(read_with(file, Some("Voting_Power"), None), ["1", "2"]);
    assert_eq!(read_with(file, Some("4"), None), ["5", "6"]);
    assert_refused("a;10;1\nb;20;2\n", None, "--column");
    assert_refused("name,fee,bond\na,5,n/a\nb,6,n/a\nc,7,9\n", None, "--column");
    assert_refused(r#"[{"name": "a", "fee": 5}]"#, Some(1), "--column");
    assert_eq!(read_with(r#"[{"name": "a", "own": 5}]"#, Some("own"), None), ["5"]);
}

#[test]
fn no_validator_is_lost_or_counted_twice() {
    assert_refused("name,stake\na,1,234\nb,5\nc,6\n", Some(2), "expected 2 cells");
    assert_refused("stake,name\n1,a\n2,\"b\n3,c\n4,d\n", Some(3), "quote");
    assert_refused("a,1\nb,2\nname,stake\nc,3\n", Some(3), "not a number");
    assert_refused("name,stake\na,1\n# b,2\nc,3\n", Some(3), "remark");
    assert_refused("address,stake\n0xAB,1\n0xcd,2\nab,3\n", Some(4), "also on line 2");
    assert_refused("name,stake\na,1\nb,2\nTotal,4\n", Some(4), "called a total");
    assert_refused("name,stake\na,1\nSubtotal,1\nb,4\n", Some(3), "called a total");
    assert_refused(r#"[{"stake": 1, "stake": 2}]"#, Some(1), "twice");
}

#[test]
fn whatever_is_left_out_or_doubtful_gets_a_note() {
    for (file, size, note) in [
        ("name,stake\na,1\nb,2\nTotal,3\n", 2, "line 4 is the total"),
        ("1\n2\n4\n7\n", 4, "equals the sum"),
        ("name,stake\na,1\nb,5\nA,2\n", 3, "lines 2 and 4"),
        ("Our chain\n1\n5\n", 2, "taken for a heading"),
        ("1\n\n5\n", 2, "line 2"),
        ("1,000\n5,000\n", 2, "the same plan"),
        (r#"{"current": [{"stake": 1}], "delinquent": [{"stake": 2}]}"#, 2, "1 delinquent"),
        (r#"[{"tokens": "1", "jailed": true}]"#, 1, "1 jailed"),
    ] {
        let read = table(file);
        assert_eq!(read.committee().size(), size, "{file:?}");
        assert!(matches!(read.notes(), [only] if only.contains(note)), "{:?}", read.notes());
    }
}

#[test]
fn one_page_is_not_the_whole_list() {
    for paging in [
        r#""count": "1", "total": "2""#,
        r#""pagination": {"next_key": "Ag==", "total": "0"}"#,
        r#""pagination": {"next_key": null, "total": "2"}"#,
        r#""hasNextPage": true"#,
    ] {
        let file = format!(r#"{{"result": {{"validators": [{{"power": 1}}], {paging}}}}}"#);
        assert_refused(&file, Some(1), "one page");
    }
    assert_refused(r#"{"jsonrpc": "2.0", "error": {"code": -32603}}"#, Some(1), "node's error");
}

#[test]
fn names_keys_and_regions_are_kept() {
    let json =
        r#"[{"name": "ash", "pub_key": {"type": "t", "value": "K"}, "power": 1, "region": "eu"}]"#;
    for file in ["Region,Public key,Stake,Moniker\neu,K,1,ash\n", json] {
        let validator = table(file).validators()[0].clone();
        let labels = [validator.name, validator.key, validator.region].map(Option::unwrap);
        assert_eq!(labels, ["ash", "K", "eu"]);
    }
}

#[test]
fn empty_and_oversized_files_are_refused() {
    assert_refused(" \n", None, "empty");
    assert_refused("name,stake\n", None, "no validators");
    assert_refused("[]", None, "no validators");
    assert_refused("0\n0\n", None, "no validator has any stake");
    assert_refused("8e37\n8e37\n", None, "2^126");
    assert_refused("1e30\n1e-30\n", Some(1), "2^126");
    assert_refused(&"1\n".repeat(1_100_000), None, "limit");
    assert_refused(&"1;".repeat(3_000), Some(1), "at most 2000 columns");
}

/// Texts made of the pieces that the readers treat specially.
pub fn scraps() -> impl Strategy<Value = String> {
    let pieces = "1¦0¦234¦.¦,¦,¦;¦|¦\t¦ ¦\n¦\n¦\"¦#¦-¦e¦é¦a¦b¦ms¦stake¦Total¦sep=¦[¦]¦{¦}¦:¦---";
    vec(select(pieces.split('¦').collect::<Vec<_>>()), 0..24).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(seeded(5_000))]

    #[test]
    fn any_text_is_read_or_refused_within_its_lines(text in scraps()) {
        match StakeTable::parse(text.as_bytes(), &ReadOptions::default()) {
            Ok(read) => prop_assert_eq!(read.validators().len(), read.committee().size()),
            Err(error) => prop_assert!(error.line() <= Some(text.lines().count() + 1), "{error}"),
        }
    }
}
