"""The library's tables, as a list of migrations that only grows.

The log:

- `changes`: in order, a `paper`'s id, a `field`, its `value` or `record`, the `time` in
  milliseconds, the `device`, the `cause` (none for the user), and any `parcel` that brought it.
  docs/format.md lists the fields.
- `causes`: each import, download, restore and removal. The starter papers' is 0. `wall_time` is
  this machine's own time, which a paired clock cannot move.
- `records`: what a source said, whole and once. It has `facts`, and `unused` fields under their own
  names. The records of removed papers are packed with zlib.

Derived from the log, and stored for speed:

- `papers`: each paper as merged from its records, with its text as received. `trust` says who gave
  each fact, and `revision` is the library's revision when the row last changed.
- `marks`: those that are set, as JSON. All JSON stores its values by name.
- `keys`: the citation keys that have left the program. A removed paper keeps its own.
- `aliases`: every id that a paper has had.
- `fingerprints`: 56-bit BLAKE2b hashes of titles, abstracts, sentences and site event ids, to
  recognise a paper.
- `traces`: such hashes of all by which two papers could have met, to bound a replay.

For pairing:

- `parcels`: the last version of each, ours and theirs.
- `parcel_files`: the shared folder's files that have been read.
- `superseded`: our files that hold an old version of a parcel, and whether that has deleted text.
- `unpacked`, `unplaced`: the rows and parcels that the next exchange must look at.
- `key_clashes`: keys that another device gave to another paper.

The rest:

- `reviews`: saved threads, as JSON.
- `preferences`: the style, theme, layout and searches; the linked files and vaults, the `drafts`
  that they follow, and the user's `signatures` in them.
- `written`: for each entry and note that this library has written, its paper and checksums.
- `pdf_places`: where on this machine each of the user's PDFs was seen, percent-encoded.
- `etags`: download tags.
- `meta`: the revision counters, the clock, memos, and random names for this library and device.
"""

APPLICATION_ID = 0x50415052

# What belongs to a paper: its row of `papers`, its `changes`, and what is derived from those in
# these tables. Merging, removing and replaying all go by this list.
DERIVED_TABLES = ("aliases", "fingerprints", "marks", "keys", "key_clashes", "traces")
OUTLASTING_REMOVAL = ("keys", "traces")

# Format 1 gave these facts a digit of trust each, in this order.
FORMAT_1_FACTS = (
    "venue", "year", "decision", "track", "area", "rating", "url", "pdf_url", "code_url", "doi",
    "keywords", "authors", "source_title", "tldr", "summary", "source_abstract",
)  # fmt: skip
_TRUST_BY_NAME = ", ".join(
    f"'{name}', nullif(substr(trust, {place}, 1) * 10, 0)"
    for place, name in enumerate(FORMAT_1_FACTS, 1)
)
_FACTS_BY_NAME = ", ".join(
    f"'{name}', json({name})" if name in ("keywords", "authors") else f"'{name}', {name}"
    for name in FORMAT_1_FACTS
)

