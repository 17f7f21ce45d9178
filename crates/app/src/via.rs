//! The ways in which a page is reached.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    User,
    Own,
    // Only a batch's rows have it, and no operation starts a batch.
    #[schemars(skip)]
    Grid,
    Http,
    File,
}

impl Via {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Own => "own",
            Self::Http => "http",
            Self::Grid => "grid",
            Self::File => "file",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Past runs are stored as JSON.
    #[test]
    fn every_via_is_read_back() {
        for via in [Via::User, Via::Own, Via::Grid, Via::Http, Via::File] {
            assert_eq!(serde_json::from_value::<Via>(serde_json::json!(via)).unwrap(), via);
        }
    }
}
