package ingest

import (
	"errors"

	"rocaudit/ingest/internal/facts"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/release"
	"rocaudit/store"
)

func (c *conclusions) saveReleases(tx *store.Tx) error {
	return errors.Join(c.saveTargets(tx), c.saveHoldings(tx), c.saveMootGaps(tx), c.saveVanishedReleases(tx))
}

func (c *conclusions) saveGaps(tx *store.Tx) error {
	return tx.Replace("derived_sibling_gaps", "change, component, source, path", func(add func(...any)) {
		for _, gap := range c.gaps {
			add(int64(gap.Change), gap.Component.Name, gap.Source.Name, gap.Path)
		}
	})
}

func (c *conclusions) saveTargets(tx *store.Tx) error {
	return tx.Replace("derived_targets", "component, rank, kind, name, version, sort_key, repo_id, commit_id, dated_at, base_id", func(add func(...any)) {
		for _, line := range c.releases.Lines {
			for rank, t := range line.Targets {
				var sortKey any
				if t.Version != "" {
					sortKey = t.Version.SortKey()
				}
				add(line.Component.Name, rank, string(t.Kind), t.Name, facts.OrNull(string(t.Version)), sortKey,
					c.h.Repos[t.Repo].ID, t.Commit, facts.OrNull(t.DatedAt), facts.OrNull(t.Base))
			}
		}
	})
}

func (c *conclusions) saveHoldings(tx *store.Tx) error {
	return tx.Replace("derived_holdings", "change, component, first_rank, last_rank, evidence, reverted", func(add func(...any)) {
		for id, homes := range c.homes {
			for _, home := range homes {
				for _, run := range c.releases.Fate(history.ID(id), home.Component).Runs {
					add(int64(id), home.Component.Name, int64(run.First), int64(run.Last), string(run.Evidence), run.Reverted)
				}
			}
		}
	})
}

func (c *conclusions) saveMootGaps(tx *store.Tx) error {
	return tx.Replace("derived_moot_gaps", "component, change, rank", func(add func(...any)) {
		for _, line := range c.releases.Lines {
			for _, gap := range line.Moot {
				add(line.Component.Name, int64(gap.Change), gap.Rank)
			}
		}
	})
}

func (c *conclusions) saveVanishedReleases(tx *store.Tx) error {
	type formerRef struct {
		history.Ref
		repo int64
	}
	gone, err := store.Select(tx, func(r *formerRef) []any { return []any{&r.repo, &r.Name} }, `
		SELECT repo_id, ref FROM fact_ref_events WHERE event = 'vanished' EXCEPT SELECT repo_id, ref FROM fact_refs`)
	if err != nil {
		return err
	}
	return tx.Replace("derived_vanished_releases", "repo_id, ref", func(add func(...any)) {
		for _, ref := range gone {
			if kind, _ := c.names.Classify(ref.Ref); kind == release.Release {
				add(ref.repo, ref.Name)
			}
		}
	})
}
