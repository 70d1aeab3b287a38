package main

import (
	"context"
	"fmt"
	"io"
	"regexp"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest"
	"rocaudit/store"
)

// The pairs that one Change-Id makes copies. Mirrors are left out, since their markers would find them anyway.
const knownCopies = `
	SELECT a.sha, b.sha FROM commits a JOIN commits b ON a.change_id = b.change_id AND a.sha < b.sha
	WHERE a.change_key = b.change_key
		AND NOT EXISTS (SELECT 1 FROM links WHERE rule = 'mirror' AND sha IN (a.sha, b.sha))`

var changeIDLine = regexp.MustCompile(`(?im)^\s*Change-Id:.*$`)

// measureCopies erases every Change-Id, derives the conclusions again, and counts the copies that are still found.
func measureCopies(ctx context.Context, out io.Writer, scratch, folder string) error {
	db, err := synced(ctx, scratch, folder)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	copies, err := selectLabelled(ctx, db, knownCopies)
	if err != nil {
		return err
	}
	before, err := changeKeys(ctx, db)
	if err != nil {
		return err
	}
	if err := eraseChangeIDs(ctx, db); err != nil {
		return err
	}
	after, err := changeKeys(ctx, db)
	if err != nil {
		return err
	}
	found, wronglyJoined := 0, 0
	for _, pair := range copies {
		if after[pair.sha] == after[pair.label] {
			found++
		}
	}
	for sha, key := range after {
		if before[sha] != before[key] {
			wronglyJoined++
		}
	}
	fmt.Fprintf(out, "%d of %d pairs of copies are found with no Change-Id: %s\n", found, len(copies),
		percent(found, len(copies)))
	fmt.Fprintf(out, "%d commits join a change that they are no copy of with Change-Ids\n", wronglyJoined)
	return nil
}

func changeKeys(ctx context.Context, db *store.DB) (map[string]string, error) {
	rows, err := selectLabelled(ctx, db, `SELECT sha, change_key FROM commits WHERE change_key IS NOT NULL`)
	keys := map[string]string{}
	for _, row := range rows {
		keys[row.sha] = row.label
	}
	return keys, err
}

func eraseChangeIDs(ctx context.Context, db *store.DB) error {
	messages, err := selectLabelled(ctx, db, `SELECT sha, message FROM commits WHERE message LIKE '%Change-Id:%'`)
	if err != nil {
		return err
	}
	err = db.Transact(ctx, func(tx *store.Tx) error {
		for _, m := range messages {
			erased := changeIDLine.ReplaceAllString(m.label, "")
			if err := tx.Exec(`UPDATE fact_commits SET message = ? WHERE sha = ?`, erased, m.sha); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		_, err = ingest.Rebuild(ctx, db, config.Default().Settings)
	}
	return err
}
