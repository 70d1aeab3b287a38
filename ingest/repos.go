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
func (s *syncer) compareRefs(tx *store.Tx) (moved bool, err error) {
	for _, src := range s.sources {
		var head, name string
		var outdated bool
		var ref storedRef
		src.stored = map[string]storedRef{}
		err := tx.Get([]any{&src.id, &head, &outdated}, `SELECT id, head, outdated FROM fact_repos WHERE name = ?`, src.Name)
		if err != nil {
			return false, err
		}
		err = tx.Each([]any{&name, &ref.commit, &ref.sha, &ref.taggedAt}, func() { src.stored[name] = ref },
			`SELECT r.ref, c.id, c.sha, ifnull(r.tagged_at, 0) FROM fact_refs r JOIN fact_commits c ON c.id = r.commit_id WHERE r.repo_id = ?`, src.id)
		if err != nil {
			return false, err
		}
		src.moved = src.usable() && (outdated || head != src.head || len(src.refs) != len(src.stored) || slices.ContainsFunc(src.refs, func(r gitrepo.Ref) bool {
			return src.stored[r.Name].sha != r.Commit.String() || src.stored[r.Name].taggedAt != r.TaggedAt
		}))
		moved = moved || src.moved
	}
	return moved, nil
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
	mailmap := s.mailmap(src, current[src.head].commit)
	return tx.Exec(`UPDATE fact_repos SET head = ?, mailmap = ?, outdated = false WHERE id = ?`, src.head, mailmap, src.id)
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

// mailmap returns the .mailmap of a commit. As for git, one that cannot be read is none.
func (s *syncer) mailmap(src *source, commit history.ID) string {
	reader := gitrepo.NewReader(src.repo)
	entries, _ := reader.Entries(gitrepo.OID(s.history.Commits[commit].Tree))
	for _, entry := range entries {
		if entry.Name == ".mailmap" && !entry.IsTree {
			text, _ := reader.Blob(entry.ID)
			text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // decoders replace what they cannot read
			return strings.ToValidUTF8(string(text), "\uFFFD")
		}
	}
	return ""
}

func (s *syncer) saveOutcomes(tx *store.Tx) error {
	var errs []error
	for _, src := range s.sources {
		if src.Err != nil {
			errs = append(errs, tx.Exec(`UPDATE fact_repos SET error = ? WHERE id = ?`, src.Err.Error(), src.id))
		} else if !src.Skipped {
			errs = append(errs, tx.Exec(`UPDATE fact_repos SET error = NULL, synced_at = ?, source = ? WHERE id = ?`, s.Now.Unix(), src.path, src.id))
		}
	}
	return errors.Join(errs...)
}
