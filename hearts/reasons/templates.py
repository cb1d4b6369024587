"""The player-facing text template for each reason, and its formatting."""

from hearts.cards import Cards
from hearts.reasons.types import MoveReason, MoveReasonCode, StrategyAdvice

_TEMPLATES = {
    MoveReasonCode.ONLY_CARD: "The only card you may play.",
    MoveReasonCode.NOTHING_TO_SCORE: "Nothing is left to score, so any card will do.",
    MoveReasonCode.ALL_EQUIVALENT: "Any will do: no card still out comes between the ones you may play.",
    MoveReasonCode.CLOSE_CALL: "There is little in it: you would do about as well {with_other}.",
    MoveReasonCode.PASS_SHORT_QUEEN: "You have too few low spades to guard the queen.",
    MoveReasonCode.PASS_HIGH_SPADES: "With so few low spades, the {cards} could catch the queen.",
    MoveReasonCode.PASS_TO_VOID: "Empties your {suit}, so you can discard on them unless you are passed more.",
    MoveReasonCode.PASS_TO_VOID_FOR_QUEEN: (
        "Empties your {suit}, so you can throw the queen on them unless you are passed more."
    ),
    MoveReasonCode.PASS_BARE_HEARTS: "High hearts are a danger with no low ones beside them.",
    MoveReasonCode.PASS_HIGH_CARDS: "Gets rid of the {cards}, which could win tricks you don't want.",
    MoveReasonCode.PASS_TO_SHORTEN: "Leaves you one card in {suit}, so you may soon be free to discard on them.",
    MoveReasonCode.PASS_UNGUARDED: "Your {suit} have no low card to duck with, so they would win tricks.",
    MoveReasonCode.PASS_KEEPS_GUARDS: "Low spades keep you clear of the queen, so hold on to the {other}.",
    MoveReasonCode.LEAD_SURE_JACK: "Nobody can beat the jack now, so its bonus is yours.",
    MoveReasonCode.LEAD_FOR_JACK: "Nobody can beat the {cards}, and the jack of diamonds may fall under it.",
    MoveReasonCode.LEAD_STOPS_MOON: (
        "One player has every point so far. Nobody can beat the {cards}, so it stops the moon."
    ),
    MoveReasonCode.LEAD_SAFE_QUEEN: "Every spade still out is higher, so someone else must take the queen.",
    MoveReasonCode.LEAD_FLUSHES_QUEEN: "The {cards} can't catch the queen, and spade leads drive her out.",
    MoveReasonCode.LEAD_CANNOT_WIN: "All the {suit} still out are higher, so the {cards} gets you off lead.",
    MoveReasonCode.LEAD_SHOULD_LOSE: "Most of the {suit} still out are higher, so the {cards} should get you off lead.",
    MoveReasonCode.LEAD_TO_SHORTEN: "Leaves you one card in {suit}, so you may soon be free to discard on them.",
    MoveReasonCode.LAST_OF_SUIT: "The {cards} is the last of your {suit}, so you can discard on them from now on.",
    MoveReasonCode.VOID_FOR_QUEEN: "Gets you out of {suit} sooner, so that you can throw the queen on them.",
    MoveReasonCode.HIGH_WHILE_SAFE: (
        "Plenty of {suit} are out, so all are likely to follow: a good time for the {cards}."
    ),
    MoveReasonCode.STOPS_MOON: (
        "One player has every point so far, and taking this trick with the {cards} stops the moon."
    ),
    MoveReasonCode.COMPLETES_MOON: "The {cards} takes the last of the points, and shoots the moon.",
    MoveReasonCode.WINS_JACK: "The {cards} wins the jack of diamonds' bonus.",
    MoveReasonCode.FIRST_TRICK_HIGH: "Points can hardly fall on the first trick, so it is the time for a high card.",
    MoveReasonCode.FIRST_TRICK_KEEPS_LOW: (
        "Points can hardly fall on the first trick, so save your lower clubs for later."
    ),
    MoveReasonCode.FREE_HIGH_CARD: "You play last and the trick holds no points, so the {cards} goes for free.",
    MoveReasonCode.FREE_TRICK: "You play last and the trick holds no points, so it costs nothing to win.",
    MoveReasonCode.WINS_ANYWAY: "You must win this trick anyway, so spend your highest card on it.",
    MoveReasonCode.WITHHOLDS_QUEEN: "Your highest other spade keeps the queen out of a trick that she could win.",
    MoveReasonCode.MAY_BE_BEATEN: "You can't get under, and your lowest card is the likeliest to be beaten.",
    MoveReasonCode.HIGHEST_BELOW_QUEEN: "The {cards} is your highest spade below the queen, so it can't catch her.",
    MoveReasonCode.NO_QUEEN_RISK: (
        "Nobody can drop the queen on this trick, so it is a fair time to be rid of the {cards}."
    ),
    MoveReasonCode.DROPS_QUEEN: "Drops the queen safely under a higher spade.",
    MoveReasonCode.DISCARDS_QUEEN: "You can't follow suit, so this is your chance to be rid of the queen.",
    MoveReasonCode.SPARES_PARTNER: "Your partner is winning the trick, so add no points to it.",
    MoveReasonCode.DUCKS_QUEEN: "The {cards} ducks the queen.",
    MoveReasonCode.DUCKS_POINTS: "The {cards} ducks a trick with points in it.",
    MoveReasonCode.HIGHEST_LOSER: "The {cards} is your highest card that still loses.",
    MoveReasonCode.ONLY_DUCK: "The {cards} is your only card that ducks this trick.",
    MoveReasonCode.CANNOT_WIN: "You can't win this trick, so let the highest of your {suit} go.",
    MoveReasonCode.WITHHOLDS_HEARTS: "One player has every point so far, so don't give them a heart.",
    MoveReasonCode.HIGHER_CARD_ALSO_LOSES: "The {cards} loses the trick too, and saves the {other} for ducking later.",
    MoveReasonCode.KEEPS_STOPPER: "One player has every point so far, so keep the {other} to stop a moon.",
    MoveReasonCode.SPLITS_HEARTS: "One player has every point so far, and a heart for someone else stops the moon.",
    MoveReasonCode.DISCARDS_HIGH_SPADE: "Gets rid of the {cards}, which could catch the queen.",
    MoveReasonCode.DISCARDS_HIGH_HEART: "Gets rid of the {cards}, which could win a trick full of hearts.",
    MoveReasonCode.DISCARDS_HEART: "Gives a heart to someone else.",
    MoveReasonCode.DISCARDS_WINNER: "The {cards} beats most of the {suit} still out, so be rid of it now.",
    MoveReasonCode.DISCARDS_TO_SHORTEN: "Leaves you one card in {suit}, so you may soon be free to discard on them.",
    MoveReasonCode.OWN_QUEEN_WINS: "The queen wins this trick herself, and the {cards} keeps her out of it.",
    MoveReasonCode.CANCELS_DUPLICATE: "The {cards} cancels its twin, so it can't win the trick.",
    MoveReasonCode.DUPLICATE_MAY_CANCEL: "The other {cards} is still out, and would cancel yours.",
    MoveReasonCode.LAST_AND_LOSES: "You play last, so nothing can now cancel the card that beats the {cards}.",
    MoveReasonCode.SHOULD_LOSE: "The {cards} is unlikely to win this trick, even if twins cancel.",
    MoveReasonCode.LOWER_TRICK_RISK: "Your chance of taking this trick is {chances}.",
    MoveReasonCode.MOON_ATTEMPT: "Plays for the moon. Your chance of shooting it is {chance}.",
    MoveReasonCode.LOWER_QUEEN_RISK: "Your chance of taking the queen is {chances}.",
    MoveReasonCode.FEWER_HEARTS: "Expect about {amount} in hearts {with_cards}, and {other_amount} {with_other}.",
    MoveReasonCode.HIGHER_JACK_PROBABILITY: "Your chance of winning the jack is {chances}.",
    MoveReasonCode.HIGHER_MOON_PROBABILITY: "Your chance of shooting the moon is {chances}.",
    MoveReasonCode.LOWER_OPPONENT_MOON_RISK: "The chance that someone else shoots the moon is {chances}.",
    MoveReasonCode.HIGHER_WIN_PROBABILITY: "Your chance of winning the match is {chances}.",
    MoveReasonCode.FEWER_POINTS: "On average you do about {amount} better {with_cards} than {with_other}.",
    MoveReasonCode.QUEEN_WAS_UNLUCKY: "It was bad luck: your chance of taking her was {chances}.",
    MoveReasonCode.QUEEN_WAS_LIKELY: (
        "She was hard to escape: even {with_other}, your chance of taking her was {other_chance}."
    ),
    MoveReasonCode.DUCK_NO_BETTER: "Over the whole hand, you do much the same {with_other}.",
}
_ADVICE_PHRASES = {
    StrategyAdvice.PASS_SHORT_QUEEN: "pass a short queen",
    StrategyAdvice.KEEP_GUARDED_QUEEN: "keep a guarded queen",
    StrategyAdvice.PASS_HIGH_SPADES: "pass high spades",
    StrategyAdvice.KEEP_LOW_SPADES: "keep low spades",
    StrategyAdvice.KEEP_LOWEST_HEART: "keep your lowest heart",
    StrategyAdvice.KEEP_JACK: "keep the jack",
    StrategyAdvice.LEAD_LOW_SPADES: "lead low spades",
    StrategyAdvice.AVOID_SPADE_LEAD: "leave spades alone when short with a high one",
    StrategyAdvice.OPEN_HEARTS_LOW: "open hearts low",
    StrategyAdvice.DROP_QUEEN: "drop the queen",
    StrategyAdvice.DUCK: "duck",
    StrategyAdvice.DUCK_HIGH: "duck with your highest loser",
    StrategyAdvice.WIN_HIGH: "win with your highest card",
}
_CLOSE_DEVIATION_TEMPLATE = "The usual advice is to {advice}, and you would do about as well {with_other}."
_DEVIATION_PREFIX_TEMPLATE = "The usual advice is to {advice}, but not here. "


