package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/person"
)

// saveChangeRows writes the rows that gather what several steps found of a commit or a change.
func (r *followed) saveChangeRows(w *writer, people *person.Directory) error {
	drops, flipped, err := r.gatherDrops(w)
	commits, changes := slices.Concat(r.changes.Refolded, flipped), slices.Concat(r.refolded, flipped)
	r.saveCommits(w, people)
	writeSome(w, "derived_changes", changeColumns, commits, func(add func(...any)) {
		for _, id := range changes {
			add(r.changeRow(id, people.Author(id), drops[id])...)
		}
	})
	writeSome(w, "derived_imports", "change", commits, func(add func(...any)) {
		for _, id := range changes {
			if drops[id] || person.IsImport(r.h.Commit(id)) {
				add(int64(id))
			}
		}
	})
	return err
}

func (r *followed) saveCommits(w *writer, people *person.Directory) {
	const columns = "commit_id, reachable, change, rule, gerrit_id, is_mirror, person_key, upstream_id"
	w.commits("derived_commits", columns, func(add func(...any)) {
		for _, id := range r.changes.Refolded {
			node, author, changeID := r.h.Nodes[id], "", ""
			if !node.Upstream {
				author = people.Author(id).Key
			}
			if !node.IsUpstreamsOwn() {
				changeID = change.OwnID(r.h.Commit(id))
			}
			add(int64(id), node.Reachable, facts.OrNull(int64(r.changes.Of[id])),
				facts.OrNull(string(r.changes.JoinedBy[id])), facts.OrNull(changeID),
				node.IsMirror(), facts.OrNull(author), facts.OrNull(int64(r.h.InUpstream(id))))
		}
	})
}

const changeColumns = `change, key, gerrit_id, title, category, fix, hidden, is_drop, person_key,
	authored_at, committed_at, files, added, deleted, copies`

func (r *followed) changeRow(id change.ID, author *person.Person, isDrop bool) []any {
	original, override, fix := r.h.Commit(id), r.override(id), r.fixes[id]
	if isDrop { // its fixes are among the changes that it holds
		fix = ""
	}
	added, deleted, known := original.Lines("")
	return []any{
		int64(id), original.SHA, facts.OrNull(r.changes.GerritID(r.h, id)),
		cmp.Or(override.Title, original.Message.Title), string(r.categories[id]), facts.OrNull(string(fix)),
		override.Hide, isDrop, author.Key, facts.OrNull(original.AuthoredAt), facts.OrNull(original.CommittedAt),
		int64(len(original.Files)), facts.NullUnless(known, added), facts.NullUnless(known, deleted),
		int64(len(r.changes.Copies[id])),
	}
}
