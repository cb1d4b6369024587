"""The tests' own patches of private names still take effect. Any other use of a moved name raises AttributeError."""

import asyncio
import threading

import aiosqlite
import simcord

from tests.bot import internals


async def test_sqlite_and_executor_jobs_run_on_the_event_loops_thread(harness):
    async with aiosqlite.connect(":memory:") as connection:
        await connection.create_function("thread_id", 0, lambda: str(threading.get_ident()))
        assert await connection.execute_fetchall("SELECT thread_id()") == [(str(threading.get_ident()),)]
    assert await asyncio.to_thread(threading.get_ident) == threading.get_ident()


async def test_settling_uses_the_patched_method(harness, monkeypatch):
    idle_timeouts = []

    async def record_idle_timeout(*_, **options):
        idle_timeouts.append(options["idle"])

    with monkeypatch.context() as patch:
        patch.setattr(harness.env, "_settle_internal", record_idle_timeout)
        internals.shorten_settle_wait(harness.env)
        await simcord.Env.settle(harness.env)
    assert idle_timeouts == [0.001]


async def test_interaction_responses_pass_through_the_webhook_adapter(harness, ann, monkeypatch):
    adapter, requests = internals.get_webhook_adapter(harness.env), []
    request = adapter.request
    monkeypatch.setattr(adapter, "request", lambda *args, **kwargs: requests.append(args) or request(*args, **kwargs))
    await harness.start_match(ann)
    assert requests
