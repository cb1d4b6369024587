"""Handlers for tournament buttons. A button's argument is the tournament id, an action and its parameters."""

from functools import partial

from bot.features.tournaments import creation
from bot.features.tournaments.contexts import load_tournament_context
from bot.features.tournaments.pages import require_tournament_access
from bot.features.tournaments.screens import menu
from bot.features.tournaments.screens.context import TournamentAction
from bot.features.tournaments.service import TournamentService
from bot.interactions import limits
from bot.interactions.pages import show_page, show_standalone_page
from bot.interactions.pending import list_pending_games
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.ui.controls import CONFIRM_ARGUMENT
from bot.ui.custom_ids import UnknownButtonError, parse_integer_argument
from bot.ui.location import Screen
from data.seasons import seasons
from data.tournaments import participation
from hearts.errors import Refusal
from hearts.tournament import entries
from hearts.tournament.entries import AdminRequester
from hearts.tournament.state import Tournament


async def handle_tournament_tap(tournament_service: TournamentService, request: InteractionRequest) -> None:
    raw_tournament_id, action, detail = (*request.custom_id.argument.split("/", 2), "", "")[:3]
    if action == TournamentAction.CHALLENGE:
        await _show_entrant_page(
            request, await creation.create_challenge(tournament_service, request, parse_integer_argument(detail))
        )
        return
    tournament, person_id = (
        await tournament_service.fetch_tournament(parse_integer_argument(raw_tournament_id)),
        request.person.id,
    )
    require_tournament_access(tournament, person_id, request.channel_ref.server)
    await creation.record_moderator(tournament_service, request, tournament)
    await tournament_service.mark_par_hands_seen(tournament, person_id)
    match action:
        case TournamentAction.ENTER:
            tournament = await tournament_service.apply_transition(
                tournament.id, partial(entries.check_in_entrant, person=person_id)
            )
            is_seated = tournament.format.has_rounds and tournament.get_person_tables(person_id)
            await (show_current_round if is_seated else _show_entrant_page)(request, tournament)
        case TournamentAction.PLAY:
            await _handle_play_tournament(tournament_service, request, tournament)
        case TournamentAction.START:
            start_transition = partial(
                entries.start_tournament,
                requester=await _fetch_admin_requester(request, tournament),
                rng=request.services.rng,
            )
            await show_current_round(
                request, await tournament_service.apply_transition(tournament.id, start_transition)
            )
        case TournamentAction.REMATCH:
            await _show_entrant_page(
                request, await creation.create_challenge_rematch(tournament_service, request, tournament)
            )
        case (
            TournamentAction.MENU
            | TournamentAction.WITHDRAW
            | TournamentAction.REMOVE
            | TournamentAction.CANCEL
            | TournamentAction.CLOSE
        ):
            await _handle_tournament_menu_action(
                tournament_service, request, tournament, TournamentAction(action), detail
            )
        case _:
            await show_page(
                request, Screen.TOURNAMENT, "/".join([request.custom_id.argument, *request.selected_values[:1]])
            )


async def _handle_play_tournament(
    tournament_service: TournamentService, request: InteractionRequest, tournament: Tournament
) -> None:
    person = request.person
    tournament_table = tournament.find_latest_table(person.id)
    pending_games = await list_pending_games(request.services, person.id)
    is_playing = any(game.table and game.tournament and game.tournament.id == tournament.id for game in pending_games)
    if not (is_playing or tournament.over):
        if not (tournament_table or tournament.format.has_rounds):
            request.locks.reserve_table()

        def seat_entrant(tournament: Tournament, now: float) -> Tournament:
            return entries.mark_ready_for_next_round(
                entries.seat_anytime_entrant(tournament, now, person.id), now, person.id
            )

        tournament = await tournament_service.apply_transition(tournament.id, seat_entrant, person.options.speed)
    await show_current_round(request, tournament)


