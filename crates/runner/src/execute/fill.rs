//! Replacing what a control holds.

use std::time::Duration;

use tabreel_browser::Chord;
use tabreel_browser::act::{Day, Effect, FrameSnapshot, Held, Holder, Input, Way};
use tabreel_error::ErrorKind;
use tabreel_locate::Dom;
use tabreel_page::NodeId;

use super::control::{Control, may_type, new_complaint, new_lines};
use super::matching::{essence, holds, iso_day, may_be_date, spelt};
use super::{calendar, dropdown, slider};
use crate::attempt::{Attempt, Done, Finder, Found, Miss};
use crate::{Error, Secrets};

/// A longer text is not tried again key by key.
const MOST_KEYS: usize = 500;
const HINT: &str = "Give the value as the field writes it, or use `select` if it has options.";

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Text,
    /// The field is asked first how it writes one.
    Date,
    Picker,
    Slider,
    List,
    /// It shows a frame, which may be an editor.
    Frame,
}

/// The body of the frame that an element shows, once that can be edited.
struct EditorIn<'a>(&'a Control<'a>);

pub async fn fill(attempt: Attempt<'_>, text: &str, secrets: &Secrets) -> Result<Done, Error> {
    let (Attempt { tab, finder, patience, .. }, secret) = (&attempt, !secrets.0.is_empty());
    let (tab, finder, patience) = (*tab, *finder, *patience);
    let done = attempt
        .give_as(&|snapshots, found, dom| {
            may_type(secrets, snapshots, found)?;
            let input = Input::Fill { text: text.to_owned(), secret, way: Way::Usual };
            Ok((manner(dom, found.node, text, secret) == Manner::Text).then_some(input))
        })
        .await?;
    let is_taken =
        |held: &Held| !held.partial && !held.deferred && !held.completed && holds(held, text);
    if done.effect.held.as_ref().is_some_and(is_taken) {
        return Ok(done);
    }
    let (control, node) = (Control::of(tab, &done)?, done.found.node);
    let dom = Dom::new(&control.snapshot.page);
    // A field that had the focus already may be an inline editor, which leaving would close.
    let may_leave = !dom.states(node).contains(&"focused");
    let mut filling = Filling {
        control,
        text,
        day: None,
        secret: secret || dom.takes_as_secret(node, text),
        may_leave,
    };
    let again = || Attempt::new(tab, finder, patience);
    match manner(&dom, node, text, secret) {
        Manner::Text if done.effect.held.is_none() => {
            // The page has moved on, or else has drawn the field afresh.
            let Ok(copy) = Attempt::new(tab, finder, Duration::ZERO).find().await else {
                return Ok(done);
            };
            filling.control = Control::of(tab, &copy)?;
            if filling.control.snapshot.world == done.snapshot()?.world {
                filling
                    .ensure(Effect { held: filling.control.held().await?, ..done.effect.clone() })
                    .await?;
            }
        }
        Manner::Text => filling.ensure(done.effect.clone()).await?,
        Manner::Date => {
            let format = filling.control.held().await?.and_then(|held| held.date_format);
            let written = iso_day(text).zip(format).map(|(day, format)| spelt(day, &format));
            let typed = written.as_deref().unwrap_or(text);
            let first = again().give(Input::fill(typed)).await?.effect;
            match (Filling { text: typed, day: iso_day(text), ..filling.clone() })
                .ensure(first)
                .await
            {
                Err(error) if error.kind() == ErrorKind::NoEffect => {
                    calendar::pick(&filling.control, text).await?.then_some(()).ok_or(error)?
                }
                ended => ended?,
            }
        }
        Manner::Picker if calendar::pick(&filling.control, text).await? => {}
        Manner::Picker => filling.ensure(again().give(Input::fill(text)).await?.effect).await?,
        Manner::Slider => slider::slide(&filling.control, text).await?,
        Manner::List => {
            drop(dropdown::select(again(), &[text.into()], false, &Default::default()).await?)
        }
        Manner::Frame => {
            let editor = EditorIn(&filling.control);
            Box::pin(fill(Attempt::new(tab, &editor, patience), text, secrets)).await?;
        }
    }
    Ok(done)
}

fn manner(dom: &Dom, node: NodeId, text: &str, is_secret: bool) -> Manner {
    let page = dom.page;
    let is_locked =
        page.attr(node, "readonly").is_some() || page.attr(node, "aria-readonly") == Some("true");
    let is_line = matches!(dom.input_type(node), "text" | "tel") || dom.role(node) == "spinbutton";
    match dom.role(node) {
        _ if !dom.is_field(node) && page.subtree(node).any(|inner| page.tag(inner) == "iframe") => {
            Manner::Frame
        }
        _ if is_secret => Manner::Text,
        _ if page.tag(node) == "select" => Manner::List,
        "slider" => Manner::Slider,
        "button" | "grid" | "application" if may_be_date(text) => Manner::Picker,
        "combobox" if page.tag(node) != "input" && may_be_date(text) => Manner::Picker,
        _ if is_locked && may_be_date(text) => Manner::Picker,
        _ if is_line && iso_day(text).is_some() => Manner::Date,
        _ => Manner::Text,
    }
}

