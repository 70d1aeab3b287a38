-- The graph and the summaries of a block of commits, in a form that loads fast: see ingest/facts/graph.go.
CREATE TABLE meta_graph (
    first_id INTEGER PRIMARY KEY,
    last_id  INTEGER NOT NULL,
    data     BLOB NOT NULL
);
CREATE TRIGGER meta_graph_outdated AFTER UPDATE ON fact_commits BEGIN
    DELETE FROM meta_graph WHERE new.id BETWEEN first_id AND last_id;
END;
