-- From format 1 to 2. A new file gets schema.sql, and then this.

-- The replies to the latest requests that had an id, so that none runs twice.
CREATE TABLE requests (
    id       TEXT NOT NULL UNIQUE,
    json     TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;
