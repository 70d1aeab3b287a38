package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/pins"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// saveConfiguredRepos reports whether the list changed. A repository that left it keeps its facts.
func saveConfiguredRepos(tx *store.Tx, repos []Repo) (changed bool, err error) {
	const list = `SELECT json_array(name, mainline, monorepo, upstream, pull_heads, part_of, pins_only)
		FROM fact_repos WHERE position IS NOT NULL ORDER BY position`
	before, err := store.Column[string](tx, list)
	if err != nil {
		return false, err
	}
	if err := tx.Exec(`UPDATE fact_repos SET position = NULL`); err != nil {
		return false, err
	}
	for position, repo := range repos {
		if err := saveConfiguredRepo(tx, position, repo); err != nil {
			return false, err
		}
	}
	after, err := store.Column[string](tx, list)
	return !slices.Equal(before, after), err
}

// saveConfiguredRepo takes over the row of any spelling of the name.
func saveConfiguredRepo(tx *store.Tx, position int, repo Repo) error {
	names, err := store.Column[string](tx, `SELECT name FROM fact_repos ORDER BY name <> ?, id DESC`, repo.Name)
	if i := slices.IndexFunc(names, func(name string) bool { return model.SameName(name, repo.Name) }); i >= 0 {
		err = tx.Exec(`UPDATE fact_repos SET name = ? WHERE name = ?`, repo.Name, names[i])
	}
	if err != nil {
		return err
	}
	// Another mainline has another list of projects, which is then to be read.
	err = tx.Exec(`
		INSERT INTO fact_repos (name, url, web_url, position, mainline, monorepo, pull_heads, part_of, pins_only)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
		ON CONFLICT (name) DO UPDATE SET url = ?2, web_url = ?3, position = ?4, mainline = ?5, monorepo = ?6,
			pull_heads = ?7, part_of = ?8, pins_only = ?9, outdated = outdated OR mainline <> ?5 OR pins_only <> ?9`,
		repo.Name, repo.Address(), facts.OrNull(repo.webURL()), position, strings.Join(repo.Mainline, "\n"),
		repo.Monorepo, repo.wantsPullHeads(), facts.OrNull(repo.PartOf), repo.PinsOnly)
	return cmp.Or(err, forgetUpstream(tx, repo))
}

type storedRef struct {
	commit   history.ID
	sha      string
	taggedAt int64
}

// compare finds out whether a source differs from what the last sync saw.
func (s *source) compare(tx *store.Tx, reader *git.Reader) (err error) {
	if s.fork != nil {
		return s.compareUpstream(tx)
	}
	var head string
	var outdated bool
	var mailmapLacks, projectsLacks, ignoredLacks []byte
	var pullHeads int64
	into := []any{&s.id, &head, &outdated, &mailmapLacks, &projectsLacks, &ignoredLacks, &pullHeads, &s.wasNarrow}
	err = tx.Get(into, `
		SELECT id, head, outdated, mailmap_lacks, projects_lacks, ignored_revs_lacks, pull_heads_digest,
			ifnull(partial, '')
		FROM fact_repos WHERE name = ?`, s.Name)
	if err != nil || !s.usable() {
		return err
	}
	if s.PinsOnly {
		s.moved, err = pins.RefsMoved(tx, s.id, s.refs, s.head)
		s.moved = s.moved || outdated
		return err
	}
	s.stored, err = loadRefs(tx, s.id)
	narrow, _ := s.repo.Narrowness()
	refsMoved := head != s.head || s.refsDiffer() || pullHeads != s.pullHeadsDigest()
	filesBack := slices.ContainsFunc([][]byte{mailmapLacks, projectsLacks, ignoredLacks},
		func(lacks []byte) bool { return facts.CanRead(reader, lacks) })
	s.moved = outdated || refsMoved || filesBack || narrow != s.wasNarrow
	return err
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
	return len(s.refs) != len(s.stored) || slices.ContainsFunc(s.refs, func(ref git.Ref) bool {
		stored := s.stored[ref.Name]
		return stored.sha != ref.Commit.String() || stored.taggedAt != ref.TaggedAt
	})
}