/// A text on its way into a field.
#[derive(Clone)]
pub struct Filling<'a> {
    pub control: Control<'a>,
    pub text: &'a str,
    /// The day that the text is, where it is spelt for the field.
    pub day: Option<Day>,
    pub secret: bool,
    pub may_leave: bool,
}

impl Filling<'_> {
    /// `effect` is what came of the usual way.
    pub async fn ensure(&self, mut effect: Effect) -> Result<(), Error> {
        let mut tried = Vec::new();
        while let Some(now) = self.whole(effect.held.take()).await? {
            if holds(&now, self.text) || self.day.is_some_and(|day| now.days.contains(&day)) {
                return self.leave(&now).await;
            }
            let is_empty = now.row.as_ref().unwrap_or(&now.text).trim().is_empty();
            if is_empty
                && (effect.has_sent || effect.has_new_text)
                && self.was_used(&effect).await?
            {
                return Ok(());
            }
            let is_short = self.text.chars().count() <= MOST_KEYS;
            let ways = match now.kind {
                Holder::Line => [Way::Keys, Way::Paste],
                Holder::Plain | Holder::Rich => [Way::Paste, Way::Keys],
                _ => return Err(self.control.holds_instead(&now, self.secret, HINT)),
            };
            let mut left = ways.into_iter().filter(|way| !tried.contains(way));
            let Some(way) =
                left.find(|way| *way != Way::Keys || is_short && !self.text.contains('\n'))
            else {
                return Err(self.control.holds_instead(&now, self.secret, HINT));
            };
            tried.push(way);
            let input = Input::Fill { text: self.text.to_owned(), secret: self.secret, way };
            effect = self.control.effect_of(input).await?;
        }
        Ok(())
    }

    /// A page may take a code, a message or a scan out of its field, and must not be given it twice.
    /// False if it shows no sign of that, and an error if it may have taken it or has refused it.
    async fn was_used(&self, effect: &Effect) -> Result<bool, Error> {
        let Some(now) = self.control.look().await? else { return Ok(true) };
        let (before, now) = (Dom::new(&self.control.snapshot.page), Dom::new(&now.page));
        let text = essence(&self.control.tab.redactor().text(self.text));
        let mentions = |dom: &Dom| essence(&dom.content(dom.page.body())).matches(&text).count();
        let why = match new_complaint(&before, &now) {
            None if mentions(&now) > mentions(&before)
                || effect.has_sent && effect.has_new_text =>
            {
                return Ok(true);
            }
            None if effect.has_sent || !new_lines(&before, &now).is_empty() => {
                "is empty again".to_owned()
            }
            Some(said) if effect.has_sent => format!("is empty again, and the page says {said:?}"),
            _ => return Ok(false),
        };
        Err(self.control.no_effect(
            &why,
            "Look at the page before you try again, since it may have used the value.",
        ))
    }

    async fn whole(&self, held: Option<Held>) -> Result<Option<Held>, Error> {
        match held {
            Some(held) if held.partial => self.control.give(Input::Copy).await,
            Some(held) if held.completed && held.text != self.text => {
                match Chord::parse("Delete") {
                    Some(key) => self.control.give(Input::Keys { key, times: 1 }).await,
                    None => Ok(Some(held)),
                }
            }
            held => Ok(held),
        }
    }

    /// A field that takes its value only when it is left may also refuse it only then.
    async fn leave(&self, held: &Held) -> Result<(), Error> {
        if !held.deferred || !self.may_leave {
            return Ok(());
        }
        // It may now write the same day in its own way.
        let is_kept = |now: &Held| {
            holds(now, self.text)
                || !now.days.is_empty() && now.days.iter().all(|day| held.days.contains(day))
                || now.days.iter().any(|day| held.days == [*day])
        };
        let refused = self.control.give(Input::Leave).await?.filter(|now| !is_kept(now));
        refused.map_or(Ok(()), |now| Err(self.control.holds_instead(&now, self.secret, HINT)))
    }
}

impl Finder for EditorIn<'_> {
    fn frames(&self) -> bool {
        true
    }

    fn find(&self, snapshots: &[FrameSnapshot], waited: Duration) -> Result<Found, Miss> {
        let holder = self.0.find(snapshots, waited)?;
        let outer = Dom::new(&holder.snapshot_in(snapshots)?.page);
        let mut editors = snapshots.iter().enumerate().filter_map(|(at, inner)| {
            let frame = inner.parent.filter(|(parent, _)| *parent == holder.snapshot)?.1;
            let is_its =
                outer.page.subtree(holder.node).any(|node| outer.handle(node) == Some(frame));
            (is_its && Dom::new(&inner.page).is_field(inner.page.body()))
                .then(|| Found::new(at, inner.page.body()))
        });
        editors.next().filter(|_| editors.next().is_none()).ok_or_else(|| {
            let message = format!("{} is not a field, and shows no editor", self.0.what);
            Error::new(ErrorKind::Unfit, message, "Name the field inside its frame.").into()
        })
    }
}
