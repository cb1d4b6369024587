"""Drive the playground in Chromium, from a test or a script.

Start a browser with `launch_chromium`, open a tab with `open_playground`, and act through the returned `BrowserTab`.
See docs/playground.md for an example.
"""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from playwright.async_api import Browser, Locator, Page, ViewportSize, async_playwright
from yarl import URL

from bot.displays.panel import DOUBLE_TAP_SECONDS
from bot.ui.custom_ids import ComponentAction

PHONE_VIEWPORT: ViewportSize = {"width": 390, "height": 844}
DESKTOP_VIEWPORT: ViewportSize = {"width": 1280, "height": 900}
DEFAULT_TIMEOUT_MS, TIME_SKIP_TIMEOUT_MS = 10_000, 120_000

ENABLED_BUTTONS_JS = "[...document.querySelectorAll('#messages .row button:enabled')]"
LIST_BUTTONS_JS = f"""() => {ENABLED_BUTTONS_JS}.map(button => [
    button.ariaLabel ?? button.querySelector('.label').textContent,
    button.dataset.customId,
    button.querySelector('[data-emoji]')?.dataset.emoji ?? null,
    button.classList.contains('select') ? 'select' : button.classList[1],
])"""
FIND_CUSTOM_ID_JS = f"""name => {{
    const buttons = ({LIST_BUTTONS_JS})();
    const exact = buttons.findLast(([label, id]) => label === name || id === name);
    return (exact ?? buttons.findLast(([label, id]) => label.startsWith(name) || id.endsWith(name)))?.[1];
}}"""


class RenderedButton(NamedTuple):
    label: str
    custom_id: str
    emoji: str | None
    style: str


def find_chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


@asynccontextmanager
async def launch_chromium() -> AsyncIterator[Browser]:
    if not (path := find_chromium()):
        raise FileNotFoundError("chromium is not on PATH. On Debian: apt-get install chromium")
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=path, args=["--disable-gpu"]) as browser,
    ):
        yield browser


@dataclass
class BrowserTab:
    """One playground tab. Each action returns once the bot's first response, or its failure, is displayed."""

    page: Page
    errors: list[str] = field(default_factory=list)

    @property
    def messages(self) -> Locator:
        return self.page.locator(".message")

    async def send_message(self, text: str) -> None:
        await self.page.get_by_role("textbox", name="Message").fill(text)
        await self.page.get_by_role("button", name="Send", exact=True).click()
        await self._wait_until_idle()

    async def run_command(self, command: str, **options: object) -> None:
        await self.send_message(
            " ".join([f"/{command.removeprefix('/')}", *(f"{name}:{value}" for name, value in options.items())])
        )

    async def list_buttons(self) -> list[RenderedButton]:
        """Return the enabled buttons and select menus, from the top of the channel down."""
        return [RenderedButton(*fields) for fields in await self.page.evaluate(LIST_BUTTONS_JS)]

    async def wait_for_button(self, name: str) -> Locator:
        """Wait for the last enabled button whose label or custom id equals `name`, and return its locator.

        Without an exact match, accept a label that starts with `name` or a custom id that ends with it.
        """
        custom_id = await (await self.page.wait_for_function(FIND_CUSTOM_ID_JS, arg=name)).json_value()
        escaped_id = custom_id.replace("\\", "\\\\").replace('"', '\\"')
        return self.page.locator(f'#messages button[data-custom-id="{escaped_id}"]:enabled').last

    async def tap_button(self, name: str) -> None:
        """Tap the button `name`. After a card is played, wait until the bot would accept another."""
        button = await self.wait_for_button(name)
        action = (await button.get_attribute("data-custom-id") or "").split(":")[1:2]
        await button.click()
        await self._wait_until_idle()
        if action in ([ComponentAction.PLAY], [ComponentAction.PLAY_TWIN]):
            await asyncio.sleep(DOUBLE_TAP_SECONDS)

    async def select_options(self, name: str, *labels: str) -> None:
        await self.tap_button(name)
        menu = self.page.locator("#menu")
        for label in labels:
            await menu.get_by_role("option", name=label, exact=True).click()
        if await menu.is_visible():
            await menu.get_by_role("button", name="Select").click()
        await self._wait_until_idle()

    async def tap_sidebar_item(self, name: str) -> None:
        """Tap the sidebar item `name`: a channel, a thread, the voice channel, the bot's DM or a person."""
        if await (drawer := self.page.locator("#drawer")).is_visible():
            await drawer.click()
        target = self.page.locator("#sidebar button").filter(has=self.page.get_by_text(name, exact=True))
        await target.click()
        await target.and_(self.page.locator("[aria-current], [aria-pressed=true]")).wait_for(state="attached")
        if await (overlay := self.page.locator("#shade")).is_visible():
            await overlay.click(position={"x": PHONE_VIEWPORT["width"] - 10, "y": 10})

    async def skip_time(self, duration_label: str) -> None:
        """Advance the playground clock by `duration_label`, one of its menu options, such as "1 day"."""
        await self.page.get_by_role("button", name="Move time on").click()
        await self.page.locator("#jumps").get_by_role("button", name=duration_label, exact=True).click()
        await self.page.locator("#clock[aria-busy=false]").wait_for(timeout=TIME_SKIP_TIMEOUT_MS)

    async def save_screenshot(self, path: str | Path) -> None:
        await self.page.screenshot(path=path)

    async def _wait_until_idle(self) -> None:
        await self.page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")


async def open_playground(
    browser: Browser, url: str, person: str = "Ann", *, phone: bool = False, scale: int = 1
) -> BrowserTab:
    """Open `url` in a new tab as `person`. Uncaught script errors are appended to the tab's `errors`."""
    page = await browser.new_page(
        viewport=PHONE_VIEWPORT if phone else DESKTOP_VIEWPORT, has_touch=phone, device_scale_factor=scale
    )
    page.set_default_timeout(DEFAULT_TIMEOUT_MS)
    tab = BrowserTab(page)
    page.on("pageerror", lambda error: tab.errors.append(str(error)))
    await page.goto(str(URL(url).update_query({"as": person})))
    await page.locator("#status:empty").wait_for(state="attached")
    return tab
