"""Cancellation tables: seating seven or more, buttons for duplicate cards, and unsupported features."""

from random import Random

import pytest

from bot.ui.custom_ids import ComponentAction, CustomId
from data import reviews
from hearts.cards import parse_cards, remove_cards
from hearts.options import Level
from hearts.rules import Game
from hearts.table.dealer import Dealer
from tests.bot.harness import CARD_ID_PATTERN

NAMES = ["Ann", "Ben", "Cleo", "Dev", "Elif", "Finn", "Gus", "Hana", "Ivo", "Jo", "Kit"]


def create_players(harness, count):
    return [harness.create_player(name) for name in NAMES[:count]]


async def play_hand(harness, *players, every_tap=False):
    def is_scored():
        return players[0].panel.has_control("Review")

    await harness.play_until(*players, condition=is_scored, next_hand=False, every_tap=every_tap)


def get_card_buttons(panel):
    return [control for control in panel.controls if CARD_ID_PATTERN.search(control.custom_id)]


@pytest.fixture
def set_cancellation_hands(monkeypatch):
    """Return a function that fixes the first seats' cards and seats people first, so the host leads."""

    def patch_dealer(*hands):
        def deal_hands(self, table):
            rules, fixed_hands = table.rules, [parse_cards(hand) for hand in hands]
            remaining_cards = remove_cards(rules.deck, [card for held in fixed_hands for card in held])
            remaining_cards, other_seat_count = (
                Random(0).sample(remaining_cards, len(remaining_cards) - rules.undealt_count),
                rules.players - len(fixed_hands),
            )
            return (*fixed_hands, *(tuple(remaining_cards[seat::other_seat_count]) for seat in range(other_seat_count)))

        monkeypatch.setattr(Dealer, "deal_cards", deal_hands)
        monkeypatch.setattr(
            Dealer,
            "assign_seats",
            lambda _, table: [*table.people, *[None] * (table.rules.players - len(table.people))],
        )

    return patch_dealer


async def test_a_seventh_join_offers_cancellation_and_the_host_accepts(harness):
    ann, *others, gus, hana = create_players(harness, 8)
    await ann.run_command(jack=True, speed="off")
    for player in *others, gus, hana:
        await player.tap_button("Join")
    await harness.advance_time(2)
    assert "Cancellation" in gus.panel.text and "Gus" in harness.get_public_messages()[-1].text
    assert len(harness.get_table(gus).people) == 6
    await gus.tap_button("Play Cancellation", harness.get_public_messages()[-1])
    assert "Only the host" in gus.last_private_text
    await ann.tap_button("Play Cancellation")
    await ann.tap_button("Deal")
    rules = harness.get_table(hana).rules
    assert (rules.game, rules.players, rules.jack) == (Game.CANCELLATION, 8, False)
    assert len(get_card_buttons(hana.panel)) == 13


async def test_a_waiting_player_takes_a_vacated_seat_or_watches_if_the_host_deals(harness):
    ann, ben, *others, gus, hana = create_players(harness, 8)
    await ann.run_command()
    for player in ben, *others, gus, hana:
        await player.tap_button("Join")
    await ben.tap_button("Leave", ben.panel)
    await ann.tap_button("Deal")
    assert gus.panel.card_buttons and not hana.panel.card_buttons
    assert (harness.get_table(gus).rules.game, harness.get_table(gus).seat_requests) == (Game.CLASSIC, ())


async def test_an_eleventh_is_refused(harness):
    ann, *others = create_players(harness, 11)
    await ann.run_command(game="cancellation")
    for player in others:
        await player.tap_button("Join")
    assert "full: it has 10 seats" in others[-1].last_private_text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"game": "cancellation", "players": 5}, "6 to 10 players, not 5"),
        ({"game": "cancellation", "jack": True}, "without the jack"),
        ({"game": "spot", "players": 7}, "Cancellation seats up to 10"),
    ],
)
async def test_an_invalid_option_combination_is_refused_with_its_cause(harness, ann, options, cause):
    await ann.run_command(**options)
    assert cause in ann.last_private_text
    assert not harness.get_public_messages()


