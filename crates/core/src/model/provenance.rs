use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Who decides what a block says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Vendor,
    Developer,
    User,
    Model,
    ThirdParty,
}

impl Owner {
    pub fn name(self) -> &'static str {
        match self {
            Self::Vendor => "the vendor",
            Self::Developer => "the developer",
            Self::User => "the user",
            Self::Model => "the model",
            Self::ThirdParty => "a third party",
        }
    }
}

/// What an author declared about a block.
#[derive(Clone, Debug, PartialEq)]
pub struct Provenance {
    pub source: Option<String>,
    pub owner: Option<Owner>,
}
