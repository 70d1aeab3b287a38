package store

import "context"

// Owner is the configuration that a database was synced with. It has no Path if an earlier format did not say.
type Owner struct {
	Path    string // of the file, or of where it would stand if the defaults were in force
	Text    string // without credentials; empty for the defaults
	Mailmap string // the text of the file that it names
	IsLost  bool   // an earlier format had settings of its own, and no file has been given since
}

// Owner returns the configuration that the database belongs to, and the names of its repositories.
func (db *DB) Owner(ctx context.Context) (owner Owner, repos []string, err error) {
	rows, err := db.sql.QueryContext(ctx, `SELECT key, value FROM meta
		UNION ALL SELECT 'repo', name FROM fact_repos WHERE position IS NOT NULL AND synced_at IS NOT NULL`)
	if err != nil {
		return owner, nil, explain(db.path, err)
	}
	defer rows.Close()
	meta := map[string]string{}
	for rows.Next() {
		var key, value string
		if err := rows.Scan(&key, &value); err != nil {
			return owner, nil, err
		}
		if meta[key] = value; key == "repo" {
			repos = append(repos, value)
		}
	}
	owner = Owner{meta["config_path"], meta["config_text"], meta["config_mailmap"], meta["config_lost"] != ""}
	return owner, repos, explain(db.path, rows.Err())
}

// Claim has the next transaction that succeeds record an owner.
func (db *DB) Claim(owner Owner) {
	db.pending = append(db.pending, func(tx *Tx) error {
		return tx.Exec(`DELETE FROM meta WHERE key = 'config_lost';
			INSERT OR REPLACE INTO meta (key, value)
			VALUES ('config_path', ?), ('config_text', ?), ('config_mailmap', ?)`,
			owner.Path, owner.Text, owner.Mailmap)
	})
}
