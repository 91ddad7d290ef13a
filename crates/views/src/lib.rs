//! What the app and the command line show. Every number is computed here; they only draw it.

pub mod between;
mod block;
mod bytes;
mod call;
pub mod captions;
mod detail;
mod eviction;
pub mod inside;
mod session;
mod tenant;
mod zoom;

pub use block::BlockView;
pub use bytes::{ByteCategory, ByteMessage, BytePart, ByteView};
pub use call::{CallView, RemainderView};
pub use detail::{BlockDetail, Position};
pub use eviction::{
    Curve, EvictionLab, EvictionQuery, EvictionView, IsCancelled, Lane, ReplayView, Sweep,
};
pub use session::{SessionUpdate, SessionView, Tail};
pub use tenant::{Tenant, TenantView};
pub use zoom::{Boundary, TokenPage, TokenView};
