"""The schema migrations. A migration's position is its version: append, and never edit one that has been released."""

from data.migrate_panel_state import migrate_panel_locations
from data.migration_runner import RecalculationMigration
from data.recompute_ratings import recompute_all_ratings
from data.version_1_upgrade import backfill_match_state

MIGRATIONS = (
    """
    -- The only table that holds Discord's ids or names of people. Forgetting someone blanks their row.
    CREATE TABLE people (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        discord_id INTEGER UNIQUE,
        name TEXT NOT NULL,
        username TEXT NOT NULL,
        avatar TEXT,
        options TEXT NOT NULL DEFAULT '{}',
        preferences TEXT NOT NULL DEFAULT '{}'
    ) STRICT;
    CREATE TABLE servers (id INTEGER PRIMARY KEY, settings TEXT NOT NULL) STRICT;

    -- `state` is the table without its cards. The columns from `server` to `due_at` are copies, to search by.
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        server INTEGER,
        channel INTEGER NOT NULL,
        opened_by INTEGER NOT NULL,
        mode TEXT NOT NULL,
        live_at REAL,  -- The last touch of a public table that is neither paused nor over.
        due_at REAL,   -- When it next acts by itself. Null once it is over.
        damaged INTEGER NOT NULL DEFAULT 0,  -- It failed to load, and is left alone until the next start.
        state TEXT NOT NULL
    ) STRICT;
    CREATE INDEX matches_damaged ON matches (id) WHERE damaged;
    CREATE INDEX matches_due ON matches (due_at) WHERE due_at IS NOT NULL;
    CREATE INDEX matches_live ON matches (channel, live_at) WHERE live_at IS NOT NULL;
    CREATE INDEX matches_in_dms ON matches (opened_by) WHERE server IS NULL;

    -- Who is at each unfinished match.
    CREATE TABLE seats (
        match INTEGER NOT NULL REFERENCES matches,
        person INTEGER NOT NULL REFERENCES people,
        PRIMARY KEY (match, person)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX seats_by_person ON seats (person);

    -- A hand in play keeps its log in `actions`. When it ends, the log is packed into this row.
    CREATE TABLE hands (
        match INTEGER NOT NULL REFERENCES matches,
        number INTEGER NOT NULL,
        direction TEXT NOT NULL,
        deal TEXT NOT NULL,
        people TEXT NOT NULL,
        log BLOB,
        PRIMARY KEY (match, number)
    ) STRICT;
    CREATE TABLE actions (
        match INTEGER NOT NULL REFERENCES matches,
        position INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (match, position)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE reviews (
        match INTEGER NOT NULL,
        number INTEGER NOT NULL,
        seat INTEGER NOT NULL,
        mistakes TEXT NOT NULL,
        PRIMARY KEY (match, number, seat),
        FOREIGN KEY (match, number) REFERENCES hands
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE panels (
        match INTEGER NOT NULL REFERENCES matches,
        person INTEGER NOT NULL REFERENCES people,
        channel INTEGER NOT NULL,
        message INTEGER NOT NULL,
        token TEXT,
        expires_at REAL NOT NULL,
        state TEXT NOT NULL,
        PRIMARY KEY (match, person)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX panels_with_tokens ON panels (expires_at) WHERE token IS NOT NULL;

    -- The bot's public messages about each match.
    CREATE TABLE posts (
        match INTEGER NOT NULL REFERENCES matches,
        message INTEGER NOT NULL,
        kind TEXT NOT NULL,
        PRIMARY KEY (match, message)
    ) STRICT, WITHOUT ROWID;

    -- The daily deal. A day is a date in ISO form, and its cards are derived from the one secret.
    CREATE TABLE secret (id INTEGER PRIMARY KEY CHECK (id = 1), secret BLOB NOT NULL) STRICT;
    CREATE TABLE days (
        day TEXT PRIMARY KEY,
        deal TEXT NOT NULL,
        direction TEXT NOT NULL,
        seat INTEGER NOT NULL,
        par INTEGER NOT NULL,
        line TEXT NOT NULL
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE replies (
        day TEXT NOT NULL REFERENCES days,
        position TEXT NOT NULL,
        cards TEXT NOT NULL,
        PRIMARY KEY (day, position)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE attempts (
        person INTEGER NOT NULL REFERENCES people,
        day TEXT NOT NULL REFERENCES days,
        match INTEGER NOT NULL REFERENCES matches,
        score INTEGER,      -- Null unless it was finished before the day closed.
        shared_in INTEGER,  -- A channel.
        PRIMARY KEY (person, day)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX attempts_by_score ON attempts (day, score);
    -- Keyed hashes of those who played on an open day and were then forgotten.
    CREATE TABLE spent (day TEXT NOT NULL, mark BLOB NOT NULL, PRIMARY KEY (day, mark)) STRICT, WITHOUT ROWID;

    -- What each finished hand and match says about each person in it.
    CREATE TABLE hand_outcomes (
        person INTEGER NOT NULL REFERENCES people,
        ended_at REAL NOT NULL,
        match INTEGER NOT NULL,
        number INTEGER NOT NULL,
        sealed_until REAL NOT NULL,
        kind TEXT NOT NULL,
        points INTEGER,
        clean INTEGER NOT NULL,
        queen INTEGER NOT NULL,
        shot INTEGER NOT NULL,
        suffered INTEGER NOT NULL,
        PRIMARY KEY (person, ended_at, match, number)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE match_outcomes (
        person INTEGER NOT NULL REFERENCES people,
        match INTEGER NOT NULL,
        ended_at REAL NOT NULL,
        level TEXT NOT NULL,
        game TEXT NOT NULL,
        place INTEGER NOT NULL,
        won INTEGER NOT NULL,
        short INTEGER NOT NULL,
        helped INTEGER NOT NULL,
        rated INTEGER NOT NULL,
        PRIMARY KEY (person, match)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX match_outcomes_by_match ON match_outcomes (match, place);
    CREATE TABLE ratings (
        person INTEGER PRIMARY KEY REFERENCES people,
        mu REAL NOT NULL,
        sigma REAL NOT NULL,
        matches INTEGER NOT NULL
    ) STRICT;

    -- Who has played in each server, and what its moderators have taken off its boards.
    CREATE TABLE members (
        person INTEGER NOT NULL REFERENCES people,
        server INTEGER NOT NULL,
        hidden INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (person, server)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX members_by_server ON members (server, hidden);
    CREATE TABLE struck (
        server INTEGER NOT NULL,
        person INTEGER NOT NULL REFERENCES people,
        day TEXT NOT NULL,
        PRIMARY KEY (server, person, day)
    ) STRICT, WITHOUT ROWID;
    -- Each member's row on each board, worked out from the tables above so that a page is one index scan.
    CREATE TABLE standings (
        person INTEGER NOT NULL REFERENCES people,
        server INTEGER NOT NULL,
        board TEXT NOT NULL,
        merit INTEGER NOT NULL,
        detail INTEGER NOT NULL,
        PRIMARY KEY (person, server, board)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX standings_in_order ON standings (server, board, merit DESC, person, detail);

    -- Servers that have yesterday's results posted.
    CREATE TABLE bulletins (
        server INTEGER PRIMARY KEY,
        channel INTEGER,               -- Null while it is turned off.
        day TEXT NOT NULL DEFAULT '',  -- The last that has been dealt with.
        sending_since REAL,
        refused INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    """,
    """
    -- The clock that `due_at` and `live_at` go by. It stands still while the bot is down.
    CREATE TABLE play_time (id INTEGER PRIMARY KEY CHECK (id = 1), reading REAL NOT NULL) STRICT;
    -- Version 1 didn't note when it stopped, so take that to be its last move.
    INSERT INTO play_time SELECT 1, last FROM (
        SELECT max(max(json_extract(state, '$.touched_at'), json_extract(state, '$.moved_at'))) AS last
        FROM matches WHERE json_valid(state)
    ) WHERE last NOT NULL;
    """,
    """
    -- Each day that has opened. Its times never change, and `closed` never goes back to 0.
    CREATE TABLE calendar (
        day TEXT PRIMARY KEY,
        opens_at REAL NOT NULL,
        closes_at REAL NOT NULL,
        closed INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;
    -- Version 1 noted a day's close only in its attempts, and deleted its replies once it had closed.
    INSERT INTO calendar SELECT day, closes_at - 26 * 3600, closes_at, closed FROM (
        SELECT day, closed, coalesce(sealed_until, iif(closed, strftime('%s', day) + 26 * 3600, NULL)) AS closes_at
        FROM (SELECT day, day NOT IN (SELECT day FROM replies) AS closed FROM days) LEFT JOIN (
            SELECT day, max(json_extract(state, '$.sealed_until')) AS sealed_until
            FROM attempts JOIN matches ON id = match WHERE json_valid(state) GROUP BY day
        ) USING (day)
    ) WHERE closes_at NOT NULL;

    -- The days whose results each server has had. This replaces `bulletins.day`, which a wrong clock could set ahead.
    CREATE TABLE bulletins_done (
        server INTEGER NOT NULL,
        day TEXT NOT NULL,
        PRIMARY KEY (server, day)
    ) STRICT, WITHOUT ROWID;
    INSERT INTO bulletins_done SELECT server, day FROM bulletins WHERE day != '';
    """,
    """
    -- The name and avatar that a person has chosen for one server. Most people have neither, and so no row.
    CREATE TABLE nicknames (
        person INTEGER NOT NULL REFERENCES people,
        server INTEGER NOT NULL,
        nickname TEXT,
        avatar TEXT,
        PRIMARY KEY (person, server)
    ) STRICT, WITHOUT ROWID;
    -- They have left the server, and are off its boards until they return.
    ALTER TABLE members ADD COLUMN gone INTEGER NOT NULL DEFAULT 0;
    DROP INDEX members_by_server;
    CREATE INDEX members_by_server ON members (server, person, hidden, gone);
    """,
    """
    -- What each rated match did to each rating, as shown.
    CREATE TABLE rating_changes (
        match INTEGER NOT NULL,
        person INTEGER NOT NULL REFERENCES people,
        old INTEGER NOT NULL,
        new INTEGER NOT NULL,
        PRIMARY KEY (match, person)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX rating_changes_by_person ON rating_changes (person);
    """,
    """
    -- Two of a table's facts have new names.
    UPDATE matches SET state = json_remove(
        json_set(
            state,
            '$.venue', json(json_extract(state, '$.place')),
            '$.seat_states', json(json_extract(state, '$.chairs'))
        ),
        '$.place', '$.chairs'
    ) WHERE json_valid(state) AND json_type(state, '$.place') = 'object' AND json_type(state, '$.chairs') = 'array';
    """,
    migrate_panel_locations,
    RecalculationMigration(recompute_all_ratings),
    """
    -- A week counts a person's best five days.
    UPDATE standings SET merit = (
        SELECT sum(stars) FROM (
            SELECT 1 + (score <= par) + (score < par) AS stars FROM attempts JOIN days USING (day)
            WHERE attempts.person = standings.person AND score NOT NULL
            AND day BETWEEN substr(board, 6) AND date(substr(board, 6), '+6 days')
            AND day NOT IN (SELECT day FROM struck WHERE (server, person) = (standings.server, standings.person))
            ORDER BY stars DESC LIMIT 5
        )
    ) WHERE board LIKE 'week %' AND detail > 5;
    """,
    """
    -- Whose each review is, so that it goes with them. The other three are null in version 1's.
    ALTER TABLE reviews ADD COLUMN person INTEGER REFERENCES people;
    ALTER TABLE reviews ADD COLUMN reviewed_at REAL;
    ALTER TABLE reviews ADD COLUMN cost REAL;   -- Of all the hand's mistakes, in Classic points.
    ALTER TABLE reviews ADD COLUMN worst REAL;  -- Of the costliest.
    UPDATE reviews SET person = (
        SELECT id FROM people WHERE discord_id AND id = (
            SELECT iif(json_valid(people), json_extract(people, '$[' || seat || ']'), NULL) FROM hands
            WHERE (hands.match, hands.number) = (reviews.match, reviews.number)
        )
    );
    CREATE INDEX reviews_by_person ON reviews (person, reviewed_at);
    CREATE INDEX matches_by_opener ON matches (opened_by, mode);

    -- A puzzle is a shipped one's id, or the match and hand of a person's own mistake.
    CREATE TABLE puzzle_attempts (
        person INTEGER NOT NULL REFERENCES people,
        puzzle TEXT NOT NULL,
        serial INTEGER NOT NULL,
        track TEXT NOT NULL,
        answer TEXT,  -- Null until the latest attempt is answered.
        correct INTEGER NOT NULL DEFAULT 0,
        answered_at REAL,
        tries INTEGER NOT NULL DEFAULT 0,
        solved INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (person, puzzle),
        UNIQUE (person, serial)
    ) STRICT, WITHOUT ROWID;
    """,
    """
    -- `state` is the tournament without its entrants and tables. The other columns are copies, to search by.
    CREATE TABLE tournaments (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        server INTEGER NOT NULL,
        host INTEGER,
        rival INTEGER,
        series TEXT NOT NULL,
        ended_at REAL,
        counts INTEGER NOT NULL DEFAULT 0,    -- Its result goes on profiles and in a challenge's tally.
        wound_up INTEGER NOT NULL DEFAULT 0,  -- It is over, its tables are unsealed, and its posts are done.
        state TEXT NOT NULL
    ) STRICT;
    CREATE INDEX tournaments_by_server ON tournaments (server, ended_at);
    CREATE INDEX tournaments_by_host ON tournaments (host);
    CREATE INDEX tournaments_in_hand ON tournaments (id) WHERE NOT wound_up;
    CREATE TABLE entrants (
        arrival INTEGER PRIMARY KEY,
        tournament INTEGER NOT NULL REFERENCES tournaments,
        person INTEGER NOT NULL REFERENCES people,
        withdrawn INTEGER NOT NULL,
        ready INTEGER NOT NULL,
        place INTEGER,  -- Null until the end, and for someone who isn't ranked.
        total TEXT,     -- An exact fraction.
        UNIQUE (tournament, person)
    ) STRICT;
    CREATE INDEX entrants_by_person ON entrants (person);
    CREATE TABLE tournament_deals (
        tournament INTEGER NOT NULL REFERENCES tournaments,
        number INTEGER NOT NULL,
        deal TEXT NOT NULL,
        line TEXT,  -- Expert's, from every seat. Null until it has been worked out.
        pars TEXT,
        PRIMARY KEY (tournament, number)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE tournament_replies (
        tournament INTEGER NOT NULL REFERENCES tournaments,
        number INTEGER NOT NULL,
        position TEXT NOT NULL,
        cards TEXT NOT NULL,
        PRIMARY KEY (tournament, number, position)
    ) STRICT, WITHOUT ROWID;
    -- Each of a tournament's tables, and what its hands have come to. It is written with those hands.
    CREATE TABLE sittings (
        match INTEGER PRIMARY KEY REFERENCES matches,
        tournament INTEGER NOT NULL REFERENCES tournaments,
        state TEXT NOT NULL
    ) STRICT;
    CREATE INDEX sittings_by_tournament ON sittings (tournament);
    CREATE TABLE tournament_posts (
        tournament INTEGER NOT NULL REFERENCES tournaments,
        kind TEXT NOT NULL,
        message INTEGER,     -- Null while it is being sent, and 0 if it has been given up.
        sending_since REAL,
        shown INTEGER NOT NULL,
        PRIMARY KEY (tournament, kind)
    ) STRICT, WITHOUT ROWID;
    -- Keyed hashes of those who played in an open tournament and were then forgotten.
    CREATE TABLE tournament_spent (
        tournament INTEGER NOT NULL REFERENCES tournaments,
        mark BLOB NOT NULL,
        PRIMARY KEY (tournament, mark)
    ) STRICT, WITHOUT ROWID;
    """,
    """
    -- Those who have asked to be reminded of the daily deal.
    CREATE TABLE reminders (
        person INTEGER PRIMARY KEY REFERENCES people,
        channel INTEGER NOT NULL,
        hours_before INTEGER NOT NULL,
        last_day TEXT NOT NULL,
        unanswered INTEGER NOT NULL,
        refused INTEGER NOT NULL
    ) STRICT;
    """,
    """
    -- Who has asked to be mentioned when a host calls for players, and each server's latest call.
    CREATE TABLE call_list (
        server INTEGER NOT NULL,
        person INTEGER NOT NULL REFERENCES people,
        called_at REAL NOT NULL DEFAULT 0,
        PRIMARY KEY (server, person)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX call_list_by_person ON call_list (person);
    CREATE TABLE calls (server INTEGER PRIMARY KEY, at REAL NOT NULL) STRICT;
    """,
    """
    -- The time zone of each server that has chosen one, or has set a weekly tournament.
    CREATE TABLE server_zones (server INTEGER PRIMARY KEY, zone TEXT NOT NULL) STRICT;
    CREATE TABLE weeklies (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        server INTEGER NOT NULL,
        channel INTEGER NOT NULL,
        schedule TEXT NOT NULL,
        last_day TEXT  -- Of the latest tournament that it opened.
    ) STRICT;
    CREATE INDEX weeklies_by_server ON weeklies (server);
    CREATE INDEX tournaments_by_series ON tournaments (series) WHERE series != '';

    CREATE TABLE seasons (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        server INTEGER NOT NULL,
        ends_at REAL,  -- Null once it is over.
        announced INTEGER NOT NULL DEFAULT 0,  -- Its champion has been posted, or never will be.
        sending_since REAL,
        state TEXT NOT NULL
    ) STRICT;
    CREATE INDEX seasons_by_server ON seasons (server);
    CREATE UNIQUE INDEX one_season_at_a_time ON seasons (server) WHERE ends_at NOT NULL;
    CREATE INDEX seasons_in_hand ON seasons (ends_at) WHERE NOT announced;
    -- The final table of each season. A row with no place keeps off it someone who was off the boards when forgotten.
    CREATE TABLE season_places (
        season INTEGER NOT NULL REFERENCES seasons,
        person INTEGER NOT NULL REFERENCES people,
        place INTEGER,
        weeks TEXT,  -- Each week's points, as exact fractions.
        PRIMARY KEY (season, person)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX season_places_by_person ON season_places (person);
    CREATE INDEX rated_outcomes_by_time ON match_outcomes (ended_at) WHERE rated;
    """,
    """
    -- How far each server's game clock is behind `play_time`. Only a server that has been unavailable has a row.
    CREATE TABLE server_outages (
        server INTEGER PRIMARY KEY,
        seconds REAL NOT NULL,  -- The total of the outages that have ended.
        started_at REAL         -- The reading of `play_time` when the current outage began.
    ) STRICT;
    """,
    """
    -- `seats` now includes people who have asked for a seat.
    INSERT OR IGNORE INTO seats (match, person)
    SELECT matches.id, people.id
    FROM matches, json_each(iif(json_valid(state), state, '{}'), '$.asking') JOIN people ON people.id = value
    WHERE due_at IS NOT NULL AND iif(json_valid(state), json_extract(state, '$.phase'), '') != 'over'
        AND discord_id IS NOT NULL;
    """,
    RecalculationMigration(backfill_match_state),
    """
    ALTER TABLE calendar ADD COLUMN extension REAL NOT NULL DEFAULT 0;  -- Seconds of downtime added to `closes_at`.
    ALTER TABLE calendar ADD COLUMN time_lost REAL;  -- The total downtime when `extension` was last computed.
    """,
    """
    CREATE TABLE computer_replies (
        event TEXT NOT NULL,  -- A day in ISO form, or 'tournament/' and its id.
        deal INTEGER NOT NULL,
        position TEXT NOT NULL,
        cards TEXT NOT NULL,
        PRIMARY KEY (event, deal, position)
    ) STRICT, WITHOUT ROWID;
    INSERT INTO computer_replies SELECT day, 0, position, cards FROM replies;
    INSERT INTO computer_replies SELECT 'tournament/' || tournament, number, position, cards FROM tournament_replies;
    DROP TABLE replies;
    DROP TABLE tournament_replies;
    """,
    """
    -- The moderator who took the member off the boards. It has no REFERENCES, so a ruling outlasts their deletion.
    ALTER TABLE members ADD COLUMN hidden_by INTEGER;
    -- Whether its schedule, channel or time zone has changed since it last opened a tournament.
    ALTER TABLE weeklies ADD COLUMN changed INTEGER NOT NULL DEFAULT 0;
    """,
    """
    -- Progress in an open tournament, for each player whom a restore has dropped. It is applied when they return.
    CREATE TABLE lost_deals (
        tournament INTEGER NOT NULL REFERENCES tournaments,
        mark BLOB NOT NULL,  -- As in `tournament_spent`.
        progress TEXT NOT NULL,
        PRIMARY KEY (tournament, mark)
    ) STRICT;
    -- The id of each person whom a restore has dropped, with a keyed hash of their Discord id.
    CREATE TABLE former_ids (former_id INTEGER PRIMARY KEY, mark BLOB NOT NULL) STRICT;
    """,
    """
    -- The cards selected so far for an unanswered pass.
    ALTER TABLE puzzle_attempts ADD COLUMN selection TEXT NOT NULL DEFAULT '';
    -- The first answer, from which the puzzle rating is derived. Both are null until there is one.
    ALTER TABLE puzzle_attempts ADD COLUMN first_correct INTEGER;
    ALTER TABLE puzzle_attempts ADD COLUMN first_answered_at REAL;
    UPDATE puzzle_attempts SET first_correct = solved AND tries = 1, first_answered_at = answered_at WHERE tries;
    """,
    """
    ALTER TABLE struck ADD COLUMN removed_by INTEGER;  -- As `members.hidden_by`.
    -- Keyed hashes of the people who may not manage, or may not score in, a server's running season.
    CREATE TABLE season_marks (
        server INTEGER NOT NULL,
        mark BLOB NOT NULL,
        is_referee INTEGER NOT NULL,  -- 1: changed what counts. 0: had points, and deleted their data.
        PRIMARY KEY (server, mark, is_referee)
    ) STRICT, WITHOUT ROWID;
    """,
)
