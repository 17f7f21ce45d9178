//! A kind is written as its word. Schemas call it a string, since a later version may add to the words.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{ErrorKind, WarningKind};

macro_rules! written_as_words {
    ($($kind:ty),*) => {$(
        impl Display for $kind {
            fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
                out.write_str(self.as_str())
            }
        }

        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        /// Any word is taken, so that a result that another version stored still opens.
        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer).map(|word| Self::named(&word))
            }
        }

        impl JsonSchema for $kind {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                String::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                String::json_schema(generator)
            }
        }
    )*};
}

written_as_words!(ErrorKind, WarningKind);

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn every_kind_is_read_back_and_any_other_word_opens() {
        for (kind, _) in ErrorKind::ALL {
            assert_eq!(from_value::<ErrorKind>(json!(kind)).unwrap(), *kind);
            assert_eq!(from_value::<WarningKind>(json!(kind)).unwrap().as_str(), kind.as_str());
        }
        for (kind, _) in WarningKind::ALL {
            assert_eq!(from_value::<WarningKind>(json!(kind)).unwrap(), *kind);
        }
        assert_eq!(from_value::<WarningKind>(json!("later")).unwrap(), ErrorKind::Unknown.into());
    }
}
