"""Handlers for selecting and answering puzzles."""

from bot.displays.screens import PageContext
from bot.features.puzzles import screens, sources, tracks
from bot.features.puzzles.question import GradedAnswer, PuzzleQuestion
from bot.features.puzzles.sources import PuzzlePosition
from bot.interactions.pages import show_page, show_standalone_page
from bot.interactions.request import InteractionRequest
from bot.ui.content import MessageContent
from bot.ui.custom_ids import UnknownButtonError, parse_integer_argument
from bot.ui.location import Screen
from data import puzzles
from data.puzzles import PuzzleAttempt
from hearts.cards import Cards, remove_cards
from hearts.errors import InvalidPassError
from hearts.rules import PASS_SIZE


async def handle_puzzle_tap(request: InteractionRequest) -> None:
    """Start the next puzzle if `request.choice` is "next/<track>". Otherwise treat it as a page detail."""
    action, _, track = request.choice.partition("/")
    await show_page(
        request,
        Screen.PUZZLES,
        await _start_next_puzzle(request, track) if action == screens.NEXT_ACTION else request.choice,
    )


async def handle_puzzle_answer(request: InteractionRequest) -> None:
    """Save an answer or a change to the selected pass, then show the page. A repeated tap shows the first answer.

    The `decision` field of the button's custom id holds the attempt's serial number.
    """
    services, person_id, serial = request.services, request.person.id, request.custom_id.decision
    await request.locks.acquire_lock(person_id)
    attempt, position = await _load_puzzle_attempt(request, serial)
    answer = None
    if attempt and position and not attempt.answer and (cards := await _apply_tap(request, position.question, attempt)):
        answer = await sources.grade_answer(services, position, cards)
        await puzzles.record_puzzle_answer(services.db, person_id, serial, cards, answer.is_correct, request.now)
    page = await load_puzzle_page(PageContext(services, request.person, request.channel_ref), str(serial), answer)
    show_standalone_page(request, Screen.PUZZLES, str(serial), page)


async def load_puzzle_page(
    page_context: PageContext, detail: str, answer: GradedAnswer | None = None
) -> MessageContent:
    """Return a question or answer page for `detail`, or the menu if `detail` is empty.

    `detail` is an attempt's serial number, optionally followed by "/tricks" to list the tricks. `answer` is that
    attempt's graded answer, if the caller has it.
    """
    services, person = page_context.services, page_context.person
    serial, _, view_name = detail.partition("/")
    attempt, position = (
        await _load_puzzle_attempt(page_context, parse_integer_argument(serial)) if serial else (None, None)
    )
    if attempt and position and not attempt.answer:
        context = position.build_context(services, person, page_context.channel_ref)
        return screens.build_puzzle_question_page(
            context, position.question, attempt, show_tricks=view_name == screens.TRICKS_VIEW
        )
    attempts = await puzzles.fetch_puzzle_attempts(services.db, person.id)
    due_count = len(await sources.fetch_due_mistake_puzzle_ids(services, person.id, attempts))
    if attempt and position:
        answer = answer or await sources.grade_answer(services, position, attempt.answer)
        context = position.build_context(services, person, page_context.channel_ref)
        return screens.build_puzzle_answer_page(context, answer, attempt, attempts, due_count)
    return screens.build_puzzle_menu_page(attempts, due_count, is_stale=bool(serial))


async def _start_next_puzzle(request: InteractionRequest, track: str) -> str:
    """Start the next puzzle in `track` and return its page detail, or "" if no own mistake is due."""
    services, person_id = request.services, request.person.id
    attempts = await puzzles.fetch_puzzle_attempts(services.db, person_id)
    if track == tracks.OWN_MISTAKES:
        puzzle_id = next(iter(await sources.fetch_due_mistake_puzzle_ids(services, person_id, attempts)), "")
    else:
        puzzle_id = tracks.choose_next_puzzle(track, attempts, request.now)
    return puzzle_id and str(await puzzles.start_puzzle_attempt(services.db, person_id, puzzle_id, track, request.now))


async def _apply_tap(request: InteractionRequest, question: PuzzleQuestion, attempt: PuzzleAttempt) -> Cards:
    """Return the answer that `request` submits, or else save its change to the selected pass and return ()."""
    argument, selection = request.custom_id.argument, attempt.selection
    if question.is_whole_pass and argument == screens.PASS_ACTION:
        if len(selection) != PASS_SIZE:
            raise InvalidPassError(f"Choose three cards to pass: you have {len(selection)}.")
        return selection
    if (card := next((card for card in question.choices if card.code == argument), None)) is None:
        raise UnknownButtonError
    if not question.is_whole_pass:
        return (card,)
    if card not in selection and len(selection) == PASS_SIZE:
        raise InvalidPassError("You pass only three. Tap a chosen card to keep it.")
    selection = remove_cards(selection, [card]) if card in selection else (*selection, card)
    await puzzles.save_selection(request.services.db, request.person.id, attempt.serial, selection)
    return ()


async def _load_puzzle_attempt(
    context: InteractionRequest | PageContext, serial: int
) -> tuple[PuzzleAttempt | None, PuzzlePosition | None]:
    """Return the attempt `serial` and its position. The position is None if the stored answer does not fit it."""
    attempt = await puzzles.find_puzzle_attempt(context.services.db, context.person.id, serial)
    position = attempt and await sources.load_puzzle_position(context.services, context.person.id, attempt.puzzle)
    if attempt and position and (not attempt.answer or position.question.accepts_answer(attempt.answer)):
        return attempt, position
    return attempt, None
