//! Says what a page's elements are, and finds one again.
//!
//! A [`Dom`] is one document's tree, indexed. It knows each element's *role* and *name*, and its
//! *setting*: the *record* (row, item or card) and the *section* that it sits in. A *control* is an
//! element that a person can use.
//!
//! There are three ways back to an element. An [`Identity`] holds within one document, and matches
//! exactly or not at all. A [`Locator`] is what a script says. A [`Fingerprint`] is what the element
//! was like when it was recorded: a locator's match has to agree with it, and [`heal`] uses it when
//! no locator is left.
//!
//! A [`Notice`] is something that a page says about what was done in it, such as an alert.
//!
//! A live tree carries its state in attributes that no page can have: `:id` (the element's
//! handle), `:hidden`, `:faded` (it takes room, but is transparent), `:illegible`, `:pointer`,
//! `:focused`, `:secret`, `:host` (it holds a shadow tree), `:stand-in` (an unseen field that stands
//! for a drawn list, slider or editor), `:listens` (for the pointer, where that could be found out), `:grab` (its pointer invites a drag),
//! `:invalid` (the browser's complaint about a field), `:filled` (a field whose
//! value is withheld is not empty) and `:verbatim` (an editor shows its spaces as they are). A calendar's
//! month is `:month`, and each of its days has its date in `:day`. The root element
//! has the document's ready state: `:loading`, `:interactive` or `:complete`.

pub mod analysis;
mod content;
mod dom;
mod effect;
mod excerpt;
mod field;
mod fingerprint;
mod generate;
mod heal;
mod identity;
mod locator;
mod matching;
mod messages;
mod names;
mod naming;
mod noise;
mod rivals;
mod secret;
mod section;
mod setting;
mod stakes;
mod style;
mod table;
mod tone;
mod usable;
mod words;

pub use dom::Dom;
pub use excerpt::first_of;
pub use field::Field;
pub use fingerprint::{Features, Fingerprint};
pub use generate::{Address, Ranked, address_of};
pub use heal::{
    Contender, Contest, Healing, Model, PRIORS, SIGNALS, agrees, heal, may_be, may_take,
};
pub use identity::Identity;
pub use locator::{Kind, Locator, Stability};
pub use matching::{Purpose, TEST_IDS};
pub use messages::{Notice, NoticeKind};
pub use names::is_same_name;
pub use noise::is_generated;
pub use secret::{answers_as_secret, has_secret_form, without_secrets};
pub use setting::Setting;
pub use stakes::is_grave;
pub use tabreel_page::excerpt;
pub use tone::{Tone, tone_of};
pub use words::{generalised, has_phrase, overlap, plain, replace_phrase, tidy};
