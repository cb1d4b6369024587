"""The privacy policy, and export or deletion of a person's own data."""

from functools import partial

from bot.features.privacy import handlers
from bot.features.privacy.export_service import PersonalDataExportService
from bot.interactions.feature import BotFeature
from bot.services import Services
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen


def create_privacy_feature(services: Services) -> BotFeature:
    export_service = PersonalDataExportService(services)
    return BotFeature(
        tap_handlers={ComponentAction.DATA: partial(handlers.handle_personal_data_request, export_service)},
        pages={Screen.PRIVACY: partial(handlers.load_privacy_page, export_service)},
    )
