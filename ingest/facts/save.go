package facts

import (
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/message"
	"rocaudit/store"
	"rocaudit/store/model"
)

// OrNull stores a zero value as NULL.
func OrNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// NullUnless stores a count that is not known as NULL.
func NullUnless(known bool, count int64) any {
	if !known {
		return nil
	}
	return count
}

// Save stores a batch of new commits.
func Save(tx *store.Tx, batch *scan.Batch) error {
	return inOrder(tx, batch, saveCommits, saveParents, saveTrailers,
		savePaths, saveDiffs, saveMarks, saveBumps, saveDefaults, saveFiles)
}

// SaveMended replaces the files of commits that were diffed again.
func SaveMended(tx *store.Tx, batch *scan.Batch) error {
	for _, diff := range batch.Diffs {
		if err := tx.Exec(`DELETE FROM fact_diffs WHERE id = ?`, diff.ID); err != nil {
			return err
		}
	}
	for _, c := range batch.Commits {
		err := tx.Exec(`DELETE FROM fact_files WHERE commit_id = ?;
			UPDATE fact_commits SET patch = ?, subtree = ?, oversized = ?, undiffed = false WHERE id = ?`,
			c.ID, OrNull(c.Patch), OrNull(c.Subtree), c.Oversized, c.ID)
		if err != nil {
			return err
		}
	}
	return inOrder(tx, batch, savePaths, saveDiffs, saveMarks, saveBumps, saveDefaults, saveFiles)
}

func inOrder(tx *store.Tx, batch *scan.Batch, steps ...func(*store.Tx, *scan.Batch) error) error {
	for _, step := range steps {
		if err := step(tx, batch); err != nil {
			return err
		}
	}
	return nil
}

func saveCommits(tx *store.Tx, batch *scan.Batch) error {
	const columns = `id, sha, tree, is_merge, author_name, author_email, authored_at,
		committer_name, committer_email, committed_at, patch, subtree, oversized, undiffed, subject, message`
	err := tx.Insert("fact_commits", columns, func(add func(...any)) {
		for _, c := range batch.Commits {
			add(int64(c.ID), c.SHA, c.Tree[:], c.IsMerge(), c.Author.Name, c.Author.Email, OrNull(c.AuthoredAt),
				c.Committer.Name, c.Committer.Email, OrNull(c.CommittedAt),
				OrNull(int64(c.Patch)), OrNull(c.Subtree), c.Oversized, c.Undiffed, message.Subject(c.Text), c.Text)
		}
	})
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO message_search (docid, sha, message)
		SELECT id, sha, message FROM fact_commits WHERE id >= ?`, batch.Commits[0].ID)
}

func saveParents(tx *store.Tx, batch *scan.Batch) error {
	return tx.Insert("fact_parents", "commit_id, position, parent_id", func(add func(...any)) {
		for _, c := range batch.Commits {
			for position, parent := range c.Parents {
				add(int64(c.ID), int64(position), int64(parent))
			}
		}
	})
}

func saveTrailers(tx *store.Tx, batch *scan.Batch) error {
	return tx.Insert("fact_trailers", "commit_id, position, key, value", func(add func(...any)) {
		for _, c := range batch.Commits {
			for position, trailer := range message.Trailers(c.Text) {
				add(int64(c.ID), int64(position), trailer.Key, trailer.Value)
			}
		}
	})
}

func savePaths(tx *store.Tx, batch *scan.Batch) error {
	return tx.Insert("fact_paths", "id, path", func(add func(...any)) {
		for _, path := range batch.Paths {
			add(int64(path.ID), path.Name)
		}
	})
}

func saveDiffs(tx *store.Tx, batch *scan.Batch) error {
	blob := func(id model.OID) any {
		if id == (model.OID{}) {
			return nil
		}
		return id[:]
	}
	return tx.Insert("fact_diffs", "id, old_blob, new_blob, role, kind, added, deleted, patch", func(add func(...any)) {
		for _, d := range batch.Diffs {
			counted := d.Kind == history.Text || d.Kind == history.Submodule
			add(int64(d.ID), blob(d.Old), blob(d.New), int64(d.Role), string(d.Kind),
				NullUnless(counted, int64(d.Added)), NullUnless(counted, int64(d.Deleted)), int64(d.Patch))
		}
	})
}

func saveBumps(tx *store.Tx, batch *scan.Batch) error {
	return tx.Insert("fact_bumps", "diff_id, name, old_version, new_version", func(add func(...any)) {
		for _, d := range batch.Diffs {
			for _, bump := range d.Bumps {
				add(int64(d.ID), bump.Name, bump.From, bump.To)
			}
		}
	})
}

func saveFiles(tx *store.Tx, batch *scan.Batch) error {
	return tx.Insert("fact_files", "commit_id, path_id, old_path_id, diff_id", func(add func(...any)) {
		for _, c := range batch.Commits {
			for _, file := range c.Files {
				var oldPath any
				if file.OldPath != nil {
					oldPath = int64(file.OldPath.ID)
				}
				add(int64(c.ID), int64(file.Path.ID), oldPath, int64(file.Diff.ID))
			}
		}
	})
}
