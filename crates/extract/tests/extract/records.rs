//! Lists as rows.

use tabreel_extract::records::{Choice, Collection, Pager, choose};

use crate::{live, parse};

const MENU: &str = "<nav><ul><li><a href=/a>Home</a><li><a href=/b>Shop</a><li><a href=/c>Help</a><li><a href=/d>About</a></ul></nav>";

/// The columns, and then each row, with the site's address left out.
fn collect(pages: &[&str], totals: &[usize]) -> Vec<String> {
    let (mut all, mut template) = (Collection::default(), None);
    for html in pages {
        let choice = template.as_ref().map_or(Choice::Main, Choice::Like);
        let (found, rows) = choose(&parse(&format!("{MENU}{html}")), choice).list.expect(html);
        all.add(rows);
        template = Some(found);
    }
    let all = all.finish(totals);
    let lines = [all.columns].into_iter().chain(all.rows);
    lines.map(|cells| cells.join("|").replace("https://example.org", "")).collect()
}

#[track_caller]
fn check(html: &str, expected: &[&str]) {
    assert_eq!(collect(&[html], &[]), expected);
}

#[test]
fn a_table_is_named_by_its_headers() {
    check(
        "<table><thead><tr><th><input type=checkbox><th rowspan=2>Boat ▲<th colspan=2>Size<tr><th><th>Length<th>Beam</thead>
        <tr><td><input type=checkbox><td><a href=/1>Tern</a><td>007<td>2.50
        <tr><td><input type=checkbox><td>Skua<td><td>3
        <tfoot><tr><td><td>Total<td>7<td>5.5</table>",
        &["Boat|Boat link|Size Length|Size Beam", "Tern|/1|007|2.50", "Skua|||3"],
    );
    check(
        "<table><tr><th>Boat<th>Port<th>Fee<tr><th colspan=3>Monday<tr><td>Tern<td rowspan=2>Hull<td>4<tr><td>Auk<td>5
        <tr><th colspan=3>Friday<tr><td>Skua<td>Oban<td>6</table>",
        &["Boat|Port|Fee|group", "Tern|Hull|4|Monday", "Auk|Hull|5|Monday", "Skua|Oban|6|Friday"],
    );
}

#[test]
fn cards_are_aligned_where_some_lack_a_field() {
    let card = |name: &str, badge: &str, price: &str, tags: &[&str]| {
        let tags: String = tags.iter().map(|tag| format!("<span class=tag>{tag}</span>")).collect();
        format!(
            "<div class='col'><div class='card item-{name}'><a href=/{name}><img src=/{name}.jpg></a>{badge}<h3><a href=/{name}>{name} rope</a></h3>
            <p class=product-price>{price}</p><div>{tags}</div><button>Add to basket</button></div></div>"
        )
    };
    let cards = [
        card("Hemp", "", "<span>$</span>12<sup>50</sup>", &["natural", "strong", "brown"]),
        card("Nylon", "<span class=badge>Sale</span>", "<del>$9.00</del> <ins>$7.00</ins>", &[]),
        card("Wire", "", "$30.00", &["strong"]),
    ];
    // The last row of the grid has a single card.
    check(
        &format!("<div class=row>{}{}</div><div class=row>{}</div>", cards[0], cards[1], cards[2]),
        &[
            "image|badge|title|link|price|old price|tags",
            "/Hemp.jpg||Hemp rope|/Hemp|$12.50||natural, strong, brown",
            "/Nylon.jpg|Sale|Nylon rope|/Nylon|$7.00|$9.00|",
            "/Wire.jpg||Wire rope|/Wire|$30.00||strong",
        ],
    );
}

