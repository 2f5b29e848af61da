use std::fmt::Debug;
use std::str::FromStr;

use metasched::Error;
use metasched::model::units::{Count, Decimal, Instructions, Megabytes, Mips, Money, Power, Price, Rate, Seconds};

fn assert_reads<T: FromStr<Err = Error> + Debug + PartialEq>(expected: T, spellings: &[&str]) {
    for text in spellings {
        assert_eq!(text.parse::<T>().as_ref(), Ok(&expected), "{text}");
    }
}

fn assert_refused<T: FromStr<Err = Error> + Debug>(spellings: &[&str]) {
    for text in spellings {
        assert!(text.parse::<T>().is_err(), "{text} gave {:?}", text.parse::<T>());
    }
}

#[test]
fn durations() {
    let spellings =
        ["5400", "5.4e3 s", "90min", "90 Minutes", "1.5 h", "1,5 h", "1h30m", "1 h 30 min", "01:30:00", "PT1H30M"];
    assert_reads(Seconds(5400.0), &spellings);
    assert_reads(Seconds(93_600.5), &["1-02:00:00.5", "1 days 02:00:00.500", "1 day, 2:00:00.5", "P1DT2H0.5S"]);
    assert_reads(Seconds(0.003), &["3 ms", "3000 µs", ".003"]);
    assert_refused::<Seconds>(&[
        "", "-1", "-1 s", "NaN", "inf", "1e999", "1e308 d", "5:30", "1h30", "P1M", "3 GB", "s", "$5",
    ]);
}

#[test]
fn sizes_count_bytes_and_rates_tell_bits_from_bytes() {
    assert_reads(Megabytes(2000.0), &["2000", "2 GB", "2gb", "2G", "16 Gbit", "2e9 bytes", "2 gigabytes"]);
    assert_reads(Megabytes(1073.741824), &["1 GiB", "1Gi", "1024 MiB"]);
    assert_reads(
        Rate(125.0),
        &["125", "1 Gb/s", "1Gbps", "1000 mbps", "1 Gbit/s", "125 MB/s", "125 MBps", "7.5 GB/min"],
    );
    assert_refused::<Rate>(&["1 gb/s", "1 GB", "1 GBPS"]);
}

#[test]
fn other_quantities() {
    assert_reads(Instructions(4000.0), &["4000 MI", "4 GI", "4_000"]);
    assert_reads(Mips(2500.0), &["2500 MIPS", "2.5 GIPS"]);
    assert_reads(Money(3.5), &["$3.50", "3.5 USD", "3,50 €"]);
    assert_reads(Price(30.0), &["$30/h", "0.5/min", "720 $/day", "30 per hour"]);
    assert_reads(Power(250.0), &["250W", "0.25 kW"]);
    assert_reads(Count(100_000), &["1e5", "100_000", "100k", "100 000", "100000.0"]);
    assert_reads(Count(u64::MAX), &["18446744073709551615"]);
    assert_refused::<Count>(&["1.5", "-3", "1e30"]);
}

#[test]
fn marks_in_numbers() {
    for text in
        ["1,234,567.5", "1.234.567,5", "1 234 567,5", "1'234'567.5", "12,34,567.5", "+1.2345675E6", "1,2345675e6"]
    {
        assert_eq!(Decimal::Unknown.parse(text), Ok(1_234_567.5), "{text}");
    }
    assert_eq!(Decimal::Unknown.parse("0,125"), Ok(0.125));
    assert_eq!(Decimal::Unknown.parse("−2"), Ok(-2.0));
    assert!(Decimal::Unknown.parse("1,250").unwrap_err().message().contains("ambiguous"));
    assert!(Decimal::LikelyComma.parse("1.250").unwrap_err().message().contains("ambiguous"));
    for text in ["1,2,3", "1 2", "1.2.3", "--1", ".", "0x10"] {
        assert!(Decimal::Point.parse(text).is_err(), "{text}");
    }
}
