from tests.bot.conftest import fake_renderer, harness, set_hands, stub_daily_deals  # noqa: F401
