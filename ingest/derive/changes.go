package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
)

// changesStage folds commits into changes, and finds which changes contain, revert and re-land which.
var changesStage = stage{
	draw: (*drawing).findChanges,
	saves: []step{
		(*drawing).saveStates,
		(*drawing).saveKeys,
		(*drawing).saveTickets,
		(*drawing).saveLinks,
		(*drawing).saveAbsentOrigins,
		(*drawing).saveRelands,
		(*drawing).saveReverts,
		(*drawing).saveFoldingWarnings,
	},
}

func (c *drawing) findChanges() error {
	c.digestPlaces()
	earlier, err := c.findEarlier()
	if err != nil {
		return err
	}
	c.changes = change.Find(c.h, c.contents, c.Overrides, earlier)
	for _, id := range c.changes.Refolded {
		if c.changes.Of[id] == id {
			c.refolded = append(c.refolded, id)
		}
	}
	return nil
}

// foldsAll reports whether every commit was folded again.
func (c *drawing) foldsAll() bool { return len(c.changes.Refolded) == len(c.h.Nodes)-1 }

// override returns what the configuration says of a change, which is mostly nothing.
func (c *drawing) override(id change.ID) change.Override {
	if override := c.changes.Edits[id]; override != nil {
		return *override
	}
	return change.Override{}
}

// saveTickets takes those of every copy: a backport often has a ticket of its own.
func (c *drawing) saveTickets() error {
	return c.writeRefolded("derived_tickets", "change, ticket", func(add func(...any)) {
		for _, id := range c.refolded {
			var tickets []string
			for _, commit := range c.changes.Copies[id] {
				tickets = append(tickets, c.h.Commit(commit).Message.Tickets...)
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
	slices.SortFunc(c.changes.Links, func(a, b change.Link) int { return cmp.Compare(a.Commit, b.Commit) })
	return c.writeRefolded("derived_links", "commit_id, other_id, rule, detail", func(add func(...any)) {
		for _, link := range c.changes.Links {
			add(int64(link.Commit), int64(link.Other), string(link.Rule), link.Detail)
		}
	})
}

func (c *drawing) saveAbsentOrigins() error {
	return c.writeRefolded("derived_absent_origins", "commit_id, repo, sha", func(add func(...any)) {
		for _, id := range c.changes.Absent {
			origin := c.h.Nodes[id].Outline.Origin
			add(int64(id), origin.Repo, origin.SHA)
		}
	})
}

// saveFoldingWarnings keeps them for the runs that leave their commits alone. Each run gives the configuration's.
func (c *drawing) saveFoldingWarnings() error {
	commits := append([]history.ID{0}, c.changes.Refolded...)
	return writeSome(c, "meta_folding_warnings", "commit_id, warning", commits, func(add func(...any)) {
		for _, warning := range c.changes.Warnings {
			add(int64(warning.Commit), warning.Text)
		}
	})
}
