"""The index's tables. Triggers keep the terms and vectors in step with the passages."""

FORMAT = 5  # raise it when the tables or the encoder change: the index is then built again

TABLES = (
    "CREATE TABLE notes (file BLOB PRIMARY KEY, mtime INTEGER, size INTEGER, passages INTEGER) WITHOUT ROWID",
    "CREATE TABLE parts (id INTEGER PRIMARY KEY, file BLOB, digest BLOB, shift INTEGER)",
    "CREATE INDEX parts_by_file ON parts (file)",
    """CREATE TABLE passages (id INTEGER PRIMARY KEY AUTOINCREMENT, file BLOB, location TEXT, line INTEGER, raw TEXT,
       text TEXT, context TEXT, day INTEGER, terms TEXT, turn INTEGER, speaker TEXT, listener TEXT, prompt TEXT,
       part INTEGER)""",
    "CREATE INDEX passages_by_part ON passages (part)",
    "CREATE INDEX passages_by_file ON passages (file, turn)",
    "CREATE INDEX passages_by_speaker ON passages (speaker) WHERE speaker IS NOT NULL",
    """CREATE VIRTUAL TABLE words USING fts5 (terms, content=passages, content_rowid=id, detail=none, columnsize=0,
       tokenize="ascii tokenchars '#+'")""",
    "CREATE TABLE reading AS SELECT 0 AS version",
    "CREATE TABLE waiting (id INTEGER PRIMARY KEY)",
    "CREATE TABLE vectors (id INTEGER PRIMARY KEY, vector BLOB)",
    "CREATE TABLE signs (serial INTEGER PRIMARY KEY AUTOINCREMENT, id INTEGER UNIQUE, signs BLOB)",
    """CREATE TRIGGER added AFTER INSERT ON passages BEGIN
       INSERT INTO words (rowid, terms) VALUES (new.id, new.terms); INSERT INTO waiting VALUES (new.id); END""",
    """CREATE TRIGGER reread AFTER UPDATE OF terms ON passages WHEN old.terms != new.terms BEGIN
       INSERT INTO words (words, rowid, terms) VALUES ('delete', old.id, old.terms);
       INSERT INTO words (rowid, terms) VALUES (new.id, new.terms); END""",
    """CREATE TRIGGER removed AFTER DELETE ON passages BEGIN
       INSERT INTO words (words, rowid, terms) VALUES ('delete', old.id, old.terms);
       DELETE FROM waiting WHERE id = old.id; DELETE FROM vectors WHERE id = old.id;
       DELETE FROM signs WHERE id = old.id; END""",
)
