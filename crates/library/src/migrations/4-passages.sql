-- Each passage of each gem, split and folded as for `words`. The rowid is the gem's number times
-- 4096, plus the passage's place in the gem.
CREATE VIRTUAL TABLE passages USING fts5 (
    text,
    content = '', contentless_delete = 1, tokenize = "porter ascii tokenchars '+#'"
);
-- One row. FTS5 can only count by reading them all.
CREATE TABLE passage_count (count INTEGER NOT NULL) STRICT;
INSERT INTO passage_count VALUES (0);

-- The gems whose passages are still to be indexed. That is done a batch at a time, so that nobody
-- waits long to write, and so that what is done stays done.
CREATE TABLE unindexed (gem INTEGER PRIMARY KEY) STRICT;
INSERT INTO unindexed SELECT number FROM gems;

-- The bookmarks whose pages have not been read.
CREATE TABLE unread (
    gem      INTEGER PRIMARY KEY REFERENCES gems ON DELETE CASCADE,
    failures INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE pictures (
    number INTEGER PRIMARY KEY,
    gem    INTEGER NOT NULL REFERENCES gems ON DELETE CASCADE,
    data   BLOB NOT NULL
) STRICT;
CREATE INDEX pictures_by_gem ON pictures (gem);

-- What an address in a gem's text has shown, and from when. Signed addresses differ at each visit,
-- so several may name one picture.
CREATE TABLE picture_addresses (
    gem      INTEGER NOT NULL REFERENCES gems ON DELETE CASCADE,
    address  TEXT NOT NULL,
    -- Milliseconds since 1970.
    saved_at INTEGER NOT NULL,
    picture  INTEGER NOT NULL,
    PRIMARY KEY (gem, address, saved_at)
) STRICT, WITHOUT ROWID;
