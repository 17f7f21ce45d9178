#![cfg(test)]

mod healing;
mod locators;
mod naming;
mod tables;

use tabreel_locate::Dom;
use tabreel_page::{NodeId, Page};

fn page(html: &str) -> Page {
    Page::parse(html, None)
}

/// The element that a fixture marks with the attribute `it`.
fn it(dom: &Dom) -> NodeId {
    dom.elements().find(|node| dom.page.attr(*node, "it").is_some()).unwrap()
}

fn people(names: &[&str], marked: &str) -> Page {
    let row = |(index, name): (usize, &&str)| {
        let mark = if *name == marked { "it" } else { "" };
        format!(
            "<tr><td>{index}<td>{name}<td>2 minutes ago<td><a href=#>Edit</a> <button id=delete-{index} {mark}>Delete</button>"
        )
    };
    page(&format!(
        "<h1>People</h1><table>{}</table>",
        names.iter().enumerate().map(row).collect::<String>()
    ))
}
