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
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store"
)

// pullHeadsStage finds the squashes and the co-authors that only heads and branches show.
// It reads files, so it keeps each repository's result for as long as that one's inputs stay the same.
var pullHeadsStage = stage{draw: (*drawing).followPulls}

// pullSquashesStage adds those squashes to the changes.
var pullSquashesStage = stage{draw: (*drawing).addSquashed, saves: []step{(*drawing).saveSquashes}}

func (c *drawing) followPulls() error {
	if c.afresh {
		err := c.tx.Exec(`
			DELETE FROM meta_pull_inputs; DELETE FROM derived_pull_landings; DELETE FROM derived_pull_squashes`)
		if err != nil {
			return err
		}
	}
	errs := make([]error, len(c.commitsByRepo))
	parallel.Each(len(errs), func(index int) { errs[index] = c.updatePulls(index, c.commitsByRepo[index]) })
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	return c.addCoAuthors()
}

func (c *drawing) updatePulls(index int, commits []history.ID) (err error) {
	id := c.h.Repos[index].ID
	repo := pull.Repo{Index: index, Commits: commits, Merged: map[int]history.ID{}}
	var number int
	var merged history.ID
	err = c.tx.Each([]any{&number, &merged}, func() { repo.Merged[number] = merged },
		`SELECT number, c.id FROM fact_pulls JOIN fact_commits c ON c.sha = merge_sha WHERE repo_id = ?`, id)
	if err != nil {
		return err
	}
	var heads, stored int64
	err = c.tx.Get([]any{&heads, &stored}, `SELECT pull_heads_digest, ifnull(i.digest, 0)
		FROM fact_repos LEFT JOIN meta_pull_inputs i ON i.repo_id = id WHERE id = ?`, id)
	inputs := heads + int64(c.digestOfPulls(repo))
	if err != nil || inputs == stored {
		return err
	}
	if repo.Heads, err = facts.LoadPullHeads(c.tx, c.h, id); err != nil {
		return err
	}
	repo.LandedAt = c.layout.Landings(index)
	for i, ref := range c.h.Repos[index].Refs {
		if c.kinds[index][i] == tracked.Branch {
			repo.Branches = append(repo.Branches, ref.Commit)
		}
	}
	return c.savePullsOf(id, inputs, pull.Find(c.h, c.contents, c.Parser, repo))
}

func (c *drawing) digestOfPulls(repo pull.Repo) digest {
	var h hasher
	h.refs(c.h.Repos[repo.Index].Refs)
	h.refs(c.layout.Mainlines[repo.Index])
	sum := h.sum()
	for number, merged := range repo.Merged {
		h.number(int64(number))
		h.number(int64(merged))
		sum += h.sum()
	}
	for _, id := range repo.Commits {
		if c.h.Nodes[id].Upstream {
			sum += digest(id)
		}
	}
	return sum
}

func (c *drawing) savePullsOf(repo, inputs int64, found pull.Found) error {
	const landings, squashes = "repo_id, number, commit_id, evidence, credited", "repo_id, squash_id, commit_id"
	return cmp.Or(
		c.tx.Exec(`INSERT OR REPLACE INTO meta_pull_inputs (repo_id, digest) VALUES (?, ?)`, repo, inputs),
		c.tx.Exec(`DELETE FROM derived_pull_landings WHERE repo_id = ?`, repo),
		c.tx.Exec(`DELETE FROM derived_pull_squashes WHERE repo_id = ?`, repo),
		c.tx.Insert("derived_pull_landings", landings, func(add func(...any)) {
			for _, l := range found.Landings {
				add(repo, l.Number, l.Commit, string(l.Evidence), l.Credited)
			}
		}),
		c.tx.Insert("derived_pull_squashes", squashes, func(add func(...any)) {
			for _, s := range found.Squashed {
				add(repo, s.Squash, s.Commit)
			}
		}))
}

// addSquashed leaves out a change that has landed as a copy: that, and not the squash, is what became of it.
func (c *drawing) addSquashed() error {
	all, err := store.Select(c.tx, func(s *pull.Squashed) []any { return []any{&s.Squash, &s.Commit} },
		`SELECT squash_id, commit_id FROM derived_pull_squashes`)
	contains := c.changes.Contains
	c.unnamed = map[[2]change.ID]bool{}
	for _, s := range all {
		squash, taken := c.changes.Of[s.Squash], c.changes.Of[s.Commit]
		if squash != taken && !slices.Contains(contains[squash], taken) && c.canTakeIn(squash, taken) {
			contains[squash], c.unnamed[[2]change.ID{squash, taken}] = append(contains[squash], taken), true
		}
	}
	for _, contained := range contains {
		slices.SortFunc(contained, c.h.Earlier)
	}
	return err
}

// canTakeIn is also false where a monorepo's pull request carried another project's history along.
func (c *drawing) canTakeIn(squash, taken change.ID) bool {
	ours, theirs := c.layout.Homes(c.changes.Copies[squash]), c.layout.Homes(c.changes.Copies[taken])
	hasLanded := func(home component.Home) bool { return home.LandedAt != 0 }
	isOurs := func(home component.Home) bool {
		return slices.ContainsFunc(ours, func(our component.Home) bool { return our.Component == home.Component })
	}
	return !slices.ContainsFunc(theirs, hasLanded) && slices.ContainsFunc(theirs, isOurs)
}

// addCoAuthors credits the author of a pull request as a Co-authored-by line would.
func (c *drawing) addCoAuthors() error {
	var commit history.ID
	var author message.Identity
	return c.tx.Each([]any{&commit, &author.Name, &author.Email}, func() {
		if o := c.h.Nodes[commit].Outline; author != o.Author && !slices.Contains(o.CoAuthors, author) {
			o.CoAuthors = append(slices.Clip(o.CoAuthors), author)
		}
	}, `SELECT commit_id, author_name, author_email
		FROM derived_pull_landings JOIN fact_pull_heads USING (repo_id, number)
		WHERE credited ORDER BY author_email, author_name`)
}
