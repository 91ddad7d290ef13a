//! What the window and the command line show. Every figure is computed here; they only draw it.

mod block;
mod bytes;
mod call;
mod detail;
mod eviction;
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