async def show_current_round(request: InteractionRequest, tournament: Tournament) -> None:
    """Show the person's latest table or, if they have none, their entry page."""
    person_id = request.person.id
    tournament_table = tournament.find_latest_table(person_id)
    table_request = await TableRequest.from_match_id(request, tournament_table.match) if tournament_table else None
    if not table_request or (person_id not in table_request.table.people and not table_request.table.over):
        await _show_entrant_page(request, tournament)
        return
    if request.response.is_from_ephemeral and request.custom_id.match_id != table_request.table.id:
        await _reassign_tapped_message(request, tournament, table_request.table.id)
    await table_request.show_table()


async def _reassign_tapped_message(request: InteractionRequest, tournament: Tournament, match_id: int) -> None:
    """Make the tapped message the panel of table `match_id`.

    This applies to an earlier round's panel or a standalone page. The panel of an unrelated game is left unchanged.
    """
    if request.custom_id.match_id:
        if all(tournament_table.match != request.custom_id.match_id for tournament_table in tournament.tables):
            return
        await (await request.displays.load_display(request.custom_id.match_id)).remove_panel(request.person.id)
    request.custom_id = request.custom_id._replace(match_id=match_id)


async def _show_entrant_page(request: InteractionRequest, tournament: Tournament) -> None:
    content = menu.build_entrant_page(await load_tournament_context(request.services, tournament, request.person))
    show_standalone_page(request, Screen.TOURNAMENT, f"{tournament.id}/{TournamentAction.ENTRY}", content)


async def _handle_tournament_menu_action(
    tournament_service: TournamentService,
    request: InteractionRequest,
    tournament: Tournament,
    action: TournamentAction,
    detail: str,
) -> None:
    """Show the menu, ask for confirmation of `action`, or apply it.

    A dry run precedes the confirmation, so that nobody is asked to confirm an action that would be refused.
    """
    official, target_id = await _fetch_admin_requester(request, tournament), request.person.id
    if action == TournamentAction.REMOVE:
        target_id = (
            await _resolve_selected_person(request)
            if request.selected_values
            else parse_integer_argument(detail.partition("/")[0])
        )
    transitions = {
        TournamentAction.WITHDRAW: partial(entries.withdraw_entrant, person=target_id),
        TournamentAction.REMOVE: partial(entries.remove_entrant, requester=official, person=target_id),
        TournamentAction.CANCEL: partial(entries.cancel_tournament, requester=official),
        TournamentAction.CLOSE: partial(entries.close_tournament_early, requester=official),
    }
    context = await load_tournament_context(request.services, tournament, request.person)
    if action not in transitions:
        content = menu.build_tournament_menu_page(context, official)
    elif not detail.endswith(CONFIRM_ARGUMENT) and (tournament.has_started or action != TournamentAction.WITHDRAW):
        transitions[action](tournament, request.now)
        content = menu.build_tournament_action_prompt(context, action, target_id)
    else:
        after = await tournament_service.apply_transition(tournament.id, transitions[action])
        context = await load_tournament_context(request.services, after, request.person)
        content = menu.build_tournament_menu_page(
            context, official, menu.format_tournament_action_notice(context, action, target_id)
        )
    await (request.response.send_notice if request.custom_id.match_id else request.response.send_reply)(content)


async def _resolve_selected_person(request: InteractionRequest) -> int:
    if not request.selected_members:
        raise UnknownButtonError
    person = await request.services.user_cache.find_person(request.selected_members[0].id)
    if person is None:
        raise Refusal("That person isn't in this tournament.")
    return person.id


async def _fetch_admin_requester(request: InteractionRequest, tournament: Tournament) -> AdminRequester:
    db, person_id = request.services.db, request.person.id
    is_moderator = request.channel_ref.server == tournament.server and limits.is_moderator(request)
    if not (is_moderator or person_id == tournament.host):
        return AdminRequester(person_id)
    async with db.transaction() as tx:
        was_involved = await participation.was_involved_before_deletion(tx, tournament.id, request.interaction.user.id)
    has_stake = was_involved or await seasons.has_season_points_at_stake(db, tournament, person_id, request.now)
    return AdminRequester(person_id, is_moderator, has_stake)