# MIGRATIONS[n] takes a library from format n to n + 1. A released step is never edited.
MIGRATIONS = [
    """
    CREATE TABLE meta (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
    INSERT INTO meta VALUES ('papers', 0), ('marks', 0), ('library', lower(hex(randomblob(3))));
    CREATE TABLE papers (
        row INTEGER PRIMARY KEY AUTOINCREMENT,
        revision INTEGER NOT NULL,
        added INTEGER NOT NULL,
        trust TEXT NOT NULL,
        key_pinned INTEGER NOT NULL DEFAULT 0,
        has_code INTEGER NOT NULL,
        sort_title TEXT NOT NULL,
        id TEXT NOT NULL,
        key TEXT NOT NULL UNIQUE COLLATE NOCASE,
        venue TEXT, year INTEGER, decision TEXT, track TEXT, area TEXT, rating REAL,
        url TEXT, pdf_url TEXT, code_url TEXT, doi TEXT,
        keywords TEXT NOT NULL,
        authors TEXT NOT NULL,
        source_title TEXT NOT NULL,
        tldr TEXT, summary TEXT,
        source_abstract TEXT NOT NULL
    );
    CREATE INDEX papers_by_url ON papers (url);
    CREATE INDEX papers_by_title ON papers (sort_title);
    CREATE INDEX papers_by_edition ON papers (venue, year);
    CREATE INDEX papers_by_revision ON papers (revision, added, rating, year, decision, has_code);
    CREATE INDEX papers_pinned ON papers (row) WHERE key_pinned;
    CREATE TABLE aliases (
        alias TEXT PRIMARY KEY,
        kind INTEGER NOT NULL,
        row INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE
    ) WITHOUT ROWID;
    CREATE INDEX aliases_by_row ON aliases (row);
    CREATE TABLE fingerprints (
        print INTEGER NOT NULL,
        row INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
        PRIMARY KEY (print, row)
    ) WITHOUT ROWID;
    CREATE INDEX fingerprints_by_row ON fingerprints (row);
    CREATE TABLE seen (
        row INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
        origin INTEGER NOT NULL,
        digest INTEGER NOT NULL,
        PRIMARY KEY (row, origin, digest)
    ) WITHOUT ROWID;
    CREATE TABLE marks (
        row INTEGER PRIMARY KEY REFERENCES papers,
        bookmarked INTEGER NOT NULL,
        dismissed INTEGER NOT NULL,
        read INTEGER NOT NULL,
        tags TEXT NOT NULL,
        note TEXT NOT NULL
    );
    CREATE TABLE reviews (
        row INTEGER PRIMARY KEY REFERENCES papers ON DELETE CASCADE,
        thread TEXT NOT NULL
    );
    CREATE TABLE etags (url TEXT PRIMARY KEY, etag TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID
    """,
    f"""
    CREATE TABLE imports (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        time TEXT NOT NULL,
        subject TEXT NOT NULL,
        outcome TEXT NOT NULL DEFAULT '',
        is_removal INTEGER NOT NULL,
        is_undone INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE journal (
        import INTEGER NOT NULL REFERENCES imports,
        row INTEGER NOT NULL,
        before TEXT,
        after TEXT,
        UNIQUE (import, row)
    );
    CREATE TABLE records (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        row INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
        import INTEGER,
        trust INTEGER NOT NULL,
        origin TEXT NOT NULL,
        body TEXT NOT NULL
    );
    CREATE INDEX records_by_row ON records (row, trust);
    CREATE INDEX records_edited ON records (row) WHERE trust = 90;
    CREATE TABLE keys (
        key TEXT NOT NULL UNIQUE COLLATE NOCASE,
        use INTEGER NOT NULL,
        row INTEGER REFERENCES papers ON DELETE SET NULL,
        removed_id TEXT
    );
    CREATE INDEX keys_by_row ON keys (row);
    CREATE INDEX keys_cited ON keys (row) WHERE use = 2;
    CREATE INDEX keys_reserved ON keys (removed_id) WHERE removed_id IS NOT NULL;

    INSERT INTO records (row, trust, origin, body)
    SELECT row, iif(instr(trust, '2'), 20, 10), 'format 1', json_patch('{{}}', json_object(
        'facts', json_object({_FACTS_BY_NAME}), 'trust', json_object({_TRUST_BY_NAME})
    )) FROM papers;
    INSERT INTO keys (key, use, row)
    SELECT key, iif(pinned > 100 AND pinned * 2 > everyone, 1, 2), row FROM (
        SELECT key, row, key_pinned, sum(key_pinned) OVER edition AS pinned,
            count(*) OVER edition AS everyone
        FROM papers WINDOW edition AS (PARTITION BY venue, year)
    ) WHERE key_pinned;
    INSERT OR IGNORE INTO keys (key, use, row) SELECT alias, 2, row FROM aliases WHERE kind = 6;
    DELETE FROM aliases WHERE kind = 6;
    UPDATE papers SET trust = json_patch('{{}}', json_object({_TRUST_BY_NAME}));
    DROP INDEX papers_pinned;
    ALTER TABLE papers DROP COLUMN key_pinned;
    ALTER TABLE marks ADD COLUMN bookmarked_at REAL NOT NULL DEFAULT 0;
    ALTER TABLE papers ADD COLUMN reference TEXT;
    ALTER TABLE papers ADD COLUMN talks TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE papers ADD COLUMN posters TEXT NOT NULL DEFAULT '[]';
    CREATE INDEX papers_scheduled ON papers (venue, year, talks, posters)
    WHERE talks != '[]' OR posters != '[]';
    DELETE FROM etags;
    ALTER TABLE papers ADD COLUMN translated_title TEXT;
    ALTER TABLE papers ADD COLUMN translated_abstract TEXT;
    ALTER TABLE papers ADD COLUMN translated_tldr TEXT
    """,
    # format_2.py then fills the new tables from the old, and drops those.
    """
    ALTER TABLE records RENAME TO old_records;
    ALTER TABLE keys RENAME TO old_keys;
    ALTER TABLE marks RENAME TO old_marks;
    ALTER TABLE reviews RENAME TO old_reviews;
    INSERT INTO meta VALUES ('clock', 0), ('device', lower(hex(randomblob(6))));
    CREATE TABLE causes (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        time INTEGER NOT NULL,
        kind TEXT NOT NULL,
        subject TEXT NOT NULL,
        outcome TEXT NOT NULL DEFAULT '',
        is_undone INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE changes (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        paper TEXT NOT NULL,
        field TEXT NOT NULL,
        value TEXT,
        record INTEGER,
        trust INTEGER,
        time INTEGER NOT NULL,
        device TEXT NOT NULL,
        cause INTEGER,
        row INTEGER NOT NULL,
        made_row INTEGER,
        parcel TEXT,
        first_number INTEGER,
        anchor_time INTEGER
    );
    CREATE INDEX changes_by_parcel ON changes (parcel) WHERE parcel IS NOT NULL;
    CREATE INDEX changes_by_row ON changes (row, trust);
    CREATE INDEX changes_by_record ON changes (record) WHERE record IS NOT NULL;
    CREATE INDEX changes_corrected ON changes (row) WHERE trust = 90;
    CREATE INDEX changes_of_pdfs ON changes (field) WHERE field GLOB 'pdf:*';
    CREATE TABLE pdf_places (path TEXT PRIMARY KEY, digest TEXT NOT NULL);
    CREATE INDEX pdf_places_by_digest ON pdf_places (digest);
    CREATE TABLE records (
        number INTEGER PRIMARY KEY,
        digest INTEGER NOT NULL UNIQUE,
        origin TEXT NOT NULL,
        body NOT NULL
    );
    CREATE INDEX records_of_inbox ON records (origin) WHERE origin = 'inbox';
    CREATE TABLE traces (
        row INTEGER NOT NULL,
        trace INTEGER NOT NULL,
        PRIMARY KEY (row, trace)
    ) WITHOUT ROWID;
    CREATE INDEX traces_by_trace ON traces (trace);
    CREATE TABLE keys (
        number INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE COLLATE NOCASE,
        use INTEGER NOT NULL,
        row INTEGER NOT NULL,
        removed_id TEXT NOT NULL,
        is_own INTEGER NOT NULL DEFAULT 1
    );
    CREATE TABLE key_clashes (row INTEGER, key TEXT COLLATE NOCASE, PRIMARY KEY (row, key));
    CREATE TABLE parcels (
        name TEXT PRIMARY KEY,
        version INTEGER NOT NULL,
        file TEXT,
        is_waiting INTEGER NOT NULL DEFAULT 0,
        body BLOB NOT NULL
    );
    CREATE INDEX parcels_by_file ON parcels (file);
    CREATE INDEX parcels_waiting ON parcels (name) WHERE is_waiting;
    CREATE TABLE parcel_files (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, trouble TEXT NOT NULL);
    CREATE TABLE unpacked (row INTEGER PRIMARY KEY);
    CREATE TABLE unplaced (parcel TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE INDEX keys_of_row ON keys (row);
    CREATE INDEX keys_filed ON keys (row) WHERE use >= 2;
    CREATE INDEX keys_of_removed ON keys (removed_id) WHERE removed_id != '';
    CREATE TABLE marks (row INTEGER PRIMARY KEY REFERENCES papers, marks TEXT NOT NULL);
    CREATE TABLE reviews (forum TEXT PRIMARY KEY, thread TEXT NOT NULL);
    ALTER TABLE papers RENAME COLUMN reference TO other_facts;
    CREATE INDEX papers_by_added ON papers (added)
    """,
    # The last five statements make the next launch look at its linked files anew, and the next
    # exchange rewrite the shared folder, which may hold paths and deleted notes.
    """
    ALTER TABLE causes ADD COLUMN wall_time INTEGER NOT NULL DEFAULT 0;
    UPDATE causes SET wall_time = min(time, strftime('%s') * 1000);
    CREATE TABLE written (
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        row INTEGER NOT NULL,
        paper TEXT NOT NULL,
        checksums TEXT NOT NULL,
        PRIMARY KEY (kind, name)
    ) WITHOUT ROWID;
    CREATE TABLE superseded (
        parcel TEXT NOT NULL,
        file TEXT NOT NULL,
        has_deleted_text INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (parcel, file)
    ) WITHOUT ROWID;
    DELETE FROM meta WHERE name GLOB 'bib:*';
    INSERT INTO meta SELECT 'unclaimed-links', json_group_array(key)
    FROM preferences, json_each(preferences.value) WHERE name IN ('bib_files', 'vaults');
    INSERT OR IGNORE INTO unpacked SELECT CAST(name AS INTEGER) FROM parcels WHERE file != '';
    INSERT INTO superseded SELECT DISTINCT '', file, 1 FROM parcels WHERE file != '';
    DELETE FROM parcel_files WHERE trouble != ''
    """,
]
