//! A person's real input to a page.

use serde_json::{Value, json};

use crate::{Page, until};

impl Page<'_> {
    /// A real click on the element that `element`, some JavaScript, gives.
    #[track_caller]
    pub fn click(&self, element: &str) {
        let middle = format!(
            "(({{ x, y, width, height }}) => [x + width / 2, y + height / 2])(({element}).getBoundingClientRect())"
        );
        let middle = until(element, || self.eval(&middle).as_array().cloned());
        self.click_at(&middle[0], &middle[1]);
    }

    pub fn click_at(&self, x: &Value, y: &Value) {
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 }),
            );
        }
    }

    /// `button` has keys such as `button` and `modifiers`. Each point is an element, and a place from its corner.
    pub fn gesture(&self, button: Value, points: &[(&str, [i32; 2])]) {
        let place = |(element, [across, down]): &(&str, [i32; 2])| {
            let corner = format!(
                "(({{ x, y }}) => [x + {across}, y + {down}])(({element}).getBoundingClientRect())"
            );
            until(element, || serde_json::from_value::<[f64; 2]>(self.eval(&corner)).ok())
        };
        let points: Vec<_> = points.iter().map(place).collect();
        let send = |kind: &str, [x, y]: [f64; 2]| {
            let mut event =
                json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            button
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(key, value)| event[key] = value.clone());
            self.call("Input.dispatchMouseEvent", event);
        };
        self.call(
            "Input.dispatchMouseEvent",
            json!({ "type": "mouseMoved", "x": points[0][0], "y": points[0][1] }),
        );
        send("mousePressed", points[0]);
        for leg in points.windows(2) {
            for share in [0.2, 0.6, 1.0, 1.0] {
                send("mouseMoved", [0, 1].map(|it| leg[0][it] + (leg[1][it] - leg[0][it]) * share));
            }
        }
        send("mouseReleased", points[points.len() - 1]);
    }

    /// Real key presses, one for each letter.
    pub fn write(&self, text: &str) {
        for letter in text.chars() {
            self.press(json!({ "key": letter, "text": letter }));
        }
    }

    pub fn enter(&self) {
        self.press(json!({ "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13 }));
    }

    /// Selects an element's text, and presses Ctrl+C.
    pub fn copy(&self, element: &str) {
        self.wait_for(&format!("Boolean({element})"));
        self.eval(&format!(
            "document.activeElement.blur(); getSelection().selectAllChildren({element})"
        ));
        self.press(json!({ "key": "c", "modifiers": 2, "commands": ["copy"] }));
    }

    pub fn press(&self, mut key: Value) {
        for kind in ["keyDown", "keyUp"] {
            key["type"] = kind.into();
            self.call("Input.dispatchKeyEvent", key.clone());
        }
    }
}
