"""Simulates a crash during a send."""

import asyncio


def interrupt_posts(harness):
    """Make each post of the running bot abort before its outcome is recorded.

    Return the set that collects the nonces of the aborted posts.
    """
    nonces = set()

    async def abort_post(send, content, *, nonce, **options):
        nonces.add(nonce)
        raise asyncio.CancelledError

    harness.bot.services.sender.post_message = abort_post
    return nonces


def get_last_nonce(harness):
    payload = [request.json for request in harness.get_channel_requests() if request.method == "POST"][-1]
    assert payload["enforce_nonce"]
    return payload["nonce"]
