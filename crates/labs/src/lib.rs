//! The four labs, their hand-ins, and a class of them.

pub mod budget;
pub mod buried;
pub mod class;
pub mod endpoint;
pub mod hand_in;
pub mod redesign;
pub mod window;
