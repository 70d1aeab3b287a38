package conclude

import (
	"cmp"
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/component"
	"rocaudit/ingest/internal/facts"
)

// changesStage folds commits into changes, and finds which changes contain, revert and re-land which.
var changesStage = stage{
	draw: (*drawing).findChanges,
	saves: []step{
		(*drawing).saveTickets,
		(*drawing).saveLinks,
		(*drawing).saveAbsentOrigins,
		(*drawing).saveRelands,
		(*drawing).saveReverts,
	},
}

func (c *drawing) findChanges() error {
	c.changes = change.Find(c.h, c.contents, c.Overrides)
	c.homes = make([][]component.Home, len(c.h.Commits))
	for _, id := range c.changes.All {
		c.homes[id] = c.layout.Homes(c.changes.Copies[id])
	}
	return nil
}

// override returns what the configuration says of a change, which is mostly nothing.
func (c *drawing) override(id change.ID) change.Override {
	if override := c.changes.Edits[id]; override != nil {
		return *override
	}
	return change.Override{}
}

// saveTickets takes those of every copy: a backport often has a ticket of its own.
func (c *drawing) saveTickets() error {
	return c.write("derived_tickets", "change, ticket", func(add func(...any)) {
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

func (c *drawing) saveLinks() error {
	// Rows go in faster in the order of their keys.
	links := slices.Clone(c.changes.Links)
	slices.SortFunc(links, func(a, b change.Link) int { return cmp.Compare(a.Commit, b.Commit) })
	return c.write("derived_links", "commit_id, other_id, rule, detail", func(add func(...any)) {
		for _, link := range links {
			add(int64(link.Commit), int64(link.Other), string(link.Rule), link.Detail)
		}
	})
}

func (c *drawing) saveAbsentOrigins() error {
	return c.write("derived_absent_origins", "commit_id, repo, sha", func(add func(...any)) {
		for _, id := range c.changes.Absent {
			origin := c.h.Commits[id].Message.Origin
			add(int64(id), origin.Repo, origin.SHA)
		}
	})
}

func (c *drawing) saveSquashes() error {
	return c.write("derived_squashes", "change, contained", pairs(c.changes.Contains))
}

func (c *drawing) saveRelands() error {
	return c.write("derived_relands", "change, original", pairs(c.changes.Relands))
}

func pairs(related map[change.ID][]change.ID) rows {
	return func(add func(...any)) {
		for id, others := range related {
			for _, other := range others {
				add(int64(id), int64(other))
			}
		}
	}
}

func (c *drawing) saveReverts() error {
	return c.write("derived_reverts", "change, reverted, rule", func(add func(...any)) {
		for _, r := range c.changes.Reverts {
			add(int64(r.Change), int64(r.Reverted), r.Rule)
		}
	})
}

// changeRowsStage writes the rows that gather what several stages found of a commit or a change.
var changeRowsStage = stage{saves: []step{(*drawing).saveCommits, (*drawing).saveChanges, (*drawing).saveImports}}

func (c *drawing) saveCommits() error {
	const columns = "commit_id, reachable, change, rule, gerrit_id, is_mirror, person_key, upstream_id"
	return c.write("derived_commits", columns, func(add func(...any)) {
		for id := change.ID(1); int(id) < len(c.h.Commits); id++ {
			commit, author := &c.h.Commits[id], ""
			if !commit.Upstream {
				author = c.people.Author(id).Key
			}
			add(int64(id), commit.Reachable, facts.OrNull(int64(c.changes.Of[id])),
				facts.OrNull(string(c.changes.JoinedBy[id])), facts.OrNull(change.OwnID(commit)),
				commit.Message.Origin.SHA != "", facts.OrNull(author), facts.OrNull(int64(c.h.InUpstream(id))))
		}
	})
}

func (c *drawing) saveChanges() error {
	const columns = `change, key, gerrit_id, title, category, fix, hidden, is_drop, person_key,
		authored_at, committed_at, files, added, deleted, copies`
	changes := c.changesInKeyOrder()
	return c.write("derived_changes", columns, func(add func(...any)) {
		for _, id := range changes {
			original, override := &c.h.Commits[id], c.override(id)
			added, deleted, known := original.Lines("")
			fix := c.fixes[id]
			if c.drops[id] { // the fixes are among the changes that it holds
				fix = ""
			}
			add(int64(id), original.SHA, facts.OrNull(c.changes.GerritID(c.h, id)),
				cmp.Or(override.Title, original.Message.Title), string(c.categories[id]), facts.OrNull(string(fix)),
				override.Hide, c.drops[id],
				c.people.Author(id).Key, facts.OrNull(original.AuthoredAt), facts.OrNull(original.CommittedAt),
				int64(len(original.Files)), facts.NullUnless(known, added), facts.NullUnless(known, deleted),
				int64(len(c.changes.Copies[id])))
		}
	})
}

// changesInKeyOrder is the order in which rows go in fastest.
func (c *drawing) changesInKeyOrder() []change.ID { return slices.Sorted(slices.Values(c.changes.All)) }
