use tabreel_extract::Format;

use crate::{full, read, read_live, repeat};

#[track_caller]
fn check(html: &str, markdown: &str) {
    assert_eq!(full(html, Format::Markdown), markdown);
}

/// A row by role, whose cells begin at a column.
fn row(attrs: &str, role: &str, column: usize, cells: &[&str]) -> String {
    let cell =
        |(at, text)| format!("<div><div role={role} aria-colindex={at}><p>{text}</p></div></div>");
    format!("<div role=row {attrs}>{}</div>", (column..).zip(cells).map(cell).collect::<String>())
}

#[test]
fn a_grid_by_role_is_a_table_in_the_order_of_its_indexes() {
    let part = |column, [head, one, two]: [&str; 3]| {
        let head = row("aria-rowindex=1", "columnheader", column, &[head]);
        let two = row("aria-rowindex=3 aria-level=2", "gridcell", column, &[two]);
        format!(
            "<div>{head}{two}{}</div>",
            row("aria-rowindex=2 aria-level=1", "gridcell", column, &[one])
        )
    };
    check(
        &format!(
            "<div role=treegrid>{}{}</div>",
            part(2, ["Depth", "9", "4"]),
            part(1, ["Port", "Kiel", "Quay"])
        ),
        "| Port | Depth |\n| --- | --- |\n| Kiel | 9 |\n| — Quay | 4 |",
    );
}

#[test]
fn fixed_headers_join_their_rows() {
    let header = "<div><table><thead><tr><th>Port<th>Depth<th></table></div>";
    let expected = "| Port | Depth |\n| --- | --- |\n| Kiel | 9 |";
    check(&format!("{header}<div><table><tr><td><td><tr><td>Kiel<td>9</table></div>"), expected);
    check(&format!("{header}<table><tr><td>Kiel<td>9</table>"), expected);
    check(&format!("{header}<table><tr><th>Port<th>Depth<tr><td>Kiel<td>9</table>"), expected);
    assert!(
        full(&format!("{header}<p>Other<table><tr><td>Kiel<td>9</table>"), Format::Text)
            .contains("Depth\n\nOther")
    );
}

#[test]
fn a_cell_that_spans_rows_is_in_each_however_wide_the_table() {
    let cells = |tag: &str| repeat(120, |number| format!("<{tag}>{number}"));
    let html = format!(
        "<table><tr>{0}<th>Sea<tr>{1}<td rowspan=2>Baltic<tr>{1}</table>",
        cells("th"),
        cells("td")
    );
    assert_eq!(read(&html).content.matches("| 119 | 120 | Baltic |").count(), 2);
}

#[test]
fn spans_cannot_multiply_a_page() {
    let html = format!(
        "<table><tr><th>a<th>b<tr><td rowspan=0 colspan=60000>{}{}</table>",
        "x".repeat(50_000),
        "<tr><td>c".repeat(5000)
    );
    assert!(full(&html, Format::Markdown).len() < html.len() * 100);
}

#[test]
fn icons_with_a_name_are_words() {
    let html = "<table><tr><th>Boat <i aria-label=sort></i><th>State
        <tr><td>Tern<td><svg><title>Afloat</title></svg>
        <tr><td>Skua<td><span title=Sunk><i></i></span>
        <tr><td><i title=Auk></i>Auk<td><img alt=Sold src=data:,></table>";
    assert_eq!(full(html, Format::Text), "Boat\tState\nTern\tAfloat\nSkua\tSunk\nAuk\tSold");
    assert!(full(html, Format::Markdown).ends_with("| Skua | Sunk |\n| Auk | Sold |"));
}

#[test]
fn boxes_side_by_side_are_one_line_of_a_cell() {
    let cell = "<div box='0 0 20 20'>TN</div><div box='24 0 40 20'>Tern</div><div box='0 20 60 20'>sloop</div>";
    let content = read_live(&format!(
        "<table><tr><th>Boat<th>Crew<tr><td>{cell}<td><ul><li><div>Ann</div></ul></table>"
    ))
    .content;
    assert!(content.ends_with("| TN Tern<br>sloop | • Ann |"), "{content}");
}

#[test]
fn a_folded_table_gives_its_rows_and_a_filtered_one_does_not() {
    let table = |class| {
        format!(
            "<table class={class}><tr><th>Port<th>Depth<tr style=display:none><td>Kiel<td>9</table>"
        )
    };
    assert!(full(&table("mw-collapsed"), Format::Text).contains("Kiel"));
    assert!(!full(&table("border-collapse"), Format::Text).contains("Kiel"));
}

#[test]
fn a_row_may_unfold_into_a_table() {
    let rows = "<tr><td>Kiel<td>9<td>open<tr><td colspan=3><table><tr><td>Quay</table><tr><td>Cork<td>7<td>shut";
    assert!(
        full(&format!("<table><tr><th>Port<th>Depth<th>State{rows}</table>"), Format::Markdown)
            .contains("| Cork | 7 | shut |")
    );
}