func (s *syncer) saveRefs(ctx context.Context, tx *store.Tx, src *source, scanner *scan.Scanner) error {
	switch {
	case src.fork != nil:
		return saveUpstreamRefs(tx, src, scanner)
	case src.PinsOnly:
		if err := s.savePins(ctx, tx, src, nil); err != nil || src.Err != nil {
			return err
		}
		return tx.Exec(`DELETE FROM fact_refs WHERE repo_id = ?;
			UPDATE fact_repos SET outdated = false WHERE id = ?`, src.id, src.id)
	}
	current := map[string]storedRef{}
	var tips []history.ID
	for _, ref := range src.refs {
		tips = append(tips, scanner.ID(ref.Commit))
		current[ref.Name] = storedRef{tips[len(tips)-1], ref.Commit.String(), ref.TaggedAt}
	}
	narrow, _ := src.repo.Narrowness()
	s.mustRebuild = s.mustRebuild || narrow != src.wasNarrow
	err := tx.Exec(`DELETE FROM fact_refs WHERE repo_id = ?;
		UPDATE fact_repos SET partial = ? WHERE id = ?`, src.id, facts.OrNull(narrow), src.id)
	if err != nil {
		return err
	}
	err = tx.Insert("fact_refs", "repo_id, ref, commit_id, tagged_at", func(add func(...any)) {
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
	return cmp.Or(s.saveSettingsFiles(tx, src, current), s.savePins(ctx, tx, src, tips))
}

// saveSettingsFiles stores the files in which a repository speaks of itself: of its people and its projects.
func (s *syncer) saveSettingsFiles(tx *store.Tx, src *source, current map[string]storedRef) error {
	repo := history.Repo{Mainline: src.config.Mainline, Head: src.head}
	for _, ref := range src.refs {
		repo.Refs = append(repo.Refs, history.Ref{Name: ref.Name, Commit: current[ref.Name].commit})
	}
	var mainline history.ID
	if mainlines := component.Mainlines(s.history, repo); len(mainlines) > 0 {
		mainline = mainlines[len(mainlines)-1].Commit
	}
	reader, head := git.NewReader(s.repos...), cmp.Or(current[src.head].commit, mainline)
	mailmap, mailmapLacks := readText(reader, s.history.Commit(head).Tree, ".mailmap")
	projects, projectsLacks := readText(reader, s.history.Commit(mainline).Tree, component.ProjectsFile)
	if err := saveIgnoredRevs(tx, reader, src.id, s.history.Commit(head).Tree); err != nil {
		return err
	}
	return tx.Exec(`UPDATE fact_repos
		SET head = ?, mailmap = ?, mailmap_lacks = ?, projects = ?, projects_lacks = ?, outdated = false WHERE id = ?`,
		src.head, mailmap, mailmapLacks, projects, projectsLacks, src.id)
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

// readText returns a file of a tree, or else the id of the tree or the blob that could not be read.
func readText(reader *git.Reader, tree model.OID, path string) (text string, lacks []byte) {
	id := tree
	names := strings.Split(path, "/")
	for depth, name := range names {
		entries, err := reader.Entries(id)
		if err != nil {
			return "", id[:]
		}
		i := slices.IndexFunc(entries, func(e git.Entry) bool { return e.Name == name })
		if isFolder := depth < len(names)-1; i < 0 || entries[i].IsTree != isFolder {
			return "", nil
		}
		id = entries[i].ID
	}
	data, err := reader.Blob(id)
	if err != nil && !errors.Is(err, git.ErrTooLarge) {
		return "", id[:]
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // decoders replace what they cannot read
	return strings.ToValidUTF8(string(data), "\uFFFD"), nil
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
			if narrow, cure := src.repo.Narrowness(); narrow != "" {
				s.warn(fmt.Sprintf("%s: its clone %s, so what was released is unknown; run %s there",
					src.Name, narrow, cure))
			}
		}
	}
	return errors.Join(errs...)
}
