import os
from pathlib import Path

import pytest

from bot.app.settings import Settings, load_settings
from bot.runtime.errors import StartupError

EXAMPLE_ENV_PATH = Path(__file__).parents[2] / ".env.example"
VALID_ENV_TEXT = (
    "DISCORD_TOKEN=abc.def\nHEARTS_DATABASE=spät.db\nHEARTS_TIMEZONE=America/New_York\nHEARTS_MAX_TABLES=7\n"
)


@pytest.fixture(autouse=True)
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("HEARTS_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    return tmp_path / ".env"


def get_startup_error_message():
    with pytest.raises(StartupError) as raised:
        load_settings().require_token()
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        VALID_ENV_TEXT,
        "\N{BYTE ORDER MARK}" + VALID_ENV_TEXT.replace("\n", "\r\n").strip(),
        VALID_ENV_TEXT.replace("=", " = ").replace("\n", "  \n\n"),
        VALID_ENV_TEXT.replace("=", '="').replace("\n", '" # a comment\n'),
        VALID_ENV_TEXT.replace("HEARTS", "export HEARTS").replace("abc", "Bot abc"),
        VALID_ENV_TEXT.lower().replace("new_york", "new york"),
        VALID_ENV_TEXT + "DATABASE=postgres://another/program\nTOKEN=another\n",
    ],
    ids=["clean", "notepad", "spaces", "quotes", "prefixes", "lower case", "others' settings"],
)
def test_common_formatting_variants_of_the_file_give_the_same_settings(env_file, text):
    env_file.write_bytes(text.encode())
    settings = load_settings()
    assert (settings.require_token(), settings.database) == ("abc.def", Path("spät.db"))
    assert (settings.timezone.key, settings.max_tables) == ("America/New_York", 7)


def test_the_environment_overrides_the_file_unless_it_is_empty(env_file, monkeypatch):
    env_file.write_text(VALID_ENV_TEXT, "utf-8")
    monkeypatch.setenv("DISCORD_TOKEN", '"from.docker"\r')
    monkeypatch.setenv("HEARTS_MAX_TABLES", "")
    assert (load_settings().require_token(), load_settings().max_tables) == ("from.docker", 7)


def test_the_example_file_states_the_defaults(env_file):
    env_file.write_text(EXAMPLE_ENV_PATH.read_text("utf-8").replace("# HEARTS_", "HEARTS_"), "utf-8")
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ("HEARTS_TIMEZONE=Mars/Olympus", "HEARTS_TIMEZONE isn't right. It should be a name such as Europe/Paris"),
        ("HEARTS_MAX_TABLES=0", "HEARTS_MAX_TABLES"),
        ("HEARTS_MAX_TABLES=many", "HEARTS_MAX_TABLES"),
        ("HEARTS_LOG_LEVEL=loud", "HEARTS_LOG_LEVEL isn't right. It should be debug, info, warning or error"),
        ("HEARTS_API_URL=localhost", "HEARTS_API_URL"),
        ("HEARTS_DATABASE=.", "HEARTS_DATABASE"),
        ("HEARTS_DATABASE=#later", "HEARTS_DATABASE"),
        (r'HEARTS_DATABASE="C:\new\hearts.db"', "HEARTS_DATABASE"),
        ("HEARTS_DATABASE=“a.db”", "HEARTS_DATABASE isn't right"),
        ("DISCORD_TOKEN=“secret”", "DISCORD_TOKEN isn't right"),
        ('HEARTS_DATABASE="a.db', "Line 3 of .env isn't a setting"),
        ("DISCORD_TOKEN=secret and more", "DISCORD_TOKEN"),
        ("DISCORD_TOKEN=secret…", "DISCORD_TOKEN"),
        ("HEARTS_DATABSE=a.db", ".env sets HEARTS_DATABSE"),
        ("DISCORD_TOKEN: secret", "Line 3 of .env isn't a setting"),
        ("secret", "Line 3 of .env isn't a setting"),
    ],
)
def test_an_invalid_line_is_identified_and_never_quoted(env_file, line, expected_message):
    env_file.write_text(f"# Mine\n\n{line}\n", "utf-8")
    assert expected_message in get_startup_error_message()
    assert "secret" not in get_startup_error_message().lower()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_a_file_in_another_encoding_is_rejected_with_a_hint(env_file, encoding):
    env_file.write_text(VALID_ENV_TEXT, encoding)
    assert "with UTF-8 as the encoding" in get_startup_error_message()


@pytest.mark.parametrize(
    "line",
    [
        "HEARTS_DATABSE=a.db",
        "HEART_DATABASE=a.db",
        "HEARTS_MAX_TABLES=0",
        "HEARTS_MAX_TABLES=7 # a small machine",
        'HEARTS_TIMEZONE="Europe/Paris"  # home',
        "HEARTS_TIMEZONE= # not yet",
        "HEARTS_DATABASE= # not yet",
        "HEARTS_DATABASE='table #1.db'",
        "HEARTS_DATABASE=table#1.db",
    ],
)
def test_a_line_is_equivalent_when_docker_passes_it_in_the_environment(env_file, monkeypatch, line):
    def read_settings_or_error():
        try:
            return load_settings()
        except StartupError as error:
            return str(error).replace(".env", "The environment")

    env_file.write_text(line, "utf-8")
    from_file = read_settings_or_error()
    env_file.unlink()
    monkeypatch.setenv(*line.split("=", 1))
    assert read_settings_or_error() == from_file
    assert "not yet" not in repr(from_file) and ("a.db" not in line or "isn't a setting" in from_file)


@pytest.mark.parametrize("value", ["hearts.db # scores", '"hearts.db" # scores'])
def test_a_comment_after_the_database_in_the_environment_makes_no_second_database(monkeypatch, value):
    monkeypatch.setenv("HEARTS_DATABASE", value)
    assert "HEARTS_DATABASE has a # in it" in get_startup_error_message()
