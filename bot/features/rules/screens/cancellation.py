"""The rule book's text for the Cancellation variant."""

from bot.ui.content import join_lines
from hearts.rules import Game, Rules


def format_cancellation_game_rules(_: Rules) -> str:
    rules_by_size = [Rules(Game.CANCELLATION, player_count) for player_count in Game.CANCELLATION.player_counts]
    return join_lines(
        f"For {rules_by_size[0].players} to {rules_by_size[-1].players}, with two decks, no pass and no jack. "
        "The choices are ours.",
        f"**Deal** {rules_by_size[0].hand_size} cards each at a table of six, "
        f"down to {rules_by_size[-1].hand_size} at ten. "
        "Any left over go, unseen, to whoever takes the first trick, and score when the hand ends.",
        "**Twins cancel:** neither can win the trick, and both still score.",
        "- A♣ A♣ K♣ 3♣ 9♣ 2♣ goes to the K♣.",
        "- 5♦ K♦ K♦ Q♠ Q♠ 4♦ goes to the 5♦, with 26 points.",
        "**No winner:** if all of the suit led cancels, its leader leads again, and the next winner takes both tricks. "
        "The last trick goes to its leader.",
        f"**Points:** {rules_by_size[0].total_penalty_points} a hand. A moon is all of them.",
        "-# Expert doesn't play it, so Review shows no costs. Hints come from Standard.",
    )


STRATEGY_TEXT = join_lines(
    "**Cancel** a high card with its twin: yours then can't win.",
    "**Beware** of ducking under a card whose twin is still out. If it is cancelled, yours may be the highest left.",
    "**Drop** your queen on the other one, or under a spade that can't be cancelled.",
    "**Count** both queens. They can land on one trick, for 26.",
    "**Duck** a trick that brings others held over, and the first if cards are left over.",
    "**Lead** low, and save a low card to get off lead late.",
)
