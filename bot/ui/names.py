"""Distinct display names for people and computers that appear together, in text and in images."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from bot.ui.formatting import normalize_display_name
from data.people import Person
from hearts.record import PersonId
from render import text
from render.player_labels import get_display_name
from render.scenes import PlayerBadge
from render.truncation import truncate_names_distinctly

MAX_NAME_LENGTH = 20
MAX_NAMESAKE_LENGTH, MAX_USERNAME_LENGTH = 12, 16  # The two parts of "Sam (sam_k)".
VIEWER_NAME = "You"
FALLBACK_NAME = "Someone"
# Each computer has its own alternate name, so its name never depends on the other computers' names.
ALTERNATE_NAMES = {
    **{"Maya": "Nell", "Walt": "Otto", "Rosa": "Iris", "Theo": "Hugo", "June": "Edie"},
    **{"Omar": "Ravi", "Suki": "Mina", "Bram": "Lars", "Cora": "Tess"},
}
# Maps Cyrillic letters, Greek letters and digits to the Latin letters that they resemble.
_HOMOGLYPHS = str.maketrans(
    "АВЕКМНОРСТУХЅІЈаеорсухѕіјΑΒΕΖΗΙΚΜΝΟΡΤΥΧον01",
    "ABEKMHOPCTYXSIJaeopcyxsijABEZHIKMNOPTYXovOI",
)


def disambiguate_names(badges: Iterable[PlayerBadge]) -> tuple[PlayerBadge, ...]:
    """Return `badges`, each with a unique name for text and a unique name for images."""
    badges = tuple(badges)
    resolved_badges = _resolve_name_conflicts(
        tuple(
            PlayerBadge(badge.name, badge.username, badge.is_computer, has_namesake=badge.has_namesake)
            for badge in badges
        )
    )
    return tuple(
        replace(badge, name=resolved.name, username=resolved.username, display_name=resolved.display_name)
        for badge, resolved in zip(badges, resolved_badges, strict=True)
    )


def build_display_names(people: Iterable[Person]) -> dict[PersonId, str]:
    """Return a unique name for each of `people`, for a text-only list. The names are not escaped."""
    badges = {person.id: PlayerBadge(person.name, person.username) for person in people}
    return {person: badge.name for person, badge in zip(badges, disambiguate_names(badges.values()), strict=True)}


def find_people_with_similar_names(names: Mapping[PersonId, str]) -> frozenset[PersonId]:
    """Return the ids of the people whose name could be confused with another in `names`."""
    name_keys = {person: _compute_name_key(name) for person, name in names.items()}
    key_counts = Counter(name_keys.values())
    return frozenset(person for person, name_key in name_keys.items() if name_key and key_counts[name_key] > 1)


def format_display_name(person: Person) -> str:
    """Return the unescaped display name of `person`, for use where no other person is named."""
    return build_display_names([person])[person.id]


def abbreviate_names(badges: Sequence[PlayerBadge], max_length: int) -> tuple[str, ...]:
    """Return distinct names of at most `max_length` characters for already disambiguated `badges`.

    They contain only left-to-right letters and digits, and need no escaping.
    """
    alphanumeric_names = [
        "".join(filter(str.isalnum, get_display_name(badge))) or f"Seat{seat}" for seat, badge in enumerate(badges, 1)
    ]
    return _truncate_names([VIEWER_NAME, *alphanumeric_names], max_length)[1:]


@lru_cache(1024)
def _resolve_name_conflicts(badges: tuple[PlayerBadge, ...]) -> tuple[PlayerBadge, ...]:
    badges = tuple(
        replace(
            badge, name=normalize_display_name(badge.name) or normalize_display_name(badge.username) or FALLBACK_NAME
        )
        for badge in badges
    )
    taken_keys = {_compute_name_key(badge.name) for badge in badges if not badge.is_computer}
    badges = tuple(_rename_conflicting_computer(badge, taken_keys) if badge.is_computer else badge for badge in badges)
    return tuple(
        replace(badge, name=name, display_name=image_name)
        for badge, name, image_name in zip(
            badges, _build_names_for_text(badges), _build_names_for_images(badges), strict=True
        )
    )


def _rename_conflicting_computer(computer: PlayerBadge, taken_keys: set[str]) -> PlayerBadge:
    """Return `computer`, renamed if its name's key is in `taken_keys`. Its portrait is unchanged."""
    if _compute_name_key(computer.name) not in taken_keys:
        return computer
    alternate_name = ALTERNATE_NAMES.get(computer.name, computer.name)
    name = alternate_name if _compute_name_key(alternate_name) not in taken_keys else f"Robot {computer.name}"
    return replace(computer, name=name, username=computer.name)


def _build_names_for_text(badges: Sequence[PlayerBadge]) -> list[str]:
    """Return the names for message text. An ambiguous name is followed by the unique Discord username."""
    names = [badge.name for badge in badges]
    usernames = _truncate_names([badge.username or "?" for badge in badges], MAX_USERNAME_LENGTH)
    text_names = []
    for badge, name, username, is_ambiguous in zip(
        badges, _truncate_names(names, MAX_NAME_LENGTH), usernames, _flag_ambiguous_names(badges, names), strict=True
    ):
        if is_ambiguous:
            [name] = _truncate_names([badge.name], MAX_NAMESAKE_LENGTH if badge.username else MAX_NAME_LENGTH)
        text_names.append(f"{name} ({username})" if is_ambiguous and badge.username else name)
    return _append_numbers_to_duplicates(text_names)


def _build_names_for_images(badges: Sequence[PlayerBadge]) -> list[str]:
    """Return the names for images. An ambiguous name is replaced by the username, as both would not fit."""
    names = [text.select_drawable_name(badge.name, badge.username) for badge in badges]
    text_ambiguity_flags = _flag_ambiguous_names(badges, [badge.name for badge in badges])
    return _append_numbers_to_duplicates(
        text.select_drawable_name(f"@{badge.username}", name) if badge.username and any(ambiguity_flags) else name
        for badge, name, *ambiguity_flags in zip(
            badges, names, text_ambiguity_flags, _flag_ambiguous_names(badges, names), strict=True
        )
    )


def _flag_ambiguous_names(badges: Sequence[PlayerBadge], names: Sequence[str]) -> list[bool]:
    """Return, for each badge, whether it is a person whose name resembles another or `VIEWER_NAME`."""
    key_counts = Counter(map(_compute_name_key, [VIEWER_NAME, *names]))
    return [
        not badge.is_computer and (badge.has_namesake or key_counts[_compute_name_key(name)] > 1)
        for badge, name in zip(badges, names, strict=True)
    ]


def _append_numbers_to_duplicates(names: Iterable[str]) -> list[str]:
    """Return `names` with a number appended to each duplicate.

    This is the fallback for people who have deleted their data and so have no username.
    """
    used_names = [VIEWER_NAME]
    for name in names:
        candidate, suffix = name, 1
        while candidate in used_names:
            suffix += 1
            candidate = f"{name} ({suffix})"
        used_names.append(candidate)
    return used_names[1:]


def _compute_name_key(name: str) -> str:
    """Return a key that is equal for names differing only in case, spacing, decoration or homoglyphs."""
    normalized = unicodedata.normalize("NFKC", name).translate(_HOMOGLYPHS).casefold().replace("l", "i")
    return "".join(filter(str.isalnum, normalized)) or "".join(
        c for c in normalized if unicodedata.category(c)[0] in "PS"
    )


def _truncate_names(names: Sequence[str], max_length: int) -> tuple[str, ...]:
    return truncate_names_distinctly(names, lambda name: len(name) <= max_length)
