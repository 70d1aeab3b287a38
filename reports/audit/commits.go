package audit

import (
	"cmp"
	"slices"

	"rocaudit/reports/query"
)

// commitCopy is a commit of a change, in one repository.
type commitCopy struct {
	commit, repo          int64
	sha, folder           string
	patch                 int64
	isMirror              bool
	committedAt, landedAt query.Moment
	branches              query.LineList // the mainlines and release branches that have it
	tags                  query.LineList // failing those, a release that does
}

func (p commitCopy) arrivedAt() query.Moment { return cmp.Or(p.landedAt, p.committedAt) }

// copiesOf returns a change's commits in the component: those that landed first, drafts last, and an original before
// its mirror.
func (comp *component) copiesOf(c *change) []commitCopy {
	if c.copies == nil {
		c.copies = selectRows(comp.reader, func(p *commitCopy) []any {
			return []any{
				&p.commit, &p.repo, &p.sha, &p.folder, &p.patch, &p.isMirror, &p.committedAt, &p.landedAt,
				&p.branches, &p.tags,
			}
		}, `
			SELECT c.id, p.repo_id, c.sha, p.folder, coalesce(c.patch, 0), d.is_mirror, c.committed_at, p.landed_at,
				(SELECT group_concat(short_name, char(10) ORDER BY ref) FROM derived_branch_sets
					WHERE id = rc.branch_set AND kind IN ('mainline', 'release-branch')) AS branches,
				(SELECT short_name FROM derived_branch_sets WHERE id = rc.branch_set AND kind = 'release')
			FROM derived_commits d
			CROSS JOIN derived_commit_components p ON p.commit_id = d.commit_id AND p.component = ?2
			CROSS JOIN derived_repo_commits rc ON rc.commit_id = p.commit_id AND rc.repo_id = p.repo_id
			CROSS JOIN fact_commits c ON c.id = p.commit_id
			CROSS JOIN fact_repos r ON r.id = p.repo_id
			WHERE d.change = ?1
			ORDER BY p.landed_at IS NULL, branches IS NULL, d.is_mirror, p.landed_at, c.committed_at, r.id <> ?3,
			r.position, c.sha`, c.ID, comp.name, comp.repo)
	}
	return c.copies
}

// copyWhere returns the first copy that fits, else the first.
func (comp *component) copyWhere(c *change, fits func(commitCopy) bool) commitCopy {
	copies := comp.copiesOf(c)
	if len(copies) == 0 { // after an error
		return commitCopy{}
	}
	return copies[max(0, slices.IndexFunc(copies, fits))]
}

func (comp *component) landedCopy(c *change) commitCopy {
	return comp.copyWhere(c, func(commitCopy) bool { return true })
}

// copyIn returns the copy that a tracked ref has. A release has its original, or else the copy on its branch.
func (comp *component) copyIn(c *change, ref query.TrackedRef) commitCopy {
	run, _ := c.At(ref)
	branches := query.RefNames(inSeriesOf(comp.branches, ref))
	return comp.copyWhere(c, func(p commitCopy) bool {
		switch {
		case run.Evidence == query.ByAncestor:
			return p.commit == c.ID
		case ref.Kind != query.Release:
			return slices.Contains(p.branches, ref.Name)
		}
		isOnItsBranch := slices.ContainsFunc(p.branches, func(name string) bool {
			return slices.Contains(branches, name)
		})
		return p.commit != c.ID && p.committedAt <= ref.DatedAt && (isOnItsBranch || len(p.tags) > 0)
	})
}

// fileEdit is what a commit did to one of the component's files.
type fileEdit struct {
	path         string
	class        query.PathClass
	patch        int64
	isNew        bool
	lines        int64 // added and deleted
	isUnreadable bool
}

func (comp *component) editsOf(p commitCopy) []fileEdit {
	return selectRows(comp.reader, func(e *fileEdit) []any {
		return []any{&e.path, &e.class, &e.patch, &e.isNew, &e.lines, &e.isUnreadable}
	}, `
		SELECT substr(p.path, length(?2) + 1), ifnull(k.class, ''), d.patch, d.old_blob IS NULL,
			coalesce(d.added + d.deleted, 0), d.kind IN ('missing', 'oversized')
		FROM fact_files f CROSS JOIN fact_paths p ON p.id = f.path_id CROSS JOIN fact_diffs d ON d.id = f.diff_id
		LEFT JOIN derived_path_classes k USING (path_id)
		WHERE f.commit_id = ?1 AND instr(p.path, ?2) = 1 ORDER BY p.path`, p.commit, p.folder)
}

func (comp *component) pathsOf(p commitCopy) (paths []string) {
	for _, edit := range comp.editsOf(p) {
		paths = append(paths, edit.path)
	}
	return paths
}

// filesLine is evidence of what a commit touches.
func (comp *component) filesLine(p commitCopy) string { return "changes " + inWords(comp.pathsOf(p)) }

// whereIs says where a copy stands.
func (comp *component) whereIs(p commitCopy) string {
	refs := slices.Concat(p.branches, p.tags)
	if p.landedAt != 0 {
		refs = []string{"the mainline"}
	}
	if p.repo != comp.repo && comp.repo != 0 {
		return inWords(refs) + " of " + comp.repos[p.repo].name
	}
	return inWords(refs)
}

// lacksShown is how many of the changes that a ref lacks stand for them all.
const lacksShown = 3

// lacksLines is evidence that names the newest of some changes.
func (comp *component) lacksLines(changes []*change) (lines []string) {
	for _, c := range slices.Backward(changes[max(0, len(changes)-lacksShown):]) {
		lines = append(lines, "lacks "+comp.label(c))
	}
	return lines
}

func cherryPick(p commitCopy) string { return "git cherry-pick -x " + query.ShortSHA(p.sha) }
