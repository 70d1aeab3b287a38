package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/component"
	"rocaudit/ingest/internal/facts"
	"rocaudit/ingest/internal/gitrepo"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/person"
	"rocaudit/ingest/internal/release"
	"rocaudit/store"
)

// IsStale reports whether a database's conclusions were drawn with other settings or by other rules.
func IsStale(ctx context.Context, db *store.DB, settings Settings) (stale bool, err error) {
	err = db.Transact(ctx, func(tx *store.Tx) (err error) {
		stale, err = isStale(tx, settings)
		return err
	})
	return stale, err
}

func isStale(tx *store.Tx, settings Settings) (bool, error) {
	var digest string
	err := tx.Get([]any{&digest}, `SELECT value FROM meta WHERE key = 'settings'`)
	return digest != settings.digest(), err
}

// Rebuild draws the conclusions again from the stored facts, with no fetch, and returns the new
// warnings. The list of repositories stays that of the last sync.
func Rebuild(ctx context.Context, db *store.DB, settings Settings) (warnings []string, err error) {
	rules, err := settings.compile()
	if err != nil {
		return nil, err
	}
	err = db.Transact(ctx, func(tx *store.Tx) error {
		h, err := facts.Load(tx, rules.parser)
		if err != nil {
			return err
		}
		repos, err := openStored(tx, nil)
		for _, repo := range repos {
			defer repo.Close()
		}
		if err == nil {
			warnings, err = conclude(tx, h, rules, repos)
		}
		return err
	})
	return warnings, err
}

// conclusions are all that follows from facts and settings.
type conclusions struct {
	*rules
	h          *history.History
	changes    *change.Changes
	layout     *component.Layout
	homes      [][]component.Home // by change
	categories []string           // by change
	releases   *release.Releases
	gaps       []release.Gap
	people     *person.Directory
}

// conclude replaces the conclusions, and returns the warnings that are new.
func conclude(tx *store.Tx, h *history.History, rules *rules, repos []*gitrepo.Repo) (warnings []string, err error) {
	if h.Repos, err = facts.LoadRepos(tx); err != nil {
		return nil, err
	}
	h.MarkReachable()
	h.ParseMessages(rules.parser)
	c := &conclusions{rules: rules, h: h}
	if err := c.draw(tx, facts.NewContents(tx, repos)); err != nil {
		return nil, err
	}
	if err := tx.Exec(`INSERT OR REPLACE INTO meta (key, value) VALUES ('settings', ?)`, rules.digest()); err != nil {
		return nil, err
	}
	return c.saveWarnings(tx)
}

// draw has three steps. In each, what is already known is written while the next thing is worked out.
func (c *conclusions) draw(tx *store.Tx, contents history.Contents) error {
	err := beside(func() { c.changes = change.Find(c.h, contents, c.Changes) }, func() error {
		c.layout = component.Place(c.h)
		return saveAll(tx, c.saveRefKinds, c.saveRepoCommits, c.saveComponents, c.savePlacements)
	})
	if err != nil {
		return err
	}
	c.homes = make([][]component.Home, len(c.h.Commits))
	for _, id := range c.changes.All {
		c.homes[id] = c.layout.Homes(c.changes.Copies[id])
	}
	input := release.Input{History: c.h, Contents: contents, Changes: c.changes, Layout: c.layout, Homes: c.homes, Names: c.names}
	err = beside(func() { c.releases = release.Find(input) }, func() (err error) {
		c.categories = c.categorize()
		if c.people, err = findPeople(tx, c); err != nil {
			return err
		}
		return saveAll(tx, c.saveCommits, c.saveTickets, c.saveLinks, c.saveRelations, c.savePulls, c.savePeople, c.saveCredits)
	})
	if err != nil {
		return err
	}
	err = beside(func() { c.gaps = c.releases.Gaps() }, func() error {
		return saveAll(tx, c.saveChanges, c.saveChangeComponents, c.saveImports, c.saveReleases)
	})
	return cmp.Or(err, c.saveGaps(tx))
}

func beside(think func(), write func() error) error {
	var thinking sync.WaitGroup
	defer thinking.Wait()
	thinking.Go(think)
	return write()
}

func saveAll(tx *store.Tx, saves ...func(*store.Tx) error) error {
	for _, save := range saves {
		if err := save(tx); err != nil {
			return err
		}
	}
	return nil
}

func (c *conclusions) saveWarnings(tx *store.Tx) (fresh []string, err error) {
	warnings := slices.Concat(c.unknownCounts(), c.layout.Warnings, c.changes.Warnings, c.people.Warnings)
	slices.Sort(warnings)
	warnings = slices.Compact(warnings)
	given, err := store.Column[string](tx, `SELECT warning FROM derived_warnings`)
	if err != nil {
		return nil, err
	}
	err = tx.Replace("derived_warnings", "warning", func(add func(...any)) {
		for _, warning := range warnings {
			add(warning)
		}
	})
	return slices.DeleteFunc(warnings, func(w string) bool { return slices.Contains(given, w) }), err
}

// unknownCounts gives one warning for each repository and each reason why lines could not be counted.
func (c *conclusions) unknownCounts() (warnings []string) {
	has := func(kind history.DiffKind) func(*history.Commit) bool {
		return func(commit *history.Commit) bool {
			return slices.ContainsFunc(commit.Files, func(f history.File) bool { return f.Diff.Kind == kind })
		}
	}
	for reason, applies := range map[string]func(*history.Commit) bool{
		"files that the repository lacks, as a partial clone does": has(history.Missing),
		"files too large to compare":                               has(history.Oversized),
		fmt.Sprintf("more than %d files", gitrepo.MaxFiles):        func(commit *history.Commit) bool { return commit.Oversized },
	} {
		counts := make([]int, len(c.h.Repos))
		for id := range c.h.Commits {
			if commit := &c.h.Commits[id]; applies(commit) {
				for place := range commit.Repos.All() {
					counts[place]++
				}
			}
		}
		for place, count := range counts {
			if count > 0 {
				warnings = append(warnings, fmt.Sprintf("%s: line counts are unknown for %d of its commits, which change %s", c.h.Repos[place].Name, count, reason))
			}
		}
	}
	return warnings
}
