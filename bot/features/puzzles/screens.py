"""Builds the puzzle menu, question pages and answer pages."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bot.features.puzzles import tracks
from bot.features.puzzles.question import GradedAnswer, PuzzleQuestion
from bot.ui import status_text, table_text
from bot.ui.content import (
    ActionRow,
    Button,
    ButtonStyle,
    ImageAttachment,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.context import ScreenContext, sort_cards_for_display
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import (
    format_card_names,
    format_card_penalties,
    format_cards,
    format_game_title,
    format_pass_direction,
    format_subtext,
    join_sentences,
    pluralize,
)
from bot.ui.house_rules import format_house_rules_line
from bot.ui.images import build_table_scene, format_table_alt_text
from data.puzzles import PuzzleAttempt, derive_rating
from hearts import counting
from hearts.analysis.values import MoveGrade, SkillCategory
from hearts.cards import Cards, Suit, filter_by_suit, remove_cards
from hearts.puzzles import PuzzleDifficulty, PuzzleTheme
from hearts.reasons import format_move_reason
from hearts.rules import PASS_SIZE, Game
from hearts.view import SeatView
from render.coach import PuzzleAnswerScene, PuzzleProgress, PuzzleProgressScene
from render.coach.common import format_move_cost_with_unit
from render.scenes import TableScene

NEXT_ACTION, PASS_ACTION, TRICKS_VIEW = "next", "pass", "tricks"
THEME_TITLES = {
    PuzzleTheme.PASS: "The pass",
    PuzzleTheme.DUCK: "Ducking",
    PuzzleTheme.DISCARD: "Discarding",
    PuzzleTheme.SMOKE_OUT: "Smoking out the queen",
    PuzzleTheme.OFF_LEAD: "Getting off lead",
    PuzzleTheme.STOP_MOON: "Stopping a moon",
    PuzzleTheme.SHOOT_MOON: "Shooting the moon",
    PuzzleTheme.MATCH_END: "The end of a match",
}
CARD_ROW_COUNT = 3  # The message's other two rows hold the controls and the navigation buttons.


def build_puzzle_menu_page(
    attempts: Mapping[str, PuzzleAttempt], due_count: int, is_stale: bool = False
) -> MessageContent:
    """Return the puzzle menu. `due_count` is the number of the viewer's own mistakes due as puzzles."""
    theme_progress = _compute_group_progress({theme: THEME_TITLES[theme] for theme in PuzzleTheme}, attempts)
    level_progress = _compute_group_progress({level: level.name.title() for level in PuzzleDifficulty}, attempts)
    rating = derive_rating(attempts.values()).value
    due_text = f"{pluralize(due_count, 'mistake')} of your own {'has' if due_count == 1 else 'have'} come back."
    text = join_lines(
        "That puzzle is no longer open." if is_stale else "",
        "**Puzzles:** one position, and one best card.",
        f"Your puzzle rating is **{rating}**. It chooses your next puzzle.",
        due_text if due_count else format_subtext("Mistakes that Review finds come back here after three days."),
    )
    buttons = build_action_rows(
        [
            _build_next_puzzle_button(
                "Next puzzle" if attempts else "First puzzle", tracks.ALL_PUZZLES, ButtonStyle.SUCCESS
            ),
            _build_own_mistakes_button(due_count),
        ],
        [_build_track_select("Choose a theme", "themes", theme_progress)],
        [_build_track_select("Choose a difficulty", "levels", level_progress)],
        [Button("Back to Learn", CustomId(ComponentAction.LEARN))],
    )
    scene = PuzzleProgressScene(tuple(theme_progress.values()), tuple(level_progress.values()))
    alt_text = _format_solved_counts((*scene.themes, *scene.difficulties))
    solved_text = format_subtext(_format_solved_counts(scene.difficulties))
    return MessageContent(text, buttons, ImageAttachment(scene, alt_text, "puzzles", fallback_text=solved_text))


def build_category_button(category: SkillCategory) -> Button:
    """Return a button that starts the next puzzle about `category`."""
    return _build_next_puzzle_button(f"Puzzles: {category.name.lower()}", tracks.get_puzzle_track_name(category))


def build_puzzle_question_page(
    context: ScreenContext, question: PuzzleQuestion, attempt: PuzzleAttempt, show_tricks: bool
) -> MessageContent:
    view, selection = question.view, attempt.selection
    text = join_lines(
        f"**{_format_puzzle_title(question)}**",
        join_sentences(_format_rule_notes(question), _format_puzzle_prompt(context, question)),
        *(
            _format_tricks(context, view)
            if show_tricks
            else map(format_subtext, _format_puzzle_counting_aid(context, view))
        ),
    )
    card_buttons = [
        Button(
            card.rank_label,
            CustomId(ComponentAction.SOLVE, 0, attempt.serial, card.code),
            ButtonStyle.PRIMARY if card in selection else ButtonStyle.SECONDARY,
            suit=card.suit,
        )
        for card in sort_cards_for_display(question.choices, context.preferences)
    ]
    action_button = None
    if question.is_whole_pass:
        pass_id = CustomId(ComponentAction.SOLVE, 0, attempt.serial, PASS_ACTION)
        action_button = Button("Pass", pass_id, ButtonStyle.SUCCESS, enabled=len(selection) == PASS_SIZE)
    elif view.board.tricks:
        label, detail = ("The count", "") if show_tricks else ("Tricks so far", TRICKS_VIEW)
        action_button = Button(label, CustomId(ComponentAction.PUZZLE, argument=f"{attempt.serial}/{detail}"))
    image = ImageAttachment(
        _build_puzzle_scene(context, question, selection),
        format_table_alt_text(context, view.board, view),
        "puzzle",
        fallback_text=table_text.format_game_position_text(context, view.board, view),
    )
    rows = _build_answer_button_rows(card_buttons, [action_button, _build_puzzle_menu_button()])
    return MessageContent(text, rows, image, context.preferences.four_colours)


