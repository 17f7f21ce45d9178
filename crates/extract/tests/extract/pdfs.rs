use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabreel_extract::records::{Choice, Chosen, Collection, choose_in_document};
use tabreel_extract::{Error, Input, PageType, load};

use crate::input::read;

const TEXT: &str = "BT /F 12 Tf 50 700 Td (The *tide* rises) Tj 0 -14 Td (twice a day.) Tj ET";
const SCAN: &str = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q ";
const HEADER: &str = "Date|Payee|Paid in|Paid out";
const HEAD: &str = "| Date | Payee | Paid in | Paid out |\n| --- | --- | --- | --- |\n";

/// A PDF with a page for each content stream. The font `F` is plain, `B` is bold, and `X` has no character map.
fn pdf(streams: &[&str]) -> Vec<u8> {
    let streams: Vec<_> = streams.iter().map(|it| ("", it.as_bytes())).collect();
    pdf_with("", &streams)
}

/// `extra` is in each page's dictionary, and each stream comes with more for its own.
fn pdf_with(extra: &str, streams: &[(&str, &[u8])]) -> Vec<u8> {
    let kids: String = (0..streams.len()).map(|page| format!("{} 0 R ", 4 + page * 2)).collect();
    let mut objects: Vec<Vec<u8>> = vec![
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", streams.len()).into(),
        "<</Title(Tide tables)/Author(Ada Shore)/CreationDate(D:20240503120000Z)>>".into(),
    ];
    let fonts = "/F<</Subtype/Type1/BaseFont/Helvetica>>/B<</Subtype/Type1/BaseFont/Helvetica-Bold>>\
        /X<</Subtype/Type0/BaseFont/Own/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/Own>>]>>";
    for (entries, stream) in streams {
        let contents = objects.len() + 2;
        objects.push(format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {contents} 0 R/Resources<</Font<<{fonts}>>/XObject<</Self {contents} 0 R>>>>{extra}>>").into());
        let head = format!("<</Length {}{entries}>>\nstream\n", stream.len());
        objects.push([head.as_bytes(), stream, b"\nendstream"].concat());
    }
    let (mut file, mut index) = (b"%PDF-1.4\n".to_vec(), String::new());
    for (number, object) in (1..).zip(&objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 1, file.len());
    file.extend(format!("xref\n0 {size}\n0000000000 65535 f \n{index}trailer\n<</Size {size}/Root 1 0 R/Info 3 0 R>>\nstartxref\n{start}\n%%EOF").bytes());
    file
}

fn at(x: f64, y: f64, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

/// Lines 12 points apart, with `|` between cells. Amounts are set right, clear of their headers.
fn lines(top: f64, rows: &[&str]) -> String {
    let cell = |y: f64, (column, text): (usize, &str)| match text.parse::<f64>() {
        Ok(_) if column > 1 => {
            at(180.0 + 100.0 * column as f64 - 5.56 * text.len() as f64, y, text)
        }
        _ => at([50.0, 110.0, 290.0, 390.0][column], y, text),
    };
    let rows = rows.iter().zip((0..).map(|row| top - 12.0 * f64::from(row)));
    rows.flat_map(|(row, y)| row.split('|').enumerate().map(move |it| cell(y, it))).collect()
}

fn content(pages: &[&str]) -> String {
    let document = read(&pdf(pages)).unwrap();
    assert_eq!(document.warnings, []);
    document.content
}

fn warning(file: &[u8]) -> (String, String) {
    let document = read(file).unwrap();
    assert!(document.warnings.len() == 1 && document.warnings[0].incomplete, "{document:?}");
    (document.content, document.warnings[0].message.clone())
}

fn chosen(pages: &[&str]) -> Chosen {
    let Ok(Input::Other(file)) = load(&pdf(pages), None, None) else { panic!() };
    let (page, missing) = file.into_tree().unwrap();
    choose_in_document(&page, Choice::Main, missing)
}

/// The main table's rows, with `|` between cells, and how many other lists there are.
fn records(pages: &[&str]) -> (Vec<String>, usize) {
    let (Chosen { list, others, .. }, mut all) = (chosen(pages), Collection::default());
    let (_, rows) = list.unwrap();
    assert_eq!(rows.warnings, []);
    all.add(rows);
    let found = all.finish(&[]);
    ([found.columns].into_iter().chain(found.rows).map(|row| row.join("|")).collect(), others.len())
}

fn bold(size: u8, x: f64, y: f64, text: &str) -> String {
    at(x, y, text).replace("/F 10", &format!("/B {size}"))
}

/// As [`lines`], under a bold header.
fn table(top: f64, rows: &[&str]) -> String {
    lines(top + 18.0, &rows[..1]).replace("/F", "/B") + &lines(top, &rows[1..])
}

/// A grey picture over a third of the page.
fn picture(is_dark: impl Fn(usize, usize) -> bool) -> String {
    let pixel = |at: usize| if is_dark(at % 150, at / 150) { '!' } else { '\u{f0}' };
    let pixels: String = (0..150 * 100).map(pixel).collect();
    format!("q 500 0 0 330 50 200 cm BI /W 150 /H 100 /BPC 8 /CS /G ID {pixels} EI Q ")
}

#[test]
fn a_pdf_gives_its_text_and_metadata() {
    let document = read(&pdf(&[TEXT, "", "BT /F 12 Tf 50 700 Td (Page two.) Tj ET"])).unwrap();
    assert_eq!(document.content, "The \\*tide\\* rises twice a day.\n\nPage two.");
    assert_eq!(
        [document.title, document.author, document.published].map(Option::unwrap),
        ["Tide tables", "Ada Shore", "2024-05-03"]
    );
    assert_eq!((document.page_type, document.warnings), (PageType::Pdf, vec![]));
}

#[test]
fn an_amount_stays_in_its_column_however_the_page_is_drawn() {
    let page = lines(700.0, &[HEADER, "1 May|Acme|500.00|", "2 May|Bolt||500.00"]);
    let backwards: String = page.split_inclusive('\n').rev().collect();
    let turned = format!("0 1 -1 0 790 0 cm {page}");
    let twice = format!("{page} 1 0 0 1 0.3 0 cm {page}");
    for page in [page, backwards, turned, twice] {
        assert_eq!(
            content(&[&page]),
            HEAD.to_owned() + "| 1 May | Acme | 500.00 |  |\n| 2 May | Bolt |  | 500.00 |"
        );
    }
}

#[test]
fn wrapped_cells_stay_in_their_rows() {
    let top = [
        "1 May|Acme Tools|5.00|",
        "|Pier Road",
        "|Bolt||6.00",
        "2 May|Cove Cafe||7.00",
        "|North Quay",
    ];
    let bottom = [
        "|Acme Tools",
        "1 May|Pier Road|5.00|",
        "|Bolt||6.00",
        "|Cove Cafe",
        "2 May|North Quay||7.00",
    ];
    let both = [
        "1 May|Acme Tools",
        "|Pier Road|5.00|",
        "|Bolt||6.00",
        "2 May|Cove Cafe",
        "|North Quay||7.00",
    ];
    for rows in [top, bottom, both] {
        let page = lines(714.0, &[HEADER]) + &lines(700.0, &rows);
        let wanted = [
            HEADER,
            "1 May|Acme Tools Pier Road|5.00|",
            "|Bolt||6.00",
            "2 May|Cove Cafe North Quay||7.00",
        ];
        assert_eq!(records(&[&page]).0, wanted, "{rows:?}");
    }
}

#[test]
fn rules_part_rows_that_nothing_else_does() {
    let rules: String = [697, 673, 649].map(|y| format!("45 {y} 450 0.5 re f ")).concat();
    let rows = [HEADER, "1 May|Acme|5.00|", "|Pier Road", "|Cove Cafe", "2 May|North Quay||7.00"];
    let wanted = [HEADER, "1 May|Acme Pier Road|5.00|", "2 May|Cove Cafe North Quay||7.00"];
    assert_eq!(records(&[&(rules + &lines(700.0, &rows))]).0, wanted);
}

#[test]
fn a_table_goes_on_over_pages_past_their_margins() {
    let margins =
        |page| at(50.0, 780.0, "Saltby Mutual") + &at(280.0, 30.0, &format!("Page {page} of 3"));
    let first = margins(1)
        + &lines(
            120.0,
            &[HEADER, "1 May|Acme||5.00", "2 May|Bolt||16.00", "|Carried forward||21.00"],
        );
    let second = margins(2) + &lines(740.0, &[HEADER, "3 May|Cove|7.00|", "4 May|Dune||8.00"]);
    let third =
        margins(3) + &lines(740.0, &["|Insurance", "5 May|Eel|9.00|", "|Total|16.00|29.00"]);
    let pages = [first.as_str(), &second, &third];
    let rows = [
        HEADER,
        "1 May|Acme||5.00",
        "2 May|Bolt||16.00",
        "3 May|Cove|7.00|",
        "4 May|Dune Insurance||8.00",
        "5 May|Eel|9.00|",
    ];
    assert_eq!(records(&pages), (rows.map(String::from).to_vec(), 0));
    let content = content(&pages);
    assert!(content.starts_with(&format!("Saltby Mutual\n\n{HEAD}")), "{content}");
    assert!(
        content.ends_with("| 5 May | Eel | 9.00 |  |\n|  | Total | 16.00 | 29.00 |"),
        "{content}"
    );
}

#[test]
fn a_running_heading_that_changes_begins_another_table() {
    let page = |name: &str, day: u8| {
        let rows = [HEADER, &format!("{day} May|Acme|5.00|"), &format!("{day} Jun|Bolt||6.00")];
        format!("BT /B 12 Tf 50 770 Td ({name}) Tj ET {}", lines(730.0, &rows))
    };
    let content = content(&[
        &page("Current", 1),
        &page("Current", 2),
        &page("Savings", 3),
        &page("Savings", 4),
    ]);
    assert!(content.starts_with(&format!("# Current\n\n{HEAD}| 1 May")), "{content}");
    assert!(
        content.contains(&format!("| 2 Jun | Bolt |  | 6.00 |\n\n# Savings\n\n{HEAD}| 3 May")),
        "{content}"
    );
    assert_eq!(content.matches(HEAD).count(), 2);
}

#[test]
fn an_invoice_has_its_address_apart_and_its_one_item_as_the_main_table() {
    let top = ["Ada Shore||Number:|A-17", "12 Pier Road||Date:|3 May", "Saltby||Terms:|30 days"];
    let page = lines(740.0, &top)
        + &lines(660.0, &["Code|Item|Qty|Price", "H4|Hinge|2|9.00", "||Total|18.00"]);
    assert!(content(&[&page]).starts_with(
        "Ada Shore  \n12 Pier Road  \nSaltby\n\n|  |  |\n| --- | --- |\n| Number: | A-17 |"
    ));
    assert_eq!(
        records(&[&page]),
        (vec!["Code|Item|Qty|Price".into(), "H4|Hinge|2|9.00".into()], 1)
    );
}

#[test]
fn columns_of_prose_are_read_in_order_with_their_words_whole() {
    let page = lines(
        700.0,
        &[
            "The harbour signed an inter-||the larger boats reach the quay",
            "national agreement on a well-||at low water, which pleased the",
            "known plan to dredge the bar||owners of the ferry and all of",
            "in spring, so as to let all of||those who travel on it.",
        ],
    );
    assert_eq!(
        content(&[&page]),
        "The harbour signed an international agreement on a well-known plan to dredge the bar in spring, so as to let \
         all of the larger boats reach the quay at low water, which pleased the owners of the ferry and all of those who \
         travel on it."
    );
}

#[test]
fn headings_lists_and_superscripts_are_kept() {
    let page = "BT /B 18 Tf 50 740 Td (Tides) Tj /B 10 Tf 0 -30 Td (Volume) Tj \
        /F 10 Tf 0 -20 Td (The basin holds 10) Tj /F 7 Tf 4 Ts (5) Tj /F 10 Tf 0 Ts ( litres.) Tj \
        0 -20 Td (3. Ebb) Tj 0 -12 Td (4. Flood) Tj ET";
    assert_eq!(
        content(&[page]),
        "# Tides\n\n## Volume\n\nThe basin holds 10<sup>5</sup> litres.\n\n3. Ebb\n4. Flood"
    );
}

#[test]
fn text_that_nobody_sees_is_left_out() {
    let unseen =
        |before: &str, after: &str| format!("q {before} {} {after} Q ", at(50.0, 600.0, "Unseen"));
    for hidden in [
        unseen("1 g", ""),
        unseen("3 Tr", ""),
        unseen("0 0 9 9 re W n", ""),
        unseen("1 0 0 1 900 0 cm", ""),
        unseen("0.05 0 0 0.05 0 0 cm", ""),
        unseen("", "40 590 90 30 re f"),
        unseen("", &SCAN.replace("600 0 0 800 0 0", "90 0 0 30 40 590")),
    ] {
        assert_eq!(content(&[&(hidden + &at(50.0, 700.0, "Seen"))]), "Seen");
    }
    assert_eq!(content(&[&unseen("40 590 90 30 re f 1 g", "")]), "Unseen");
}

#[test]
fn a_form_gives_its_values_but_no_password() {
    let fields = "/Annots[<</Subtype/Widget/FT/Tx/V(Ada Shore)/Rect[90 695 250 711]>>\
        <</Subtype/Widget/FT/Tx/Ff 8192/V(hunter2)/Rect[90 595 250 611]>>\
        <</Subtype/Widget/FT/Btn/AS/Yes/Rect[50 497 62 509]>>]";
    let page = at(50.0, 700.0, "Name:") + &at(66.0, 500.0, "Insured");
    assert_eq!(
        read(&pdf_with(fields, &[("", page.as_bytes())])).unwrap().content,
        "Name: Ada Shore\n\n[x] Insured"
    );
}

#[test]
fn a_scan_is_reported_unless_it_has_been_through_ocr() {
    let stamped = SCAN.to_owned() + &at(400.0, 500.0, "RECEIVED");
    let (text, message) = warning(&pdf(&[TEXT, &stamped]));
    assert!(
        text.ends_with("RECEIVED\n\n[Missing: page 2]")
            && message.contains("1 of 2 pages, first page 2")
    );
    assert_eq!(content(&[&format!("{SCAN} 3 Tr {TEXT}")]), "The \\*tide\\* rises twice a day.");
}

#[test]
fn a_font_without_a_character_map_is_reported_and_gives_no_noise() {
    let page = at(50.0, 700.0, "Seen") + "BT /X 10 Tf 50 600 Td <002400450046004700480049> Tj ET";
    let (text, message) = warning(&pdf(&[&page]));
    assert!(text == "Seen" && message.contains("font"), "{text} {message}");
}

#[test]
fn a_damaged_page_is_reported_and_a_file_that_is_cut_off_is_refused() {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::none());
    packer.write_all(at(50.0, 600.0, "Pay 100").as_bytes()).unwrap();
    let mut changed = packer.finish().unwrap();
    let digit = changed.windows(3).position(|it| it == b"100").unwrap();
    changed[digit] = b'9';
    let holed = [at(50.0, 600.0, "Pay").as_bytes(), &[0; 40]].concat();
    for page in [("/Filter/FlateDecode", &*changed), ("", &holed), ("", b"BT /Lost 9 Tf (x) Tj ET")]
    {
        let (text, message) = warning(&pdf_with("", &[page, ("", TEXT.as_bytes())]));
        assert!(
            text.starts_with("[Missing: page 1]\n\nThe") && message.contains("damaged"),
            "{text}"
        );
        assert!(matches!(read(&pdf_with("", &[page])), Err(Error::BrokenPdf(_))));
    }
    let whole = pdf(&[TEXT, TEXT]);
    assert!(matches!(read(&whole[..whole.len() * 2 / 3]), Err(Error::BrokenPdf(_))));
    let short = String::from_utf8(whole).unwrap().replace("6 0 R ]", "9 0 R ]");
    assert!(warning(short.as_bytes()).1.contains("1 of its 2 pages"));
}

#[test]
fn a_pdf_that_leads_round_in_a_circle_loses_only_that_page() {
    let form = ("/Subtype/Form/BBox[0 0 9 9]", &b"/Self Do /Self Do"[..]);
    let (text, message) = warning(&pdf_with("", &[("", TEXT.as_bytes()), form]));
    assert!(text.contains("twice a day") && message.contains("1 of 2 pages, first page 2"));
}

#[test]
fn a_record_that_is_named_like_a_total_is_kept() {
    let tables: [&[&str]; 4] = [
        &[HEADER, "05.05|Acme|5.00|", "06.05|TOTAL||6.00", "07.05|Bolt||7.00"],
        &[HEADER, "20260508|Acme|5.00|", "20260509|New Balance||6.00"],
        &[HEADER, "1 May|Acme|5.00|", "2 May|Bolt||4.00", "|NEW BALANCE 0231||6.00", "|Cove||7.00"],
        &["Item||Qty|Price", "Hinge||2|9.00", "Oak||1|4.00", "Total Gym|||30.00"],
    ];
    for rows in tables {
        let wanted: Vec<_> =
            rows.iter().map(|it| it.replacen("||", "|", usize::from(rows[0] != HEADER))).collect();
        assert_eq!(records(&[&table(700.0, rows)]).0, wanted);
    }
}

#[test]
fn totals_are_left_out_and_the_items_after_a_subtotal_are_not() {
    let rows = [
        "Item||Qty|Price",
        "Hinge||2|9.00",
        "Oak||1|4.00",
        "Subtotal|||13.00",
        "Labour||3|20.00",
        "Total goods|||33.00",
        "VAT|||6.60",
        "Total due|||39.60",
    ];
    let wanted = ["Item|Qty|Price", "Hinge|2|9.00", "Oak|1|4.00", "Labour|3|20.00"];
    assert_eq!(records(&[&table(700.0, &rows)]).0, wanted);
}

#[test]
fn a_row_of_words_is_no_header() {
    for place in 1..=4 {
        let mut rows = vec![HEADER, "1 May|Acme|5.00|", "2 May|Bolt||6.00", "3 May|Cove||7.00"];
        rows.insert(place, "Pending|Dune|Held|");
        assert_eq!(records(&[&table(700.0, &rows)]).0, rows);
    }
}

#[test]
fn a_table_goes_on_past_small_print_and_a_letterhead() {
    let rows =
        [HEADER, "1 May|Acme|5.00|", "2 May|Bolt||6.00", "3 May|Cove|7.00|", "4 May|Dune||8.00"];
    let clause =
        |number| format!("Clause {number} says that your deposit is protected under the scheme.");
    let print: String =
        (0..30).map(|it| at(50.0, 600.0 - 12.0 * f64::from(it), &clause(it))).collect();
    let first = bold(14, 50.0, 780.0, "Saltby Mutual") + &table(660.0, &rows[..3]);
    let letterhead = bold(14, 50.0, 780.0, "Ada Shore of Pier Road");
    for rest in [table(660.0, &[HEADER, rows[3], rows[4]]), lines(660.0, &rows[3..])] {
        assert_eq!(records(&[&(first.clone() + &print), &rest]).0, rows);
        assert_eq!(records(&[&first, &(letterhead.clone() + &rest)]).0, rows);
    }
    assert_eq!(records(&[&first, &print, &table(660.0, &[HEADER, rows[3], rows[4]])]).0, rows);
}

#[test]
fn a_stamp_does_not_split_a_table() {
    let days: Vec<_> = (1..9).map(|day| format!("{day} May|Acme|{day}.00|9.00")).collect();
    let rows: Vec<_> = [HEADER].into_iter().chain(days.iter().map(String::as_str)).collect();
    for left in [100.0, 180.0] {
        let page = table(700.0, &rows) + &bold(30, left, 646.0, "PAID");
        assert_eq!(records(&[&page]).0, rows);
        assert!(content(&[&page]).ends_with("|\n\nPAID"));
    }
}

#[test]
fn another_account_is_another_table_of_which_records_warns() {
    let page =
        |name, row| at(50.0, 745.0, name) + &table(700.0, &[HEADER, row, "9 May|Bolt||6.00"]);
    let pages = [
        page("Current 11112222", "1 May|Acme|5.00|"),
        page("Savings 33334444", "2 May|Cove|7.00|"),
    ];
    let (_, rows) = chosen(&[&pages[0], &pages[1]]).list.unwrap();
    assert_eq!(rows.len(), 2);
    assert!(rows.warnings[0].incomplete && rows.warnings[0].message.contains("2 more rows"));
}

#[test]
fn amounts_stay_with_their_payees_under_their_days() {
    let entry = |y: f64, payee, amount| {
        at(50.0, y, payee) + &at(50.0, y - 11.0, "Food") + &at(500.0, y - 5.0, amount)
    };
    let page = bold(10, 50.0, 720.0, "1 May")
        + &entry(700.0, "Acme", "-5.00")
        + &entry(672.0, "Bolt", "-6.00")
        + &bold(10, 50.0, 640.0, "2 May")
        + &entry(620.0, "Cove", "-7.00");
    let wanted = ["1 May|Acme Food|-5.00", "1 May|Bolt Food|-6.00", "2 May|Cove Food|-7.00"];
    assert_eq!(records(&[&page]).0[1..], wanted);
}

#[test]
fn an_invoice_gives_its_items_without_its_taxes_or_terms() {
    let items = ["Item||Qty|Price", "Hinge||2|9.00", "Oak||1|4.00"];
    let taxes =
        ["Band||Net|VAT", "Standard||13.00|2.60", "Reduced||0.00|0.00", "Exempt||0.00|0.00"];
    let page =
        table(700.0, &items) + &at(50.0, 676.0, "Payment within 30 days.") + &table(560.0, &taxes);
    assert_eq!(records(&[&page]).0, ["Item|Qty|Price", "Hinge|2|9.00", "Oak|1|4.00"]);
}

#[test]
fn a_note_between_rows_is_in_no_record() {
    let note = "Your overdraft limit changed on this date, as the leaflet that we sent you says.";
    let rows = [
        HEADER,
        "1 May|Acme|5.00|",
        "2 May|Bolt||6.00",
        note,
        "3 May|Cove||7.00",
        "4 May|Dune||8.00",
    ];
    let page = table(700.0, &rows);
    assert_eq!(records(&[&page]).0, [&rows[..3], &rows[4..]].concat());
    assert!(content(&[&page]).contains(note));
}

#[test]
fn an_amount_that_touches_its_payee_is_a_cell() {
    // The payee ends within a point of where the amount begins.
    let long = format!("2 May|{}N|16.00|", "M".repeat(28).replacen('M', "iiiii", 1));
    let rows = [HEADER, "1 May|Acme|5.00|", &long, "3 May|Cove|7.00|", "4 May|Dune||8.00"];
    assert_eq!(records(&[&table(700.0, &rows)]).0, rows);
}

#[test]
fn a_picture_of_print_is_a_loss_and_an_illustration_is_only_marked() {
    let read = |picture: String| {
        let page: Vec<_> = (picture + TEXT).chars().map(|c| c as u8).collect();
        read(&pdf_with("", &[("", &page)])).unwrap()
    };
    let (scan, chart) = (
        read(picture(|x, y| y % 8 < 4 && x % 3 == 0)),
        read(picture(|x, y| x % 30 < 9 && y > x / 2)),
    );
    assert!(scan.warnings[0].incomplete && chart.warnings.is_empty());
    assert!([scan, chart].iter().all(|it| it.content.ends_with("[Missing: a picture on page 1]")));
}

#[test]
fn a_pdf_without_its_beginning_is_refused() {
    assert!(matches!(read(&pdf(&[TEXT])[20..]), Err(Error::BrokenPdf(_))));
    assert!(read(b"A stream ends with\nendstream\nendobj\nin any PDF.").is_ok());
}

#[test]
fn a_superscript_that_widens_its_line_ends_no_paragraph() {
    let page = "BT /F 10 Tf 50 700 Td (The basin holds) Tj 0 -14.5 Td (some 10) Tj /F 7 Tf 4 Ts (5) Tj \
        /F 10 Tf 0 Ts ( litres) Tj 0 -11.5 Td (of water when) Tj 0 -11.5 Td (the tide is in.) Tj ET";
    assert!(!content(&[page]).contains("\n\n"));
}

#[test]
fn code_keeps_its_drawn_underscores_and_is_no_table() {
    let name = at(50.0, 700.0, "tide") + "67.3 699.8 3.3 0.4 re f " + &at(71.2, 700.0, "level");
    assert_eq!(content(&[&name]), "tide_level");
    let listing = lines(700.0, &["1|int rise[9] = {", "2|4, 5 };", "3|return rise;", "4|}"]);
    assert!(content(&[&listing]).starts_with("```\n1 "));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn layout_loses_no_amount(
        cells in prop::collection::btree_map((0..6u8, 0..24u8), (0..4u8, 0..5usize), 1..70),
        rules in prop::collection::vec((40..500u16, 300..700u16, any::<bool>()), 0..12),
    ) {
        let (mut page, mut amounts) = (String::new(), Vec::new());
        for (number, ((column, row), (offset, kind))) in (100..).zip(cells) {
            let amount = format!("{number}.25");
            let text = [&amount, &amount, "3 May", "Total", "paid at the quay"][kind];
            page += &at(f64::from(column) * 90.0 + f64::from(offset) * 4.0 + 9.0, 650.0 - f64::from(row) * 13.0, text);
            amounts.extend((kind < 2).then_some(amount));
        }
        for (x, y, is_level) in rules {
            page += &format!("{x} {y} {} re f ", if is_level { "300 1" } else { "1 200" });
        }
        let content = content(&[&page]);
        prop_assert!(amounts.iter().all(|it| content.contains(it)), "{content}");
    }
}