#[test]
fn labels_name_their_columns() {
    check(
        "<ul><li><h4>Tern</h4><dl><dt>Port<dd>Hull<dt>Rig<dd>Ketch</dl><p>Berth: A1</p><small>by <a href=/ann>Ann</a></small>
        <li><h4>Skua</h4><dl><dt>Rig<dd>Yawl</dl><p>Berth: B2</p><small>by <a href=/bo>Bo</a></small>
        <li><h4>Auk</h4><dl><dt>Port<dd>Oban<dt>Rig<dd>Sloop</dl><p>Berth: C3</p><small>by <a href=/cy>Cy</a></small></ul>",
        &["title|Port|Rig|Berth|author|link", "Tern|Hull|Ketch|A1|Ann|/ann", "Skua||Yawl|B2|Bo|/bo", "Auk|Oban|Sloop|C3|Cy|/cy"],
    );
    check(
        "<div><div class='line head'><div>Boat</div><div>Port</div><div>Fee</div></div>
        <div class=line><div>Tern</div><div></div><div>4</div></div>
        <div class=line><div>Skua</div><div>Oban</div><div>06</div></div>
        <div class=line><div>Auk</div><div>Hull</div><div></div></div></div>",
        &["Boat|Port|Fee", "Tern||4", "Skua|Oban|06", "Auk|Hull|"],
    );
}

#[test]
fn a_record_may_be_several_siblings() {
    let story = |number: usize, title: &str| {
        format!(
            "<tr class=story><td>{number}.<td><a href=/{number}>{title}</a><tr><td><td class=score>{number}0 points<tr class=gap>"
        )
    };
    check(
        &format!(
            "<table>{}{}{}</table>",
            story(1, "A dry dock"),
            story(2, "New lights"),
            story(3, "Old charts")
        )
        .replace("<tr><td><td", "<tr><td colspan=2"),
        &[
            "number|title|link|score",
            "1.|A dry dock|/1|10 points",
            "2.|New lights|/2|20 points",
            "3.|Old charts|/3|30 points",
        ],
    );
}

#[test]
fn a_record_comes_once_and_rows_that_are_alike_stay() {
    let table = |first: &str, rows: &[&str]| {
        let rows: String = rows.iter().map(|row| format!("<tr><td>{row}<td>2")).collect();
        format!("<table><tr><th>{first}<th>Sum{rows}</table>")
    };
    let count = |first: &str, pages: &[&[&str]], totals: &[usize]| {
        let pages: Vec<_> = pages.iter().map(|rows| table(first, rows)).collect();
        collect(&pages.iter().map(String::as_str).collect::<Vec<_>>(), totals).len() - 1
    };
    assert_eq!(count("Item", &[&["tea", "tea", "bun"], &["bun", "jam"]], &[]), 5);
    assert_eq!(count("Item", &[&["tea", "pie", "bun"], &["bun", "jam"]], &[4]), 4);
    assert_eq!(count("ID", &[&["1", "2", "3"], &["3", "4"]], &[]), 4);
    assert_eq!(count("Item", &[&["a", "b", "c"], &["b", "c", "d"]], &[]), 4);
    assert_eq!(count("Item", &[&["pinned", "a"], &["pinned", "b"], &["pinned", "c"]], &[]), 4);
    assert_eq!(count("Item", &[&["a", "b"], &["a", "b", "c", "d"]], &[]), 4);
}

#[test]
fn a_last_page_may_have_one_record_and_another_list_is_taken_by_its_name() {
    let item =
        |name: &str| format!("<li class=boat><h3>{name}</h3><span class=port>{name} quay</span>");
    let page = |items: String| {
        format!(
            "<main><ul>{items}</ul></main><aside><ol><li><a href=/x>Wind</a> high<li><a href=/y>Tide</a> low</ol></aside>"
        )
    };
    let (first, last) = (page(item("Tern") + &item("Skua")), page(item("Auk")));
    assert_eq!(
        collect(&[&first, &last], &[]),
        ["title|port", "Tern|Tern quay", "Skua|Skua quay", "Auk|Auk quay"]
    );
    let others = choose(&parse(&first), Choice::Main).others;
    assert_eq!(others[0].first, "Wind high");
    assert_eq!(choose(&parse(&last), Choice::Named(&others[0].name)).list.unwrap().1.len(), 2);
    assert!(choose(&parse(MENU), Choice::Main).list.is_none());
}

fn pager(after: &str) -> Pager {
    let rows = "<tr><td>Tern<td>Hull".repeat(10);
    let html = format!("<form method=post><table><tr><th>Boat<th>Port{rows}</table>{after}</form>");
    choose(&live(&html), Choice::Main).list.unwrap().1.pager
}

