"""Truncate names while keeping them distinguishable from each other."""

from collections.abc import Callable, Sequence

type FitPredicate = Callable[[str], bool]


def truncate_names_distinctly(names: Sequence[str], fits: FitPredicate) -> tuple[str, ...]:
    """Return `names` truncated to satisfy `fits`: at the end, or in the middle if the end distinguishes them.

    A duplicate, or a name with no unambiguous truncation, gets its 1-based position as a suffix, such as "#2".
    """
    folded = [name.casefold() for name in names]
    display_names = []
    for index, name in enumerate(names):
        others = folded[:index] + folded[index + 1 :]
        is_duplicate = folded[index] in folded[:index]
        truncated = None if is_duplicate else name if fits(name) else _find_unambiguous_truncation(name, others, fits)
        suffix = f"#{index + 1}"
        display_names.append(truncated or _find_longest_fitting_prefix(name, suffix, fits) + suffix)
    return tuple(display_names)


def _find_unambiguous_truncation(name: str, others: Sequence[str], fits: FitPredicate) -> str | None:
    """Return a truncation of `name` that matches none of `others`, or None.

    If a suffix must be kept, the whole last word is preferred where it fits.
    """
    max_length, last_word_length = len(_find_longest_fitting_prefix(name, "…", fits)), len(name.split()[-1])
    for tail_length in (
        0,
        *([last_word_length] if last_word_length < max_length * 2 // 3 else []),
        *range(max_length // 2, max_length),
    ):
        tail = name[len(name) - tail_length :].lstrip()
        head = _find_longest_fitting_prefix(name, f"…{tail}", fits)
        is_ambiguous = any(other.startswith(head.casefold()) and other.endswith(tail.casefold()) for other in others)
        if not is_ambiguous and (not tail or fits(f"{head}…{tail}")):
            return f"{head}…{tail}"
    return None


def _find_longest_fitting_prefix(name: str, suffix: str, fits: FitPredicate) -> str:
    """Return the longest prefix of `name` that fits with `suffix` appended, and at least one character."""
    length = 1
    while length < len(name) and fits(name[: length + 1] + suffix):
        length += 1
    return name[:length].rstrip()