def build_puzzle_answer_page(
    context: ScreenContext,
    answer: GradedAnswer,
    attempt: PuzzleAttempt,
    attempts: Mapping[str, PuzzleAttempt],
    due_count: int,
) -> MessageContent:
    view, chosen, best = answer.question.view, answer.chosen, answer.best
    # The reason is about the move just chosen: why it is good if it costs nothing, or else why `best` beats it.
    text = join_lines(
        _format_verdict(answer),
        format_move_reason(chosen.reason) if chosen.reason else "",
        format_subtext(_format_puzzle_progress(attempt, attempts, due_count)),
    )
    better = () if chosen.grade == MoveGrade.BEST else best.cards
    scene = PuzzleAnswerScene(_build_puzzle_scene(context, answer.question), chosen.cards, better, answer.is_correct)
    alt_text = join_sentences(
        f"You chose the {format_card_names(chosen.cards)}.",
        f"Best is the {format_card_names(better)}." if better else "",
        format_table_alt_text(context, view.board, view),
    )
    next_track = tracks.ALL_PUZZLES if attempt.track == tracks.OWN_MISTAKES and not due_count else attempt.track
    rows = build_action_rows(
        [_build_next_puzzle_button("Next puzzle", next_track, ButtonStyle.SUCCESS), _build_puzzle_menu_button()]
    )
    image = ImageAttachment(
        scene, alt_text, "puzzle", fallback_text=table_text.format_game_position_text(context, view.board, view)
    )
    return MessageContent(text, rows, image, context.preferences.four_colours)


def _format_verdict(answer: GradedAnswer) -> str:
    chosen, best = format_cards(answer.chosen.cards), format_cards(answer.best.cards)
    is_best = answer.chosen.grade == MoveGrade.BEST
    heading = "Solved!" if answer.is_correct else "Not quite." if answer.chosen.is_mistake else "Almost."
    repeat_text = ""
    if answer.repeated_cards:
        suffix = ", but now it costs nothing" if is_best else ""
        repeat_text = f"You repeated your mistake with {format_cards(answer.repeated_cards)}{suffix}."
    if is_best:
        return join_sentences(f"**{heading}** {chosen} is best.", repeat_text)
    cost_text = f"{chosen} costs about {format_move_cost_with_unit(answer.chosen.cost)}."
    return join_sentences(f"**{heading}** {best} is best.", cost_text, repeat_text)


def _compute_group_progress(
    titles: Mapping[PuzzleTheme | PuzzleDifficulty, str], attempts: Mapping[str, PuzzleAttempt]
) -> dict[str, PuzzleProgress]:
    """Return the progress in the track of each key of `titles`, by track name."""
    titles_by_track = {tracks.get_puzzle_track_name(group): title for group, title in titles.items()}
    return {track: _compute_puzzle_progress(title, track, attempts) for track, title in titles_by_track.items()}


def _format_solved_counts(progress_rows: Iterable[PuzzleProgress]) -> str:
    return f"Solved: {', '.join(f'{row.name} {row.solved} of {row.total}' for row in progress_rows)}."


def _build_track_select(placeholder: str, argument: str, progress_by_track: Mapping[str, PuzzleProgress]) -> SelectMenu:
    choices = tuple(
        SelectChoice(progress.name, f"{NEXT_ACTION}/{track}", f"{progress.solved} of {progress.total} solved")
        for track, progress in progress_by_track.items()
    )
    return SelectMenu(placeholder, CustomId(ComponentAction.PUZZLE, argument=argument), choices)


def _compute_puzzle_progress(name: str, track: str, attempts: Mapping[str, PuzzleAttempt]) -> PuzzleProgress:
    puzzle_ids = tracks.list_bundled_puzzle_ids(track)
    return PuzzleProgress(
        name, sum(puzzle_id in attempts and attempts[puzzle_id].solved for puzzle_id in puzzle_ids), len(puzzle_ids)
    )


def _format_puzzle_progress(attempt: PuzzleAttempt, attempts: Mapping[str, PuzzleAttempt], due_count: int) -> str:
    retry_text = "" if attempt.solved else "Try again in three days."
    if attempt.track == tracks.OWN_MISTAKES:
        return join_sentences(f"{pluralize(due_count, 'mistake')} left." if due_count else "", retry_text)
    progress, rating = _compute_puzzle_progress("", attempt.track, attempts), derive_rating(attempts.values())
    change_text = f" ({rating.changes[attempt.puzzle]:+})".replace("-", "\N{MINUS SIGN}") if attempt.tries == 1 else ""
    return join_sentences(
        f"Puzzle rating: {rating.value}{change_text}.", f"{progress.solved} of {progress.total} solved.", retry_text
    )


