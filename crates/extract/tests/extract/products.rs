//! The product that a page offers.

use proptest::prelude::*;
use serde_json::{Value, json};
use tabreel_extract::product::Price;
use tabreel_extract::{Document, PageType};

use crate::{in_site, paragraphs, read, read_live, repeat};

const BUY: &str = "<button>Add to basket</button>";

fn card(number: usize) -> String {
    format!(
        "<li class=tile><a href=/lamps/{number}><img src=/{number}.jpg>Deck lamp {number}</a>\
        <p class=price>€1{number}.50</p><p>Sold out</p><p>SKU: DL-10{number}</p></li>"
    )
}

fn shop(head: &str, offer: &str) -> String {
    format!(
        "<html lang=en><title>Storm lantern | Chandlery</title>{head}<header><p>Free delivery over €40.00</p><a href=/basket>Basket €0.00</a></header>\
        <main><div><h1>Storm lantern</h1>{offer}<p>A brass lantern for the deck, which keeps its flame in a gale.</p></div>\
        <h2>Others bought</h2><ul>{}</ul></main>",
        repeat(4, card)
    )
}

fn declaring(offers: Value) -> String {
    let product = json!({ "@type": "Product", "name": "Storm lantern", "offers": offers });
    format!("<script type=application/ld+json>{product}</script>")
}

fn fields(document: &Document, names: &[&str]) -> String {
    let all = document.product.iter().flat_map(|product| product.fields());
    let wanted = all.filter(|(name, _)| names.contains(name)).map(|(_, value)| value);
    wanted.collect::<Vec<_>>().join(" ")
}

/// Tells of every case that fails, and not only of the first.
#[track_caller]
fn check(head: &str, names: &[&str], cases: &[(&str, &str)]) {
    check_with(read, head, names, cases);
}

#[track_caller]
fn check_saved_and_live(head: &str, names: &[&str], cases: &[(&str, &str)]) {
    check_with(read, head, names, cases);
    check_with(read_live, head, names, cases);
}

