-- Format 3. docs/reference/collections.md describes the tables that people may query.
-- AUTOINCREMENT keeps a number from being used twice.

CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE known (id TEXT PRIMARY KEY, name TEXT, aliases TEXT, type TEXT) WITHOUT ROWID;

CREATE TABLE stories (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, title TEXT);

CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    story INTEGER REFERENCES stories,  -- NULL only while it is being added
    strand INTEGER,  -- the story that it was put in, which may since have joined another
    date TEXT,
    original INTEGER REFERENCES documents DEFERRABLE INITIALLY DEFERRED,
    borrowed INTEGER NOT NULL DEFAULT 0,  -- a copy that has its original's mentions
    unread INTEGER NOT NULL DEFAULT 1,  -- it has yet to be placed and read, or to be so again
    origin TEXT,  -- what it came as, as incoming.py describes
    marks TEXT NOT NULL DEFAULT '{}',  -- JSON: the `furniture` and `opinion` that we found
    given_group TEXT,
    given_mentions TEXT NOT NULL,  -- JSON
    fields TEXT NOT NULL,  -- JSON: the user's
    text TEXT NOT NULL
);
CREATE INDEX documents_by_story ON documents (story, borrowed);
CREATE INDEX documents_by_strand ON documents (strand);
CREATE INDEX documents_by_original ON documents (original) WHERE original NOTNULL;
CREATE INDEX documents_by_origin ON documents (origin);
CREATE INDEX documents_unread ON documents (number) WHERE unread;

CREATE TABLE clusters (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT AS (iif(kind = 'event', 'v', 'e') || number),
    kind TEXT NOT NULL,
    label TEXT,  -- NULL until it has mentions, and so until anyone can have seen its id
    type TEXT,
    link REAL,
    known_id TEXT
);
CREATE INDEX clusters_by_entry ON clusters (known_id) WHERE known_id NOTNULL;

CREATE TABLE heirs (  -- what each cluster or story became when it joined another
    what TEXT NOT NULL,  -- 'clusters' or 'stories'
    gone INTEGER NOT NULL,
    kept INTEGER NOT NULL,
    id TEXT,  -- the one that is gone, if it still finds its heir
    PRIMARY KEY (what, gone)
) WITHOUT ROWID;

-- These three hold each document's `Reading`. A row of `spans` is a `Found`.
CREATE TABLE spans (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    number INTEGER NOT NULL,
    cluster INTEGER NOT NULL REFERENCES clusters,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    kind TEXT NOT NULL,
    score REAL,
    text TEXT NOT NULL,
    wording TEXT NOT NULL,
    is_pronoun INTEGER NOT NULL,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    date TEXT NOT NULL,
    status TEXT NOT NULL,
    occasion TEXT NOT NULL,
    chain INTEGER NOT NULL,
    link REAL,
    entry TEXT,
    roles TEXT NOT NULL,  -- JSON
    PRIMARY KEY (document, number)
) WITHOUT ROWID;
CREATE INDEX spans_by_cluster ON spans (cluster, entry DESC);

CREATE TABLE chains (  -- a document has no row if other weights read it
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    tables BLOB NOT NULL
);

CREATE TABLE sentences (
    story INTEGER NOT NULL REFERENCES stories ON DELETE CASCADE,
    key INTEGER NOT NULL,  -- a hash of the sentence
    vector BLOB NOT NULL,
    PRIMARY KEY (story, key)
);

CREATE TABLE quotes (  -- each document's sentence for a development
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    development TEXT NOT NULL,  -- its id. The setting 'developments' counts those given out
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    about TEXT,  -- JSON, with the quotation alone: dates, events and score
    shown INTEGER NOT NULL,  -- 0 while others outweigh it
    PRIMARY KEY (document, development)
) WITHOUT ROWID;
CREATE INDEX quotes_by_development ON quotes (development);

-- Three indexes: to a new document's original and story, to like names, and for `find`.
CREATE TABLE keys (
    key INTEGER NOT NULL,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    PRIMARY KEY (key, document)
) WITHOUT ROWID;
CREATE INDEX keys_by_document ON keys (document);

CREATE TABLE names (
    key TEXT NOT NULL,
    cluster INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    PRIMARY KEY (key, cluster, name)
) WITHOUT ROWID;
CREATE INDEX names_by_cluster ON names (cluster);

CREATE TABLE words (
    word TEXT NOT NULL,
    cluster INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE,
    PRIMARY KEY (word, cluster)
) WITHOUT ROWID;
CREATE INDEX words_by_cluster ON words (cluster);

-- Corrections outlive removed documents, so these two hold hashes of what a document says.
CREATE TABLE history (
    number INTEGER PRIMARY KEY,
    made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    action TEXT NOT NULL,
    what TEXT NOT NULL,  -- 'clusters', 'stories' or 'developments'
    subject INTEGER NOT NULL,  -- what came of it
    label TEXT,  -- the user's own words, for as long as the subject lasts
    record TEXT NOT NULL  -- JSON: what is needed to list it and to undo it
);

CREATE TABLE rules (  -- in their order, as rules.py describes
    number INTEGER PRIMARY KEY,
    correction INTEGER REFERENCES history ON DELETE CASCADE,  -- NULL if format 1 made it
    kind TEXT NOT NULL,
    cluster INTEGER NOT NULL,  -- its number at the time
    key INTEGER NOT NULL
);

CREATE VIEW mentions AS
SELECT d.id AS document, s.start, s.end, s.text, s.kind, c.id AS cluster, c.label,
    stories.id AS story, s.score, nullif(s.date, '') AS date, nullif(s.status, '') AS status
FROM spans s
JOIN documents d ON d.number = s.document
JOIN stories ON stories.number = d.story
JOIN clusters c ON c.number = s.cluster;

CREATE VIEW former_ids AS
WITH RECURSIVE line (id, cluster) AS (
    SELECT id, kept FROM heirs WHERE what = 'clusters' AND id NOTNULL
    UNION ALL
    SELECT line.id, kept FROM line JOIN heirs h ON what = 'clusters' AND gone = cluster
    WHERE h.id NOTNULL
)
SELECT * FROM line WHERE cluster IN (SELECT number FROM clusters);
