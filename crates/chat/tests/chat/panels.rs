//! Generated panels, as flat as Chrome's accessibility tree leaves them.

use proptest::prelude::*;
use tabreel_access::{Document, Node, Role as Is, to_page};
use tabreel_chat::{Chat, Markers, Role, read_panel, transcript};

/// What a system's tree tells.
#[derive(Debug, Clone, Copy)]
struct Tells {
    tags: bool,
    boxes: bool,
    buttons: bool,
    /// How many wrappers lie around each block.
    nesting: usize,
}

struct Panel {
    tells: Tells,
    nodes: Vec<Node>,
    top: f32,
}

const ALL: Tells = Tells { tags: true, boxes: true, buttons: true, nesting: 0 };

impl Panel {
    fn new(tells: Tells) -> Self {
        let mut panel =
            Self { tells, nodes: vec![Node { role: Is::Document, ..Node::default() }], top: 0.0 };
        panel.block(Is::Button, "button", 0.0, "Sonnet").block(
            Is::Group,
            "div",
            0.0,
            "HIGH RISK: Claude can act on this site.",
        );
        panel
    }

    fn block(&mut self, role: Is, tag: &str, indent: f32, text: &str) -> &mut Self {
        let depth = self.tells.nesting + 1;
        self.nodes.extend((1..depth).map(|depth| Node { depth, ..Node::default() }));
        let rect = self.tells.boxes.then_some([800.0 + indent, self.top, 340.0 - indent, 20.0]);
        let is_control = matches!(role, Is::Button | Is::Textbox);
        let mut node = Node {
            depth,
            role,
            rect,
            name: if is_control { text.into() } else { String::new() },
            ..Node::default()
        };
        node.set("tag", if self.tells.tags { tag } else { "" });
        self.nodes.push(node);
        self.nodes.extend((!is_control).then(|| Node {
            depth: depth + 1,
            role: Is::Text,
            name: text.into(),
            ..Node::default()
        }));
        self.top += 30.0;
        self
    }

    fn prompt(&mut self, text: &str) -> &mut Self {
        self.block(Is::Group, "div", 300.0 - (text.len() as f32 * 7.0).min(240.0), text)
    }

    fn answer(&mut self, paragraphs: &[String], has_plan: bool) -> &mut Self {
        if has_plan {
            self.block(Is::Button, "button", 0.0, "2 steps").block(
                Is::Group,
                "div",
                24.0,
                "Created a plan",
            );
        }
        for paragraph in paragraphs {
            self.block(Is::Group, "p", 0.0, paragraph);
        }
        if self.tells.buttons {
            self.block(Is::Button, "button", 0.0, "Copy message").block(
                Is::Button,
                "button",
                30.0,
                "Give positive feedback",
            );
        }
        if has_plan { self.block(Is::Group, "div", 0.0, "Done") } else { self }
    }

    fn talk(tells: Tells, exchanges: &[Exchange]) -> Self {
        let mut panel = Self::new(tells);
        for (prompt, answer, has_plan) in exchanges {
            panel.prompt(prompt).answer(answer, *has_plan);
        }
        panel
    }

    fn read_with_footer(&mut self, footer: &str) -> Chat {
        self.block(Is::Textbox, "textarea", 0.0, "Reply to Claude").block(
            Is::Group,
            "p",
            0.0,
            footer,
        );
        read_panel(
            &to_page(&Document { nodes: self.nodes.clone(), ..Document::default() }),
            &Markers::load(None).unwrap(),
        )
    }

    fn read(&mut self) -> Chat {
        self.read_with_footer("Claude is AI and can make mistakes.")
    }
}

type Exchange = (String, Vec<String>, bool);

fn sentence() -> impl Strategy<Value = String> {
    prop_oneof![4 => "[a-zé日]{1,9}( [a-z]{1,9}){0,12}", 1 => "yes|footsteps|List the 3 steps|Reply to Claude|Copy message"]
}

fn exchanges() -> impl Strategy<Value = Vec<Exchange>> {
    prop::collection::vec(
        (sentence(), prop::collection::vec(sentence(), 1..4), any::<bool>()),
        1..7,
    )
}

fn tells() -> impl Strategy<Value = Tells> {
    (any::<bool>(), 0..3u8, 0..4usize).prop_map(|(tags, lost, nesting)| Tells {
        tags,
        boxes: lost != 1,
        buttons: lost != 2,
        nesting,
    })
}

