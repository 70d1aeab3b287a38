package derive

import (
	"cmp"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/rules/category"
	"rocaudit/ingest/rules/change"
)

// changeRowsStage writes the rows that gather what several stages found of a commit or a change.
var changeRowsStage = stage{
	saves: []step{(*drawing).saveCommits, (*drawing).saveChanges, (*drawing).updateDrops, (*drawing).saveImports},
}

func (c *drawing) saveCommits() error {
	const columns = "commit_id, reachable, change, rule, gerrit_id, is_mirror, person_key, upstream_id"
	return c.writeRefolded("derived_commits", columns, func(add func(...any)) {
		for _, id := range c.changes.Refolded {
			node, author, changeID := c.h.Nodes[id], "", ""
			if !node.Upstream {
				author = c.people.Author(id).Key
			}
			if !node.IsUpstreamsOwn() {
				changeID = change.OwnID(c.h.Commit(id))
			}
			add(int64(id), node.Reachable, facts.OrNull(int64(c.changes.Of[id])),
				facts.OrNull(string(c.changes.JoinedBy[id])), facts.OrNull(changeID),
				node.IsMirror(), facts.OrNull(author), facts.OrNull(int64(c.h.InUpstream(id))))
		}
	})
}

func (c *drawing) saveChanges() error {
	const columns = `change, key, gerrit_id, title, category, fix, hidden, is_drop, person_key,
		authored_at, committed_at, files, added, deleted, copies`
	return c.writeRefolded("derived_changes", columns, func(add func(...any)) {
		for _, id := range c.refolded {
			original, override := c.h.Commit(id), c.override(id)
			added, deleted, known := original.Lines("")
			add(int64(id), original.SHA, facts.OrNull(c.changes.GerritID(c.h, id)),
				cmp.Or(override.Title, original.Message.Title), string(c.categories[id]),
				facts.OrNull(string(c.ownFix(id))), override.Hide, c.drops[id],
				c.people.Author(id).Key, facts.OrNull(original.AuthoredAt), facts.OrNull(original.CommittedAt),
				int64(len(original.Files)), facts.NullUnless(known, added), facts.NullUnless(known, deleted),
				int64(len(c.changes.Copies[id])))
		}
	})
}

// ownFix is none for a drop, whose fixes are among the changes that it holds.
func (c *drawing) ownFix(id change.ID) category.Symptom {
	if c.drops[id] {
		return ""
	}
	return c.fixes[id]
}

// updateDrops is for the changes that were not refolded, and have become a drop or ceased to be one.
func (c *drawing) updateDrops() error {
	for _, id := range c.flippedDrops {
		err := c.tx.Exec(`UPDATE derived_changes SET is_drop = ?, fix = ? WHERE change = ?`,
			c.drops[id], facts.OrNull(string(c.ownFix(id))), id)
		if err != nil {
			return err
		}
	}
	return nil
}
