package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/derive/refold"
	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Track adds some commits to the refs of their components, on top of conclusions that are up to date. The commits'
// indexes follow the stored ones, so what the other refs hold stays as it is stored.
func Track(
	tx *store.Tx, h *history.History, rules Rules, repos []*git.Repo, commits []model.AskedCommit, withFiles bool,
) error {
	asked, err := saveAsked(tx, commits)
	if err := cmp.Or(err, prepare(tx, h)); err != nil {
		return err
	}
	k, w := &known{rules, tx, h, facts.NewContents(tx, repos)}, newWriter(tx, false)
	return cmp.Or(k.track(w, asked, withFiles), w.wait(), h.Err(), k.contents.Err())
}

// saveAsked returns those of earlier calls too.
func saveAsked(tx *store.Tx, commits []model.AskedCommit) ([]model.AskedCommit, error) {
	for _, c := range commits {
		err := tx.Exec(`INSERT OR IGNORE INTO meta_asked_commits (component, repo_id, commit_id) VALUES (?, ?, ?)`,
			c.Component, c.Repo, c.Commit)
		if err != nil {
			return nil, err
		}
	}
	return store.Select(tx, func(c *model.AskedCommit) []any { return []any{&c.Component, &c.Repo, &c.Commit} },
		`SELECT component, repo_id, commit_id FROM meta_asked_commits`)
}

func (k *known) track(w *writer, asked []model.AskedCommit, withFiles bool) error {
	g := k.newGraph()
	pins, err := g.followPins()
	if err != nil {
		return err
	}
	f, err := g.loadFolded()
	if err != nil {
		return err
	}
	d := &described{folded: f, extra: pins.Releases}
	for _, c := range asked {
		if ref := g.askedRef(c); !slices.Contains(d.extra, ref) {
			d.extra = append(d.extra, ref)
		}
	}
	for _, each := range g.layout.Components {
		if !slices.ContainsFunc(asked, func(c model.AskedCommit) bool { return c.Component == each.Name }) {
			w.kept = append(w.kept, each.Name)
		}
	}
	if err := d.describeChanges(w.kept); err != nil {
		return err
	}
	r := d.follow()
	r.addCommits(w)
	if r.findForks(w); !withFiles {
		return nil
	}
	r.findNotes(w)
	return r.findInterfaces(w)
}

// addCommits stores what the commits hold. A commit counts as a release branch, so its work in progress counts too.
func (r *followed) addCommits(w *writer) {
	r.stored = map[*component.Component]int{}
	for _, each := range r.releases.Components {
		r.stored[each.Component] = len(each.Refs)
		if first, isAsked := each.Refs.OfKind(model.Commit).First(); isAsked {
			r.stored[each.Component] = first
		}
		var delivered []change.ID
		for id, status := range each.Statuses {
			if status.Stage == release.ReleaseOnly {
				delivered = append(delivered, id)
			}
		}
		w.do(func() error {
			return r.tx.Exec(`UPDATE derived_change_components SET stage = ?
				WHERE component = ? AND change IN (SELECT value FROM json_each(?))`,
				model.ReleaseOnly, each.Name, store.JSONList(delivered))
		})
	}
	r.saveRefs(w)
}

// loadFolded takes the changes as the last sync left them.
func (g *graph) loadFolded() (*folded, error) {
	earlier, _, err := g.loadEarlier()
	if err != nil {
		return nil, err
	}
	f := &folded{graph: g}
	if f.changes, err = refold.Run(g.foldingInput(), earlier); err != nil {
		return nil, err
	}
	// These include the squashes that only pull requests show.
	f.changes.Contains, err = g.loadPairs(`SELECT change, contained FROM derived_squashes`)
	return f, err
}

// askedRef names a commit by its SHA, since refs of one name count as one.
func (g *graph) askedRef(asked model.AskedCommit) tracked.Ref {
	const digits = 12
	c := g.h.Nodes[asked.Commit]
	return tracked.Ref{
		Kind: model.Commit, Name: c.SHA[:digits], SortKey: tracked.Version("").SortKey(), Commit: c.ID,
		Repo:        slices.IndexFunc(g.h.Repos, func(repo history.Repo) bool { return repo.ID == asked.Repo }),
		CommittedAt: c.CommittedAt, DatedAt: c.CommittedAt,
	}
}
