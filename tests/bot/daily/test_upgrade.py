"""Upgrading Expert during a day does not change the replies to the same plays."""

from hearts.computers import expert
from tests.bot.daily.helpers import advance_to_next_day, get_today
from tests.bot.daily.stub_deals import build_stub_deal


async def test_the_same_plays_give_the_same_hand_before_across_and_after_an_upgrade(harness, ann, ben, monkeypatch):
    requested_views = []

    def choose_as_upgraded_expert(view):
        requested_views.append(view)
        return view.hand[:3] if view.must_pass else view.legal[-1:]

    await advance_to_next_day(harness)
    await ann.run_command("hearts-daily")
    await harness.play_until(ann, condition=lambda: len(harness.get_table(ann).board.tricks) >= 4)
    before = harness.get_table(ann).board.plays

    monkeypatch.setattr(expert, "choose_move", choose_as_upgraded_expert)
    await harness.restart_bot()
    await ann.run_command("hearts-daily")
    await harness.play_hand(ann, every_tap=True)
    assert harness.get_table(ann).board.plays[: len(before)] == before
    assert f"par is {build_stub_deal(get_today(harness)).par}" in ann.panel.text
    assert requested_views and all(len(view.board.plays) >= len(before) for view in requested_views)

    requested_views.clear()
    await ben.run_command("hearts-daily")
    await harness.play_hand(ben, every_tap=True)
    assert harness.get_table(ben).board.plays == harness.get_table(ann).board.plays
    assert not requested_views
