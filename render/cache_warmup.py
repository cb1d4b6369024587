"""Fill the rendering caches before the first frame, and clear them."""

from dataclasses import replace
from itertools import accumulate
from string import ascii_letters, digits, punctuation

from PIL import Image

from hearts.board import Board, Play
from hearts.cards import DECK
from hearts.rules import Direction, Rules
from hearts.view import SeatView
from render import cards, player_labels, rounded_boxes, seats, sprites, text
from render.encoding import render_scene
from render.player_labels import PORTRAIT_NAMES
from render.scenes import HandSummaryScene, PlayerBadge, TableScene, WinnerScene


def warm_up_caches() -> None:
    """Preload the glyphs and sprites of a typical table, so that its first frame is not slower. Optional."""
    characters = f"{ascii_letters}{digits}{punctuation} …−×·"
    text.select_drawable_name(characters)
    for font_size in text.FONT_SIZES:
        text.measure_text_width(characters, font_size)
    for card in DECK:
        for style, width in (
            (cards.CourtCardStyle.PORTRAIT, cards.MEDIUM_WIDTH),
            *((style, cards.FULL_WIDTH) for style in cards.CourtCardStyle),
        ):
            cards.load_card_sprite(cards.get_card_sprite_name(card, style, four_colours=False), width)
    rules = Rules()
    badges = PlayerBadge("You"), *(PlayerBadge(name.title(), is_computer=True) for name in PORTRAIT_NAMES[:3])
    passing_board = Board(rules, 0, Direction.LEFT, (0,) * rules.players, seats_to_pass=frozenset(rules.seats))
    plays = [Play(index % rules.players, card) for index, card in enumerate(DECK)]
    boards = list(
        accumulate(plays, Board.apply_play, initial=replace(passing_board, seats_to_pass=frozenset(), turn=0))
    )
    render_scene(WinnerScene(boards[-1], badges, (1,), 0))
    render_scene(HandSummaryScene(boards[-1], badges, 0))
    for board in passing_board, *boards[3:8]:
        render_scene(TableScene(board, badges))
        render_scene(TableScene(board, badges, SeatView(board, 0, DECK[::4])))


def clear_caches() -> None:
    """Clear all rendering caches, in a process that delegates rendering to worker processes."""
    for module in cards, player_labels, rounded_boxes, seats, sprites, text:
        for member in vars(module).values():
            if hasattr(member, "cache_clear"):
                member.cache_clear()
    Image.core.clear_cache()  # type: ignore[attr-defined]
