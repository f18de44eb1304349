PRAGMA user_version = 1;
CREATE TABLE shelves (
    shelf TEXT, key TEXT, value BLOB NOT NULL, stored_at REAL NOT NULL, PRIMARY KEY (shelf, key)
);
CREATE TABLE journals (
    journal TEXT, key TEXT, number INTEGER, value BLOB NOT NULL, PRIMARY KEY (journal, key, number)
);
