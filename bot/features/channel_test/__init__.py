"""The "Test this channel" feature, which verifies the bot's assumptions against the real Discord API."""

from bot.features.channel_test.handlers import ChannelTestHandler
from bot.interactions.feature import BotFeature
from bot.services import Services
from bot.ui.custom_ids import ComponentAction


def create_channel_test_feature(services: Services) -> BotFeature:
    return BotFeature(tap_handlers={ComponentAction.CHANNEL_TEST: ChannelTestHandler(services).handle_tap})
