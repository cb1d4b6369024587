"""Images of a hand's highlights: hearts broken, the queen played, and a moon shot or stopped."""

from typing import NamedTuple

from PIL import Image

from render import rounded_boxes, sprites
from render.canvas import WIDTH, Box, Canvas
from render.encoding import EncodedImage, register_renderer
from render.fireworks import render_moon_shot
from render.palette import CORAL, GOLD, INK, NAVY, PAPER, PLUM, RED, SKY, STRAW, WINE, blend_colours
from render.player_labels import PlayerLabels
from render.scenes import HandHighlight, HighlightScene
from render.table import draw_viewer_hand, render_table_scene
from render.table_perspective import TablePerspective
from render.trick import draw_trick


class HighlightStyle(NamedTuple):
    backdrop: str  # An empty string selects the night sky.
    colour: str
    border_colour: str
    headline: str
    caption_template: str


HIGHLIGHT_STYLES = {
    HandHighlight.HEARTS_BROKEN: HighlightStyle(
        "heartbreak", WINE, CORAL, "Hearts are broken!", "{} played the first heart"
    ),
    HandHighlight.QUEEN: HighlightStyle("entrance", PLUM, GOLD, "The Queen of Spades", "{} played her"),
    HandHighlight.MOON_STOPPED: HighlightStyle("", NAVY, SKY, "The moon is stopped!", "{} took a point just in time"),
}


@register_renderer
def _render_highlight(scene: HighlightScene) -> Canvas | EncodedImage:
    table = scene.table
    if scene.highlight == HandHighlight.MOON:
        labels = PlayerLabels(table.badges, table.view.seat if table.view else None)
        return render_moon_shot(table.board, labels, scene.seat, scene.animated)
    if table.board.rules.deck_count > 1:  # The trick is drawn inside the seats, so they can't be hidden.
        return render_table_scene(table)
    perspective = TablePerspective.from_scene(table)
    style = HIGHLIGHT_STYLES[scene.highlight]
    canvas = Canvas(
        sprites.load_backdrop(f"{perspective.layout.backdrop}-{style.backdrop}")
        if style.backdrop
        else _build_moon_stopped_backdrop()
    )
    banner = Box.from_centre((WIDTH // 2 + 100, 60), 620, 92)
    canvas.draw_rounded_box(banner, blend_colours(style.colour, INK, 0.2), 20, style.border_colour, border_width=3)
    canvas.draw_text(style.headline, (banner.centre[0], banner.top + 31), 48, PAPER)
    caption = perspective.labels.format_with_names(
        style.caption_template, scene.seat, font_size=26, max_width=banner.width - 40
    )
    canvas.draw_text(caption, (banner.centre[0], banner.bottom - 20), 26, STRAW, max_width=banner.width - 40)
    draw_trick(canvas, perspective, with_avatars=True)
    _draw_highlight_player_and_turn(canvas, perspective, scene)
    if perspective.view:
        draw_viewer_hand(canvas, scene.table, perspective.view)
    return canvas


def _build_moon_stopped_backdrop() -> Image.Image:
    """Return the night backdrop with its moon covered, to clear the trick area, and a crossed-out moon."""
    canvas = Canvas(sprites.load_image_asset("backdrops/night.png").convert("RGB"))
    canvas.paste_sprite(
        rounded_boxes.get_cached_sprite(344, 344, rounded_boxes.BoxStyle(blend_colours(NAVY, INK, 0.35), 172)),
        (WIDTH // 2, 240),
    )
    canvas.paste_sprite(sprites.load_emblem("moon"), (130, 250))
    canvas.draw_mask(sprites.build_shape_mask("cross", 150), (130, 250), RED)
    return canvas.image


def _draw_highlight_player_and_turn(canvas: Canvas, perspective: TablePerspective, scene: HighlightScene) -> None:
    """Draw who caused the highlight and whose turn is next, because the seats are hidden."""
    x, y, turn = 752, perspective.layout.centre[1] - 70, perspective.board.turn
    perspective.labels.draw_avatar(canvas, scene.seat, (x, y), 144, HIGHLIGHT_STYLES[scene.highlight].border_colour)
    canvas.draw_text(perspective.labels.fit_name(scene.seat, 32, 200), (x, y + 100), 32, PAPER, max_width=200)
    if perspective.view and turn == perspective.view.seat:
        canvas.draw_tag("Your turn", (x, y + 186), GOLD, INK, 32, STRAW)
    elif turn is not None:
        canvas.draw_text(
            perspective.labels.format_with_names("{} is next", turn, font_size=26, max_width=210),
            (x, y + 186),
            26,
            GOLD,
            max_width=210,
        )
