"""The Intermission: one tap hides the game behind a fake office document, and another restores it."""

from bot.features.intermission import handlers
from bot.interactions.feature import BotFeature
from bot.ui.custom_ids import ComponentAction

FEATURE = BotFeature(tap_handlers={ComponentAction.INTERMISSION: handlers.handle_intermission_toggle})
