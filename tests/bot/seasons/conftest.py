from tests.bot.daily.conftest import stub_expert  # noqa: F401  (An autouse fixture.)
