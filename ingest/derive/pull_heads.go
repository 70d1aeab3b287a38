package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parallel"
	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/pull"
	"rocaudit/store"
	"rocaudit/store/model"
)

// followPulls finds the squashes and the co-authors that only heads and branches show.
// It reads files, so it keeps each repository's result for as long as that one's inputs stay the same.
func (g *graph) followPulls() error {
	errs := make([]error, len(g.commitsByRepo))
	parallel.Each(len(errs), func(index int) { errs[index] = g.updatePulls(index, g.commitsByRepo[index]) })
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	return g.addCoAuthors()
}

func (g *graph) updatePulls(index int, commits []history.ID) (err error) {
	id := g.h.Repos[index].ID
	repo := pull.Repo{Index: index, Commits: commits, Merged: map[int]history.ID{}}
	var number int
	var merged history.ID
	err = g.tx.Each([]any{&number, &merged}, func() { repo.Merged[number] = merged },
		`SELECT number, c.id FROM fact_pulls JOIN fact_commits c ON c.sha = merge_sha WHERE repo_id = ?`, id)
	if err != nil {
		return err
	}
	var heads, stored int64
	err = g.tx.Get([]any{&heads, &stored}, `SELECT pull_heads_digest, ifnull(i.digest, 0)
		FROM fact_repos LEFT JOIN meta_pull_inputs i ON i.repo_id = id WHERE id = ?`, id)
	inputs := heads + int64(g.digestOfPulls(repo))
	if err != nil || inputs == stored {
		return err
	}
	if repo.Heads, err = facts.LoadPullHeads(g.tx, g.h, id); err != nil {
		return err
	}
	repo.LandedAt = g.layout.Landings(index)
	for i, ref := range g.h.Repos[index].Refs {
		if g.kinds[index][i] == model.Branch {
			repo.Branches = append(repo.Branches, ref.Commit)
		}
	}
	return g.savePullsOf(id, inputs, pull.Find(g.h, g.contents, g.Parser, repo))
}

func (g *graph) digestOfPulls(repo pull.Repo) digest {
	var h hasher
	h.refs(g.h.Repos[repo.Index].Refs)
	h.refs(g.layout.Mainlines[repo.Index])
	sum := h.sum()
	for number, merged := range repo.Merged {
		h.number(int64(number))
		h.number(int64(merged))
		sum += h.sum()
	}
	for _, id := range repo.Commits {
		if g.h.Nodes[id].Upstream {
			sum += digest(id)
		}
	}
	return sum
}

func (g *graph) savePullsOf(repo, inputs int64, found pull.Found) error {
	const landings, squashes = "repo_id, number, commit_id, evidence, credited", "repo_id, squash_id, commit_id"
	return cmp.Or(
		g.tx.Exec(`INSERT OR REPLACE INTO meta_pull_inputs (repo_id, digest) VALUES (?, ?)`, repo, inputs),
		g.tx.Exec(`DELETE FROM derived_pull_landings WHERE repo_id = ?`, repo),
		g.tx.Exec(`DELETE FROM derived_pull_squashes WHERE repo_id = ?`, repo),
		g.tx.Insert("derived_pull_landings", landings, func(add func(...any)) {
			for _, l := range found.Landings {
				add(repo, l.Number, l.Commit, string(l.Evidence), l.Credited)
			}
		}),
		g.tx.Insert("derived_pull_squashes", squashes, func(add func(...any)) {
			for _, s := range found.Squashed {
				add(repo, s.Squash, s.Commit)
			}
		}))
}

// addSquashed adds those squashes to the changes.
// It leaves out a change that has landed as a copy: that, and not the squash, is what became of it.
func (f *folded) addSquashed(w *writer) error {
	all, err := store.Select(f.tx, func(s *pull.Squashed) []any { return []any{&s.Squash, &s.Commit} },
		`SELECT squash_id, commit_id FROM derived_pull_squashes`)
	contains := f.changes.Contains
	unnamed := map[[2]change.ID]bool{}
	for _, s := range all {
		squash, taken := f.changes.Of[s.Squash], f.changes.Of[s.Commit]
		if squash != taken && !slices.Contains(contains[squash], taken) && f.canTakeIn(squash, taken) {
			contains[squash], unnamed[[2]change.ID{squash, taken}] = append(contains[squash], taken), true
		}
	}
	for _, contained := range contains {
		slices.SortFunc(contained, f.h.Earlier)
	}
	f.saveSquashes(w, unnamed)
	return err
}

// canTakeIn is also false where a monorepo's pull request carried another project's history along.
func (f *folded) canTakeIn(squash, taken change.ID) bool {
	ours, theirs := f.layout.Homes(f.changes.Copies[squash]), f.layout.Homes(f.changes.Copies[taken])
	hasLanded := func(home component.Home) bool { return home.LandedAt != 0 }
	isOurs := func(home component.Home) bool {
		return slices.ContainsFunc(ours, func(our component.Home) bool { return our.Component == home.Component })
	}
	return !slices.ContainsFunc(theirs, hasLanded) && slices.ContainsFunc(theirs, isOurs)
}

// addCoAuthors credits the author of a pull request as a Co-authored-by line would.
func (g *graph) addCoAuthors() error {
	var commit history.ID
	var author message.Identity
	return g.tx.Each([]any{&commit, &author.Name, &author.Email}, func() {
		if o := g.h.Nodes[commit].Summary; author != o.Author && !slices.Contains(o.CoAuthors, author) {
			o.CoAuthors = append(slices.Clip(o.CoAuthors), author)
		}
	}, `SELECT commit_id, author_name, author_email
		FROM derived_pull_landings JOIN fact_pull_heads USING (repo_id, number)
		WHERE credited ORDER BY author_email, author_name`)
}
