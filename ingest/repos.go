package ingest

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rocaudit/ingest/internal/facts"
	"rocaudit/ingest/internal/gitrepo"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/scan"
	"rocaudit/store"
)

// saveConfiguredRepos reports whether the list changed. A repository that left it keeps its facts.
func saveConfiguredRepos(tx *store.Tx, repos []Repo) (changed bool, err error) {
	const list = `SELECT json_array(name, mainline, monorepo) FROM fact_repos WHERE position IS NOT NULL ORDER BY position`
	before, err := store.Column[string](tx, list)
	if err != nil {
		return false, err
	}
	if err := tx.Exec(`UPDATE fact_repos SET position = NULL`); err != nil {
		return false, err
	}
	for position, repo := range repos {
		err := tx.Exec(`INSERT INTO fact_repos (name, url, web_url, position, mainline, monorepo) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
			ON CONFLICT (name) DO UPDATE SET name = ?1, url = ?2, web_url = ?3, position = ?4, mainline = ?5, monorepo = ?6`,
			repo.Name, repo.Address(), facts.OrNull(repo.webURL()), position, strings.Join(repo.Mainline, "\n"), repo.Monorepo)
		if err != nil {
			return false, err
		}
	}
	after, err := store.Column[string](tx, list)
	return !slices.Equal(before, after), err
}

type storedRef struct {
	commit   history.ID
	sha      string
	taggedAt int64
}

// compareRefs reports whether any repository differs from what the last sync saw.
func (s *syncer) compareRefs(tx *store.Tx, reader *gitrepo.Reader) (moved bool, err error) {
	for _, src := range s.sources {
		var head string
		var outdated bool
		var mailmapLacks []byte
		err := tx.Get([]any{&src.id, &head, &outdated, &mailmapLacks},
			`SELECT id, head, outdated, mailmap_lacks FROM fact_repos WHERE name = ?`, src.Name)
		if err != nil {
			return false, err
		}
		if src.stored, err = loadRefs(tx, src.id); err != nil {
			return false, err
		}
		src.moved = src.usable() &&
			(outdated || head != src.head || src.refsDiffer() || facts.CanRead(reader, mailmapLacks))
		moved = moved || src.moved
	}
	return moved, nil
}

func loadRefs(tx *store.Tx, repo int64) (map[string]storedRef, error) {
	refs := map[string]storedRef{}
	var name string
	var ref storedRef
	err := tx.Each([]any{&name, &ref.commit, &ref.sha, &ref.taggedAt}, func() { refs[name] = ref }, `
		SELECT r.ref, c.id, c.sha, ifnull(r.tagged_at, 0)
		FROM fact_refs r JOIN fact_commits c ON c.id = r.commit_id WHERE r.repo_id = ?`, repo)
	return refs, err
}

func (s *source) refsDiffer() bool {
	return len(s.refs) != len(s.stored) || slices.ContainsFunc(s.refs, func(ref gitrepo.Ref) bool {
		stored := s.stored[ref.Name]
		return stored.sha != ref.Commit.String() || stored.taggedAt != ref.TaggedAt
	})
}

func (s *syncer) saveRefs(tx *store.Tx, src *source, scanner *scan.Scanner) error {
	current := map[string]storedRef{}
	for _, ref := range src.refs {
		current[ref.Name] = storedRef{scanner.ID(ref.Commit), ref.Commit.String(), ref.TaggedAt}
	}
	if err := tx.Exec(`DELETE FROM fact_refs WHERE repo_id = ?`, src.id); err != nil {
		return err
	}
	err := tx.Insert("fact_refs", "repo_id, ref, commit_id, tagged_at", func(add func(...any)) {
		for name, ref := range current {
			add(src.id, name, ref.commit, facts.OrNull(ref.taggedAt))
		}
	})
	if err != nil {
		return err
	}
	if err := s.saveRefEvents(tx, src, current); err != nil {
		return err
	}
	tree := s.history.Commits[current[src.head].commit].Tree
	mailmap, lacks := readMailmap(gitrepo.NewReader(s.repos...), gitrepo.OID(tree))
	return tx.Exec(`UPDATE fact_repos SET head = ?, mailmap = ?, mailmap_lacks = ?, outdated = false WHERE id = ?`,
		src.head, mailmap, lacks, src.id)
}

func (s *syncer) saveRefEvents(tx *store.Tx, src *source, current map[string]storedRef) error {
	names := slices.AppendSeq(slices.Collect(maps.Keys(current)), maps.Keys(src.stored))
	slices.Sort(names)
	src.Events = map[string]int{}
	return tx.Insert("fact_ref_events", "repo_id, ref, event, old_sha, new_sha, seen_at", func(add func(...any)) {
		for _, name := range slices.Compact(names) {
			if was, is := src.stored[name], current[name]; was.commit != is.commit {
				event := refEvent(s.history, history.Ref{Name: name, Commit: is.commit}, was.commit)
				src.Events[event]++
				add(src.id, name, event, facts.OrNull(was.sha), facts.OrNull(is.sha), s.Now.Unix())
			}
		}
	})
}

func refEvent(h *history.History, ref history.Ref, was history.ID) string {
	switch {
	case was == 0:
		return "appeared"
	case ref.Commit == 0:
		return "vanished"
	case ref.IsTag() || h.Precedes(was, ref.Commit):
		return "moved"
	}
	return "force-pushed"
}

// readMailmap returns the .mailmap in a tree, or else the id of the tree or the blob that could not be read.
func readMailmap(reader *gitrepo.Reader, tree gitrepo.OID) (mailmap string, lacks []byte) {
	entries, err := reader.Entries(tree)
	if err != nil {
		return "", tree[:]
	}
	for _, entry := range entries {
		if entry.Name != ".mailmap" || entry.IsTree {
			continue
		}
		text, err := reader.Blob(entry.ID)
		if err != nil && !errors.Is(err, gitrepo.ErrTooLarge) {
			return "", entry.ID[:]
		}
		text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // decoders replace what they cannot read
		return strings.ToValidUTF8(string(text), "\uFFFD"), nil
	}
	return "", nil
}

func (s *syncer) saveOutcomes(tx *store.Tx) error {
	const failed = `UPDATE fact_repos SET error = ? WHERE id = ?`
	const synced = `UPDATE fact_repos SET error = NULL, synced_at = ?, source = ? WHERE id = ?`
	var errs []error
	for _, src := range s.sources {
		if src.Err != nil {
			errs = append(errs, tx.Exec(failed, src.Err.Error(), src.id))
		} else if !src.Skipped {
			errs = append(errs, tx.Exec(synced, s.Now.Unix(), src.path, src.id))
		}
	}
	return errors.Join(errs...)
}
