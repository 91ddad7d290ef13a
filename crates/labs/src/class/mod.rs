//! A folder of hand-ins or sessions, as one table.
