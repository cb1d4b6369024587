import pytest

from bot.runtime.workers import WorkerJobPriority, WorkerManager
from hearts.counting import are_equivalent_moves
from hearts.review import review_decisions
from tests.helpers import build_review


class FakeReviewer:
    """Replaces the hand review, which has its own tests. Reports the pass and one mid-hand card as mistakes."""

    def __init__(self):
        self.calls, self.result_override, self.pass_cost = [], None, 2.5

    def __call__(self, decisions, own_score):
        self.calls.append(decisions)
        if self.result_override:
            return self.result_override
        choices = [
            (index, 5 + view.board.hand_index)
            for index, (view, chosen) in enumerate(decisions)
            for card in view.legal
            if not are_equivalent_moves(view, chosen, (card,))
        ]
        pass_costs = {index: self.pass_cost for index, (view, _) in enumerate(decisions) if view.must_pass}
        return build_review(decisions, dict(choices[len(choices) // 2 :][:1]) | pass_costs)


@pytest.fixture(autouse=True)
def reviewer(monkeypatch):
    fake_reviewer, original_run = FakeReviewer(), WorkerManager.run_job

    async def run_job(workers, job, priority):
        if priority != WorkerJobPriority.SLOW:
            return await original_run(workers, job, priority)
        if job.func is not review_decisions:
            return job()
        return fake_reviewer(*job.args, **job.keywords)

    monkeypatch.setattr(WorkerManager, "run_job", run_job)
    return fake_reviewer
