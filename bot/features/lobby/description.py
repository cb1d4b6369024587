"""A lobby's description of its game, settings and players, as text and as an image."""

from dataclasses import replace

from bot.ui import newcomers
from bot.ui.content import ImageAttachment, join_lines
from bot.ui.context import ScreenContext
from bot.ui.formatting import (
    format_countdown,
    format_game_title,
    format_match_length,
    format_subtext,
    join_sentences,
    join_with_and,
    join_with_middle_dots,
    pluralize,
    sanitize_display_name,
)
from bot.ui.house_rules import format_house_rules_line
from bot.ui.options import TABLE_OPTIONS, get_table_option_spec
from hearts.options import DEFAULT_PLAYER_COUNT, PlaySpeed
from hearts.rules import MAX_SEATS
from hearts.table.schedule import find_first_deal_time
from render.lobby import LobbyScene

TYPICAL_HANDS_TO_100 = 11  # Approximate length of a match to 100 points among four competent players.
SECONDS_PER_CARD = 4


def format_lobby_description(context: ScreenContext, has_warning: bool) -> str:
    """Return the lobby's text. The remaining settings are in its image, and under Options.

    If `has_warning`, the instruction and the clock are omitted, to stay within the word limit.
    """
    table = context.table
    host_name, notes = context.format_person_name(table.host), format_lobby_notes(context)
    rule_texts = format_house_rules_line(table.rules), "Two decks. No Expert" * (table.rules.deck_count > 1)
    needs_instruction = table.channel_ref.public and not (has_warning or notes or table.is_full or any(rule_texts))
    is_rating_shown = table.options.is_rating_eligible(len(table.people)) and not notes
    instruction = f"Computers fill in when {host_name} taps **Deal**." if needs_instruction else ""
    settings_text = join_with_middle_dots(
        format_match_length(table.rules).capitalize(),
        "" if has_warning else _format_clock(context),
        _format_rating(context) if is_rating_shown else "",
        *rule_texts,
    )
    return join_lines(
        f"### ♥ {format_game_title(table.rules)} · {host_name}'s table",
        join_sentences(format_seated_players(context), instruction),
        notes,
        format_subtext(settings_text),
    )


def build_lobby_image(context: ScreenContext) -> ImageAttachment:
    table, labels = context.table, _format_setting_labels(context)
    rules, title = table.rules, format_game_title(replace(table.rules, jack=False))
    scene = LobbyScene(title, labels, context.lobby_badges, rules.players, table.people.index(table.host), table.locked)
    free_seats_text = pluralize(rules.players - len(scene.badges), "reserved seat" if table.locked else "free seat")
    seated_names = join_with_and(sanitize_display_name(badge.name) for badge in scene.badges)
    return ImageAttachment(
        scene,
        f"A table for {title}. Seated: {seated_names}. {free_seats_text}. {'. '.join(labels)}.",
        "lobby",
        fallback_text=format_subtext(join_with_middle_dots(*labels[1:])),
    )


def _format_setting_labels(context: ScreenContext) -> tuple[str, ...]:
    table = context.table
    labels = (
        format_match_length(table.rules).capitalize(),
        f"About {_estimate_match_minutes(context)} min",
        "Rated" if table.will_be_rated else "",
        "Hint and Undo" if table.is_multiplayer and table.options.allows_aids(len(table.people)) else "",
        "Omnibus" if table.rules.jack else "",
        "House rules" if format_house_rules_line(table.rules) else "",
        "" if table.is_full else f"{table.options.effective_level.title()} computers",
    )
    return tuple(filter(None, labels))


def format_seated_players(context: ScreenContext) -> str:
    table = context.table
    seated_names = join_with_and(f"**{context.format_person_name(person)}**" for person in table.people)
    free_seat_count = table.rules.players - len(table.people)
    if not table.channel_ref.public:
        suffix = f" against {pluralize(free_seat_count, 'computer')}."
    elif table.is_full:
        suffix = "."
    else:
        seats_text = pluralize(free_seat_count, "seat")
        suffix = f" {'are' if table.is_multiplayer else 'is'} in. "
        suffix += f"🔒 {seats_text} locked." if table.locked else f"{seats_text} free."
    return seated_names + suffix


