package derive

import (
	"slices"
	"strings"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/store"
	"rocaudit/store/model"
)

// rewrite is a ref that no longer leads to where a sync once saw it.
type rewrite struct {
	event int64
	repo  int64
	ref   history.Ref // as it stands today, with no commit if it is gone
	old   history.ID
	lost  []history.ID
}

// saveRewrites finds the release tags that moved or vanished, and the mainlines and release branches that were
// force-pushed, with the commits that each has lost. It goes by what earlier syncs saw, so a fresh one finds none.
func (f *folded) saveRewrites(w *writer) error {
	rewrites, err := f.findRewrites()
	if err != nil {
		return err
	}
	w.whole("derived_rewrites", "event, short_name, is_tag, old_id, now_id", func(add func(...any)) {
		for _, r := range rewrites {
			add(r.event, r.ref.Short(), r.ref.IsTag(), int64(r.old), facts.OrNull(int64(r.ref.Commit)))
		}
	})
	w.whole("derived_lost_commits", "event, commit_id, has_copy", func(add func(...any)) {
		for _, r := range rewrites {
			for _, id := range r.lost {
				add(r.event, int64(id), f.hasCopy(r.ref.Commit, id))
			}
		}
	})
	return nil
}

func (f *folded) findRewrites() (found []rewrite, err error) {
	events, err := store.Select(f.tx, func(r *rewrite) []any { return []any{&r.event, &r.repo, &r.ref.Name, &r.old} }, `
		SELECT e.id, e.repo_id, e.ref, old.id FROM fact_ref_events e JOIN fact_commits old ON old.sha = e.old_sha
		WHERE e.event IN ('force-pushed', 'vanished') OR e.ref GLOB 'refs/tags/*' ORDER BY e.id`)
	for _, r := range events {
		repo := slices.IndexFunc(f.h.Repos, func(repo history.Repo) bool { return repo.ID == r.repo })
		if repo < 0 {
			continue
		}
		refs := f.h.Repos[repo].Refs
		byName := func(ref history.Ref, name string) int { return strings.Compare(ref.Name, name) }
		if i, exists := slices.BinarySearchFunc(refs, r.ref.Name, byName); exists {
			r.ref = refs[i]
		}
		switch kind := f.kindOf(repo, r.ref); {
		case kind == model.Release:
			r.lost = f.lostCommits(r)
			found = append(found, r)
		case r.ref.Commit != 0 && (kind == model.Mainline || kind == model.ReleaseBranch):
			if r.lost = f.lostCommits(r); len(r.lost) > 0 { // or it has been put back
				found = append(found, r)
			}
		}
	}
	return found, err
}

// lostCommits returns what the ref had and lacks. Of a ref that is gone, that is what no other ref has.
func (f *folded) lostCommits(r rewrite) []history.ID {
	if r.ref.Commit != 0 {
		return f.h.Only(r.old, r.ref.Commit)
	}
	return slices.DeleteFunc(f.h.Only(r.old), func(id history.ID) bool { return f.h.Nodes[id].Reachable })
}

// hasCopy reports whether the history of tip has another copy of a commit's change.
func (f *folded) hasCopy(tip, commit history.ID) bool {
	return slices.ContainsFunc(f.changes.Copies[f.changes.Of[commit]], func(other history.ID) bool {
		return other == tip || f.h.Precedes(other, tip)
	})
}
