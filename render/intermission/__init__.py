"""Images of office software that replace a panel. `tools.intermission` pre-renders them, so they load instantly."""

from dataclasses import dataclass
from importlib.resources import files

from render.encoding import EncodedImage, register_renderer


@dataclass(frozen=True)
class IntermissionScene:
    name: str  # spreadsheet, report, inbox, dashboard, plan, editor or curtain.


@register_renderer
def _render_intermission(scene: IntermissionScene) -> EncodedImage:
    return EncodedImage((files(__name__) / f"{scene.name}.png").read_bytes(), "png")
