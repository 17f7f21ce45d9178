#![cfg(test)]

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use tabreel_sheet::{Column, Dialect, Kind, read, written_line};

/// Each row as its line and its cells, or else the error.
fn rows(bytes: impl AsRef<[u8]>, worksheet: Option<&str>) -> Value {
    let column =
        |name: &str, label: &str, kind| Column { name: name.into(), label: label.into(), kind };
    let wanted = [
        column("post_code", "", Kind::Text),
        column("name", "Who it is for", Kind::Text),
        column("sum", "", Kind::Number),
    ];
    match read(bytes.as_ref(), &wanted, worksheet) {
        Ok(sheet) => sheet.rows.into_iter().map(|row| json!([row.line, row.cells])).collect(),
        Err(error) => error.message.into(),
    }
}

#[test]
fn one_table_reads_the_same_however_it_was_saved() {
    let wide: Vec<_> = "\u{feff}post_code\tname\r\n01234\tZoë, Jr\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files: [(&[u8], u64); 10] = [
        ("```jsonl\n{\"post_code\": \"01234\", \"name\": \"Zoë, Jr\"}\n```\n".as_bytes(), 2),
        ("post_code,name\n01234,\"Zoë, Jr\"".as_bytes(), 2),
        ("\u{feff}Post Code;NAME;\r\n01234;Zoë, Jr;\r\n;;\r\n".as_bytes(), 2),
        (b"sep=;\rpostcode;Who it is for\r01234;Zo\xeb, Jr\r", 3),
        (&wide, 2),
        ("Name,\nMarch, all of it\n\nid,name,post_code\n\n7, \"Zoë, Jr\", 01234 \n".as_bytes(), 6),
        ("name|post_code\nZoë, Jr|=\"01234\"\nname|post_code\n".as_bytes(), 2),
        ("name\tpost_code\nZoë, Jr\t'01234\n".as_bytes(), 2),
        ("\n{\"Post code\": \"01234\", \"name\": \"Zoë, Jr\", \"sum\": null}\n".as_bytes(), 2),
        ("[\n{\"post_code\": \"01234\", \"name\": \"Zoë, Jr\"}]".as_bytes(), 2),
    ];
    for (file, line) in files {
        let expected = json!([[line, { "post_code": "01234", "name": "Zoë, Jr" }]]);
        assert_eq!(rows(file, None), expected, "{}", String::from_utf8_lossy(file));
    }
}