fn said(chat: &Chat) -> Vec<(Role, String)> {
    chat.turns.iter().map(|turn| (turn.role, turn.content.clone())).collect()
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn property_06_separators_name_the_authors(exchanges in exchanges(), tells in tells()) {
        let text = transcript::write(&Panel::talk(tells, &exchanges).read().turns, "Claude");
        let separators: Vec<_> = text.lines().filter(|line| line.starts_with("--- ")).collect();
        prop_assert_eq!(separators, ["--- You ---", "--- Claude ---"].repeat(exchanges.len()));
    }

    #[test]
    fn property_07_headings_and_links_keep_their_form(heading in sentence(), label in sentence(), has_url: bool, tells in tells()) {
        let mut panel = Panel::new(tells);
        panel.prompt("Go").block(Is::Heading, "h2", 0.0, &heading).block(Is::Link, "a", 0.0, &label);
        let link = panel.nodes.len() - 2;
        panel.nodes[link].set("url", if has_url { "https://example.org/" } else { "" });
        let link = if has_url { format!("[{label}](https://example.org/)") } else { format!("[link: {label}]") };
        prop_assert_eq!(&panel.answer(&[], false).read().turns[1].content, &format!("## {heading}\n\n{link}"));
    }

    #[test]
    fn property_08_nothing_after_the_composer_is_content(exchanges in exchanges(), tells in tells(), footer in sentence()) {
        prop_assert_eq!(Panel::talk(tells, &exchanges).read_with_footer(&footer), Panel::talk(tells, &exchanges).read_with_footer(""));
    }

    #[test]
    fn property_09_every_prompt_and_answer_is_kept_once_and_in_order(exchanges in exchanges(), tells in tells()) {
        let chat = Panel::talk(tells, &exchanges).read();
        let expected = exchanges.iter().flat_map(|(prompt, answer, _)| [(Role::User, prompt.clone()), (Role::Assistant, answer.join("\n\n"))]);
        prop_assert_eq!(said(&chat), expected.collect::<Vec<_>>());
        prop_assert!(chat.warnings.iter().all(|warning| !warning.incomplete));
        prop_assert_eq!(chat.warnings.is_empty(), tells.boxes);
    }

    #[test]
    fn property_20_no_tree_makes_the_reader_panic(picks in prop::collection::vec((0..300usize, 0..6usize, any::<Option<[f32; 4]>>(), sentence()), 0..40)) {
        let roles = [Is::Group, Is::Text, Is::Button, Is::Textbox, Is::List, Is::Marker];
        let nodes = picks.into_iter().map(|(depth, role, rect, name)| Node { depth, role: roles[role], rect, name, ..Node::default() });
        let chat = read_panel(&to_page(&Document { nodes: nodes.collect(), ..Document::default() }), &Markers::load(None).unwrap());
        prop_assert!(chat.turns.iter().all(|turn| !turn.content.is_empty() || !turn.activity.is_empty()));
    }
}

#[test]
fn plan_rows_are_activity_but_a_message_may_say_the_same_words() {
    let chat = Panel::talk(
        ALL,
        &[
            ("Done".into(), vec!["Done".into()], true),
            ("2 steps".into(), vec!["Two.".into()], false),
        ],
    )
    .read();
    assert_eq!(
        chat.turns.iter().map(|turn| turn.content.as_str()).collect::<Vec<_>>(),
        ["Done", "Done", "2 steps", "Two."]
    );
    assert_eq!(chat.turns[1].activity, ["2 steps", "Created a plan", "Done"]);
}

#[test]
fn a_message_may_have_the_words_of_a_banner_a_footer_or_a_status() {
    let answer =
        ["HIGH RISK: it deletes data.", "Claude can make mistakes, yes.", "Thinking", "So"];
    for tells in [ALL, Tells { boxes: false, ..ALL }, Tells { buttons: false, ..ALL }] {
        let mut panel = Panel::new(tells);
        panel.prompt("Is it safe?").answer(&answer.map(str::to_owned), false).prompt("Done");
        panel.block(Is::Heading, "h3", 0.0, "Thinking").answer(&["Good.".into()], false);
        panel.block(Is::Group, "p", 0.0, "Claude can make mistakes.");
        let turns: Vec<_> = panel.read().turns.into_iter().map(|turn| turn.content).collect();
        let expected = ["Is it safe?", &answer.join("\n\n"), "Done", "### Thinking\n\nGood."];
        assert_eq!(turns, expected, "{tells:?}");
    }
}

#[test]
fn a_new_panel_has_no_turns_and_a_lone_prompt_has_one() {
    assert_eq!(said(&Panel::new(ALL).block(Is::Group, "p", 0.0, "How can I help?").read()), []);
    assert_eq!(said(&Panel::new(ALL).prompt("Hello").read()), [(Role::User, "Hello".to_owned())]);
}

#[test]
fn undrawn_messages_and_a_running_answer_make_a_capture_incomplete() {
    let exchange = [("Hello".to_owned(), vec!["Hi".to_owned()], false)];
    let mut gapped = Panel::talk(ALL, &exchange);
    gapped.top += 900.0;
    assert_eq!(gapped.prompt("Later").read().warnings[0].kind.as_str(), "missing_turns");
    assert_eq!(
        Panel::talk(ALL, &exchange).block(Is::Button, "button", 0.0, "Stop").read().warnings[0]
            .kind
            .as_str(),
        "streaming"
    );
}
