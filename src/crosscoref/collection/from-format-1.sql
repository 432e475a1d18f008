-- Gives a collection of format 1 the tables and columns of format 2.

ALTER TABLE documents ADD COLUMN origin TEXT;
ALTER TABLE documents ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN strand INTEGER;
UPDATE documents SET strand = story;
ALTER TABLE spans ADD COLUMN occasion TEXT NOT NULL DEFAULT '';
ALTER TABLE spans ADD COLUMN more TEXT NOT NULL DEFAULT '[]';
ALTER TABLE spans ADD COLUMN known TEXT;
ALTER TABLE parts ADD COLUMN known TEXT;
ALTER TABLE clusters ADD COLUMN known_id TEXT;
CREATE TABLE heirs (what, gone, kept, id);
CREATE TABLE cues (key, cluster);
CREATE TABLE history (number, made, action, what, subject, label, record);
CREATE TABLE known (id, name, aliases, type);
CREATE TABLE quotes (document, development, start, end, about, shown);
