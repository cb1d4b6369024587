"""Rule book pages that state the rules. Every number in them is read from a `Rules` instance."""

from bot.ui.content import ImageAttachment, join_lines
from bot.ui.formatting import (
    format_card_penalties,
    format_game_title,
    format_moon_rule,
    format_subtext,
    join_with_and,
    pluralize,
)
from bot.ui.house_rules import format_house_rules_line
from hearts.cards import DECK, QUEEN_OF_SPADES, remove_cards
from hearts.options import DEFAULT_PLAYER_COUNT, MAX_SINGLE_DECK_PLAYERS
from hearts.rules import JACK_BONUS, MIN_SEATS, PASS_SIZE, Direction, Game, HeartLeads, Moon, Rules
from render.scenes import QuickStartScene
from render.text import format_number

QUICK_START_IMAGE = ImageAttachment(
    QuickStartScene(),
    "Classic Hearts in four pictures: pass three cards; follow suit, and the highest of that suit takes the trick; "
    "each heart is 1 point and the queen of spades 13; the lowest score wins once someone reaches 100.",
    "quick_start",
    fallback_text="",
)
IMAGE_MISMATCH_NOTE = format_subtext("The picture shows Classic to 100. The text is for your table.")


def format_quick_start(rules: Rules) -> str:
    has_two_decks = rules.deck_count > 1
    matches_image = (rules.game, rules.target, rules.hands) == (Game.CLASSIC, Rules().target, 0) and rules.has_pass
    return join_lines(
        f"1. Pass {PASS_SIZE} cards that you'd rather not hold."
        if rules.has_pass
        else "1. Nothing is passed: you play the cards that you are dealt.",
        "2. Follow suit if you can. "
        f"The highest card of the suit led takes the trick.{' Twins cancel.' * has_two_decks}",
        f"3. Dodge the points. {format_card_penalties(rules)}.",
        f"4. The lowest total wins, {_format_match_end_rule(rules)}.",
        "" if matches_image else IMAGE_MISMATCH_NOTE,
        format_subtext(format_house_rules_line(rules)),
    )


def format_full_rules(rules: Rules) -> str:
    partners_text = " Partners sit opposite and share one total." if rules.has_partners else ""
    opening_text = f"with the {rules.opening_card}" if rules.opening_card else "from the dealer's left"
    jack_text = " The J♦ is scored afterwards." if rules.jack else ""
    return join_lines(
        f"{format_game_title(rules)} for {rules.players}.{partners_text}",
        f"**Deal** {_format_deal_rule(rules)}. Aces high, no trumps.",
        f"**Pass** {_format_pass_rule(rules)}.",
        f"**Open** {opening_text}. {_format_first_trick_rule(rules)}",
        "**Follow** suit or, if you can't, play anything. The highest of the suit led wins, and leads next.",
        "**Twins** cancel, as the Cancellation page tells." if rules.deck_count > 1 else "",
        f"**Lead** a ♥ {_format_heart_lead_rule(rules)}.",
        f"**Points:** {format_card_penalties(rules)}.",
        f"**Moon:** {format_moon_rule(rules)}{jack_text}",
        f"**End:** Lowest total wins, {_format_match_end_rule(rules)}. {_format_tie_rule(rules)}",
    )


def format_faq(rules: Rules) -> str:
    negative_score_sources = [*["the J♦"] * rules.jack, *["a moon"] * (rules.moon != Moon.ADD)]
    queen_breaks_answer = "Yes, by this table's house rule." if rules.queen_breaks else "No, only a ♥ does."
    if rules.heart_leads == HeartLeads.ANY:
        queen_breaks_answer = "They need no breaking at this table."
    below_zero_answer = (
        f"Yes, with no floor: here {join_with_and(negative_score_sources)} can take points off."
        if negative_score_sources
        else "Not by these rules. With the jack on, or a moon that subtracts, it can, and there is no floor."
    )
    return join_lines(
        "**I hold only hearts and the queen, and hearts aren't broken. What can I lead?**",
        "Only the Q♠. A ♥ may be led early only from a hand of nothing but hearts."
        if rules.heart_leads == HeartLeads.BROKEN
        else "Any of them, by this table's house rule.",
        "**Does the queen break hearts?**",
        f"{queen_breaks_answer} She may be led at any time after the first trick.",
        "**Must I throw her when I can't follow suit?**",
        "No, not while you have another card that you may play.",
        "**What if the match ends in a tie?**",
        _format_tie_rule(rules),
        "**Can a total go below zero?**",
        below_zero_answer,
    )


