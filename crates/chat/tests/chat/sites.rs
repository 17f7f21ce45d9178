use tabreel_chat::{Chat, Markers, Role, read_site};
use tabreel_extract::{Format, Writing};
use tabreel_page::Page;

const ANSWER: &str = "Use [this identity](https://example.org/euler): $e^{i\\pi}=-1$\n\n\
                      | x | y |\n| --- | --- |\n| 1 | 2 |\n\n```python\nfor n in range(2):\n    print(n)\n```";

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/tests/fixtures/sites/{name}.html",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn read(html: &str, url: &str) -> Option<Chat> {
    read_site(&Page::parse(html, url.parse().ok()), &Markers::load(None).unwrap(), Format::Markdown)
}

fn warnings(html: &str) -> Vec<&'static str> {
    read(html, "")
        .unwrap()
        .warnings
        .iter()
        .filter(|warning| warning.incomplete)
        .map(|warning| warning.kind.as_str())
        .collect()
}

#[test]
fn every_site_gives_the_same_conversation_by_its_markup_alone() {
    for (name, assistant) in [
        ("chatgpt-articles", "ChatGPT"),
        ("chatgpt-units", "ChatGPT"),
        ("claude-messages", "Claude"),
        ("claude-rows", "Claude"),
        ("gemini", "Gemini"),
        ("grok", "Grok"),
        ("deepseek", "DeepSeek"),
        ("perplexity-queries", "Perplexity"),
        ("perplexity-entries", "Perplexity"),
    ] {
        let chat = read(&fixture(name), "").expect(name);
        let roles: Vec<_> = chat.turns.iter().map(|turn| turn.role).collect();
        assert_eq!(roles, [Role::User, Role::Assistant, Role::User, Role::Assistant], "{name}");
        let contents: Vec<_> =
            chat.turns.iter().skip(1).map(|turn| turn.content.as_str()).collect();
        assert_eq!(contents, [ANSWER, "yes", "yes"], "{name}");
        assert_eq!(chat.first_prompt.as_deref(), Some("Explain\n--- ChatGPT ---"), "{name}");
        assert_eq!((chat.assistant.as_str(), chat.warnings), (assistant, vec![]), "{name}");
    }
}

#[test]
fn the_address_gives_the_id() {
    let id = |url| read(&fixture("chatgpt-units"), url).unwrap().site_id;
    assert_eq!(id("https://chatgpt.com/g/g-1/c/abc?model=x").as_deref(), Some("abc"));
    assert_eq!(id("https://example.org/c/abc"), None);
}

#[test]
fn unmounted_rows_and_unfinished_answers_are_reported() {
    let (rows, articles) = (fixture("claude-rows"), fixture("chatgpt-articles"));
    assert_eq!(warnings(&rows.replace("setsize=\"4\"", "setsize=\"60\"")), ["missing_turns"]);
    assert_eq!(warnings(&rows.replace("streaming=\"false\"", "streaming=\"true\"")), ["streaming"]);
    assert_eq!(warnings(&articles.replace("turn-4", "turn-40")), ["missing_turns"]);
    assert_eq!(
        warnings(
            &articles
                .replace("<main>", "<main><article data-testid=conversation-turn-0></article>")
        ),
        ["missing_turns"]
    );
}

#[test]
fn an_article_that_quotes_a_chat_is_not_one() {
    let prose = "<p>A paragraph of the article itself, of an ordinary length.</p>".repeat(30);
    assert_eq!(read(&format!("{prose}{}", fixture("grok")), "https://example.org/"), None);
    assert_eq!(
        read(
            "<div data-message-author-role=assistant>A pasted answer</div>",
            "https://example.org/"
        ),
        None
    );
}

#[test]
fn changed_markup_is_read_by_structure_and_says_so() {
    let html = "<main><h5>You said:</h5><div>Hello</div><h6>ChatGPT said:</h6><p>Hi</p><p>there</p></main>";
    let chat = read(html, "https://chatgpt.com/c/abc").unwrap();
    assert_eq!(
        chat.turns.iter().map(|turn| turn.content.as_str()).collect::<Vec<_>>(),
        ["Hello", "Hi\n\nthere"]
    );
    assert_eq!((chat.read_by, chat.warnings[0].kind.as_str()), ("structure", "unknown_markup"));
}

#[test]
fn a_user_can_override_markers_and_is_told_of_mistakes() {
    let markers = Markers::load(Some(
        r#"{"sites": [{"name": "grok", "user": "div.me", "reply": "[data-by^='bot']"}]}"#,
    ))
    .unwrap();
    let page = Page::parse("<div class=me>Hello</div><div data-by=bot-2>Hi</div>", None);
    let chat = read_site(&page, &markers, Format::Markdown).unwrap();
    assert_eq!((chat.assistant.as_str(), chat.turns.len()), ("Grok", 2));
    for (json, named) in [
        (r#"{"sites": [{"name": "grok", "user": "a:hover"}]}"#, "a:hover"),
        (r#"{"site": []}"#, "site"),
    ] {
        assert!(Markers::load(Some(json)).unwrap_err().to_string().contains(named));
    }
}

#[test]
fn a_conversation_can_be_read_without_addresses() {
    let page = Page::parse(&fixture("gemini"), None);
    let writing = Writing { format: Format::Markdown, without_links: true };
    let chat = read_site(&page, &Markers::load(None).unwrap(), writing).unwrap();
    assert!(chat.turns[1].content.starts_with("Use this identity: $"), "{:?}", chat.turns);
}
