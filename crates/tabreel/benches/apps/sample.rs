//! Data that several applications are given.

/// Five hundred lines, which is more than an editor draws at once.
pub fn source_code() -> String {
    let gauge = |n| {
        format!(
            "def gauge_{n}(level):\n    if level > {n}:\n        return level * {n} - 1\n    return -{n}\n\n"
        )
    };
    (1..=100).map(gauge).collect()
}
