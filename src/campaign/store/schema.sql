-- Format 1. docs/campaign-file.md describes the JSON in each column.

-- One row: the present.
CREATE TABLE head (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    json     TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;

-- Each copy of the rule files that has been in force.
CREATE TABLE rulebooks (
    id       INTEGER PRIMARY KEY,
    json     TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;

-- Each version of each entry. A turn is one command that can be undone.
CREATE TABLE entries (
    id       INTEGER PRIMARY KEY,
    number   INTEGER NOT NULL,
    added    INTEGER NOT NULL, -- the turn that wrote it
    replaced INTEGER,          -- the turn that wrote its next version
    live     INTEGER NOT NULL, -- whether it is in the log just now
    json     TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX log ON entries (number) WHERE live;
CREATE INDEX by_turn ON entries (added);
CREATE INDEX by_replacement ON entries (replaced) WHERE replaced IS NOT NULL;

-- How to cross a turn that is an amendment or has been undone. Any other is undone by its entry.
CREATE TABLE turns (
    id       INTEGER PRIMARY KEY,
    json     TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;