#[track_caller]
fn check_with(read: fn(&str) -> Document, head: &str, names: &[&str], cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(offer, expected)| {
        let found = fields(&read(&shop(head, &offer.replace("BUY", BUY))), names);
        (found != *expected).then(|| format!("{offer}\n  gives {found:?}, not {expected:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_read_gives_what_is_known_and_no_more() {
    let page = "<title>Storm lantern</title><style>.gone { text-decoration: line-through }</style><main><h1>Storm lantern</h1>\
        <p><span class=gone>€89.00</span> <span>€59.00</span></p><p>A brass lantern, which keeps its flame in a gale.</p></main>";
    let document = read(page);
    assert_eq!(
        json!(document.product),
        json!({ "name": "Storm lantern", "price": "59.00", "currency": "EUR" })
    );
    assert_eq!(document.page_type, PageType::Product);
    assert!(document.content.contains("~~€89.00~~ €59.00"), "{}", document.content);
}

#[test]
fn prices_are_read_in_the_formats_of_many_countries() {
    let cases = [
        ("1.299,00 €", "1299.00 EUR"),
        ("1&nbsp;299 zł", "1299.00 PLN"),
        ("1 299,50 Kč", "1299.50 CZK"),
        ("CHF 1’299.–", "1299.00 CHF"),
        ("€ 206,-", "206.00 EUR"),
        ("$1,299.99", "1299.99 USD"),
        ("$59.00 CAD", "59.00 CAD"),
        ("R$ 1.299,90", "1299.90 BRL"),
        ("Rs. 1,23,450", "123450.00 INR"),
        ("12.990 Ft", "12990.00 HUF"),
        ("1,980円(税込)", "1980.00 JPY"),
        ("4 590 руб.", "4590.00 RUB"),
        ("KWD 12.750", "12.75 KWD"),
        ("١٢٩ ر.س", "129.00 SAR"),
        ("59€99", "59.99 EUR"),
        ("<span>$</span><span>59</span><sup>99</sup>", "59.99 USD"),
        ("<span>59</span><sup>€99</sup>", "59.99 EUR"),
        ("1.299<sup>,95</sup> €", "1299.95 EUR"),
        ("<div>£</div><div>59.</div><div>99</div>", "59.99 GBP"),
        ("Size 42 €59.00", "59.00 EUR"),
        ("£20.00 – £35.00", "20.00 GBP"),
        ("59.00", "59.00"),
    ];
    let offers = cases.map(|(price, _)| format!("<div class=price>{price}</div>BUY"));
    let cases: Vec<_> = offers.iter().zip(cases).map(|(offer, case)| (&**offer, case.1)).collect();
    check("", &["price", "currency"], &cases);
}

#[test]
fn the_price_is_the_one_to_pay_now() {
    let offers = [
        "<p><del>€89.00</del> <ins>€59.00</ins></p>",
        "<p class=old-price>€89.00</p><p class=price>€59.00</p>",
        "<p class=price><span class=x1>€89.00</span> <span class=x2>€59.00</span></p>",
        "<div><p class=price--regular>€89.00</p><p class=price--sale>€59.00</p></div>",
        "<p>Was €89.00, now €59.00</p>",
        "<p>UVP 89,00 €</p><p>59,00 € inkl. MwSt., zzgl. Versand</p>",
        "<p>You save €30.00</p><p>€59.00</p>",
        "<p>€30.00 off</p><p>€59.00</p>",
        "<p class=price><span>-€30.00</span> <span>€59.00</span></p>",
        "<p class=price><span>Save 34%</span> <span>€59.00</span></p>",
        "<p>4 payments of €14.75</p><p>€59.00</p>",
        "<p class=price>€4.92/month</p><p>or €59.00</p>",
        "<p class=price>3 x 19,67 €</p><p class=price>59,00 €</p>",
        "<p class=price>29,50 € / kg</p><p class=price>59,00 €</p>",
        "<p>Free shipping on orders over €75</p><p>€59.00</p>",
        "<p class=price>€49.17 excl. VAT</p><p class=price>€59.00 incl. VAT</p>",
        "<p class=price>59,00 €</p><p>Najniższa cena z 30 dni: 55,00 €</p>",
        "<table><tr><td>List price:<td>€89.00<tr><td>Price:<td>€59.00<tr><td>You save:<td>€30.00</table>",
        "<p class=price><b>€59.00</b> <span>Shipping is added at the checkout</span></p><label>Gift box +€5.00</label>",
        "<p class=price>€59.00</p><p class=price>€47.00 for members</p>",
        "<p><b class=price>€47.00</b> Clubcard price</p><p><b class=price>€59.00</b></p>",
        "<p class=price>Members: €47.00</p><p class=price>Non-members: €59.00</p>",
        "<p class=price>€59.00 shipping included</p>",
        "<p><i>Free delivery</i> <b>€59.00</b></p><p>Spare wick €3.00</p>",
        "<p>Free delivery from <b>€40.00</b></p><p>€59.00</p>",
        "<p class=price>Reserve for €10</p><p>Full price €59.00, due when it is sent</p>",
        "<p class=price>€10 deposit</p><p>€59.00</p>",
    ];
    let offers = offers.map(|offer| format!("{offer}BUY"));
    check("", &["price"], &offers.each_ref().map(|offer| (&**offer, "59.00")));
}

#[test]
fn what_is_declared_is_held_against_what_is_shown() {
    let stale = declaring(
        json!({ "price": 89, "priceCurrency": "CAD", "availability": "https://schema.org/InStock" }),
    );
    let cases = [
        ("", "89.00 CAD InStock"),
        ("<p>Gift box: $5.00</p><p>$89.00</p>BUY", "89.00 CAD InStock"),
        ("<p><s>$89.00</s> $59.00</p>BUY", "59.00 CAD InStock"),
        ("<p class=price>$59.00</p>BUY", "59.00 CAD InStock"),
        ("<p>$59.00</p>BUY", "59.00 CAD InStock"),
        ("<p class=price>€61.00</p>BUY", "61.00 EUR InStock"),
        ("<p class=price>$89.00</p><p>Sold out</p>", "89.00 CAD OutOfStock"),
        ("<p class=price>$89.00</p><label>XL: sold out</label>BUY", "89.00 CAD InStock"),
    ];
    check(&stale, &["price", "currency", "availability"], &cases);
    let out = declaring(json!({ "price": "59", "availability": "OutOfStock" }));
    check(&out, &["availability"], &[("BUY", "OutOfStock"), ("<p>In stock</p>BUY", "InStock")]);
}

#[test]
fn a_declared_price_loses_unless_it_is_shown_as_the_one_to_pay() {
    let details = repeat(9, |it| format!("<p>Detail number {it}</p>"));
    let far = format!("{details}<p>€59.00</p>BUY");
    let cases = [
        (&*far, "59.00"),
        ("<p>By Chandlery</p><p>€59.00 incl. tax</p>BUY", "59.00"),
        ("<p class=price>€49.00 ex VAT</p><p class=price>€59.00 inc VAT</p>BUY", "59.00"),
        ("<p class=price>€59.00</p><p>Lowest price in 30 days: €49.00</p>BUY", "59.00"),
        ("<p class=price>€49.00 for members</p><p class=price>€59.00</p>BUY", "59.00"),
        ("<p>€49.00 ex VAT</p>BUY", "49.00"),
        ("<p>Spare glass €19.00</p>BUY", "49.00"),
        (
            "<p>Delivery</p><p>Standard</p><p>Two days</p><p>Tracked</p><p>Signed for</p><p>Insured</p><p>€4.95</p>BUY",
            "49.00",
        ),
    ];
    let head = declaring(json!({ "price": 49, "priceCurrency": "EUR" }));
    check_saved_and_live(&head, &["price"], &cases);
    let above = shop(&head, BUY).replace("<h1>", "<p>€59.00</p><h1>");
    assert_eq!(fields(&read(&above), &["price"]), "59.00");
}

#[test]
fn a_declared_point_is_read_by_its_currency() {
    for (price, currency, expected) in
        [("59.000", "CLP", "59000.00"), ("59.000", "EUR", "59.00"), ("12.750", "KWD", "12.75")]
    {
        let head = declaring(json!({ "price": price, "priceCurrency": currency }));
        check(&head, &["price"], &[("BUY", expected)]);
    }
}

#[test]
fn no_price_is_better_than_that_of_something_else() {
    let other = "<a href=/lamps/9>Deck lamp</a><p class=price>€24.00</p>BUY";
    let within = format!("<p>Sold out</p><div><h2>Try this alternative</h2>{other}</div>");
    let after = format!("<p>Sold out</p><h2>Goes well with</h2><div>{other}</div>");
    let cases = [
        (&*within, "OutOfStock"),
        (&*after, "OutOfStock"),
        ("<p class=price>€4.92 a month</p><p>Spare wick €3.00</p>BUY<p>SKU: SL-42</p>", "InStock"),
    ];
    check("<meta property=og:type content=product>", &["price", "availability"], &cases);
}

#[test]
fn microdata_rdfa_and_open_graph_declare_a_product() {
    let all = ["price", "currency", "sku", "availability"];
    let cases = [
        (
            "<div itemscope itemtype=https://schema.org/Product><meta itemprop=sku content=SL-7><meta itemprop=price content=59>\
            <meta itemprop=priceCurrency content=SEK><link itemprop=availability href=https://schema.org/SoldOut></div>",
            "59.00 SEK SL-7 OutOfStock",
        ),
        (
            "<div typeof=schema:Product><span property=schema:sku>SL-7</span> <span property=schema:price content=59>59 kr</span>\
            <meta property=schema:priceCurrency content=NOK></div>",
            "59.00 NOK SL-7",
        ),
    ];
    check("", &all, &cases);
    let tags = "<meta property=product:price:amount content=1299,00><meta property=product:price:currency content=PLN><meta property=og:availability content='in stock'>";
    check(tags, &all, &[("BUY", "1299.00 PLN InStock")]);
}

#[test]
fn the_address_chooses_among_variants() {
    let offer = |sku: &str, price: u32, stock: &str| json!({ "sku": sku, "price": price, "availability": stock, "url": format!("?variant={price}") });
    let page = shop(
        &declaring(json!([offer("SL-S", 59, "InStock"), offer("SL-L", 79, "OutOfStock")])),
        BUY,
    );
    for (query, expected) in [("", "59.00 SL-S InStock"), ("?variant=79", "79.00 SL-L OutOfStock")]
    {
        let page =
            tabreel_page::Page::parse(&page, format!("https://example.org/p{query}").parse().ok());
        let document = tabreel_extract::extract(&page, &Default::default()).unwrap();
        assert_eq!(fields(&document, &["price", "sku", "availability"]), expected);
    }
}

#[test]
fn stock_is_told_by_words_and_by_the_button() {
    let cases = [
        ("<p class=price>€59</p>BUY", "InStock"),
        ("<p class=price>€59</p><a href=/add>Add to basket</a>", "InStock"),
        ("<p class=price>€59</p><button disabled>Add to basket</button>", "OutOfStock"),
        (
            "<p class=price>€59</p><select><option>Choose</select><button disabled>Add to basket</button>",
            "InStock",
        ),
        ("<p class=price>€59</p><p>Derzeit nicht verfügbar</p>", "OutOfStock"),
        ("<p class=price>€59</p><p class=stock>Нет в наличии</p>BUY", "OutOfStock"),
        ("<p class=price>€59</p><p>Unavailable for store pickup</p>BUY", "InStock"),
    ];
    check("", &["availability"], &cases);
    let head = declaring(json!({ "price": 59, "availability": "InStock" }));
    let live = read_live(&shop(&head, "<p>€59</p><button disabled>Add to basket</button>"));
    assert_eq!(fields(&live, &["price", "availability"]), "59.00 OutOfStock");
}

#[test]
fn plain_signs_of_the_stock_outrank_a_declaration_and_loose_words() {
    let cases = [
        ("<p class=stock>Out of stock</p><p>Back in stock alerts</p>", "OutOfStock"),
        ("<p>Out of stock</p><p>Available again in May</p>", "OutOfStock"),
        ("<p class=stock>Out of stock</p><p>Next-day dispatch available</p>", "OutOfStock"),
        ("<p>Sold out</p><p>Klarna available</p>", "OutOfStock"),
        ("<p>Sold out in all sizes</p><button>Save</button>", "OutOfStock"),
        ("<p class=stock>Out of stock for delivery</p><button>Find a shop</button>", "OutOfStock"),
        ("<button>Email me when it returns</button>", "OutOfStock"),
        ("<button class=add-to-cart>Notify me</button>", "OutOfStock"),
        ("BUY<button>Notify me</button>", "InStock"),
        ("BUY<p>Gift wrap is not available for this item</p>", "InStock"),
        ("BUY<p>Not available in Alaska</p>", "InStock"),
        ("BUY<p class=stock>Size XL is sold out</p>", "InStock"),
    ];
    let offers = cases.map(|(offer, _)| format!("<p class=price>€59.00</p>{offer}"));
    let cases: Vec<_> = offers.iter().zip(cases).map(|(offer, case)| (&**offer, case.1)).collect();
    for head in [String::new(), declaring(json!({ "price": 59, "availability": "InStock" }))] {
        check_saved_and_live(&head, &["availability"], &cases);
    }
}

#[test]
fn stock_and_sku_are_those_of_the_variant_whose_price_is_shown() {
    let head = declaring(json!([
        { "sku": "SL-L", "price": 79, "availability": "InStock" },
        { "sku": "SL-S", "price": 59, "availability": "OutOfStock" },
    ]));
    let cases = [
        (
            "<p>€59.00</p><select><option>Small</select><button disabled>Add to basket</button>",
            "59.00 SL-S OutOfStock",
        ),
        ("<p>€79.00</p>BUY", "79.00 SL-L InStock"),
    ];
    check_saved_and_live(&head, &["price", "sku", "availability"], &cases);
}

#[test]
fn a_sold_out_product_needs_no_price() {
    let all = ["name", "price", "availability"];
    let expected = "Storm lantern OutOfStock";
    check_saved_and_live("", &all, &[("<img src=/a.jpg><p class=stock>Sold out</p>", expected)]);
    let head = declaring(json!({ "price": "", "availability": "OutOfStock" }));
    check_saved_and_live(&head, &all, &[("<p>Sold out</p>", expected), ("", expected)]);
}

#[test]
fn accounts_orders_and_quotes_have_no_product() {
    let item = "<p>SKU: SL-0042</p><p class=price>€59.00</p>";
    for (heading, body) in [
        (
            "Savings",
            "<p class=amount>€904.10</p><p>Reference: 771203</p><button>Buy currency</button>"
                .into(),
        ),
        (
            "March",
            "<p>Ref: IN-771</p><p class=amount>€90.00</p><p>Card payments are not available</p>"
                .into(),
        ),
        (
            "Harbour Ltd",
            "<p class=price>€18.40</p><button>Buy</button><button>Sell</button>".into(),
        ),
        ("Delivered on Monday", format!("{item}<button>Buy it again</button>")),
        ("Order no. 7712", format!("{item}{BUY}")),
        (
            "Your basket",
            format!("<p class=price><s>€89.00</s> €59.00</p>{item}<p>Subtotal €59.00</p>"),
        ),
        ("Booking system", "<p class=availability>Currently unavailable</p>".into()),
    ] {
        let page = format!("<title>{heading}</title><main><h1>{heading}</h1>{body}</main>");
        assert_eq!((read(&page).product, read_live(&page).product), (None, None), "{page}");
    }
    let chair =
        format!("<title>Basket chair</title><h1>Basket chair</h1>{item}<p>Total €59.00</p>{BUY}");
    assert_eq!(fields(&read(&chair), &["price"]), "59.00");
}

#[test]
fn a_sku_is_found_by_its_label() {
    let cases = [
        ("<p>SKU: SL-0042</p>", "SL-0042"),
        ("<p>Art.-Nr. 004.028.13</p>", "004.028.13"),
        ("<dl><dt>Kod produktu<dd>778812</dl>", "778812"),
        ("<p>Model: X100</p><p>Item #418295</p>", "418295"),
        ("<p>Use code SPRING20 at the checkout</p>", ""),
    ];
    let offers = cases.map(|(label, _)| format!("<p class=price>€59</p>BUY{label}"));
    let cases: Vec<_> = offers.iter().zip(cases).map(|(offer, case)| (&**offer, case.1)).collect();
    check("", &["sku"], &cases);
}

#[test]
fn articles_listings_and_plans_have_no_product() {
    let plan = |number| {
        format!(
            "<div class=plan><h2>Plan {number}</h2><p class=price>${number}9</p><button>Buy</button></div>"
        )
    };
    let reviewed = declaring(json!({ "price": 59 }));
    for page in [
        in_site(&format!(
            "<h1>The best lanterns under $50</h1><p>Ours cost $45.</p>{}",
            paragraphs(6)
        )),
        in_site(&format!(
            "{reviewed}<script type=application/ld+json>{{\"@type\":\"Article\"}}</script><h1>Storm lantern, reviewed</h1>{}",
            paragraphs(6)
        )),
        format!("<title>Lamps</title><h1>Lamps</h1><ul>{}</ul>", repeat(8, card)),
        format!(
            "<title>Storm lantern</title>{}<h1>Storm lantern</h1><ul>{}</ul>",
            declaring(json!({ "price": 11.5 })),
            repeat(8, card)
        ),
        format!("<title>Lamps</title><h1>Lamps</h1>{}", repeat(3, plan)),
        format!(
            "<title>Lamps</title><h1>Lamps</h1><ul>{}</ul>",
            repeat(2, |it| format!(
                "<li><b>Lamp {it}</b><p class=price><s>€9{it}</s> €5{it}</p>{BUY}"
            ))
        ),
    ] {
        assert_eq!(read(&page).product, None, "{page}");
    }
}

#[test]
fn a_limit_is_typed_as_people_write_it() {
    let parse = |text: &str| text.parse::<Price>().map(String::from).unwrap_or_default();
    let typed = ["50", "49,9", "1,299", "0.125", "0", "-5", "5x", "1.2.3"];
    assert_eq!(typed.map(parse), ["50.00", "49.90", "1299.00", "0.125", "", "", "", ""]);
}

proptest! {
    #[test]
    fn no_text_around_a_price_panics(offer in r"(<p>|</p>|<sup>|<b>|</b>|SKU|İ|ß|€|\$|zł|円|[0-9]{1,4}|[ .,:'/%\-]|\PC){0,40}") {
        read(&shop(&declaring(json!({ "price": offer })), &offer));
    }
}