def format_game_variants(_: Rules) -> str:
    spot, partnership = Rules(Game.SPOT), Rules(Game.PARTNERSHIP)
    rules_by_size = (
        Rules(players=player_count)
        for player_count in range(MIN_SEATS, MAX_SINGLE_DECK_PLAYERS + 1)
        if player_count != DEFAULT_PLAYER_COUNT
    )
    return join_lines(
        "Rule books disagree about these, so the choices are ours. Pick one in the lobby's Options.",
        *(f"**{rules.players} players:** {_format_deal_rule(rules)}." for rules in rules_by_size),
        f"**Spot:** A ♥ costs its rank (J 11, Q 12, K 13, A 14), the Q♠ {spot.get_penalty(QUEEN_OF_SPADES)}. "
        f"A moon is worth {spot.moon_value}. {_format_target_scores(Game.SPOT)}",
        "**Partnership:** Two against two. A moon needs one player to take everything, "
        f"and is worth {partnership.moon_value}. {_format_target_scores(Game.PARTNERSHIP)}",
        f"**Omnibus:** The J♦ scores {format_number(JACK_BONUS)}, and has no part in a moon.",
        "**Subtracting moon:** It comes off the shooter's total, and the others score nothing.",
        "**House rules** have a page under Options. **Cancellation** is next.",
    )


def _format_pass_rule(rules: Rules) -> str:
    cycle = ", ".join(rules.pass_cycle) + (" (no pass)" if Direction.HOLD in rules.pass_cycle else "")
    return f"{PASS_SIZE} cards. In turn: {cycle}" if rules.has_pass else "nothing"


def _format_first_trick_rule(rules: Rules) -> str:
    if rules.first_trick_points:
        return "You may discard points on the first trick."
    follow_suit_clause = " or must follow suit" if rules.deck_count > 1 else ""
    return f"No ♥ or Q♠ on the first trick, unless you hold nothing else{follow_suit_clause}."


def _format_heart_lead_rule(rules: Rules) -> str:
    if rules.heart_leads == HeartLeads.ANY:
        return "at any time after the first trick"
    breaking_cards_text = "one or the Q♠" if rules.queen_breaks else "one"
    held_cards_text = "only hearts and the Q♠" if rules.heart_leads == HeartLeads.WITH_QUEEN else "nothing else"
    return f"only after {breaking_cards_text} is played, or if you hold {held_cards_text}"


def _format_deal_rule(rules: Rules) -> str:
    if rules.deck_count > 1:
        return f"{rules.hand_size} cards each, from two decks"
    removed_cards = remove_cards(DECK, rules.deck)
    return f"{rules.hand_size} cards each" + (
        f", without the {join_with_and(map(str, removed_cards))}" if removed_cards else ""
    )


def _format_match_end_rule(rules: Rules) -> str:
    target_clause = f"{'a side' if rules.has_partners else 'someone'} ends a hand on {rules.target} or more"
    return (
        f"after {pluralize(rules.hands, 'hand')}, or once {target_clause}" if rules.hands else f"once {target_clause}"
    )


def _format_tie_rule(rules: Rules) -> str:
    if rules.hands:
        return "A tie shares the win."
    return "A tie for lowest plays on."


def _format_target_scores(game: Game) -> str:
    return f"Play to {game.default_target}, or {game.default_target // 2}."
