import importlib.util
import os

import pytest


@pytest.fixture
async def browser():
    """A Chromium instance. If it is unavailable, the test is skipped, or fails in CI."""
    skip_or_fail = pytest.fail if os.environ.get("CI") else pytest.skip
    if not importlib.util.find_spec("playwright"):
        skip_or_fail("playwright is not installed")
    from tools.browser import find_chromium, launch_chromium

    if not find_chromium():
        skip_or_fail("chromium is not on PATH")
    async with launch_chromium() as browser:
        yield browser


@pytest.fixture
async def open_tab(browser):
    """`await open_tab(url, person, phone=...)` opens a browser tab. A script error in the page fails the test."""
    from tools.browser import open_playground

    tabs = []

    async def open_tracked_tab(url, person="Ann", *, phone=False):
        tabs.append(await open_playground(browser, url, person, phone=phone))
        return tabs[-1]

    yield open_tracked_tab
    assert [error for tab in tabs for error in tab.errors] == []