#[test]
fn the_control_that_turns_the_page_is_told_from_one_that_acts() {
    let next = |after: &str| pager(after).next.map(|turn| turn.control.unwrap().handle);
    let numbers = "<button type=button class=active>1</button><button type=button :id=2>2</button><button type=button>3</button>";
    assert_eq!(next(&format!("<div>{numbers}</div>")), Some(2));
    assert_eq!(
        next("<div class=pager><button :id=1>›</button><button :id=2 title=Last>»</button></div>"),
        Some(1)
    );
    assert_eq!(
        next("<div><span>1–10 of 30</span><button disabled></button><button :id=4></button></div>"),
        Some(4)
    );
    assert_eq!(next("<button type=button :id=5>Next</button>"), Some(5));
    for acting in [
        "<button :id=1>Next</button>",
        "<button type=button :id=1>Next: payment</button>",
        "<div class=pager><button disabled :id=1>Next</button></div>",
    ] {
        assert_eq!(next(acting), None, "{acting}");
    }
    assert_eq!(pager("<p>Showing 1 to 10 of 1,245 entries").total, Some(1245));
    assert_eq!(pager("<p><b>245</b> results</p><p>10 rows per page</p>").counts, [245]);
}

fn collected(pages: &[&str]) -> tabreel_extract::records::Finished {
    use tabreel_extract::records::{Choice, Collection, choose};
    let mut all = Collection::default();
    for html in pages {
        all.add(choose(&tabreel_page::Page::parse(html, None), Choice::Main).list.unwrap().1);
    }
    all.finish(&[])
}

#[test]
fn a_page_that_lacks_a_column_is_joined_by_headings_and_a_sum_is_no_record() {
    let found = collected(&[
        "<table><tr><th>Boat<th>Port<th>Fee<tr><td>Tern<td>Hull<td>7<tr><td>Skua<td>Oban<td>8<tr><td>Total<td><td>15</table>",
        "<table><tr><th>Boat<th>Fee<tr><td>Auk<td>9<tr><td>Gull<td>6</table>",
    ]);
    assert_eq!(
        found.rows,
        [["Tern", "Hull", "7"], ["Skua", "Oban", "8"], ["Auk", "", "9"], ["Gull", "", "6"]]
    );
}

#[test]
fn tables_under_headings_are_one_list() {
    let month = |name| {
        format!(
            "<section><h2>{name}</h2><table><tr><th>Boat<th>Port<th>Fee<tr><td>Tern<td>Hull<td>7<tr><td>Skua<td>Oban<td>8</table></section>"
        )
    };
    let found = collected(&[&format!("<main>{}{}</main>", month("May"), month("June"))]);
    assert_eq!((found.rows.len(), found.rows[3].join(" ")), (4, "Skua Oban 8 June".to_owned()));
}

#[test]
fn a_drop_down_of_pages_leads_on_and_plain_text_among_links_does_not() {
    use tabreel_extract::records::{Choice, choose};
    let next = |pager: &str| {
        let html = format!(
            "<main><table><tr><th>Boat<th>Port<th>Fee<tr><td>Tern<td>Hull<td>7<tr><td>Skua<td>Oban<td>8</table>{pager}</main>"
        );
        let page = tabreel_page::Page::parse(
            html.as_ref(),
            "https://a.example/boats?sort=fee".parse().ok(),
        );
        choose(&page, Choice::Main)
            .list
            .unwrap()
            .1
            .pager
            .next
            .map(|turn| turn.url.unwrap().to_string())
    };
    let numbers =
        "<form>Page <select name=page><option>1<option selected>2<option>3</select></form>";
    assert_eq!(next(numbers).as_deref(), Some("https://a.example/boats?sort=fee&page=3"));
    assert_eq!(next("<a href='?from=1'>Newer</a> <span class=nextlink>Older</span>"), None);
}