def format_lobby_notes(context: ScreenContext) -> str:
    """Return a line for each unusual fact about the table's players, or ""."""
    return join_lines(
        _format_auto_deal_note(context),
        _format_player_count_warning(context),
        _format_partners(context),
        newcomers.format_newcomer_lobby_note(context),
    )


def _format_auto_deal_note(context: ScreenContext) -> str:
    if (deal_at := find_first_deal_time(context.table)) is not None:
        return f"It deals itself {format_countdown(deal_at)}."
    return "It deals itself when full." if context.table.deals_when_full else ""


def _format_player_count_warning(context: ScreenContext) -> str:
    """Return a warning if the number of players changes the game, or "".

    A table with no fixed size can grow past four players, which changes the hand size and makes it unrated.
    """
    table, person_count = context.table, len(context.table.people)
    if table.seat_requests:
        waiting_names = join_with_and(map(context.format_person_name, table.seat_requests))
        return f"⚠️ No seat for {waiting_names}. Cancellation seats {MAX_SEATS}: two decks, no pass, no jack."
    if (
        table.options.players
        or table.options.build_rules().players != DEFAULT_PLAYER_COUNT
        or person_count < DEFAULT_PLAYER_COUNT
    ):
        return ""
    if person_count == DEFAULT_PLAYER_COUNT:
        return (
            format_subtext("A fifth player would make it unrated.") if table.will_be_rated and not table.locked else ""
        )
    was_rated = table.options.rated and table.options.is_rating_eligible(DEFAULT_PLAYER_COUNT)
    consequence_text = f"{table.rules.hand_size} cards each" + (", and unrated" if was_rated else "")
    return f"⚠️ The table has grown to {person_count}: {consequence_text}."


def _format_partners(context: ScreenContext) -> str:
    table = context.table
    pair = [*map(context.format_person_name, table.partners), "a computer"][:2]
    unpaired = [
        context.format_person_name(person)
        for person in table.unpaired_people
        if person in table.people and table.rules.has_partners
    ]
    return join_lines(
        f"Partners: {join_with_and(pair)}" if table.partners else "",
        f"⚠️ {join_with_and(unpaired)} no longer {'has' if len(unpaired) == 1 else 'have'} a chosen partner."
        if unpaired
        else "",
    )


def format_table_settings_line(context: ScreenContext) -> str:
    table, person_count = context.table, len(context.table.people)
    options, rules = table.options, table.rules
    return join_with_middle_dots(
        f"{options.effective_level.title()} computers" if person_count < rules.players else "",
        format_match_length(rules).capitalize(),
        f"about {pluralize(_estimate_match_minutes(context), 'minute')}",
        "No pauses" if options.speed == PlaySpeed.OFF else options.speed.title(),
        _format_clock(context),
        "Hint and Undo" if options.allows_aids(person_count) else "",
        _format_rating(context) if options.is_rating_eligible(person_count) else "",
    )


def _format_clock(context: ScreenContext) -> str:
    if not context.table.is_multiplayer:
        return ""
    clock = context.table.options.clock
    return f"{get_table_option_spec(TABLE_OPTIONS, 'clock').labels[clock]} a turn" if clock else "No clock"


def _format_rating(context: ScreenContext) -> str:
    return "**Rated**" if context.table.will_be_rated else "Unrated"


def format_expert_fallback_note(context: ScreenContext) -> str:
    options = context.table.options
    fallback_text = f"Expert doesn't play {options.game.title()}, so the computers are Standard."
    return fallback_text if options.level != options.effective_level else ""


def _estimate_match_minutes(context: ScreenContext) -> int:
    options, rules, person_count = context.table.options, context.table.rules, len(context.table.people)
    typical_hand_count = TYPICAL_HANDS_TO_100 * options.target / 100 * rules.players / 4 / rules.deck_count
    hand_count = min(rules.hands or typical_hand_count, typical_hand_count)
    return max(1, round(hand_count * (rules.hand_size + 6) * SECONDS_PER_CARD * (1 + person_count) / 2 / 60))
