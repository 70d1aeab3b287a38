package reports

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// placedCopy is a commit of a change, in one repository.
type placedCopy struct {
	commit, repo          int64
	sha, folder           string
	patch                 int64
	isMirror              bool
	committedAt, landedAt moment
	branches              lineList // the mainlines and release branches that have it
	tags                  lineList // failing those, a release that does
}

func (p placedCopy) arrivedAt() moment { return cmp.Or(p.landedAt, p.committedAt) }

// copiesOf returns a change's commits in the component: those that landed first, drafts last, and an original before its mirror.
func (l *ledger) copiesOf(c *tracked) []placedCopy {
	if c.copies == nil {
		c.copies = auditRows(l.auditFacts, func(p *placedCopy) []any {
			return []any{&p.commit, &p.repo, &p.sha, &p.folder, &p.patch, &p.isMirror, &p.committedAt, &p.landedAt, &p.branches, &p.tags}
		}, `
			SELECT c.id, p.repo_id, c.sha, p.folder, coalesce(c.patch, 0), d.is_mirror, c.committed_at, p.landed_at,
				(SELECT group_concat(substr(ref, length('refs/heads/') + 1), char(10) ORDER BY ref) FROM derived_branch_sets
					WHERE id = rc.branch_set AND kind IN ('mainline', 'release-branch')) AS branches,
				(SELECT substr(ref, length('refs/tags/') + 1) FROM derived_branch_sets WHERE id = rc.branch_set AND kind = 'release')
			FROM derived_commits d
			CROSS JOIN derived_placements p ON p.commit_id = d.commit_id AND p.component = ?2
			CROSS JOIN derived_repo_commits rc ON rc.commit_id = p.commit_id AND rc.repo_id = p.repo_id
			CROSS JOIN fact_commits c ON c.id = p.commit_id
			CROSS JOIN fact_repos r ON r.id = p.repo_id
			WHERE d.change = ?1
			ORDER BY p.landed_at IS NULL, branches IS NULL, d.is_mirror, p.landed_at, c.committed_at, r.id <> ?3, r.position, c.sha`, c.id, l.component, l.repo)
	}
	return c.copies
}

// copyWhere returns the first copy that fits, else the first.
func (l *ledger) copyWhere(c *tracked, fits func(placedCopy) bool) placedCopy {
	copies := l.copiesOf(c)
	if len(copies) == 0 { // after an error
		return placedCopy{}
	}
	return copies[max(0, slices.IndexFunc(copies, fits))]
}

func (l *ledger) landedCopy(c *tracked) placedCopy {
	return l.copyWhere(c, func(placedCopy) bool { return true })
}

// copyIn returns the copy in a target's history, else the first.
func (l *ledger) copyIn(c *tracked, t target) placedCopy {
	return l.copyWhere(c, func(p placedCopy) bool { return c.copyCount > 1 && l.commits().ancestors(t.commit).has(p.commit) })
}

// fileEdit is what a commit did to one of the component's files.
type fileEdit struct {
	path         string
	patch        int64
	isNew        bool
	lines        int64 // added and deleted
	isUnreadable bool
}

func (l *ledger) editsOf(p placedCopy) []fileEdit {
	return auditRows(l.auditFacts, func(e *fileEdit) []any { return []any{&e.path, &e.patch, &e.isNew, &e.lines, &e.isUnreadable} }, `
		SELECT substr(p.path, length(?2) + 1), d.patch, d.old_blob IS NULL, coalesce(d.added + d.deleted, 0), d.kind IN ('missing', 'oversized')
		FROM fact_files f CROSS JOIN fact_paths p ON p.id = f.path_id CROSS JOIN fact_diffs d ON d.id = f.diff_id
		WHERE f.commit_id = ?1 AND instr(p.path, ?2) = 1 ORDER BY p.path`, p.commit, p.folder)
}

func (l *ledger) pathsOf(p placedCopy) (paths []string) {
	for _, edit := range l.editsOf(p) {
		paths = append(paths, edit.path)
	}
	return paths
}

// filesLine is evidence of what a commit touches.
func (l *ledger) filesLine(p placedCopy) string { return "changes " + inWords(l.pathsOf(p)) }

// place says where a copy stands.
func (l *ledger) place(p placedCopy) string {
	refs := slices.Concat(p.branches, p.tags)
	if p.landedAt != 0 {
		refs = []string{"the mainline"}
	}
	if p.repo != l.repo && l.repo != 0 {
		return inWords(refs) + " of " + l.repos[p.repo].name
	}
	return inWords(refs)
}

// commitGraph is the parents of every commit, by row id.
type commitGraph struct {
	parents [][]int64
	depth   []int
	past    map[int64][]bool
}

func (f *auditFacts) commits() *commitGraph {
	if f.graph != nil {
		return f.graph
	}
	var count, child, parent int64
	f.each([]any{&count}, func() {}, `SELECT coalesce(max(id), 0) FROM fact_commits`)
	g := &commitGraph{make([][]int64, count+1), make([]int, count+1), map[int64][]bool{}}
	f.each([]any{&child, &parent}, func() {
		g.parents[child], g.depth[child] = append(g.parents[child], parent), max(g.depth[child], g.depth[parent]+1)
	}, `SELECT commit_id, parent_id FROM fact_parents ORDER BY commit_id`) // parents come before their children
	f.graph = g
	return g
}

// rowIDs scans a JSON array.
type rowIDs []int64

func (r *rowIDs) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), r)
}

// commitSet is a set of commits, by row id.
type commitSet []bool

func (s commitSet) has(commit int64) bool { return commit < int64(len(s)) && s[commit] }

// ancestors returns a commit and its history. Commit 0 has none.
func (g *commitGraph) ancestors(tip int64) commitSet {
	if g.past[tip] == nil && tip > 0 && tip < int64(len(g.parents)) {
		past := make([]bool, tip+1)
		past[tip] = true
		for commit := tip; commit > 0; commit-- {
			for _, parent := range g.parents[commit] {
				past[parent] = past[parent] || past[commit]
			}
		}
		g.past[tip] = past
	}
	return g.past[tip]
}

func isChangelog(path string) bool {
	name := strings.ToLower(path[strings.LastIndexByte(path, '/')+1:])
	return strings.HasPrefix(name, "changelog")
}