const DIFF: &str = "```diff\n if tide:\n-    wait()\n-    rest()\n+    sail()\n```";

#[test]
fn a_unified_diff_keeps_its_signs_and_indentation() {
    let lines = [(" ", "if tide:"), ("-", "    wait()"), ("-", "    rest()"), ("+", "    sail()")];
    let table = |row: &dyn Fn(&str, &str) -> String| {
        format!("<table>{}</table>", lines.map(|(sign, code)| row(sign, code)).concat())
    };
    check(
        &table(&|sign, code| {
            format!(
                "<tr><td>7<td><span data-mark='{sign}'></span><td><button>+</button><code>{code}</code>"
            )
        }),
        DIFF,
    );
    check(&table(&|sign, code| format!("<tr><td>7<td>{sign}<td><pre>{code}</pre>")), DIFF);
    check(
        &table(&|sign, code| {
            format!(
                "<tr><td>7<td class=code>\n <span class=line-prefix>{sign}</span>\n <span>{code}</span>"
            )
        }),
        DIFF,
    );
    let class = |sign: &str| match sign {
        "+" => "is-added",
        "-" => "is-removed",
        _ => "",
    };
    check(
        &table(&|sign, code| format!("<tr class='{}'><td>7<td><code>{code}</code>", class(sign))),
        DIFF,
    );
    let boxes = lines.map(|(sign, code)| {
        format!("<div><div><div class=line-num><a>7</a></div><div></div><div class='code {}'><span>{code}</span></div></div></div>", class(sign))
    });
    check(&format!("<div class=diff><div class=diff-grid>{}</div></div>", boxes.concat()), DIFF);
    let drawn =
        table(&|sign, code| format!("<tr><td>7<td pre box='0 0 9 9' :before='{sign}'>{code}"));
    assert_eq!(read_live(&drawn).content, DIFF);
}

#[test]
fn a_split_diff_becomes_one_and_a_comment_stands_between_its_parts() {
    let side =
        |sign, code| format!("<td data-marker='{sign}'><td class=diff-side><div>{code}</div>");
    let rows = [
        side("", "if tide:").repeat(2),
        side("−", "    wait()") + &side("+", "    sail()"),
        side("−", "    rest()") + "<td colspan=2>",
        "<td colspan=4><p>Why?</p>".into(),
        side("", "done()").repeat(2),
    ];
    check(
        &format!("<table><tr>{}</table>", rows.join("<tr>")),
        &format!("{DIFF}\n\nWhy?\n\n```diff\n done()\n```"),
    );
}

#[test]
fn the_margins_of_a_split_diff_may_be_called_code() {
    let side = |name, sign, code| {
        format!(
            "<td class='lines-num {name}'><td class='{name}'><td class='{name}' data-marker='{sign}'><td class=lines-code><code>{code}</code>"
        )
    };
    let row = side("del-code", "-", "  a") + &side("add-code", "+", "  b");
    check(&format!("<table><tr>{row}</table>"), "```diff\n-  a\n+  b\n```");
}

#[test]
fn a_file_loses_its_line_numbers_and_a_table_with_code_stays_a_table() {
    check(
        "<table><tr><td>1<td><code>if tide:</code><tr><td>2<td><code></code><tr><td>3<td><code>  42</code></table>",
        "```\nif tide:\n\n  42\n```",
    );
    for rows in [
        "<tr><td>+<td><code>a + b</code><tr><td>-<td><code>a - b</code>",
        "<tr><td>1<td><code>a</code><tr><td>2<td><code>b</code>",
    ] {
        assert!(full(&format!("<table>{rows}</table>"), Format::Markdown).starts_with('|'));
    }
}

#[test]
fn an_icon_has_a_size_and_a_short_name() {
    let content = read_live(
        "<table><tr><th>Boat<th>State
        <tr><td>Tern<td><i title=Afloat box='0 0 16 16'></i>
        <tr><td>Skua<td><i box='0 0 16 16'></i><span aria-label=Sunk></span>
        <tr><td>Auk<td><span aria-label=UNSEEN box='0 0 0 16'></span><i title=UNSEEN></i>
        <tr><td>Gull<td><i aria-label='UNSEEN words that go on to make a sentence' box='0 0 16 16'></i></table>",
    )
    .content;
    assert!(content.contains("| Tern | Afloat |\n| Skua | Sunk |"), "{content}");
    assert!(!content.contains("UNSEEN"), "{content}");
}

#[test]
fn a_row_of_empty_filters_is_no_row() {
    let table = |value: &str| {
        let button = "<button aria-label='Open Filter Menu'></button>";
        let filters = format!("<th><input value='{value}'>{button}<th><input>{button}");
        full(
            &format!("<table><tr><th>Boat<th>Berth<tr>{filters}<tr><td>Tern<td>B4</table>"),
            Format::Text,
        )
    };
    assert_eq!(table(""), "Boat\tBerth\nTern\tB4");
    assert_eq!(table("Te"), "Boat\tBerth\nTe\nTern\tB4");
}
