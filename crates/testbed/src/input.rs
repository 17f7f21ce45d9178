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
