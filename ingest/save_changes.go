package ingest

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"rocaudit/ingest/internal/category"
	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/facts"
	"rocaudit/ingest/internal/history"
	"rocaudit/store"
)

func (c *conclusions) saveCommits(tx *store.Tx) error {
	return tx.Replace("derived_commits", "commit_id, reachable, change, rule, gerrit_id, is_mirror, person_key", func(add func(...any)) {
		for id := 1; id < len(c.h.Commits); id++ {
			commit := &c.h.Commits[id]
			add(int64(id), commit.Reachable, facts.OrNull(int64(c.changes.Of[id])), facts.OrNull(string(c.changes.JoinedBy[id])),
				facts.OrNull(change.OwnID(commit)), commit.Message.Origin.SHA != "", c.people.Author(history.ID(id)).Key)
		}
	})
}

func (c *conclusions) categorize() []string {
	categories := make([]string, len(c.h.Commits))
	for _, id := range c.changes.All {
		categories[id] = c.categoryOf(id, cmp.Or(c.changes.Edits[id], &change.Override{}))
	}
	return categories
}

func (c *conclusions) categoryOf(id change.ID, edit *change.Override) string {
	if edit.Category != "" {
		chosen, _ := category.Parse(edit.Category) // validated
		return string(chosen)
	}
	original := &c.h.Commits[id]
	paths := make([]string, len(original.Files))
	for i, file := range original.Files {
		paths[i] = file.Path.Name
		for _, p := range c.layout.Placements[id] {
			paths[i] = strings.TrimPrefix(paths[i], p.Folder)
		}
	}
	return string(c.classifier.Of(cmp.Or(edit.Title, original.Message.Title), paths))
}

func (c *conclusions) saveChanges(tx *store.Tx) error {
	return tx.Replace("derived_changes", `change, key, gerrit_id, title, category, hidden, is_drop, person_key,
		authored_at, committed_at, files, added, deleted, copies`, func(add func(...any)) {
		for _, id := range slices.Sorted(slices.Values(c.changes.All)) {
			original, edit := &c.h.Commits[id], cmp.Or(c.changes.Edits[id], &change.Override{})
			added, deleted, known := original.Lines("")
			add(int64(id), original.SHA, facts.OrNull(c.changes.GerritID(c.h, id)), cmp.Or(edit.Title, original.Message.Title),
				c.categories[id], edit.Hide, c.releases.Drops[id], c.people.Author(id).Key,
				facts.OrNull(original.AuthoredAt), facts.OrNull(original.CommittedAt), int64(len(original.Files)),
				facts.NullUnless(known, added), facts.NullUnless(known, deleted), int64(len(c.changes.Copies[id])))
		}
	})
}

func (c *conclusions) saveChangeComponents(tx *store.Tx) error {
	return tx.Replace("derived_change_components", `change, component, commit_id, repo_id, folder, landed_at,
		undone, status, first_release, evidence, added, deleted`, func(add func(...any)) {
		for id, homes := range c.homes {
			for _, home := range homes {
				fate := c.releases.Fate(history.ID(id), home.Component)
				added, deleted, known := c.h.Commits[home.Commit].Lines(home.Folder)
				add(int64(id), home.Component.Name, int64(home.Commit), c.h.Repos[home.Repo].ID, home.Folder, facts.OrNull(home.LandedAt),
					fate.Undone, string(fate.Status), facts.OrNull(fate.FirstRelease), facts.OrNull(string(fate.Evidence)),
					facts.NullUnless(known, added), facts.NullUnless(known, deleted))
			}
		}
	})
}

// saveTickets takes those of every copy: a backport often has a ticket of its own.
func (c *conclusions) saveTickets(tx *store.Tx) error {
	return tx.Replace("derived_tickets", "change, ticket", func(add func(...any)) {
		for id, copies := range c.changes.Copies {
			var tickets []string
			for _, commit := range copies {
				tickets = append(tickets, c.h.Commits[commit].Message.Tickets...)
			}
			slices.Sort(tickets)
			for _, ticket := range slices.Compact(tickets) {
				add(int64(id), ticket)
			}
		}
	})
}

func (c *conclusions) saveLinks(tx *store.Tx) error {
	links := slices.Clone(c.changes.Links)
	slices.SortFunc(links, func(a, b change.Link) int { return cmp.Compare(a.Commit, b.Commit) }) // rows go in faster in key order
	return errors.Join(
		tx.Replace("derived_links", "commit_id, other_id, rule, detail", func(add func(...any)) {
			for _, link := range links {
				add(int64(link.Commit), int64(link.Other), string(link.Rule), link.Detail)
			}
		}),
		tx.Replace("derived_absent_origins", "commit_id, repo, sha", func(add func(...any)) {
			for _, id := range c.changes.Absent {
				origin := c.h.Commits[id].Message.Origin
				add(int64(id), origin.Repo, origin.SHA)
			}
		}))
}

func (c *conclusions) saveRelations(tx *store.Tx) error {
	pairs := func(related map[change.ID][]change.ID) func(func(...any)) {
		return func(add func(...any)) {
			for id, others := range related {
				for _, other := range others {
					add(int64(id), int64(other))
				}
			}
		}
	}
	return errors.Join(
		tx.Replace("derived_squashes", "change, contained", pairs(c.changes.Contains)),
		tx.Replace("derived_relands", "change, original", pairs(c.changes.Relands)),
		tx.Replace("derived_reverts", "change, reverted, rule", func(add func(...any)) {
			for _, r := range c.changes.Reverts {
				add(int64(r.Change), int64(r.Reverted), r.Rule)
			}
		}))
}
