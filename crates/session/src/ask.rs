//! Typed requests. One table gives their Rust types, their JSON and, through ts-rs, their TypeScript.

pub use ctxview_views::IsCancelled;

use crate::failure::Failure;

/// Something that can be asked of a `Context`.
pub trait TypedRequest<Context> {
    type Answer;

    fn answer(self, context: Context, is_cancelled: IsCancelled) -> Result<Self::Answer, Failure>;
}

/// Each line of the table is `Name { query } -> Answer = expression;`, and makes a struct that is a
/// [`TypedRequest`]. The two enums hold any one request or answer, under the same `kind`.
#[macro_export]
macro_rules! requests {
    (
        $(#[$attribute:meta])*
        enum $request:ident -> $response:ident;
        |$context:ident: $context_type:ty, $is_cancelled:ident|
        $(
            $(#[$doc:meta])*
            $name:ident { $($field:ident: $type:ty),* } -> $answer:ty = $body:expr;
        )*
    ) => {
        $(#[$attribute])*
        #[derive(serde::Deserialize, ts_rs::TS)]
        #[serde(tag = "kind", content = "query", rename_all = "snake_case")]
        pub enum $request {
            $($name { $($field: $type),* },)*
        }

        #[derive(serde::Serialize, ts_rs::TS)]
        #[serde(tag = "kind", content = "value", rename_all = "snake_case")]
        pub enum $response {
            $($name(Box<$answer>),)*
        }

        impl $crate::TypedRequest<$context_type> for $request {
            type Answer = $response;

            fn answer(
                self,
                context: $context_type,
                is_cancelled: $crate::IsCancelled,
            ) -> Result<$response, $crate::Failure> {
                match self {
                    $(Self::$name { $($field),* } => $name { $($field),* }
                        .answer(context, is_cancelled)
                        .map(|answer| $response::$name(Box::new(answer))),)*
                }
            }
        }

        $(
            $(#[$doc])*
            pub struct $name {
                $(pub $field: $type),*
            }

            impl $crate::TypedRequest<$context_type> for $name {
                type Answer = $answer;

                #[allow(unused_variables, reason = "few requests need both")]
                fn answer(
                    self,
                    $context: $context_type,
                    $is_cancelled: $crate::IsCancelled,
                ) -> Result<$answer, $crate::Failure> {
                    let Self { $($field),* } = self;
                    let answer: $answer = $body;
                    Ok(answer)
                }
            }
        )*
    };
}
