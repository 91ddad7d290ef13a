//! Figures, tables and worksheets.
