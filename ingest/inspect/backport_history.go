package inspect

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/paths"
	"rocaudit/store"
	"rocaudit/store/model"
)

// pickable is a commit that the branch lacks.
type pickable struct {
	model.PlannedPick
	id                  int64
	repo                int64
	folder              string // what its paths have before the component's own
	commit              apply.Commit
	isAsked, isReverted bool
}

// copyToPick returns the copy of a commit's change that is easiest to pick: one that the branch's repository has,
// in the branch's layout. Of those it takes the very commit that was asked for, unless that is work in progress.
func (b *backport) copyToPick(asked int64) (id int64) {
	b.each([]any{&id}, func() {}, `
		SELECT d.commit_id FROM derived_commits asked
		CROSS JOIN derived_commits d ON d.change = asked.change
		CROSS JOIN derived_commit_components k ON k.commit_id = d.commit_id AND k.component = ?2
		CROSS JOIN fact_commits c ON c.id = d.commit_id
		WHERE asked.commit_id = ?1
		ORDER BY k.repo_id = ?3 DESC, k.folder = ?4 DESC,
			d.commit_id = ?1 AND (k.landed_at IS NOT NULL OR d.commit_id <> d.change) DESC,
			k.landed_at NULLS LAST, c.committed_at, c.sha
		LIMIT 1`, asked, b.onto.Component, b.onto.repo, b.folder)
	return id
}

// reached is the commit ?1 and its ancestors. The walks here are in SQL, since those of the package history need
// the whole graph in memory, which only a sync loads.
const reached = `reached (id) AS (
	SELECT ?1 UNION SELECT parent_id FROM reached CROSS JOIN fact_parents ON commit_id = id)`

// lackingQuery gives the parents of some commits and of their ancestors, down to those that the branch reaches.
const lackingQuery = `
	WITH RECURSIVE ` + reached + `, lacking (id) AS (
		SELECT value FROM json_each(?2)
		UNION SELECT parent_id FROM lacking CROSS JOIN fact_parents ON commit_id = id WHERE parent_id NOT IN reached)
	SELECT id, ifnull(parent_id, 0) FROM lacking LEFT JOIN fact_parents ON commit_id = id ORDER BY id, position`

// inOrder returns the wanted commits and their ancestors that the branch does not reach, parents first.
func (b *backport) inOrder(wanted []int64) (ordered []int64) {
	parents := map[int64][]int64{}
	var id, parent int64
	b.each([]any{&id, &parent}, func() { parents[id] = append(parents[id], parent) },
		lackingQuery, b.onto.commit, store.JSONList(wanted))
	var visit func(id int64)
	visit = func(id int64) {
		own, isLacking := parents[id]
		delete(parents, id)
		for _, parent := range own {
			visit(parent)
		}
		if isLacking {
			ordered = append(ordered, id)
		}
	}
	for _, id := range wanted {
		visit(id)
	}
	return ordered
}

// pickableQuery has a row for each repository and component of a commit, with the branch's own last.
// On a branch of a monorepo, other projects' commits count too.
const pickableQuery = `
	SELECT c.id, ch.change, c.sha, ch.key, ch.title, ifnull(r.web_url, ''), r.url, k.repo_id, k.folder, c.tree,
		(SELECT undone FROM derived_change_components WHERE change = ch.change AND component = k.component),
		(SELECT tree FROM fact_parents p JOIN fact_commits ON id = parent_id WHERE p.commit_id = c.id AND position = 0)
	FROM fact_commits c ` + commitJoins + `
	CROSS JOIN derived_commit_components k ON k.commit_id = c.id
	CROSS JOIN fact_repos r ON r.id = k.repo_id
	WHERE c.id IN (SELECT value FROM json_each(?1))
		AND (k.component = ?2 OR k.repo_id = ?3 AND k.folder <> '' AND ?4 <> '')
	ORDER BY k.component = ?2, k.repo_id = ?3, r.position DESC`

