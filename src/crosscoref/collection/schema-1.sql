-- Format 1, which never changes. docs/reference/collections.md describes the public tables.
-- AUTOINCREMENT keeps a number from being used twice.

CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE stories (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    title TEXT
);

CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    story INTEGER NOT NULL REFERENCES stories,
    date TEXT,
    original INTEGER REFERENCES documents DEFERRABLE INITIALLY DEFERRED,
    borrowed INTEGER NOT NULL,  -- a copy that took its original's mentions
    encoded INTEGER NOT NULL DEFAULT 0,  -- its chains are stored
    given_group TEXT,
    given_mentions TEXT NOT NULL,  -- JSON
    fields TEXT NOT NULL,  -- JSON
    text TEXT NOT NULL
);
CREATE INDEX documents_by_story ON documents (story, borrowed);
CREATE INDEX documents_by_original ON documents (original);

CREATE TABLE clusters (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT AS (iif(kind = 'event', 'v', 'e') || number),
    kind TEXT NOT NULL,
    label TEXT,  -- NULL until it has mentions, and so until anyone can have seen its id
    type TEXT,
    link REAL
);

CREATE TABLE former_ids (
    id TEXT PRIMARY KEY,
    cluster INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX former_ids_by_cluster ON former_ids (cluster);

-- What the scorer made within one story. Names and corrections gather parts into clusters.
CREATE TABLE parts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    cluster INTEGER NOT NULL REFERENCES clusters,
    story INTEGER NOT NULL REFERENCES stories,
    profile TEXT  -- JSON
);
CREATE INDEX parts_by_cluster ON parts (cluster);
CREATE INDEX parts_by_story ON parts (story);

CREATE TABLE spans (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    number INTEGER NOT NULL,  -- within its document
    part INTEGER NOT NULL REFERENCES parts,
    chain INTEGER NOT NULL,  -- within its document and kind, as in `chains`
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    kind TEXT NOT NULL,
    score REAL,
    link REAL,
    text TEXT NOT NULL,
    wording TEXT NOT NULL,  -- as a label would have it
    rank INTEGER NOT NULL,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    date TEXT NOT NULL,
    status TEXT NOT NULL,
    arg0 INTEGER,  -- these four: the number of the span that fills the role
    arg1 INTEGER,
    location INTEGER,
    time INTEGER,
    PRIMARY KEY (document, number)
) WITHOUT ROWID;
CREATE INDEX spans_by_part ON spans (part);

CREATE VIEW mentions AS
SELECT d.id AS document, s.start, s.end, s.text, s.kind, c.id AS cluster, c.label,
    stories.id AS story, s.score, nullif(s.date, '') AS date, nullif(s.status, '') AS status
FROM spans s
JOIN documents d ON d.number = s.document
JOIN stories ON stories.number = d.story
JOIN parts p ON p.number = s.part
JOIN clusters c ON c.number = p.cluster;

-- The scorer's table of a document's chains: all that it needs to compare them with later ones.
CREATE TABLE chains (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    kind TEXT NOT NULL,
    layout INTEGER NOT NULL,  -- a hash of its columns' names
    data BLOB NOT NULL,
    PRIMARY KEY (document, kind)
);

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
    part INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE,
    PRIMARY KEY (word, part)
) WITHOUT ROWID;
CREATE INDEX words_by_part ON words (part);

-- Corrections. They hold hashes of wordings and names, since they outlive removed documents.
CREATE TABLE rivals (  -- clusters that a split parted, in both orders
    cluster INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE,
    rival INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE,
    PRIMARY KEY (cluster, rival)
) WITHOUT ROWID;

CREATE TABLE claims (  -- the wordings that a cluster takes from its rivals
    cluster INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE,
    key INTEGER NOT NULL,
    PRIMARY KEY (cluster, key)
) WITHOUT ROWID;
CREATE INDEX claims_by_key ON claims (key);

CREATE TABLE pins (  -- the names that a merge gave to a cluster
    key INTEGER PRIMARY KEY,
    cluster INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE
);