#[test]
fn numbers_are_read_where_they_have_one_meaning() {
    for (written, meant) in [
        ("1,5", "1.5"),
        ("1.234,50", "1234.50"),
        ("1,234,567", "1234567"),
        ("0,125", "0.125"),
        ("1 200", "1200"),
        ("1.2.3", "1.2.3"),
    ] {
        assert_eq!(rows(format!("name;sum\nA;{written}"), None)[0][1]["sum"], meant);
    }
    assert_eq!(rows("{\"sum\": 1.50}", None)[0][1]["sum"], "1.50");
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line() {
    let files: [(&[u8], &str); 14] = [
        (b"name;sum\nA;1\n\nExported on Monday\n", "line 4 looks like a footer"),
        (b"name,sum\nA,1\nTotal,1\n```\n", "line 3 looks like a total"),
        (b"name,Name\nA,B", "line 1: two columns"),
        (b"post_code,name\n1,A\n2,Smith, John", "line 3 has 3 cells"),
        (b"name,sum\n\"A,1\nB,2\n", "line 2 has a quote"),
        (b"name,sum\n\"A,1\n\"B\",2\n", "line 2 has a quote"),
        (b"name;sum\nA;1.234", "line 2: `sum` is 1.234"),
        (b"name,sum\nA,\"1,234\"", "fraction or thousands"),
        (b"post_code\n4.00012E+15", "cut short"),
        (b"name\n#N/A", "spreadsheet's error"),
        (b"name\nZo\xc3\xab\nZo\xeb\n", "line 2 is UTF-8"),
        (b"n\0a\0m\0e\0\n\0A\0", "not text in any one encoding"),
        (b"01234,Alice", "no column"),
        (b"PK\x03\x04", "not a workbook"),
    ];
    for (file, why) in files {
        let error = rows(file, None);
        assert!(error.as_str().is_some_and(|error| error.contains(why)), "{why}: {error}");
    }
}

fn workbook(worksheets: &[&str]) -> Vec<u8> {
    let each = |write: fn(usize) -> String| (0..worksheets.len()).map(write).collect::<String>();
    let sheets = each(|at| format!("<sheet name='S{at}' r:id='r{at}'/>"));
    let links = each(|at| format!("<Relationship Id='r{at}' Target='{at}.xml'/>"));
    let styles = "<s><numFmts><numFmt numFmtId='164' formatCode='00000'/>\
        <numFmt numFmtId='165' formatCode='[Red][h]:mm'/></numFmts>\
        <cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='14'/>\
        <xf numFmtId='165'/><xf numFmtId='46'/></cellXfs></s>";
    let shared = [
        ("workbook.xml".to_owned(), format!("<w xmlns:r='r'>{sheets}</w>")),
        ("_rels/workbook.xml.rels".into(), format!("<r>{links}</r>")),
        ("styles.xml".into(), styles.into()),
        (
            "sharedStrings.xml".into(),
            "<s><si><t>Postcode</t></si><si><r><t>Na</t></r><r><t>me</t></r></si></s>".into(),
        ),
    ];
    let own = worksheets
        .iter()
        .enumerate()
        .map(|(at, rows)| (format!("{at}.xml"), format!("<w>{rows}</w>")));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in shared.into_iter().chain(own) {
        zip.start_file(format!("xl/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_gives_what_its_cells_show() {
    let cover = "<row><c t='inlineStr'><is><t>Orders</t></is></c></row>";
    let table = "<row r='3'><c r='B3' t='s'><v>0</v></c><c r='D3' t='s'><v>1</v></c><c t='str'><v>sum</v></c></row>\
        <row r='5'><c r='B5' s='1'><v>1234</v></c><c r='D5' s='2'><v>45352</v></c><c><v>0.30000000000000004</v></c></row>";
    let expected = json!([[5, { "post_code": "01234", "name": "2024-03-01", "sum": "0.3" }]]);
    assert_eq!(rows(workbook(&[cover, table]), None), expected);
    assert_eq!(
        rows(workbook(&[table, table]), None),
        "the worksheets \"S0\" and \"S1\" both have the columns"
    );
    assert_eq!(rows(workbook(&[table, table]), Some("s1")), expected);
}

#[test]
fn hidden_rows_are_left_out_whatever_they_hold() {
    let table = "<row><c t='s'><v>0</v></c><c t='s'><v>1</v></c></row><row><c><v>1</v></c></row>\
        <row hidden='1'><c><v>2</v></c><c t='e'><v>#N/A</v></c></row>\
        <row ht='0'><c><v>3</v></c><c><f>A1</f></c></row><row><c><v>4</v></c></row>";
    let expected = json!([[2, { "post_code": "1" }], [5, { "post_code": "4" }]]);
    assert_eq!(rows(workbook(&[table]), None), expected);
}

#[test]
fn a_written_cell_is_no_formula_and_reads_back() {
    let cells = ["=1+1", " @x", "-5", "-5+A1", "a \"b\""].map(str::to_owned);
    assert_eq!(written_line(&cells, Dialect::Csv), "'=1+1,' @x,-5,'-5+A1,\"a \"\"b\"\"\"\n");
    let file = format!("name\n{}", written_line(&["+44 1".into()], Dialect::Tsv));
    assert_eq!(rows(file, None)[0][1]["name"], "+44 1");
}

#[test]
fn an_elapsed_time_goes_on_past_a_day() {
    let table = "<row r='1'><c t='s'><v>0</v></c><c t='s'><v>1</v></c></row>\
        <row r='2'><c s='3'><v>1.5</v></c><c s='4'><v>1.0009375</v></c></row>";
    let expected = json!([[2, { "post_code": "36:00", "name": "24:01:21" }]]);
    assert_eq!(rows(workbook(&[table]), None), expected);
}
