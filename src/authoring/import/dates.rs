//! Bands that a spreadsheet turned into dates: `1-2` saved as `02-Jan`, `2026-01-02` or day 46024.

use calamine::{ExcelDateTime, ExcelDateTimeType};

use super::findings::Findings;
use super::{bands, pattern};
use crate::base::band::Band;
use crate::base::escape::MONTHS;

/// The bands that may have been typed, if `text` is a date.
pub fn readings(text: &str) -> Option<Vec<Band>> {
    let date = pattern!(concat!(
        r"^([0-9]{1,4}|\pL{3,9})(?:[-/ ]|\. ?)([0-9]{1,4}|\pL{3,9})\.?",
        r"(?:(?:[-/. ]|, )([0-9]{2,4}|[0-9]))?",
        r"(?:[ T]0?0:00(?::00)?)?$",
    ));
    let found = date.captures(text)?;
    let parts: Vec<&str> = found.iter().skip(1).flatten().map(|part| part.as_str()).collect();
    let value = |part: &&str| part.parse::<i64>().ok().or_else(|| month(part));
    let numbers: Vec<i64> = parts.iter().map(value).collect::<Option<_>>()?;
    let named = parts.iter().filter(|part| part.starts_with(char::is_alphabetic)).count();
    let (a, b, year) = match numbers[..] {
        [a, b] if named == 1 && parts[0].starts_with(char::is_alphabetic) => (a, b, Some((a, b))),
        [a, b] if named == 1 => (a, b, None),
        [year, a, b] | [a, b, year] if a <= 31 && b <= 31 && named < 2 => {
            (a, b, (a.min(b) == 1).then_some((a.max(b), year)))
        }
        _ => return None,
    };
    // `11-35` has no day in it, so it becomes the first of November 1935.
    let of_year = year.map(|(month, year)| (month, (year + 99) % 100 + 1));
    let (low, high) = (a.min(b), a.max(b));
    let of_day = (low > 0 && high <= 31).then_some((low, high));
    let mut pairs: Vec<_> =
        of_day.into_iter().chain(of_year).filter(|(low, high)| low < high).collect();
    pairs.dedup();
    Some(pairs.into_iter().map(|(low, high)| Band::between(low, high)).collect())
}

fn month(word: &str) -> Option<i64> {
    let word = word.to_lowercase();
    let is_month =
        pattern!("^(...|sept|.*uary|march|april|june|july|august|.*ber)$").is_match(&word);
    MONTHS
        .iter()
        .zip(1..)
        .find(|(month, _)| is_month && word.starts_with(**month))
        .map(|(_, number)| number)
}

pub fn spelled(date: &ExcelDateTime) -> String {
    let (year, month, day, ..) = date.to_ymd_hms_milli();
    format!("{year}-{month:02}-{day:02}")
}

/// The band of each cell of a range column, given with its line. A date is read as its neighbours
/// allow.
pub fn recover(column: &[(usize, &str)], findings: &mut Findings) -> Vec<Option<Band>> {
    let mut read: Vec<Option<Band>> = column.iter().map(|(_, text)| bands::read(text)).collect();
    let is_day = |band: &Band| band.size() == 1 && (36_526..60_000).contains(&band.low());
    let is_small = read.iter().flatten().all(|band| is_day(band) || bands::ends(band).1 <= 1000)
        && read.iter().flatten().any(|band| !is_day(band));
    let dates = column.iter().zip(&read).map(|((_, text), band)| match band {
        Some(day) if is_small && is_day(day) => readings(&spelled(&ExcelDateTime::new(
            day.low() as f64,
            ExcelDateTimeType::DateTime,
            false,
        ))),
        Some(_) => None,
        None => readings(text),
    });
    let dates: Vec<Option<Vec<Band>>> = dates.collect();
    let keyed: Vec<usize> =
        (0..column.len()).filter(|&at| read[at].is_some() || dates[at].is_some()).collect();
    for (place, &at) in keyed.iter().enumerate() {
        let Some(readings) = &dates[at] else { continue };
        let before = place.checked_sub(1).and_then(|place| read[keyed[place]].as_ref());
        let after = keyed
            .get(place + 1)
            .map(|&next| dates[next].as_deref().unwrap_or(read[next].as_slice()));
        let fits = |band: &&Band| {
            before.is_none_or(|before| bands::follows(before.high(), band))
                && after
                    .is_none_or(|after| after.iter().any(|next| bands::follows(band.high(), next)))
        };
        let (line, text) = column[at];
        let fitting: Vec<Band> = readings.iter().filter(fits).cloned().collect();
        read[at] = match &fitting[..] {
            [only] if keyed.len() > 1 => {
                findings.repaired(
                    line,
                    format!("`{text}` is a band that a spreadsheet made a date; read as {only}"),
                );
                Some(only.clone())
            }
            _ => {
                let message = format!(
                    "`{text}` is a date: a spreadsheet has changed this band, and the rows around \
                     it do not show what it was"
                );
                findings.error(
                    line,
                    message,
                    "Format the column as text, and type the band again.",
                );
                None
            }
        };
    }
    read
}
