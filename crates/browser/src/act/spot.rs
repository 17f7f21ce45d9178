//! What lies at a point of a tab's window.

use crate::messages::{Point, Request, Spot};
use crate::page_script::PageScript;
use crate::{Error, Tab};

impl Spot {
    pub async fn at(tab: &dyn Tab, x: f64, y: f64) -> Result<Option<Self>, Error> {
        let (mut script, mut point) = (PageScript { tab, frame: tab.main_frame() }, Point { x, y });
        loop {
            let Some(mut spot) = script.ask::<Option<Self>>(Request::At { point }).await? else {
                return Ok(None);
            };
            if let Some(inside) = spot.inside.take()
                && let Some(frame) = tab.child_frame(&script.frame, spot.element).await?
            {
                (script.frame, point) = (frame, inside);
                continue;
            }
            let [left, top, width, height] = spot.area;
            return Ok(Some(Self {
                area: [left + x - point.x, top + y - point.y, width, height],
                ..spot
            }));
        }
    }
}
