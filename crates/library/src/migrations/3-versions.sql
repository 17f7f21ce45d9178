-- Every version of a gem but the current one, which is in `contents`. Versions count up from 1,
-- so the current one's number is the first that has no row here.
CREATE TABLE versions (
    gem         INTEGER NOT NULL REFERENCES gems ON DELETE CASCADE,
    version     INTEGER NOT NULL,
    -- 0 for a save that was stored beside a fuller or newer copy.
    was_current INTEGER NOT NULL,
    source_type TEXT NOT NULL,
    updated_at  INTEGER NOT NULL,
    -- As in `contents`.
    details     TEXT NOT NULL,
    body        TEXT NOT NULL,
    PRIMARY KEY (gem, version)
) STRICT;
