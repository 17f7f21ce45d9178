//! CSS selectors made of tags, classes, ids, attributes, children, descendants and lists.

use serde::Deserialize;

use crate::{NodeId, Page};

/// Alternatives, each a chain of steps from the outermost in. The default matches nothing.
///
/// Each step takes the nearest ancestor that fits and never tries another, so a match costs one
/// walk up the tree, whatever a page's style sheet holds.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Selector(Vec<Vec<Step>>);

#[derive(Debug, Clone, Default)]
struct Step {
    tests: Vec<Test>,
    /// Whether `>` follows it.
    is_parent: bool,
}

#[derive(Debug, Clone)]
enum Test {
    Tag(String),
    /// The operator is the character before `=`, or `=` itself, or `?` for mere presence.
    Attribute {
        name: String,
        operator: char,
        value: String,
    },
}

impl Selector {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        parse(text).map(Self)
    }

    pub fn matches(&self, page: &Page, node: NodeId) -> bool {
        self.anchor(page, node).is_some()
    }

    /// False if nothing in the page can match, since a name or a value stands nowhere in it. Far quicker than a walk.
    pub fn may_match_in(&self, page: &Page) -> bool {
        let has =
            |text: &str| memchr::memmem::find(page.strings.as_bytes(), text.as_bytes()).is_some();
        let may_pass = |test: &Test| match test {
            Test::Tag(tag) => has(&tag.to_ascii_lowercase()),
            Test::Attribute { name, value, .. } => has(value) && has(name),
        };
        let may_fit = |step: &Step| step.tests.iter().all(may_pass);
        self.0.iter().any(|chain| !chain.is_empty() && chain.iter().all(may_fit))
    }

    /// Where the match begins. Of two selectors that match, the later anchor is the closer fit.
    pub fn anchor(&self, page: &Page, node: NodeId) -> Option<NodeId> {
        let fits = |step: &Step, node| step.tests.iter().all(|test| test.passes(page, node));
        let chains = self.0.iter().filter_map(|chain| {
            let (_, outer) = chain.split_last().filter(|(last, _)| fits(last, node))?;
            outer.iter().rev().try_fold(node, |inner, step| {
                let reach = if step.is_parent { 1 } else { usize::MAX };
                page.ancestors(inner).take(reach).find(|&up| fits(step, up))
            })
        });
        chains.max()
    }
}

impl Test {
    fn passes(&self, page: &Page, node: NodeId) -> bool {
        match self {
            Self::Tag(tag) => page.tag(node).eq_ignore_ascii_case(tag),
            Self::Attribute { name, operator, value } => {
                page.attr(node, name).is_some_and(|found| match operator {
                    '=' => found == value,
                    '^' => found.starts_with(value),
                    '$' => found.ends_with(value),
                    '*' => found.contains(value),
                    '~' => found.split_ascii_whitespace().any(|word| word == value),
                    _ => true,
                })
            }
        }
    }
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(text.trim()).ok_or_else(|| {
            format!("\"{text}\" is not a selector made of tags, classes, ids, attributes, spaces, > and commas")
        })
    }
}

fn parse(mut rest: &str) -> Option<Vec<Vec<Step>>> {
    let (mut chains, mut chain, mut step) = (Vec::new(), Vec::new(), Step::default());
    while let Some(first) = rest.chars().next() {
        let after = rest.get(first.len_utf8()..)?;
        rest = match first {
            ' ' | '\t' | '\n' | '\r' | '\x0c' | ',' | '>' => {
                chain.extend(Some(std::mem::take(&mut step)).filter(|step| !step.tests.is_empty()));
                if first == ',' {
                    chains.push(std::mem::take(&mut chain));
                } else if first == '>' {
                    chain.last_mut()?.is_parent = true;
                }
                after
            }
            '[' => {
                let (inside, after) = after.split_once(']')?;
                step.tests.push(attribute(inside));
                after
            }
            '.' | '#' => {
                let (value, after) = word(after)?;
                let (name, operator) = if first == '.' { ("class", '~') } else { ("id", '=') };
                step.tests.push(Test::Attribute {
                    name: name.into(),
                    operator,
                    value: value.into(),
                });
                after
            }
            _ => {
                let (tag, after) = word(rest)?;
                step.tests.push(Test::Tag(tag.into()));
                after
            }
        };
    }
    chain.extend(Some(step).filter(|step| !step.tests.is_empty()));
    chains.push(chain);
    let is_whole = |chain: &Vec<Step>| chain.last().is_none_or(|step| !step.is_parent);
    chains.iter().all(is_whole).then_some(chains)
}

fn word(text: &str) -> Option<(&str, &str)> {
    let end =
        text.find(|c: char| !c.is_alphanumeric() && !"-_!/".contains(c)).unwrap_or(text.len());
    text.split_at_checked(end).filter(|_| end > 0)
}

fn attribute(inside: &str) -> Test {
    let Some((name, value)) = inside.split_once('=') else {
        return Test::Attribute { name: inside.trim().into(), operator: '?', value: String::new() };
    };
    let operator = name.chars().last().filter(|c| "^$*~".contains(*c)).unwrap_or('=');
    let name = name.trim_end_matches(operator).trim().into();
    Test::Attribute { name, operator, value: value.trim().trim_matches(['"', '\'']).into() }
}
