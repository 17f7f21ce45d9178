//! Choosing a day in a date picker: open it, turn to the month, and click the day.

use tabreel_browser::act::{Held, Input};
use tabreel_browser::messages::Calendar;
use tabreel_browser::wait::{PROMPTLY, Poll};
use tabreel_locate::Dom;

use super::control::{Control, unless_left};
use super::matching::essence;
use crate::Error;

/// Twenty years, a month at a time.
const MOST_TURNS: usize = 240;

/// False if the control has no picker.
pub async fn pick(control: &Control<'_>, text: &str) -> Result<bool, Error> {
    let before = control.held().await?.unwrap_or_default();
    // "03/04/2030" is two days, and only the field can say which.
    for reading in 0.. {
        let picker = Picker { control, wanted: (text, reading) };
        let Some(opened) = picker.open().await? else { return Ok(false) };
        let readings = opened.readings.clone();
        picker.click_day(opened).await?;
        let is_taken = |held: &Held| match readings.as_slice() {
            [day] if held.days.is_empty() => {
                held.text != before.text && held.text.contains(&day[2].to_string())
            }
            [day] => held.days.contains(day),
            _ => essence(&held.text).replace('0', "") == essence(text).replace('0', ""),
        };
        let mut held = control.held().await?;
        let after = if held.as_ref().is_none_or(is_taken) { None } else { picker.look().await? };
        match after {
            Some(Calendar { chosen: true, .. }) if picker.is_inline() => return Ok(true),
            Some(Calendar { confirm: Some(button), .. }) => {
                control.part(button).give(Input::click()).await?;
                held = control.held().await?;
            }
            _ => {}
        }
        match held.filter(|held| !is_taken(held)) {
            None => break,
            Some(_) if reading + 1 < readings.len() => {}
            Some(held) => {
                let hint = "Check that the picker offers that day. A date is written 2030-12-31.";
                return Err(control.holds_instead(&held, false, hint));
            }
        }
    }
    Ok(true)
}

struct Picker<'a> {
    control: &'a Control<'a>,
    wanted: (&'a str, usize),
}

impl Picker<'_> {
    /// The control is the calendar itself.
    fn is_inline(&self) -> bool {
        let dom = Dom::new(&self.control.snapshot.page);
        dom.by_handle(self.control.handle).is_some_and(|node| !dom.is_control(node))
    }

    async fn open(&self) -> Result<Option<Calendar>, Error> {
        if self.is_inline() {
            return self.look().await;
        }
        // Any that is open may be a neighbour's, and a click may close the control's own.
        let was_open = self.look().await?.is_some();
        for _ in 0..=usize::from(was_open) {
            self.control.give(Input::click()).await?;
            if let Some(calendar) = self.await_one(|_| true).await? {
                return Ok(Some(calendar));
            }
        }
        Ok(None)
    }

    async fn click_day(&self, mut calendar: Calendar) -> Result<(), Error> {
        let (control, mut may_set_year) = (self.control, true);
        for _ in 0..MOST_TURNS {
            let year = calendar.readings.get(self.wanted.1).map(|day| day[0].to_string());
            match (
                calendar.year.zip(year).filter(|_| std::mem::take(&mut may_set_year)),
                calendar.next,
            ) {
                (Some((field, year)), _) => {
                    let choice = Input::Select { options: vec![year.clone()], only: false };
                    if control.part(field).give(choice).await.is_err() {
                        control.part(field).give(Input::fill(&year)).await?;
                    }
                    calendar = self.await_one(|_| true).await?.unwrap_or(calendar);
                }
                (_, Some(next)) => {
                    control.part(next).give(Input::click()).await?;
                    if calendar.distance == 0 {
                        return Ok(());
                    }
                    let distance = calendar.distance;
                    let Some(nearer) = self.await_one(|now| now.distance < distance).await? else {
                        break;
                    };
                    calendar = nearer;
                }
                _ => break,
            }
        }
        let why = format!("has a calendar that stops {} months from that day", calendar.distance);
        Err(control.no_effect(&why, "Check that the picker offers that day."))
    }

    async fn await_one(&self, fits: impl Fn(&Calendar) -> bool) -> Result<Option<Calendar>, Error> {
        let mut poll = Poll::within(PROMPTLY);
        loop {
            let calendar = self.look().await?.filter(&fits);
            if calendar.is_some() || !poll.again().await {
                return Ok(calendar);
            }
        }
    }

    async fn look(&self) -> Result<Option<Calendar>, Error> {
        let Control { tab, snapshot, handle, .. } = self.control;
        unless_left(snapshot.calendar_by(*tab, *handle, self.wanted).await)
    }
}
