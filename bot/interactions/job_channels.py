"""Checks that a scheduled job can post in its configured channel, used by jobs and moderator pages."""

from bot.delivery.permissions import PostingProblemCause, find_posting_problem
from bot.services import Services
from bot.ui.formatting import join_with_and
from data import servers

_PROBLEM_DESCRIPTIONS = {
    PostingProblemCause.SERVER_UNAVAILABLE: "Discord has an outage in this server",
    PostingProblemCause.BOT_NOT_MEMBER: "I'm not a member of this server",
    PostingProblemCause.CHANNEL_NOT_FOUND: "its channel is gone",
}


def describe_posting_problem(services: Services, server_id: int, channel_id: int) -> str:
    """Return why Discord would reject a post in `channel_id`, or "" if it would not."""
    if not (problem := find_posting_problem(services.client, server_id, channel_id)):
        return ""
    return (
        _PROBLEM_DESCRIPTIONS.get(problem.cause)
        or f"I need {join_with_and(problem.missing_permissions)} in <#{channel_id}>"
    )


async def describe_channel_problem(services: Services, server_id: int, channel_id: int) -> str:
    """Return why Discord or the server's settings prevent play in `channel_id`, or "" if neither does."""
    if problem := describe_posting_problem(services, server_id, channel_id):
        return problem
    allowed_channel_ids = (await servers.fetch_server_settings(services.db, server_id)).channels
    return (
        f"Hearts isn't allowed in <#{channel_id}>"
        if allowed_channel_ids and channel_id not in allowed_channel_ids
        else ""
    )
