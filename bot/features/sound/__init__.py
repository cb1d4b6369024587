"""The sound feature, which plays a table's sound effects in a voice channel."""

from bot.features.sound.voice_manager import VoiceManager
from bot.interactions.feature import BotFeature
from bot.services import Services
from bot.ui.custom_ids import ComponentAction


def create_sound_feature(services: Services) -> BotFeature:
    voice_manager = VoiceManager(services)
    return BotFeature(
        tap_handlers={ComponentAction.SOUND: voice_manager.handle_tap},
        table_listeners=[voice_manager],
        voice_listeners=[voice_manager.on_voice_state_change],
        on_close=[voice_manager.close],
    )
