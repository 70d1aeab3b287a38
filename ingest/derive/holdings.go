package derive

import (
	"rocaudit/ingest/facts"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

func (r *followed) saveTrackedRefs(w *writer) {
	const columns = `component, position, kind, name, version, sort_key, series, stream, previous, upcoming,
		repo_id, commit_id, dated_at, base_id, is_side, annotated`
	w.components("derived_tracked_refs", columns, func(add func(...any)) {
		for _, each := range r.releases.Components {
			for index, ref := range each.Refs {
				sortKey, series := orderOf(ref)
				add(each.Name, index, string(ref.Kind), ref.Name, facts.OrNull(string(ref.Version)),
					facts.OrNull(sortKey), facts.OrNull(series), facts.OrNull(ref.Stream),
					facts.NullUnless(ref.Previous != tracked.None, int64(ref.Previous)),
					ref.IsUpcoming, r.h.Repos[ref.Repo].ID, ref.Commit, facts.OrNull(ref.DatedAt),
					facts.OrNull(ref.Base),
					ref.IsSide(), ref.IsAnnotated)
			}
		}
	})
}

// orderOf returns nothing for a ref with no version.
func orderOf(ref tracked.Ref) (sortKey, series string) {
	if ref.Version == "" {
		return "", ""
	}
	return ref.SortKey, ref.Series()
}

// saveMonorepoTips gives each project the true end of its monorepo's mainlines. The rules read those at the last
// commit that changed the project, and do not run for a project that did not change.
func (r *followed) saveMonorepoTips() error {
	for _, each := range r.layout.Components {
		if !each.IsMonorepo {
			continue
		}
		for _, tip := range r.layout.Mainlines[each.Repo] {
			err := r.tx.Exec(`UPDATE derived_tracked_refs SET commit_id = ?, dated_at = ?
				WHERE (repo_id, kind, name) = (?, ?, ?)`, tip.Commit, facts.OrNull(r.h.Nodes[tip.Commit].CommittedAt),
				r.h.Repos[each.Repo].ID, model.Mainline, tip.Short())
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *followed) saveHoldings(w *writer) {
	const columns = "change, component, first_position, last_position, evidence, reverted, listed, " +
		"provisional, is_first"
	r.saveRuns(w, "derived_holdings", columns, func(add func(...any)) {
		for id, home := range r.homesToRedo() {
			for _, run := range r.releases.Status(id, home.Component).Holdings {
				if first := max(run.First, r.stored[home.Component]); first <= run.Last {
					add(int64(id), home.Component.Name, int64(first), int64(run.Last), string(run.Is.Evidence),
						run.Is.Reverted, run.Is.Listed, run.Is.Provisional, run.Is.IsFirst && first == run.First)
				}
			}
		}
	})
}

func (r *followed) saveGaps(w *writer) {
	const columns = "change, component, gap, first_position, last_position"
	r.saveRuns(w, "derived_gaps", columns, func(add func(...any)) {
		for id, home := range r.homesToRedo() {
			for _, run := range r.releases.Status(id, home.Component).Gaps {
				if first := max(run.First, r.stored[home.Component]); first <= run.Last {
					add(int64(id), home.Component.Name, string(run.Is), int64(first), int64(run.Last))
				}
			}
		}
	})
}

// saveRuns replaces the runs of the redone components, but for those of the refs that keep their rows.
func (r *followed) saveRuns(w *writer, table, columns string, fill rows) {
	if r.stored == nil {
		w.components(table, columns, fill)
		return
	}
	for c, count := range r.stored {
		w.do(func() error {
			return r.tx.Exec(`DELETE FROM `+table+` WHERE component = ? AND first_position >= ?`, c.Name, count)
		})
	}
	w.do(func() error { return r.tx.Insert(table, columns, fill) })
}
