"""Under high load, worker processes render images and compute moves."""

import asyncio
import os
from functools import partial

import psutil
import pytest

import render
from bot.runtime import workers as workers_module
from bot.runtime.worker_pool import WorkerPool
from bot.runtime.worker_process import ProcessDiedError, WorkerProcess
from bot.runtime.workers import BURST_IMAGE_COUNT, MAX_RENDER_PROCESSES, WorkerJobPriority, WorkerManager
from hearts import computers
from hearts.options import Level
from hearts.rules import Direction, Rules
from render.intermission import IntermissionScene
from tools import gallery


@pytest.fixture
async def workers():
    yield (workers := WorkerManager(render.warm_up_caches, render.clear_caches))
    await workers.close()


async def test_high_load_starts_processes_that_render_and_compute_as_the_threads_do(workers, monkeypatch):
    monkeypatch.setattr(workers_module, "BURST_WINDOW_SECONDS", 3600)
    children = set(psutil.Process().children())
    for _ in range(BURST_IMAGE_COUNT):
        await workers.run_render_job(int)
    assert set(psutil.Process().children()) <= children
    workers.can_start_processes = True
    async with asyncio.timeout(60):
        while os.getpid() in (  # noqa: ASYNC110
            await workers.run_render_job(os.getpid),
            await workers.run_job(os.getpid, WorkerJobPriority.URGENT),
        ):
            await asyncio.sleep(0.05)
    scenes_by_type = {
        type(scene): scene for _, scene in gallery.iter_game_scenes(Rules(), gallery.build_default_badges())
    }
    for scene in *scenes_by_type.values(), IntermissionScene("inbox"):
        assert await workers.run_render_job(render.render_scene, scene) == render.render_scene(scene)
    choose_arguments = Level.STANDARD, gallery.play_random_hand(Rules(), 0)[0].view(0)
    assert await workers.run_job(
        partial(computers.choose, *choose_arguments), WorkerJobPriority.URGENT
    ) == computers.choose(*choose_arguments)


async def test_when_a_process_dies_its_jobs_fall_back_to_the_thread():
    pool = WorkerPool("study", 1, niceness=0, timeout_seconds=60)
    await pool.start_processes()
    pid = await pool.run_job(os.getpid)
    assert pid != os.getpid()
    psutil.Process(pid).kill()
    assert await pool.run_job(os.getpid) == os.getpid()
    await pool.close()


async def test_a_frozen_process_is_logged_and_replaced_and_its_jobs_are_still_done(caplog):
    pool = WorkerPool("study", 1, niceness=0, timeout_seconds=60)
    await pool.start_processes()
    frozen = psutil.Process(await pool.run_job(os.getpid))
    pool._processes[0]._timeout_seconds = 0.2
    frozen.suspend()
    async with asyncio.timeout(60):
        assert await asyncio.gather(pool.run_job(abs, -1), pool.run_job(abs, -2)) == [1, 2]
        assert "over 0.2 s on one job" in caplog.text
        await pool.start_processes()
        assert await pool.run_job(os.getpid) not in (os.getpid(), frozen.pid)
    await pool.close()


async def test_a_process_killed_halfway_through_a_reply_fails_its_job_and_hangs_nothing():
    process = WorkerProcess(niceness=0, timeout_seconds=60)
    await process.start_process()
    pid = await process.run_job(os.getpid)
    job = asyncio.create_task(process.run_job(bytes, 50_000_000))
    while not process._read_buffer:  # noqa: ASYNC110
        await asyncio.sleep(0)
    psutil.Process(pid).kill()
    with pytest.raises(ProcessDiedError):
        await asyncio.wait_for(job, 30)


async def test_a_failed_or_cancelled_job_does_not_affect_the_next_jobs_result():
    process = WorkerProcess(niceness=0, timeout_seconds=60)
    await process.start_process()
    cancelled_job = asyncio.create_task(process.run_job(abs, -1))
    await asyncio.sleep(0)
    cancelled_job.cancel()
    with pytest.raises(ValueError, match="seven"):
        await process.run_job(int, "seven")
    assert await process.run_job(abs, -3) == 3
    process.kill_process()


async def test_the_image_for_a_tap_is_rendered_before_low_priority_images(workers):
    order = []
    low_priority_jobs = [workers.run_render_job(order.append, "other", can_wait=True) for _ in range(20)]
    await asyncio.gather(*low_priority_jobs, workers.run_render_job(order.append, "own card"))
    assert order.index("own card") <= MAX_RENDER_PROCESSES + 1


@pytest.mark.parametrize("is_busy", [False, True])
async def test_fireworks_are_not_animated_under_high_load(harness, ann, set_hands, monkeypatch, is_busy):
    monkeypatch.setattr(WorkerManager, "is_in_render_burst", is_busy)
    monkeypatch.setattr(Rules, "pass_cycle", (Direction.HOLD,))
    set_hands("2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC")
    await harness.start_match(ann, speed="brisk")
    await harness.play_hand(ann)
    assert (await ann.panel.read_scene()).animated != is_busy
