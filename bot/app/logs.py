"""Logging setup: repeated records are rate-limited, and tokens and cards are redacted."""

import logging
import re

from cachetools import TTLCache

from hearts.cards import DECK

MAX_RECORDS_PER_MINUTE = 5
_TOKEN_PATTERNS = (
    r"(?:(?<=/webhooks/)|(?<=/interactions/))\d+/[^/\s?']+",
    r"[\w-]{23,}\.[\w-]{6,7}\.[\w-]{27,}",
    r"[\w-]{60,}",
)
_CARD_PATTERNS = (rf"\b{re.escape(spelling)}(?!\w)" for card in DECK for spelling in (card.code, card.name, str(card)))
_SECRET_PATTERN = re.compile("|".join((*_TOKEN_PATTERNS, *_CARD_PATTERNS)))


class RedactingFormatter(logging.Formatter):
    """Replaces tokens and cards with `<hidden>`. No statement logs them, but an exception's message may."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET_PATTERN.sub("<hidden>", super().format(record))


class LogRateLimitFilter(logging.Filter):
    """Passes at most `MAX_RECORDS_PER_MINUTE` similar records, since an outage affects every table at once.

    Records are similar if one statement logs them, with the same exception type and the same `kind` in `extra`.
    """

    def __init__(self) -> None:
        super().__init__()
        self._counts: TTLCache[tuple[object, ...], list[int]] = TTLCache(100, 60)

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno <= logging.DEBUG:  # Debug records are never rate-limited.
            return True
        key = record.pathname, record.lineno, record.exc_info and record.exc_info[0], getattr(record, "kind", None)
        count = self._counts.setdefault(key, [0])  # Mutated in place, since reassigning would reset its TTL.
        count[0] += 1
        if count[0] == MAX_RECORDS_PER_MINUTE:
            record.msg = f"{record.msg} (any more like this are left out for a minute)"
        return count[0] <= MAX_RECORDS_PER_MINUTE


def set_up_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    handler.addFilter(LogRateLimitFilter())
    logging.basicConfig(handlers=[handler])
    set_log_level("INFO")


def set_log_level(level_name: str) -> None:
    """Set the log level. Libraries stay at WARNING or above, since their debug records contain tokens and hands."""
    level = logging.getLevelNamesMapping()[level_name]
    logging.getLogger().setLevel(max(level, logging.WARNING))
    for package in "bot", "data", "render":
        logging.getLogger(package).setLevel(level)
    logging.getLogger("discord").setLevel(logging.ERROR)  # Its lower levels log URLs that contain tokens.
