//! What the lenses need beyond a block's row.