#[test]
fn a_link_that_acts_is_told_from_a_page_about_acting() {
    let acts = |link: &str| {
        let page = tabreel_page::Page::parse(link, "https://a.example/".parse().ok());
        tabreel_extract::links::find(&page)[0].acts
    };
    for link in [
        "<a href=/bye>Log out (ann@example.com)</a>",
        "<a href=/session/end>End my session</a>",
        "<a href=/salir>Salir</a>",
        "<a href='/d.php?id=4' onclick=\"return confirm('Sure?')\">Four</a>",
        "<a href=/item/9/x><i class='fa fa-trash'></i></a>",
        "<a href=/notifications/read_all>Mark all notifications as read</a>",
        "<a href=/todo/7/done>Done</a>",
        "<a href=/cart/add/oar>Put in basket</a>",
        "<a href=/posts/oars/like>♥ 12</a>",
        "<a href=/admin/clear-cache>Clear cache</a>",
    ] {
        assert!(acts(link), "{link}");
    }
    for link in [
        "<a href=/guide/add-users>Add users</a>",
        "<a href=/guide/run>Run</a>",
        "<a href=/releases/2024/close-of-year>Year end notes</a>",
        "<a href=/archive/2024>2024</a>",
        "<a href=/3/library/copy.html>copy</a>",
    ] {
        assert!(!acts(link), "{link}");
    }
}

#[test]
fn a_watch_leaves_out_only_what_is_surely_not_content() {
    let filler = "<p>Every pair is made by hand in our workshop, from ash that was grown nearby and dried for two years.</p>".repeat(2);
    let html = format!(
        "<main>{filler}<span class='price--promo'>Offer</span><div id=chocolate-cookies>Biscuits</div></main><aside><p>Sold out</aside>\
        <aside><a href=/a>Popular</a></aside><div class=cookie-banner>Accept</div><div class=ad-slot>Boots</div>"
    );
    let text =
        tabreel_extract::watched::read(&tabreel_page::Page::parse(html.as_ref(), None), None)
            .markdown
            .unwrap();
    let has = ["Offer", "Biscuits", "Sold out", "Popular", "Accept", "Boots"]
        .map(|word| text.contains(word));
    assert_eq!(has, [true, true, true, false, false, false], "{text}");
}

#[test]
fn a_former_price_has_its_own_column_though_only_its_class_tells() {
    let card = |name: &str, prices: &str| format!("<li><h3>{name}</h3><div>{prices}</div>");
    let cards = [
        card(
            "Tern",
            "<span class=price-regular>1 299 zł</span> <span class=price-sale>999 zł</span>",
        ),
        card("Skua", "<span class=price-regular>450 zł</span>"),
        card("Auk", "<span class=price-regular>80 zł</span> <span class=price-sale>60 zł</span>"),
    ];
    check(
        &format!("<ul>{}</ul>", cards.concat()),
        &["title|price|old price", "Tern|999 zł|1 299 zł", "Skua|450 zł|", "Auk|60 zł|80 zł"],
    );
}

#[test]
fn a_products_page_is_one_row_and_names_its_lists() {
    let review = |it| format!("<li><b>Sailor {it}</b><p>It has lasted {it} winters.</p>");
    let page = format!(
        "<title>Lantern</title><h1>Lantern</h1><p class=price><s>€89</s> €59</p><button>Add to cart</button><ul>{}</ul>",
        crate::repeat(5, review)
    );
    check(&page, &["name|price|currency|availability", "Lantern|59.00|EUR|InStock"]);
    let reviews = choose(&parse(&page), Choice::Main).others.remove(0).name;
    assert_eq!(choose(&parse(&page), Choice::Named(&reviews)).list.unwrap().1.len(), 5);
}

#[test]
fn only_a_declared_product_displaces_a_table() {
    let rows = crate::repeat(4, |it| format!("<tr><td>Wick {it}<td>{it} mm<td>{it} hours"));
    let page = format!(
        "<title>Lantern</title><h1>Lantern</h1><p class=price><s>€89</s> €59</p><button>Add to cart</button>\
        <table><tr><th>Part<th>Width<th>Life{rows}</table>"
    );
    let chosen = choose(&parse(&page), Choice::Main);
    assert_eq!((chosen.list.unwrap().1.len(), &*chosen.others[0].name), (4, "product"));
    assert_eq!(choose(&parse(&page), Choice::Named("product")).list.unwrap().1.len(), 1);
    let declared = format!("<meta property=product:price:amount content=59>{page}");
    assert_eq!(choose(&parse(&declared), Choice::Main).list.unwrap().0.name(), "product");
}
