//! What lies at a point of a tab's window.

use crate::agent::Agent;
use crate::messages::{Point, Request, Spot};
use crate::{Error, Tab};

impl Spot {
    pub async fn at(tab: &dyn Tab, x: f64, y: f64) -> Result<Option<Self>, Error> {
        let (mut agent, mut point) = (Agent { tab, frame: tab.main_frame() }, Point { x, y });
        loop {
            let Some(mut spot) = agent.ask::<Option<Self>>(Request::At { point }).await? else {
                return Ok(None);
            };
            if let Some(inside) = spot.inside.take()
                && let Some(frame) = tab.child_frame(&agent.frame, spot.element).await?
            {
                (agent.frame, point) = (frame, inside);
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