async def test_every_size_can_be_picked_under_options(harness, ann):
    await ann.run_command(game="cancellation")
    await ann.tap_button("Options")
    await ann.select_options("Choose what", "players")
    await ann.tap_button("9")
    assert harness.get_table(ann).rules.players == 9


@pytest.mark.parametrize("copy_index", [0, 1])
async def test_duplicate_cards_are_two_buttons_and_either_plays_one_copy(
    harness, ann, set_cancellation_hands, copy_index
):
    set_cancellation_hands("2C 2C 5C 3D 4D 5D 2S 3S 2H 3H")
    await harness.start_match(ann, game="cancellation", players=10)
    duplicate_buttons = [button for button in get_card_buttons(ann.panel) if button.custom_id.endswith(":2C")]
    assert len({button.custom_id for button in duplicate_buttons}) == 2
    await ann.tap_custom_id(duplicate_buttons[copy_index].custom_id, ann.panel)
    # The second tap, from the old panel, is stale.
    await ann.tap_custom_id(duplicate_buttons[1 - copy_index].custom_id, ann.panel)
    assert harness.get_table(ann).record.hand.held_cards[0].count(parse_cards("2C")[0]) == 1
    assert [button.custom_id[-2:] for button in get_card_buttons(ann.panel)].count("2C") == 1


async def test_the_text_describes_cancelled_pairs_and_a_trick_held_over(harness, set_cancellation_hands):
    players = create_players(harness, 6)
    filler_codes = [f"{rank}{suit}" for suit in "CDH" for rank in "23456789TJQKA"] * 2
    filler_codes += [f"{rank}S" for rank in "23456TJQK"] * 2
    set_cancellation_hands(
        *(" ".join([spade, *filler_codes[seat::6]]) for seat, spade in enumerate(["7S", "7S", "8S", "8S", "9S", "9S"]))
    )
    await harness.start_match(*players, game="cancellation")
    for player, card in zip(players, ["7S", "7S"], strict=False):
        await player.tap_button(card)
    assert "Cancelled: 7♠" in players[2].panel.text
    assert "Winning: nobody" in players[2].panel.alt_text
    for player, card in zip(players[2:], ["8S", "8S", "9S", "9S"], strict=True):
        await player.tap_button(card)
    await harness.restart_bot()
    await players[0].tap_button("Menu")
    await players[0].tap_button("My hand")
    assert "1 trick held over" in players[0].panel.text and "Your turn: lead" in players[0].panel.text
    assert "Last trick, to nobody" in players[0].panel.alt_text


async def test_expert_and_review_are_reported_as_unavailable_and_other_features_work(harness, ann, ben):
    lobby = await ann.run_command(game="cancellation", players=7, level="expert", hands=4, speed="off")
    assert "No Expert" in lobby.text and "Standard computers" in lobby.alt_text
    await ann.tap_button("Deal")
    await ann.tap_button("Hint")
    assert len(ann.panel.raised_cards) == 1
    before = harness.get_table(ann).record.hand
    await ann.make_move()
    await ann.tap_button("Undo")
    assert harness.get_table(ann).record.hand == before
    await play_hand(harness, ann, every_tap=True)
    await ann.tap_button("Next hand")
    await play_hand(harness, ann)
    table = harness.get_table(ann)
    assert table.options.level == Level.STANDARD
    assert "took the cards left over" in ann.panel.text
    for action, argument in (
        (ComponentAction.SECOND_TRY, "1/0"),
        (ComponentAction.REPORT, ""),
    ):
        await ann.tap_custom_id(CustomId(action, table.id, 0, argument), ann.panel)
        assert "can't judge Cancellation" in ann.last_private_text
    assert await reviews.fetch_mistake_trend(harness.db, table.host) == reviews.MistakeTrend()

    await ann.tap_custom_id(CustomId(ComponentAction.REVIEW, table.id, 0, "1/t14"), ann.panel)
    scene = await ann.panel.read_scene()
    assert "took the cards left over" in ann.panel.text and (scene.status, scene.values) == ("", ())
    assert ann.panel.has_control("Show all hands") and not ann.panel.has_control("Try it")
    await ann.tap_custom_id(CustomId(ComponentAction.DEAL_DETAILS, table.id, 0, "1"), ann.panel)
    await ben.run_command("hearts-replay", code=ann.panel.text)
    replay = harness.get_table(ben).record
    seat, first_seat = replay.find_seat(harness.get_table(ben).host), table.find_seat(table.host)
    assert replay.hand.dealt_cards[seat] == table.record.hand.dealt_cards[first_seat]
    assert seat == (first_seat - table.board.tricks[0][0].seat) % 7


