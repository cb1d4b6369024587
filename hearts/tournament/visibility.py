"""Which deals a person may see anything of. Even a score leaks information about the cards."""

from hearts.record import PersonId
from hearts.tournament.state import Tournament


def get_visible_deal_indexes(tournament: Tournament, viewer: PersonId | None) -> tuple[int, ...]:
    """Return the indexes of the deals whose scores and plays `viewer` may see.

    A `viewer` of None is the whole channel.
    """
    table = None if viewer is None else tournament.find_latest_table(viewer)
    if not tournament.format.has_rounds:
        if tournament.over:
            return tuple(range(tournament.deals))
        return tuple(hand.deal_index for hand in table.finished_hands) if table else ()
    if tournament.over:
        return get_counted_deal_indexes(tournament)
    round_count = max(tournament.finished_round_count, table.round + 1 if table and table.over else 0)
    return tuple(
        deal_index for round_index in range(round_count) for deal_index in tournament.get_round_deals(round_index)
    )


def get_counted_deal_indexes(tournament: Tournament) -> tuple[int, ...]:
    """Return the indexes of the deals that count in an ended live tournament.

    If it ended early, a deal counts only if every table finished it.
    """
    return tuple(
        deal_index
        for round_index in range(tournament.started_round_count)
        for index_in_round, deal_index in enumerate(tournament.get_round_deals(round_index))
        if all(
            table.over or len(table.finished_hands) > index_in_round
            for table in tournament.get_round_tables(round_index)
        )
    )
