"""The host's settings, read from the environment and from `.env`."""

import io
import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from pydantic import BaseModel, Field, HttpUrl, SecretStr, ValidationError, field_validator

from bot.runtime.errors import StartupError

TOKEN_VARIABLE, VARIABLE_PREFIX = "DISCORD_TOKEN", "HEARTS_"
ENV_FILE = Path(".env")
TOKEN_HINT = "Copy one from the Developer Portal (Bot > Reset Token) into .env"
# Docker and systemd pass on everything after the "=", including quotes and a comment.
_RAW_VALUE_PATTERN = re.compile(
    r"""(?:\s*(?P<quote>["']))?(?P<value>.*?)(?(quote)(?P=quote))(?P<comment>\s+#.*)?\s*""", re.S
)


class Settings(BaseModel):
    """The validated settings. In an error message, a field's description follows "It should be"."""

    token: SecretStr | None = Field(None, validation_alias=TOKEN_VARIABLE, description="the bot's token, and no more")
    database: Path = Field(Path("hearts.db"), description="a file's path, in 'straight single quotes' if any")
    timezone: ZoneInfo = Field(ZoneInfo("UTC"), description="a name such as Europe/Paris or America/New_York")
    api_url: HttpUrl | None = Field(None, description="an address such as http://127.0.0.1:8000/api/v10")
    max_tables: int = Field(1000, gt=0, description="a whole number above 0")
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = Field("INFO", description="debug, info, warning or error")

    def require_token(self) -> str:
        if self.token is None:
            raise StartupError(f"{TOKEN_VARIABLE} isn't set. {TOKEN_HINT}, or try `hearts demo`, which needs none.")
        return self.token.get_secret_value()

    @field_validator("token", mode="before")
    @classmethod
    def _validate_token(cls, token: str | None) -> str | None:
        if token is not None and not re.fullmatch("[!-~]+", token := token.removeprefix("Bot ")):
            raise ValueError
        return token

    @field_validator("database", mode="before")
    @classmethod
    def _validate_database_path(cls, path: str | Path) -> Path:
        # A leading # is a comment in place of the value. In double quotes, C:
        # ew contains a newline escape.
        if not Path(path).name or re.search(r"^[#'\"“‘]|[\x00-\x1f]", str(path)):
            raise ValueError
        return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises at an unknown ~name)

    @field_validator("log_level", mode="before")
    @classmethod
    def _normalize_log_level(cls, level: str) -> str:
        return level.upper()

    @field_validator("timezone", mode="before")
    @classmethod
    def _normalize_timezone(cls, name: str | ZoneInfo) -> str | ZoneInfo:
        if isinstance(name, ZoneInfo):
            return name
        for zone_name in available_timezones():
            if zone_name.lower() == name.lower().replace(" ", "_"):
                return zone_name
        raise ValueError


_FIELDS_BY_VARIABLE = {
    str(field.validation_alias or VARIABLE_PREFIX + name.upper()): field
    for name, field in Settings.model_fields.items()
}


def load_settings() -> Settings:
    """Load the settings, or raise `StartupError` for an unknown or invalid one.

    The environment overrides `.env` in the current directory. A blank value is ignored.
    """
    values = {}
    for source, variables in (ENV_FILE, _read_env_file()), ("The environment", _read_environment()):
        for name, value in variables.items():
            if name in _FIELDS_BY_VARIABLE:
                if value and value.strip():
                    values[name if name == TOKEN_VARIABLE else name.removeprefix(VARIABLE_PREFIX).lower()] = (
                        value.strip()
                    )
            elif name.startswith(VARIABLE_PREFIX) or get_close_matches(
                name, _FIELDS_BY_VARIABLE.keys() - {TOKEN_VARIABLE}, cutoff=0.9
            ):
                raise StartupError(
                    f"{source} sets {name}, which isn't a setting. They are {', '.join(_FIELDS_BY_VARIABLE)}."
                )
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        field_name = str(error.errors()[0]["loc"][0]).upper()
        name = field_name if field_name in _FIELDS_BY_VARIABLE else VARIABLE_PREFIX + field_name
        raise StartupError(
            f"The setting {name} isn't right. It should be {_FIELDS_BY_VARIABLE[name].description}."
        ) from None


def _read_env_file() -> dict[str, str | None]:
    """Return the variables in `ENV_FILE`. Raises `StartupError` if it is unreadable or has a malformed line.

    python-dotenv would skip such a line. The error never quotes it, since it may contain the token.
    """
    try:
        text = ENV_FILE.read_text("utf-8-sig") if ENV_FILE.is_file() else ""
    except UnicodeError:
        raise StartupError(f"{ENV_FILE} isn't UTF-8 text. Save it again, with UTF-8 as the encoding.") from None
    except OSError as error:
        raise StartupError(f"{ENV_FILE} can't be read ({error.strerror}). Let the bot's user read it.") from None
    for key, value, (statement, first_line), is_malformed in parse_stream(io.StringIO(text)):
        if is_malformed or (key and (value is None or not key.isprintable())):
            line_number = first_line + statement.rstrip().count("\n")  # `statement` includes the blank lines before it.
            raise StartupError(
                f"Line {line_number} of {ENV_FILE} isn't a setting. Write NAME=value, or begin it with #."
            )
    return {name.upper(): value for name, value in dotenv_values(stream=io.StringIO(text)).items()}


def _read_environment() -> dict[str, str | None]:
    variables: dict[str, str | None] = {}
    for raw_name, raw_value in os.environ.items():
        name, parsed = raw_name.strip().upper(), _RAW_VALUE_PATTERN.fullmatch(raw_value)
        assert parsed
        # A guess could start a new database.
        if name == f"{VARIABLE_PREFIX}DATABASE" and parsed["value"] and parsed["comment"]:
            raise StartupError(f"The setting {name} has a # in it. Remove the comment, or put the value in quotes.")
        variables[name] = parsed["value"]
    return variables