def format_move_reason(reason: MoveReason) -> str:
    """Return `reason` as one or two plain-text sentences, with suit symbols and without Markdown or player names."""
    template = _TEMPLATES[reason.code]
    if reason.overridden_advice:
        template = (
            _CLOSE_DEVIATION_TEMPLATE
            if reason.code == MoveReasonCode.CLOSE_CALL
            else _DEVIATION_PREFIX_TEMPLATE + template
        )
    first_value, second_value = (*reason.statistics, 0, 0)[:2]
    move_phrase, other_move_phrase = _format_move_phrase(reason.cards), _format_move_phrase(reason.other_cards)
    return template.format(
        advice=_ADVICE_PHRASES[reason.overridden_advice] if reason.overridden_advice else "",
        cards=_format_card_list(reason.cards),
        other=_format_card_list(reason.other_cards),
        suit=reason.cards[0].suit.plural if reason.cards else "",
        with_cards=move_phrase,
        with_other=other_move_phrase,
        chances=f"{first_value}% {move_phrase}, and {second_value}% {other_move_phrase}",
        chance=f"{first_value}%",
        other_chance=f"{second_value}%",
        amount=f"{first_value / 10:g} point{'' if first_value == 10 else 's'}",
        other_amount=f"{second_value / 10:g}",
    )


def _format_card_list(cards: Cards) -> str:
    *others, last = [*map(str, cards)] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def _format_move_phrase(move: Cards) -> str:
    return f"with the {move[0]}" if len(move) == 1 else f"by passing {' '.join(map(str, move))}"
