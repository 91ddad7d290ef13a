//! The Gemini shape.
