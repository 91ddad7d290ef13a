//! The OpenAI Responses shape.
