"""Only a person who has finished a daily deal can see how this server's members played it."""

from bot.ui.custom_ids import ComponentAction, CustomId
from data import finishers, moderation
from tests.bot.daily.helpers import (
    BEST,
    PAR,
    WORST,
    advance_to_next_day,
    finish_attempt,
    get_today,
    join_new_guild,
    play_daily,
)
from tests.bot.daily.stub_deals import build_stub_deal
from tests.bot.daily.test_privacy import delete_data


async def read_scores(player):
    return [(row.badge.name, row.score) for row in (await player.panel.read_scene()).scores]


def build_comparison_id(day, person, step=0):
    return CustomId(ComponentAction.DAILY, argument=f"beside/{day}/{person}/{step}")


async def test_on_finishing_you_see_the_scores_so_far_and_can_step_through_anyones_play(harness, ann, ben):
    await advance_to_next_day(harness)
    day, deal = get_today(harness), build_stub_deal(get_today(harness))
    worst, best = await play_daily(harness, ann, WORST), await play_daily(harness, ben, BEST)
    ann_table, ben_table = harness.get_table(ann), harness.get_table(ben)
    assert f"You **{best}** · Ann **{worst}**" in ben.panel.text.replace("−", "-")
    await ben.tap_button("Compare")
    assert await read_scores(ben) == [("Ben", best), ("Expert (par)", deal.par), ("Ann", worst)]

    await ben.select_options("Step through", f"beside/{day}/{ann_table.host}/0")
    for _ in range(2):
        await ben.tap_button("Forward")
    await harness.restart_bot()
    await ben.tap_button("Forward")
    scene = await ben.panel.read_scene()
    assert scene.step == 3 and "trick 3" in ben.panel.text
    assert [played_hand.view for played_hand in scene.played_hands] == [
        table.record.hand.view(deal.seat) for table in (ben_table, ann_table)
    ]
    await ben.tap_button("All scores")
    await ben.select_options("Step through", f"beside/{day}/0/0")
    assert (await ben.panel.read_scene()).played_hands[1].view == deal.replay_expert_actions().view(deal.seat)
    await ben.tap_button("My hand")
    assert ben.panel.has_control("Share") and harness.get_public_messages() == []


async def test_nothing_is_revealed_to_someone_who_can_still_play(harness, ann, ben, cleo):
    await advance_to_next_day(harness)
    await play_daily(harness, ben)  # Finishing another day must not unlock this one.
    previous_match_id = harness.get_table(ben).id
    await advance_to_next_day(harness, 23)
    day = get_today(harness)
    await play_daily(harness, ann, BEST)
    ann_table = harness.get_table(ann)
    await ann.tap_button("Share")
    [post] = harness.get_public_messages()
    await cleo.run_command("hearts-daily")
    custom_ids = [
        post.get_control("Compare").custom_id,
        build_comparison_id(day, ann_table.host, 5),
        build_comparison_id(day, 0, 5),
    ]
    custom_ids += [
        build_comparison_id(day, ann_table.host)._replace(match_id=match_id)
        for match_id in (ann_table.id, previous_match_id, harness.get_table(cleo).id)
    ]
    for _ in "today", "in the two hours after it":
        for player in ben, cleo:
            for custom_id in custom_ids:
                await player.tap_custom_id(custom_id, post)
                response = player.private_messages[-1]
                assert "once you have finished" in response.text or "somebody else's private" in response.text
                assert not response.message.attachments
        await harness.skip_time(3600)
    await cleo.run_command("hearts-daily")
    await finish_attempt(harness, cleo)
    await cleo.tap_button("Compare", post)
    assert "Ann" in dict(await read_scores(cleo))


async def test_only_those_on_this_servers_boards_are_shown(harness, ann):
    await advance_to_next_day(harness)
    day, others = get_today(harness), [harness.create_player(name) for name in ("Hidden", "Struck", "Deleted")]
    others.append(join_new_guild(harness, harness.create_player("Abroad")))
    person_ids = []
    for player in others:
        await play_daily(harness, player)
        person_ids.append(harness.get_table(player).host)
    await moderation.set_member_hidden(harness.db, harness.guild.id, person_ids[0], True)
    await moderation.set_daily_result_removed(harness.db, harness.guild.id, person_ids[1], day, True)
    await delete_data(others[2])
    await play_daily(harness, ann)
    await ann.tap_button("Compare")
    assert [name for name, _ in await read_scores(ann)] == ["Ann", "Expert (par)"]
    for person in person_ids:
        await ann.tap_custom_id(build_comparison_id(day, person), ann.panel)
        assert "no result for this deal" in ann.last_private_text


async def test_a_long_list_has_pages_and_you_and_par_are_on_each(harness, ann, ben, cleo, monkeypatch):
    monkeypatch.setattr(finishers, "PAGE_SIZE", 1)
    await advance_to_next_day(harness)
    for player, outcome in (ann, BEST), (ben, WORST), (cleo, PAR):
        await play_daily(harness, player, outcome)
    assert "and 1 more" in cleo.panel.text
    await cleo.tap_button("Compare")
    await cleo.tap_button("Next")
    assert [name for name, _ in await read_scores(cleo)] == ["Cleo", "Expert (par)", "Ben"]


async def test_a_closed_days_share_leads_through_the_archive_to_the_comparison(harness, ann, ben):
    await advance_to_next_day(harness)
    worst = await play_daily(harness, ann, WORST)
    await ann.tap_button("Share")
    [post] = harness.get_public_messages()
    for _ in range(3):
        await advance_to_next_day(harness)
    await ben.tap_button("Compare", post)
    await ben.tap_button("Play ")
    best = await finish_attempt(harness, ben, BEST)
    await ben.tap_button("Compare", post)
    assert (dict(await read_scores(ben))["Ben"], dict(await read_scores(ben))["Ann"]) == (best, worst)


async def test_a_choice_in_the_results_select_menu_opens_its_page_on_the_panel(harness, ann):
    await play_daily(harness, ann)
    panel, [select] = ann.panel, ann.panel.rows[1]
    await ann.tap_custom_id(select.custom_id, panel, [select.options[0].value])
    assert ann.panel.id == panel.id and "everyone's score" in ann.panel.text and ann.panel.has_control("My hand")
