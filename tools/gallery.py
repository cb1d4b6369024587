"""Render every kind of scene to a directory at full and phone size, or the manual's images with --docs."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from PIL import Image

import render
from hearts.analysis.values import MoveGrade, MoveValue, PositionEvaluation, SkillCategory
from hearts.board import Board, Play
from hearts.cards import DECK, QUEEN_OF_SPADES, Suit
from hearts.computers import choose
from hearts.hand import Hand, PassAction, generate_deal
from hearts.rules import Game, Rules, Scores, get_lowest_scoring_seats
from hearts.table import state
from render.coach import (
    MatchReportScene,
    MistakeSummary,
    MoveOutcome,
    PuzzleAnswerScene,
    PuzzleProgress,
    PuzzleProgressScene,
    SecondTryScene,
    StripCell,
    ViewerScene,
)
from render.lobby import LobbyScene
from render.scenes import (
    AllHandsScene,
    CardStyle,
    CardStyleScene,
    CourtCardsScene,
    FaceUpTableScene,
    HandHighlight,
    HandSummaryScene,
    HighlightScene,
    PlayerBadge,
    QuickStartScene,
    TableScene,
    WinnerScene,
)
from render.tournaments import (
    DealScoreRow,
    DealScoresScene,
    PlayedHand,
    PodiumScene,
    SideBySideScene,
    StandingRow,
    StandingsScene,
)
from tools import avatars

PHONE_WIDTH_PIXELS = 330
DOCS_IMAGE_DIRECTORY = Path(__file__).parent.parent / "docs" / "pictures"
DOCS_SCENE_NAMES = {"table": "4-turn", "pass": "4-pass", "summary": "4-summary", "company": "company"}
COMPUTER_BADGES = tuple(PlayerBadge(name, is_computer=True) for name in state.COMPUTER_NAMES)
EDGE_CASE_BADGES = (
    PlayerBadge("Зоя"),
    PlayerBadge("W" * 32),
    PlayerBadge("李雷", "lilei_88", is_covered=True),
    PlayerBadge("**@everyone**", avatar=b"not an image"),
    PlayerBadge("🦊🦊", "two.foxes"),
    PlayerBadge("Bartholomew Jones"),
)
RULES_BY_NAME = {
    "3": Rules(players=3),
    "4": Rules(),
    "5": Rules(players=5),
    "6": Rules(players=6, jack=True),
    "spot": Rules(Game.SPOT, jack=True),
    "partners": Rules(Game.PARTNERSHIP),
}


def build_default_badges() -> tuple[PlayerBadge, ...]:
    return PlayerBadge("Robin", avatar=(avatars.OUTPUT_DIRECTORY / "fox.png").read_bytes()), *COMPUTER_BADGES


def play_random_hand(rules: Rules, seed: int, totals: Scores = (), greedy: bool = False) -> list[Hand]:
    """Return every state of a hand played at random. If `greedy`, seat 0 plays high and the others play low."""
    rng, hand_index = Random(seed), len(rules.pass_cycle)
    totals = totals or tuple(
        (18, 31, 12, 43, 7, 56)[rules.get_side(seat)[0]] * rules.target // 100 for seat in rules.seats
    )
    states = [Hand.from_deal(rules, generate_deal(rules, rng), rules.pass_cycle[0], hand_index, totals)]
    while not (hand := states[-1]).board.over:
        view = hand.next_view()
        if view.must_pass:
            states.append(hand.apply_action(PassAction(view.seat, tuple(rng.sample(view.hand, 3)))))
        else:
            by_rank = sorted(view.legal, key=lambda card: card.rank, reverse=view.seat == 0)
            states.append(hand.apply_action(Play(view.seat, by_rank[0] if greedy else rng.choice(by_rank))))
    return states


def find_matching_hand_state(rules: Rules, predicate: Callable[[Hand], object], greedy: bool = False) -> Hand:
    return next(hand for seed in count() for hand in play_random_hand(rules, seed, greedy=greedy) if predicate(hand))


def build_player_view_scene(hand: Hand, badges: tuple[PlayerBadge, ...], seat: int = 0) -> TableScene:
    order = sorted(hand.held_cards[seat], key=lambda card: ("CDSH".index(card.suit.letter), card.rank))
    return TableScene(hand.board, badges, hand.view(seat), tuple(order))


def _is_showcase_position(hand: Hand) -> bool:
    board = hand.board
    is_last_to_play = board.turn == 0 and len(board.trick) == board.rules.players - 1
    has_court_card = any(11 <= card.rank <= 13 for _, card in board.trick)
    has_early_penalties = len(board.tricks) <= 4 and board.find_trick_with_card(QUEEN_OF_SPADES) and board.hearts_broken
    return bool(is_last_to_play and has_court_card and has_early_penalties and len(hand.view(0).legal) in (2, 3))


def _was_queen_discarded_on_opponent(hand: Hand) -> bool:
    return hand.board.over and all(giver != taker for giver, taker in hand.board.get_card_captures(QUEEN_OF_SPADES))


def _did_last_play_break_hearts(board: Board) -> bool:
    return [card.suit for _, card in board.plays].count(Suit.HEARTS) == 1 and board.plays[-1].card.suit == Suit.HEARTS


def iter_game_scenes(rules: Rules, all_badges: tuple[PlayerBadge, ...]) -> Iterator[tuple[str, object]]:
    badges, states = all_badges[: rules.players], play_random_hand(rules, 1)
    initial_hand, final_hand, turn_hand = states[0], states[-1], find_matching_hand_state(rules, _is_showcase_position)
    pass_scene = replace(
        build_player_view_scene(initial_hand, badges), raised=frozenset(initial_hand.held_cards[0][3:10:6])
    )
    yield "pass", pass_scene
    yield "waiting", build_player_view_scene(states[rules.players - 1], badges)
    yield "received", build_player_view_scene(states[rules.players + 1], badges)
    yield "turn", build_player_view_scene(turn_hand, badges)
    yield (
        "large",
        replace(build_player_view_scene(states[rules.players + 2], badges), card_style=CardStyle(True, True, True)),
    )
    penalty_hand = find_matching_hand_state(
        rules, lambda hand: hand.board.turn == 0 and hand.board.points[0] and not hand.board.trick
    )
    yield "taken", build_player_view_scene(penalty_hand, badges)
    yield "late", build_player_view_scene(states[-2 * rules.players - 2], badges, 1)
    yield "spectator-pass", TableScene(states[2].board, badges)
    yield "spectator", TableScene(turn_hand.board, badges)
    yield (
        "summary",
        HandSummaryScene(find_matching_hand_state(rules, _was_queen_discarded_on_opponent).board, badges, 0),
    )
    yield "other-summary", HandSummaryScene(final_hand.board, badges)
    yield "winner", WinnerScene(final_hand.board, badges, get_lowest_scoring_seats(final_hand.board.totals_after), 0)
    yield "all-hands", AllHandsScene(final_hand.board, badges, final_hand.passed_cards, 0)
    for name, hand in ("open-pass", states[2]), ("open", states[rules.players + 2]), ("open-later", turn_hand):
        yield name, FaceUpTableScene(tuple(map(hand.view, rules.seats)), badges)
    yield (
        "puzzle-answer",
        PuzzleAnswerScene(
            build_player_view_scene(turn_hand, badges), turn_hand.view(0).legal[-1:], turn_hand.view(0).legal[:1]
        ),
    )
    yield (
        "puzzle-answer-pass",
        PuzzleAnswerScene(pass_scene, initial_hand.held_cards[0][:3], initial_hand.held_cards[0][2::2][:3]),
    )
    hearts_broken_hand = find_matching_hand_state(
        rules, lambda hand: _did_last_play_break_hearts(hand.board) and hand.board.turn == 0
    )
    yield (
        "broken",
        HighlightScene(
            HandHighlight.HEARTS_BROKEN,
            build_player_view_scene(hearts_broken_hand, badges),
            hearts_broken_hand.board.plays[-1].seat,
        ),
    )
    queen_hand = find_matching_hand_state(
        rules, lambda hand: hand.board.trick[1:] and hand.board.trick[-1].card == QUEEN_OF_SPADES
    )
    yield (
        "queen",
        HighlightScene(
            HandHighlight.QUEEN, build_player_view_scene(queen_hand, badges), queen_hand.board.plays[-1].seat
        ),
    )
    moon_stopped_hand = find_matching_hand_state(
        rules, lambda hand: len(hand.board.tricks) == rules.hand_size - 3 and not hand.board.trick
    )
    yield (
        "moon-stopped",
        HighlightScene(
            HandHighlight.MOON_STOPPED,
            build_player_view_scene(moon_stopped_hand, badges),
            moon_stopped_hand.board.trick_takers[-1],
        ),
    )
    yield "lobby", LobbyScene("Hearts", ("To 100", "About 14 min", "Rated"), badges[:2], rules.players)
    yield (
        "spectator-queen",
        HighlightScene(HandHighlight.QUEEN, TableScene(queen_hand.board, badges), queen_hand.board.plays[-1].seat),
    )


def build_viewer_scene(rules: Rules, badges: tuple[PlayerBadge, ...]) -> ViewerScene:
    """Return the second trick of a random hand with every hand face up, and with arbitrary costs."""
    states = [hand for hand in play_random_hand(rules, 0) if len(hand.board.tricks) in (1, 2)]
    legal = next(hand.view(0).legal for hand in states if hand.board.turn == 0)
    board = states[rules.players].board
    moves = tuple((card,) for _, card in sorted(board.tricks[-1]))
    values = tuple(
        MoveValue((card,), 1.4 * index, MoveGrade.from_cost(1.4 * index), SkillCategory.FOLLOWING)
        for index, card in enumerate(legal)
    )
    played = PositionEvaluation(values).get_value(moves[0])
    strip = tuple(
        StripCell(number, played if number == 2 else values[0], 13 * (number == 9))
        for number in range(rules.hand_size + 1)
    )
    hands = states[0].held_cards
    return ViewerScene(
        "Hand 1 · Trick 2", "Accuracy 81", strip, board, badges, 0, hands, moves, (), legal, values, played
    )


def iter_coach_scenes(rules: Rules, badges: tuple[PlayerBadge, ...]) -> Iterator[tuple[str, object]]:
    boards, totals = [], (0,) * rules.players
    for hand_index in range(6):
        boards.append(replace(play_random_hand(rules, hand_index)[-1].board, hand_index=hand_index, totals=totals))
        totals = boards[-1].totals_after
    held = play_random_hand(rules, 0)[0].held_cards[0]
    blunders = (
        MistakeSummary(3, "Trick 11", held[-1:], held[:1], 11),
        MistakeSummary(0, "The pass", held[:3], held[-3:], 2.4),
    )
    yield "report", MatchReportScene("Hearts  ·  6 hands", tuple(boards), badges, 0, 23, blunders)
    continuations = MoveOutcome(held[-1:], boards[0], badges), MoveOutcome(held[:1], boards[1], badges)
    yield "second-try", SecondTryScene("13 points better", "Hand 5, from trick 3", 0, *continuations)
    viewer_scene = build_viewer_scene(rules, badges)
    yield "viewer", replace(viewer_scene, hands=(viewer_scene.hands[0], *[()] * (rules.players - 1)))
    yield "viewer-all-hands", viewer_scene
    themes = tuple(PuzzleProgress("Smoking out the queen", 4 * index, 24) for index in range(7))
    yield "puzzles", PuzzleProgressScene(themes, (PuzzleProgress("Medium", 28, 56),) * 3)


def iter_tournament_scenes(rules: Rules, badges: tuple[PlayerBadge, ...]) -> Iterator[tuple[str, object]]:
    initial_hand, *_, final_hand = play_random_hand(rules, 0)
    standard_hand = initial_hand.played_out(partial(choose, "standard"))
    results = (-9, 2.5, -13, 0), (3, -4, None, -1), (13, -2, 1, 3), (6, 8, -3, 13)
    rows = tuple(
        StandingRow(
            badge,
            place,
            f"{abs(total := sum(filter(None, player_results))):g}",
            player_results,
            is_viewer=place == 2,
            score_unit="better" if total < 0 else "worse",
        )
        for place, (badge, player_results) in enumerate(zip(badges, results, strict=False), 1)
    )
    yield "standings", StandingsScene("Friday night", "After 4 of 8 deals", rows, "vs average")
    yield "podium", PodiumScene("Friday night", f"{badges[0].name} wins!", rows[:3])
    scores = tuple(DealScoreRow(badge, score, score == 4) for badge, score in zip(badges, (-26, 4), strict=False))
    yield (
        "deal",
        DealScoresScene(
            "Deal 3 of 8", "Pass left", initial_hand.held_cards[0], scores, "Your 4, against −26, is capped at +13.0"
        ),
    )
    yield "deal-summary", HandSummaryScene(final_hand.board, badges, 0, title="Deal 3", is_standalone=True)
    played_hands = tuple(
        PlayedHand(badges[index], hand.view(0), hand.board.scores[0], not index)
        for index, hand in enumerate((final_hand, standard_hand))
    )
    for step in 0, 6:
        yield f"side-by-side-{step}", SideBySideScene("Deal 3", played_hands, step, DECK)


def iter_all_scenes() -> Iterator[tuple[str, object]]:
    badges = build_default_badges()
    for game, rules in RULES_BY_NAME.items():
        yield from ((f"{game}-{name}", scene) for name, scene in iter_game_scenes(rules, badges))
    for game in "4", "6":
        yield from (
            (f"awkward-{game}-{name}", scene) for name, scene in iter_game_scenes(RULES_BY_NAME[game], EDGE_CASE_BADGES)
        )
    moon_hand = find_matching_hand_state(
        Rules(jack=True), lambda hand: hand.board.over and hand.board.shooter == 0, greedy=True
    )
    moon_scene = HighlightScene(HandHighlight.MOON, TableScene(moon_hand.board, badges[:4]), 0)
    yield "moon", moon_scene
    yield "moon-still", replace(moon_scene, animated=False)
    yield "moon-summary", HandSummaryScene(replace(moon_hand.board, totals=(-36, 98, 104, -7)), badges[:4], 0)
    for winners in (0, 2), (0, 1, 2):
        totals = tuple(20 - score + 30 * (seat not in winners) for seat, score in enumerate(moon_hand.board.scores))
        yield f"shared-win-{len(winners)}", WinnerScene(replace(moon_hand.board, totals=totals), badges[:4], winners)
    sample_cards = build_player_view_scene(play_random_hand(Rules(), 3)[0], badges).order
    yield "look", CardStyleScene(CardStyle(), sample_cards)
    yield "look-large", CardStyleScene(CardStyle(large=True, four_colours=True), sample_cards)
    yield "look-plain", CardStyleScene(CardStyle(plain_courts=True), sample_cards)
    yield from iter_coach_scenes(Rules(), badges[:4])
    yield from iter_tournament_scenes(Rules(), badges[:4])
    yield "company", CourtCardsScene()
    yield "quick-start", QuickStartScene()


def save_scene_image(scene: object, stem: Path) -> Path:
    encoded_image = render.render_scene(scene)
    path = stem.with_suffix(f".{encoded_image.extension}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded_image.data)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    output_group = parser.add_mutually_exclusive_group(required=True)
    output_group.add_argument("output_directory", type=Path, nargs="?")
    output_group.add_argument("--docs", action="store_true")
    arguments, scenes_by_name = parser.parse_args(), dict(iter_all_scenes())
    if arguments.docs:
        for name, scene_name in DOCS_SCENE_NAMES.items():
            save_scene_image(scenes_by_name[scene_name], DOCS_IMAGE_DIRECTORY / name)
        return
    (arguments.output_directory / "phone").mkdir(parents=True, exist_ok=True)
    for name, scene in scenes_by_name.items():
        with Image.open(save_scene_image(scene, arguments.output_directory / name)) as image:
            size = PHONE_WIDTH_PIXELS, image.height * PHONE_WIDTH_PIXELS // image.width
            image.convert("RGB").resize(size, Image.Resampling.LANCZOS).save(
                arguments.output_directory / "phone" / f"{name}.png"
            )


if __name__ == "__main__":
    main()
