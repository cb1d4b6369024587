"""The feature list, and the registration of each feature's hooks."""

from collections.abc import Sequence

from bot.displays.registry import DisplayRegistry
from bot.displays.screens import ScreenRegistry
from bot.features import (
    admin,
    channel_test,
    coach,
    daily,
    deals,
    games,
    intermission,
    leaderboards,
    learn,
    lobby,
    play,
    privacy,
    profile,
    puzzles,
    rules,
    seasons,
    settings,
    sound,
    tournaments,
)
from bot.interactions.feature import BotFeature
from bot.services import Services


def create_screen_registry() -> ScreenRegistry:
    return ScreenRegistry(play.build_panel_content, play.build_public_table_content, play.build_turn_notification)


def create_features(services: Services, displays: DisplayRegistry) -> list[BotFeature]:
    """Return every feature, in the order in which their periodic jobs run."""
    review_queue = coach.ReviewQueue(services)
    tournament_service = tournaments.TournamentService(services, displays)
    return [
        lobby.FEATURE,
        play.FEATURE,
        intermission.FEATURE,
        daily.create_daily_deal_feature(services, displays),
        leaderboards.create_leaderboards_feature(services),
        tournaments.create_tournaments_feature(tournament_service),
        seasons.create_seasons_feature(services, tournament_service),
        profile.create_profile_feature(review_queue),
        deals.FEATURE,
        games.FEATURE,
        coach.create_coach_feature(review_queue, displays),
        puzzles.FEATURE,
        learn.create_learn_feature(services),
        settings.create_settings_feature(services),
        privacy.create_privacy_feature(services),
        rules.FEATURE,
        admin.FEATURE,
        channel_test.create_channel_test_feature(services),
        sound.create_sound_feature(services),
    ]


def register_features(features: Sequence[BotFeature], services: Services, screens: ScreenRegistry) -> None:
    """Register each feature's table listeners, move choosers and pages with `services` and `screens`."""
    for feature in features:
        services.tables.listeners.extend(feature.table_listeners)
        services.computers.choosers_by_mode.update(feature.choose_move)
        screens.pages.update(feature.pages)
        screens.headings.update(feature.headings)
        screens.final_pages.update(feature.final_pages)
