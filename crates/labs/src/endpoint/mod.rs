//! The optional model endpoint.