def _format_puzzle_title(question: PuzzleQuestion) -> str:
    if question.theme is None or question.difficulty is None:
        return "From your own play"
    return f"{THEME_TITLES[question.theme]} · {question.difficulty.name.title()}"


def _format_rule_notes(question: PuzzleQuestion) -> str:
    board, rules = question.view.board, question.view.rules
    game_text = (
        f"{format_game_title(rules)}: {format_card_penalties(rules)}."
        if rules.jack or rules.game != Game.CLASSIC
        else ""
    )
    may_end = not rules.hands and max(board.totals) + rules.moon_value >= rules.target
    return join_sentences(
        game_text,
        format_house_rules_line(rules),
        f"The match ends at {rules.target}, so mind the totals." if may_end else "",
    )


def _format_puzzle_prompt(context: ScreenContext, question: PuzzleQuestion) -> str:
    board = question.view.board
    if question.is_whole_pass:
        return f"Which three cards do you pass {format_pass_direction(board.direction)}?"
    if question.preselected:
        return (
            f"You pass {format_pass_direction(board.direction)}: {format_cards(question.preselected)}, "
            "and which other card?"
        )
    if not (winning_play := board.find_winning_play(board.trick)):
        return "Which card do you lead?"
    verb_phrase = "led" if len(board.trick) == 1 else "is winning with"
    return (
        f"{context.format_seat_name(winning_play.seat)} {verb_phrase} the {winning_play.card}. Which card do you play?"
    )


def _format_puzzle_counting_aid(context: ScreenContext, view: SeatView) -> list[str]:
    """Return lines that list the unseen cards, the known voids and the viewer's pass."""
    if view.must_pass:
        return []
    unseen_cards = remove_cards(view.rules.deck, [*view.hand, *(card for _, card in view.board.plays)])
    suit_texts = (_format_suit_cards(suit, filter_by_suit(unseen_cards, suit)) for suit in Suit)
    voids = [
        f"{context.format_seat_name(seat)} {''.join(suit.symbol for suit in void_suits)}"
        for seat, void_suits in enumerate(counting.compute_card_counting_state(view).voids)
        if void_suits and seat != view.seat
    ]
    pass_text = (
        f"You passed {format_cards(view.passed)} to "
        f"{context.format_seat_name(view.board.get_pass_receiver(view.seat))}."
    )
    return [
        f"Still out: {' · '.join(suit_texts)}",
        join_sentences(f"Void: {', '.join(voids)}." if voids else "", pass_text if view.passed else ""),
    ]


def _format_suit_cards(suit: Suit, cards: Cards) -> str:
    ranks = "\N{NO-BREAK SPACE}".join(card.rank_label for card in cards)
    return f"{ranks}{suit.symbol}" if cards else f"no {suit.plural}"


def _format_tricks(context: ScreenContext, view: SeatView) -> list[str]:
    trick_lines = (
        f"{trick_number}. {context.format_seat_name(trick[0].seat)} led {format_cards(card for _, card in trick)}, "
        f"to {context.format_seat_name(view.board.get_trick_taker(trick), 'you')}"
        for trick_number, trick in enumerate(view.board.tricks, 1)
    )
    return [format_subtext(status_text.format_pass_exchange(context, view)), *trick_lines]


def _build_puzzle_scene(context: ScreenContext, question: PuzzleQuestion, selection: Cards = ()) -> TableScene:
    return replace(
        build_table_scene(context, question.view.board, question.view, question.preselected or selection),
        title="Puzzle",
        is_trick_cleared=True,
    )


def _build_answer_button_rows(card_buttons: list[Button], controls: list[Button | None]) -> tuple[ActionRow, ...]:
    """Return `card_buttons` in rows of four, which do not wrap on a phone, followed by `controls`.

    Up to two more cards share the row of `controls`. A longer hand uses rows of five.
    """
    width = 4 if len(card_buttons) <= 4 * CARD_ROW_COUNT + 2 else 5
    card_rows = [card_buttons[row_index * width : (row_index + 1) * width] for row_index in range(CARD_ROW_COUNT)]
    return build_action_rows(*card_rows, [*card_buttons[CARD_ROW_COUNT * width :], *controls])


def _build_next_puzzle_button(label: str, track: str, style: ButtonStyle = ButtonStyle.SECONDARY) -> Button:
    return Button(label, CustomId(ComponentAction.PUZZLE, argument=f"{NEXT_ACTION}/{track}"), style)


def _build_own_mistakes_button(due_count: int) -> Button | None:
    return _build_next_puzzle_button(f"My mistakes ({due_count})", tracks.OWN_MISTAKES) if due_count else None


def _build_puzzle_menu_button() -> Button:
    return Button("All puzzles", CustomId(ComponentAction.PUZZLE))
