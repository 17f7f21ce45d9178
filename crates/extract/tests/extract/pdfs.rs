use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabreel_extract::records::{Choice, Collection, choose_in_document};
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

/// The main table's rows, with `|` between cells, and how many other lists there are.
fn records(pages: &[&str]) -> (Vec<String>, usize) {
    let Ok(Input::Other(file)) = load(&pdf(pages), None, None) else { panic!() };
    let (page, missing) = file.into_tree().unwrap();
    let (chosen, mut all) =
        (choose_in_document(&page, Choice::Main, missing), Collection::default());
    all.add(chosen.list.unwrap().1);
    let found = all.finish(&[]);
    (
        [found.columns].into_iter().chain(found.rows).map(|row| row.join("|")).collect(),
        chosen.others.len(),
    )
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
