-- One text serves SQLite and PostgreSQL. Ids are random, so that no write needs a sequence, and
-- times are Unix seconds unless a name says otherwise.

-- +goose Up
CREATE TABLE users (
    name TEXT PRIMARY KEY
);

CREATE TABLE pilots (
    id        BIGINT PRIMARY KEY,
    user_name TEXT NOT NULL REFERENCES users (name),
    name      TEXT NOT NULL,
    hull      TEXT NOT NULL,
    UNIQUE (user_name, name)
);

-- A pilot's gold is its earnings less its purchases. Writing either twice changes nothing.
CREATE TABLE earnings (
    pilot_id BIGINT NOT NULL REFERENCES pilots (id) ON DELETE CASCADE,
    run_id   TEXT NOT NULL,
    gold     BIGINT NOT NULL,
    PRIMARY KEY (pilot_id, run_id)
);

CREATE TABLE purchases (
    pilot_id BIGINT NOT NULL REFERENCES pilots (id) ON DELETE CASCADE,
    item     TEXT NOT NULL,
    level    BIGINT NOT NULL,
    price    BIGINT NOT NULL,
    PRIMARY KEY (pilot_id, item, level)
);

CREATE TABLE invites (
    code_hash  TEXT PRIMARY KEY,
    pilot_id   BIGINT NOT NULL REFERENCES pilots (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL,
    used       BIGINT NOT NULL DEFAULT 0
);

-- A name is folded to lower case. It is a user's, or a pilot's where nobody signs in.
CREATE TABLE bans (
    name   TEXT PRIMARY KEY,
    reason TEXT NOT NULL
);

CREATE TABLE servers (
    id           TEXT PRIMARY KEY,
    name         TEXT NOT NULL,
    address      TEXT NOT NULL,
    players      BIGINT NOT NULL,
    rooms        BIGINT NOT NULL,
    stopped      BIGINT NOT NULL,
    heartbeat_at BIGINT NOT NULL
);

CREATE TABLE saved_rooms (
    server_id TEXT NOT NULL,
    room_id   TEXT NOT NULL,
    run       BYTEA NOT NULL,
    PRIMARY KEY (server_id, room_id)
);

CREATE TABLE chat (
    at_ns     BIGINT NOT NULL,
    server_id TEXT NOT NULL,
    room      TEXT NOT NULL,
    sender    TEXT NOT NULL,
    line      TEXT NOT NULL,
    PRIMARY KEY (at_ns, server_id)
);

CREATE TABLE results (
    run_id    TEXT PRIMARY KEY,
    server_id TEXT NOT NULL,
    room      TEXT NOT NULL,
    ended_at  BIGINT NOT NULL,
    outcome   TEXT NOT NULL,
    ticks     BIGINT NOT NULL,
    gold      BIGINT NOT NULL,
    pilots    TEXT NOT NULL -- JSON
);

CREATE TABLE commands (
    id         BIGINT PRIMARY KEY,
    server_id  TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    kind       TEXT NOT NULL,
    argument   TEXT NOT NULL,
    answer     TEXT
);
