//! What an image costs, by each provider's published rule.

use crate::model::Tokens;

/// The size taken for an image that the log only points to.
const ASSUMED_SIZE: (u32, u32) = (1024, 1024);

#[derive(Clone, Copy, Debug)]
pub enum ImageRule {
    /// One token for each square of `side` pixels, after shrinking to both limits.
    Patches {
        side: u32,
        longest_edge: u32,
        most: u32,
    },
    /// 85, plus 170 for each tile of 512 pixels, after fitting into 2,048² and a short side of 768.
    Tiles,
    /// The same for every size.
    Flat(Tokens),
}

impl ImageRule {
    pub fn tokens(self, size: Option<(u32, u32)>) -> Tokens {
        let (width, height) = size.unwrap_or(ASSUMED_SIZE);
        let (long, short) = (
            f64::from(width.max(height).max(1)),
            f64::from(width.min(height).max(1)),
        );
        let squares = |long_edge: f64, side: f64| {
            let short_edge = (short * long_edge / long).round().max(1.0);
            ((long_edge / side).ceil() * (short_edge / side).ceil()) as u64
        };
        match self {
            Self::Patches {
                side,
                longest_edge,
                most,
            } => {
                let shrinking_edges = (1..=longest_edge.min(long as u32)).rev();
                let mut counts = shrinking_edges.map(|edge| squares(edge.into(), side.into()));
                Tokens(counts.find(|count| *count <= most.into()).unwrap_or(1))
            }
            Self::Flat(tokens) => tokens,
            Self::Tiles => {
                let long_edge = long.min(2048.0).min((768.0 * long / short).round());
                Tokens(85 + 170 * squares(long_edge, 512.0))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patches_are_counted_after_shrinking() {
        let rule = ImageRule::Patches {
            side: 28,
            longest_edge: 1568,
            most: 1568,
        };
        assert_eq!(rule.tokens(Some((200, 200))), Tokens(8 * 8));
        assert_eq!(rule.tokens(Some((3136, 280))), Tokens(56 * 5));
        assert_eq!(rule.tokens(Some((4000, 4000))), Tokens(39 * 39));
        assert_eq!(rule.tokens(Some((u32::MAX, 0))), Tokens(56));
    }

    #[test]
    fn tiles_are_counted_after_shrinking() {
        assert_eq!(ImageRule::Tiles.tokens(Some((1024, 1024))), Tokens(765));
        assert_eq!(ImageRule::Tiles.tokens(Some((2048, 4096))), Tokens(1105));
    }
}
