-- Fills the tables of format 3 from those of format 2, whose names now begin with old_.
-- The chains are left behind, so a document is read again when it is next compared.

INSERT INTO settings SELECT * FROM old_settings WHERE name NOT IN ('ranker', 'linked');
INSERT INTO known SELECT * FROM old_known;
INSERT INTO stories SELECT * FROM old_stories;

INSERT INTO documents
SELECT number, id, story, strand, date, original, borrowed, unread, origin, '{}',
    given_group, given_mentions, fields, text
FROM old_documents;

-- A document that waits to be read has no copies.
UPDATE documents SET original = NULL, borrowed = 0, unread = 1
WHERE original IN (SELECT number FROM documents WHERE unread);

INSERT INTO clusters (number, kind, label, type, known_id)
SELECT number, kind, label, replace(type, 'organisation', 'organization'), known_id
FROM old_clusters;

DELETE FROM sqlite_sequence WHERE name NOT GLOB 'old_*';
INSERT INTO sqlite_sequence
SELECT substr(name, 5), seq FROM sqlite_sequence
WHERE name IN ('old_stories', 'old_documents', 'old_clusters');

INSERT INTO heirs SELECT * FROM old_heirs;
INSERT INTO heirs SELECT 'clusters', CAST(substr(id, 2) AS INTEGER), cluster, id FROM old_former_ids
WHERE true ON CONFLICT (what, gone) DO UPDATE SET id = excluded.id;

-- A model without a linker stored its names in lower case, and without their full stops.
UPDATE old_spans SET name = iif(
    instr(lower(text), name), substr(text, instr(lower(text), name), length(name)), text
) WHERE name != '' AND NOT (SELECT value FROM old_settings WHERE name = 'linked');

-- A part was a cluster as far as one story had it.
INSERT INTO spans
SELECT document, s.number, p.cluster, start, end, kind, score, text, wording, rank = 0, name,
    replace(type, 'organisation', 'organization'), date, status, occasion, chain, link,
    iif(s.known NOTNULL OR (p.known = '' AND name != ''), p.known, NULL),
    roles(arg0, arg1, location, time, more)
FROM old_spans s JOIN old_parts p ON p.number = s.part;

UPDATE clusters SET link = 0.9 WHERE 1 < (
    SELECT count(*) FROM spans JOIN documents d ON d.number = document
    WHERE cluster = clusters.number AND NOT borrowed
);

INSERT INTO quotes SELECT * FROM old_quotes;
INSERT INTO keys
SELECT key, document FROM old_keys JOIN documents ON number = document WHERE original ISNULL;
INSERT INTO names
SELECT key, cluster, name, replace(type, 'organisation', 'organization') FROM old_names;
INSERT INTO words SELECT DISTINCT word, cluster FROM old_words JOIN old_parts ON number = part;
INSERT INTO history SELECT * FROM old_history;

-- Without this, dropping the table would search all of it for each row's copies.
CREATE INDEX old_copies ON old_documents (original);
