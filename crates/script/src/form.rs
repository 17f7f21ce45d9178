//! How the format is described: the shape of a value, a key, and a kind of step.

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A number or a switch is taken as its text.
    Text,
    Number,
    Switch,
    /// Two numbers, of any sign.
    Pair,
    Anything,
    Words(&'static [&'static str]),
    List(&'static Shape),
    /// Any names, each with such a value.
    Named(&'static Shape),
    Object(&'static [Field]),
    /// Told apart by being a single value, a list or a map.
    Either(&'static [Shape]),
    Step,
    Locator,
    Condition,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub required: bool,
    pub about: &'static str,
}

/// One kind of step.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub action: Field,
    /// It takes the keys that name an element.
    pub has_target: bool,
    pub own: &'static [Field],
}

pub const fn may(name: &'static str, shape: Shape, about: &'static str) -> Field {
    Field { name, shape, required: false, about }
}

pub const fn must(name: &'static str, shape: Shape, about: &'static str) -> Field {
    Field { required: true, ..may(name, shape, about) }
}

pub const fn form(
    name: &'static str,
    shape: Shape,
    about: &'static str,
    own: &'static [Field],
) -> Form {
    Form { action: must(name, shape, about), has_target: false, own }
}

pub const fn aimed(
    name: &'static str,
    shape: Shape,
    about: &'static str,
    own: &'static [Field],
) -> Form {
    Form { has_target: true, ..form(name, shape, about, own) }
}

pub const TEXTS: Shape = Shape::Either(&[Shape::Text, Shape::List(&Shape::Text)]);
