//! What a program tells sprig of its own game.

use std::fmt::Display;
use std::str::FromStr;

/// An impartial game in normal play: both players have the same moves, and one who cannot move
/// loses.
///
/// A position is a sum of *lands*, which are played independently. It is written as its lands with
/// `+` between them, and `!` has none. The search gains most from a game that splits into lands
/// often, and that gives equivalent lands one form.
///
/// # Contract
///
/// - A land's text parses back to an equal land. It has 1 to 4,096 bytes, no `+` and no space at
///   either end, and is not `!`.
/// - Each land that a move leaves has a smaller [`size`](Game::size) than the land moved in.
/// - A land has at most 1,000,000 moves.
/// - Every method returns, and gives the same answer each time.
///
/// The first three are checked at each move. A breach or a panic ends the search with
/// [`ErrorKind::Game`](crate::ErrorKind::Game), and nothing is stored that rests on it. That takes
/// unwinding, so under `panic = "abort"` it ends the program.
pub trait Game: Send + Sync + 'static {
    /// A position that does not split. Run folders store its text.
    type Land: Display + FromStr<Err: Display> + Eq;

    /// Names the rules, with any parameters. A run folder of another name is refused, so change the
    /// name whenever the moves or the text of lands change.
    fn name(&self) -> String;

    /// For each move in `land`, the lands that it leaves. The search may stop before the last move,
    /// so a lazy iterator with the likeliest winners first is fastest.
    fn moves(&self, land: &Self::Land) -> impl Iterator<Item = Vec<Self::Land>>;

    /// A measure that every move lowers, such as the counters left. Small lands are tried first.
    fn size(&self, land: &Self::Land) -> u32;
}
