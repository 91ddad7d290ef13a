//! One thread beside another, or beside its log.
