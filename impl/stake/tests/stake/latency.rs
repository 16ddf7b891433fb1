//! Latency matrices, and the placement of validators.

use std::time::Duration;

use prefin_kernel::Party;
use prefin_stake::{LatencyMatrix, Placement};
use proptest::prelude::*;

use crate::stake_files::scraps;
use crate::{seeded, table};

const PLAIN: &str = "region,eu,us\neu,2,80.5\nus,90,4.001\n";

fn matrix(text: &str) -> LatencyMatrix {
    LatencyMatrix::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[test]
fn a_message_takes_exactly_half_the_round_trip_of_its_source() {
    let matrix = matrix(PLAIN);
    assert_eq!(matrix.regions(), ["eu", "us"]);
    let nanos =
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(a, b)| matrix.one_way(a, b).unwrap().as_nanos());
    assert_eq!(nanos, [1_000_000, 40_250_000, 45_000_000, 2_000_500]);
    assert_eq!(matrix.one_way(0, 2), None);
}

#[test]
fn every_spelling_gives_the_same_matrix() {
    for file in [
        "\u{feff},US,EU\r\neu,80.5,2\r\nus,4.001,90\r\n",
        "us,eu,region\n80.5,2,eu\n4.001,90,us\n",
        "region,eu,us,remarks\neu,2,80.5,\nus,90,4.001,new\n",
        "eu us\neu 2 80.5\nus 90 4.001\n",
        "from;eu;us;\neu;2;80,5;\nus;90;4,001;\n;;;\n",
        "Pings from US and EU regions\n\nfrom\teu\tus\neu\t2 ms\t0.0805s\nus\t90ms\t4001 µs\n",
        "Round trips in seconds,,\n,eu,us\neu,0.002,0.0805\nus,0.09,4.001e-3\n",
        "rtt_us,eu,us\neu,2000,80500\nus,90000,4001\n",
        "| rtt (ms) | eu | us |\n|---|---|---|\n| eu | 2 | 80.5 |\n| us | 90 | 4.001 |\n",
    ] {
        assert_eq!(matrix(file), matrix(PLAIN), "{file:?}");
    }
}

#[test]
fn a_doubtful_matrix_is_refused_with_its_line() {
    for (file, line, cause) in [
        (",a,b\na,1,\nb,3,4\n", 2, "from \"a\" to \"b\" is empty"),
        (",a,b\na,1,2\nb,3\n", 3, "from \"b\" to \"b\" is empty"),
        (",a,b\na,1,2\nb,-3,4\n", 3, "is negative"),
        (",a,b\na,1,n/a\nb,3,4\n", 2, "is not a number"),
        (",a,b\na,1,2,5\nb,3,4\n", 2, "expected 3 cells"),
        (",a,b\na,1,2\nb,3,1e999999999\n", 3, "limit"),
        (",a,b\na,1,2\nb,3,80500\n", 3, "check the unit"),
        (";a;b\na;1;1,234\nb;3;4\n", 2, "ambiguous"),
        (",a,b\na,1,2\nc,3,4\n", 3, "\"c\" has a row but no column"),
        (",a,b\na,1,2\n", 1, "\"b\" has a column but no row"),
        (",a,b\na,1,2\nA,3,4\n", 3, "two rows"),
        (",a,a\na,1,2\nb,3,4\n", 1, "two columns"),
        ("One-way delay,a\na,1\n", 1, "round trips"),
        ("In seconds\nms,a\na,1\n", 2, "two units"),
    ] {
        let error = LatencyMatrix::parse(file.as_bytes()).unwrap_err();
        assert!(
            error.line() == Some(line) && error.to_string().contains(cause),
            "{file:?}: {error}"
        );
    }
    let unnamed = LatencyMatrix::parse(b"1,2\n3,4\n").unwrap_err();
    assert!(unnamed.to_string().contains("names the destinations"));
}

#[test]
fn validators_take_the_regions_in_turn() {
    let placement = matrix(PLAIN).place(&table("5\n6\n7\n")).unwrap();
    assert_eq!([0, 1, 2].map(|party| placement.region(Party(party))), ["eu", "us", "eu"]);
    let from_first = [0, 1, 2].map(|party| placement.delay(Party(0), Party(party)));
    assert_eq!(from_first, [0, 40_250, 1_000].map(Duration::from_micros));
}

#[test]
fn a_region_column_places_every_validator_or_none() {
    let matrix = matrix(PLAIN);
    let placed = matrix.place(&table("stake,region\n1,US\n2,us\n4,eu\n")).unwrap();
    assert_eq!(Some(placed), Placement::new(&matrix, vec![1, 1, 0]));
    assert_eq!(Placement::new(&matrix, vec![2]), None);
    for (region, cause) in [("mars", "\"mars\""), ("", "validator 1 has no region")] {
        let error = matrix.place(&table(&format!("stake,region\n1,us\n2,{region}\n"))).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(5_000))]

    #[test]
    fn any_text_is_refused_or_gives_a_square_matrix(
        start in prop_oneof![Just(""), Just(",a\na,"), Just("a,b\na,1,")],
        rest in scraps(),
    ) {
        if let Ok(matrix) = LatencyMatrix::parse(format!("{start}{rest}").as_bytes()) {
            let last = matrix.regions().len() - 1;
            prop_assert!(matrix.one_way(last, last).is_some());
        }
    }
}