async def test_timeouts_late_joining_and_statistics_work_at_a_table_of_ten(harness):
    ann, ben, cleo = create_players(harness, 3)
    await harness.start_match(ann, ben, game="cancellation", players=10, level="easy", clock=30, target=50)
    await cleo.tap_button("Join")
    await ann.tap_button("Seat Cleo")
    await play_hand(harness, ann)  # Ben never taps, so his turns time out.
    assert any(seat_state.covered for seat_state in harness.get_table(ann).seat_states)
    await harness.play_until(ann, ben, cleo, condition=lambda: cleo.panel.card_buttons)
    assert len({badge.name for badge in (await cleo.panel.read_scene()).badges}) == 10
    await harness.play_match(ann, ben, cleo)
    assert not ann.panel.has_control("Match report")
    assert (await harness.load_table(harness.get_table(ann).id)).result == harness.get_table(ann).result
    for label in "Menu", "Score sheet":
        await ann.tap_button(label)
    sheet = ann.last_private_text.split("```")[1]
    assert sheet.count("All") == 2 and max(map(len, sheet.splitlines())) <= 30
    assert "**Cancellation:** won" in (await ann.run_command("hearts-stats")).text


async def test_a_newcomer_has_the_count_of_both_decks(harness, ann, set_cancellation_hands):
    set_cancellation_hands("QS QS 2H 2H 3H 3H 4H 4H 5H 5H")
    await ann.run_command(game="cancellation", players=10, speed="off")
    await ann.tap_button("I'm new")
    await ann.tap_button("Deal")
    await ann.tap_button("Menu")
    assert "Both queens are in your hand. Hearts still out: 18." in ann.panel.text


async def test_a_posted_hand_deals_its_reader_the_posters_cards_and_can_be_stepped_through(harness, ann, ben):
    await harness.start_match(ann, game="cancellation", players=10, level="easy", target=200)
    await play_hand(harness, ann)
    await ann.tap_button("Next hand")
    await play_hand(harness, ann)
    table = harness.get_table(ann)
    await ann.tap_button("Review")
    await ann.tap_button("Post hand")
    await ben.tap_button("Play these cards")
    replay = harness.get_table(ben)
    assert (
        replay.record.hand.dealt_cards[replay.find_seat(replay.host)]
        == table.record.hand.dealt_cards[table.find_seat(table.host)]
    )
    await ann.tap_custom_id(CustomId(ComponentAction.TRICKS, table.id, 0, "1/10"), ann.panel)
    assert (await ann.panel.read_scene()).board == table.board


async def test_choosing_eight_players_at_a_cancellation_table_gives_no_warning(harness, ann, ben):
    await ann.run_command(game="cancellation")
    await ben.tap_button("Join")
    await ann.tap_button("Leave")  # The new host's saved options are Classic.
    await ben.tap_button("Options")
    await ben.select_options("Choose what", "players")
    await ben.tap_button("8")
    assert harness.get_table(ben).rules.players == 8
    assert "3 to 6" not in ben.last_private_text


@pytest.mark.parametrize("lobby_is_open", [False, True])
async def test_more_than_six_players_selects_cancellation(harness, ann, lobby_is_open):
    if lobby_is_open:
        await ann.run_command(jack=True, private=True)
    await ann.run_command(players=8, private=True)
    rules = harness.get_table(ann).rules
    assert (rules.game, rules.players) == ("cancellation", 8)
