//! Files that a page is given in the live view.

use tabreel_testbed::{Chromium, Site, Studio};

use super::enter;
use crate::user;

#[test]
fn two_scripts_each_keep_their_own_file_of_one_name() {
    let (site, user) = (Site::start(), user());
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    for name in ["first", "second"] {
        let page = enter(&browser, &studio);
        page.uses("Scripts");
        page.uses("New script");
        page.fills("Name", name);
        page.fills("Where it starts", &site.url("/papers"));
        page.uses("Create");
        page.sees(name);
        page.uses("Record");
        page.sees("Finish recording");
        page.clicks_in_view(100, 20);
        page.sees("The page asks for a file");
        page.gives_files("Choose a file", &[user.save("invoice.pdf", name)]);
        page.sees("Ways to find “Portrait”");
        page.uses("Finish recording");
        page.close();
    }
    let sent = |name| site.count(&format!("/did/portrait/invoice.pdf/{name}"));
    let before = sent("first");
    user.json(&["run", "first"]);
    assert_eq!(sent("first"), before + 1);
}