// loadHistory reads the commits that were asked for, and those before them whose changes the branch lacks.
// What the mainline has reverted is no prerequisite.
func (b *backport) loadHistory(asked []model.PickRequest) {
	_, b.folder = b.treeOf(b.onto)
	var wanted []int64
	bySHA := map[int64]bool{}
	for _, commit := range asked {
		id := b.copyToPick(commit.ID)
		wanted, bySHA[id] = append(wanted, id), commit.BySHA
	}
	ordered := b.inOrder(wanted)
	byID := map[int64]*pickable{}
	var row pickable
	var isUndone bool
	b.each([]any{
		&row.id, &row.Change, &row.SHA, &row.ChangeKey, &row.Title, &row.WebURL, &row.FetchFrom, &row.repo, &row.folder,
		(*oid)(&row.commit.Tree), &isUndone, (*oid)(&row.commit.Parent),
	}, func() {
		row.isAsked, row.isReverted = slices.Contains(wanted, row.id), isUndone && !b.held[row.Change] && !bySHA[row.id]
		if row.isAsked || !row.isReverted && !b.held[row.Change] {
			byID[row.id] = new(row)
		}
	}, pickableQuery, store.JSONList(ordered), b.onto.Component, b.onto.repo, b.folder)
	var ids []int64
	for _, id := range ordered {
		if p := byID[id]; p != nil && p.isReverted {
			b.reverted = append(b.reverted, model.PickPlan{
				PickedCommit: p.PickedCommit, Verdict: model.PickIsReverted,
				Reason: "the mainline took it back, so it is picked only if you give its SHA",
			})
		} else if p != nil {
			b.history, b.commits, ids = append(b.history, p), append(b.commits, &p.commit), append(ids, id)
			b.adapt(p)
		}
	}
	b.loadEdits(ids, byID)
}

// adapt says how a commit from another repository, or from another layout, gets to the branch.
func (b *backport) adapt(p *pickable) {
	if p.repo == b.onto.repo {
		p.FetchFrom = ""
	}
	if (p.folder == "") == (b.folder == "") {
		p.folder = ""
		return
	}
	p.Subtree, p.commit.Folder = strings.TrimSuffix(cmp.Or(p.folder, b.folder), "/"), b.folder
	p.commit.Parent, p.commit.Tree = b.files.Folder(p.commit.Parent, p.folder), b.files.Folder(p.commit.Tree, p.folder)
}

func (b *backport) loadEdits(ids []int64, byID map[int64]*pickable) {
	var id int64
	var row apply.Edit
	var added, deleted int
	b.each([]any{&id, &row.OldPath, &row.Path, (*oid)(&row.Old), (*oid)(&row.New), &added, &deleted}, func() {
		p := byID[id]
		if edit, isOwn := within(row, p.folder); isOwn {
			p.commit.Edits = append(p.commit.Edits, edit)
			p.Files, p.Added, p.Deleted = p.Files+1, p.Added+added, p.Deleted+deleted
		}
	}, `SELECT f.commit_id, ifnull(old.path, new.path), new.path, d.old_blob, d.new_blob,
			ifnull(d.added, 0), ifnull(d.deleted, 0)
		FROM json_each(?) wanted CROSS JOIN fact_files f ON f.commit_id = wanted.value
		CROSS JOIN fact_diffs d ON d.id = f.diff_id
		CROSS JOIN fact_paths new ON new.id = f.path_id LEFT JOIN fact_paths old ON old.id = f.old_path_id
		ORDER BY new.path`, store.JSONList(ids))
}

// within returns an edit as it looks from inside a folder.
// A file that is moved in is new, and one that is moved out is deleted.
func within(edit apply.Edit, folder string) (inside apply.Edit, isInside bool) {
	oldPath, wasInside := strings.CutPrefix(edit.OldPath, folder)
	newPath, isInside := strings.CutPrefix(edit.Path, folder)
	switch {
	case !wasInside:
		oldPath, edit.Old = newPath, model.OID{}
	case !isInside:
		newPath, edit.New = oldPath, model.OID{}
	}
	edit.OldPath, edit.Path, edit.InChangelog = oldPath, newPath, paths.Of(newPath).IsChangelog()
	return edit, wasInside || isInside
}
