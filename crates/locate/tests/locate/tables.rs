use tabreel_locate::Dom;

use crate::{it, page};

const BOATS: &str = "<table it><tr><th>Port <img alt=Sort><th>Boat<th><img alt=Insured>
    <tr><td rowspan=2>Hull<td><img alt=Tern> Tern<td><img alt=Yes>
    <tr><td>Skua <i title=Sold></i><td><svg><title>No</title></svg><i hidden title=Unseen></i>
    <tr><td>Looe<td>Auk<svg></svg> <span class=sr-only hidden> New </span><td aria-label=Asked><input type=checkbox aria-label=Select></table>";

#[test]
fn a_table_has_its_icons_by_name_and_a_spanning_cell_in_each_row() {
    let page = page(BOATS);
    let dom = Dom::new(&page);
    let (header, rows) = dom.table(it(&dom)).unwrap();
    assert_eq!(header, ["Port", "Boat", "Insured"]);
    assert_eq!(
        rows,
        [["Hull", "Tern", "Yes"], ["Hull", "Skua Sold", "No"], ["Looe", "Auk New", "Asked"]]
    );
    assert!(dom.extracted(it(&dom)).contains("Hull\nTern\nYes\nHull\nSkua Sold\nNo\nLooe"));
    assert_eq!(dom.content(it(&dom)), "Port\nBoat\nHull\nTern\nSkua\nLooe\nAuk");
}

#[test]
fn a_span_of_any_height_reaches_to_the_end_of_its_group_and_no_further() {
    for span in ["0", "150", "999"] {
        let rest = "<tr><td>b".repeat(149);
        let page = page(&format!(
            "<table it><tbody><tr><td rowspan={span}>a<td>b{rest}<tbody><tr><td>c<td>d</table>"
        ));
        let dom = Dom::new(&page);
        let (_, rows) = dom.table(it(&dom)).unwrap();
        assert_eq!(rows[149..], [["a", "b"], ["c", "d"]], "{span}");
    }
}
