//! Calendars. The page script marks each month's box as `:month`, and each of its own days with a date in `:day`.

use tabreel_locate::{Dom, Purpose, has_phrase, plain};
use tabreel_page::NodeId;
use tabreel_script::Pointer;

use super::{Seen, upwards};
use crate::caption::caption;

const CONFIRMING: [&str; 6] = ["ok", "apply", "done", "confirm", "set", "select"];
const TURNING: [&str; 5] = ["prev", "previous", "next", "month", "year"];
const MONTHS_IN_YEAR: usize = 12;

/// The date of the day that a click lands on, with its month's box.
pub fn date_at(dom: &Dom, pressed: NodeId) -> Option<(String, NodeId)> {
    let page = dom.page;
    let month = upwards(dom, pressed).find(|above| is_month(dom, *above))?;
    let day: u32 =
        dom.text(pressed, 12).split(' ').next()?.parse().ok().filter(|day| *day <= 31)?;
    let date_of = |node| page.attr(node, ":day");
    let mut own = page.subtree(pressed).chain(page.ancestors(pressed).take(1)).filter_map(date_of);
    if let Some(date) = own.next() {
        return own.next().is_none().then(|| (date.to_owned(), month));
    }
    // The first and the last week are filled up with days of the months on either side.
    let days: Vec<_> = page.descendants(month).filter(|node| date_of(*node).is_some()).collect();
    let (beside, step) = match (days.first()?, days.last()?) {
        (first, _) if pressed < *first && day > 21 => (first, -1),
        (_, last) if pressed > *last && day < 15 => (last, 1),
        _ => return None,
    };
    let mut parts = date_of(*beside)?.split('-').map(str::parse::<i32>);
    let count = parts.next()?.ok()? * 12 + parts.next()?.ok()? - 1 + step;
    Some((format!("{}-{:02}-{day:02}", count / 12, count % 12 + 1), month))
}

/// What `fill` is given for a day in `month`. `opened` has what was clicked to open it, and all that came up.
pub fn field_for(seen: Seen, opened: Option<(NodeId, NodeId)>, month: NodeId) -> Option<Pointer> {
    let (dom, page) = (seen.dom, seen.dom.page);
    let takes_date = |node: &NodeId| dom.suited(vec![*node], Purpose::Fill) == [*node];
    let Some((opener, popup)) = opened else {
        let grid = page.subtree(month).find(|node| matches!(dom.role(*node), "grid" | "table"));
        let grid = grid.into_iter().chain([month]).find(takes_date)?;
        let mut on = seen.pointer(grid, Purpose::Fill);
        // Its name is the month's, and a run begins at another.
        on.locators
            .retain(|locator| locator.get("named").is_none() && !has_year(&locator.to_string()));
        let name = caption(dom, month).filter(|name| !has_year(name)).unwrap_or("Date".into());
        let on = Pointer { field: name.clone(), name, within: None, fingerprint: None, ..on };
        return (!on.locators.is_empty()).then_some(on);
    };
    let is_field = |node: &NodeId| dom.is_field(*node) && !page.contains(popup, *node);
    let fields_in =
        |holder| page.subtree(holder).filter(is_field).filter(takes_date).collect::<Vec<_>>();
    let around =
        upwards(dom, opener).take(4).take_while(|it| !matches!(page.tag(*it), "form" | "body"));
    let field = match around.map(fields_in).find(|fields| !fields.is_empty()).as_deref() {
        // A button with words of its own shows its date, and the field beside it is another's.
        Some([only]) if *only == opener || dom.text(opener, 3).chars().count() < 3 => *only,
        Some([first, _, _, ..]) if dom.role(*first) == "spinbutton" => *first,
        _ => Some(opener).filter(takes_date)?,
    };
    Some(seen.pointer(field, Purpose::Fill))
}

pub fn is_in(dom: &Dom, holder: NodeId) -> bool {
    dom.page.subtree(holder).any(|node| is_month(dom, node))
}

/// Whether a click is in a calendar's list of months or years, which takes the place of its days for a while.
pub fn is_for_months(dom: &Dom, pressed: NodeId) -> bool {
    let is_in_picker = upwards(dom, pressed).take(8).any(|above| {
        let names = dom.page.attr(above, "class").unwrap_or_default().to_lowercase();
        ["calendar", "datepicker", "date-picker", "month-panel", "year-panel"]
            .iter()
            .any(|it| names.contains(it))
    });
    let is_list = |above| dom.lines(above).len() >= MONTHS_IN_YEAR;
    is_in_picker && upwards(dom, pressed).take(8).any(is_list)
}

pub fn confirms(dom: &Dom, node: NodeId) -> bool {
    CONFIRMING.contains(&plain(&dom.name(node)).as_str())
}

/// It is an arrow of a calendar that is on show.
pub fn turns_page(dom: &Dom, node: NodeId) -> bool {
    let name = dom.name(node);
    let is_arrow =
        !name.contains(char::is_alphanumeric) || TURNING.iter().any(|it| has_phrase(&name, it));
    is_arrow
        && !dom.is_field(node)
        && dom.page.ancestors(node).take(4).any(|above| is_month(dom, above))
}

fn is_month(dom: &Dom, node: NodeId) -> bool {
    dom.page.attr(node, ":month").is_some()
}

fn has_year(text: &str) -> bool {
    text.split(|letter: char| !letter.is_ascii_digit()).any(|digits| digits.len() == 4)
}
