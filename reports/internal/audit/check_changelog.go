package audit

import (
	"cmp"
	"fmt"
	"slices"

	"rocaudit/reports/internal/query"
	"rocaudit/reports/internal/render"
)

// changelogEdit is a change to a changelog.
type changelogEdit struct {
	change  int64
	path    string
	deletes bool
}

func (in *inspection) silentReleases() (found []finding) {
	if len(in.chosenReleases) == 0 {
		return nil
	}
	edits := in.changelogEdits()
	var ids []int64
	for _, e := range edits {
		ids = append(ids, e.change)
	}
	editors := in.changes(ids)
	for _, release := range in.chosenReleases {
		before, ok := in.previous(release)
		isNew := func(c *change) bool { return c.HeldBy(release) && !c.HeldBy(before) }
		kept := in.changelogsOf(release, edits)
		if !ok || len(kept) == 0 || slices.ContainsFunc(editors, isNew) {
			continue
		}
		// A revert of what the release before never had changes nothing for its users.
		news := slices.DeleteFunc(in.between(query.NewBetween, before, release), func(c *change) bool {
			undone := in.undoneBy(c)
			return len(undone) > 0 && !slices.ContainsFunc(undone, func(c *change) bool { return c.InEffectIn(before) })
		})
		if evidence, level := in.publicChanges(news, release); len(evidence) > 0 {
			f := finding{
				Severity: level, Title: release.Name + " is not in the changelog", Ref: query.Optional(release.Name),
				SHA: query.Optional(release.SHA), At: release.DatedAt,
				Reason: fmt.Sprintf("the public interface changed since %s, and %s did not", before.Name,
					inWords(kept)),
				Evidence: firstOf(evidence), subject: release.Name, repoURL: in.repos[release.Repo].url,
			}
			f.advise("Start from:", fmt.Sprintf("rocaudit notes --release %s --component %s",
				render.ShellWord(release.Name), render.ShellWord(in.name)))
			found = append(found, f)
		}
	}
	return found
}

// changelogEdits returns them in the order in which they came.
func (in *inspection) changelogEdits() []changelogEdit {
	return selectRows(in.reader, func(e *changelogEdit) []any { return []any{&e.change, &e.path, &e.deletes} }, `
		SELECT d.change, substr(p.path, length(o.folder) + 1), x.new_blob IS NULL
		FROM derived_path_classes k CROSS JOIN fact_paths p ON p.id = k.path_id
		CROSS JOIN fact_files f ON f.path_id = p.id
		CROSS JOIN derived_commit_components o ON o.commit_id = f.commit_id AND o.component = ?
			AND instr(p.path, o.folder) = 1
		CROSS JOIN derived_commits d ON d.commit_id = f.commit_id CROSS JOIN fact_diffs x ON x.id = f.diff_id
		CROSS JOIN fact_commits c ON c.id = f.commit_id
		WHERE k.class = 'changelog' AND d.change IS NOT NULL
		ORDER BY coalesce(o.landed_at, c.committed_at), c.sha, p.path`, in.name)
}

func (in *inspection) changelogsOf(release query.TrackedRef, edits []changelogEdit) (kept []string) {
	for _, e := range edits {
		if c := in.change(e.change); c != nil && c.HeldBy(release) {
			if kept = slices.DeleteFunc(kept, func(path string) bool { return path == e.path }); !e.deletes {
				kept = append(kept, e.path)
			}
		}
	}
	return kept
}

// publicChanges describes what some changes do to public headers and version numbers. New or removed functions make
// it a warning.
func (in *inspection) publicChanges(changes []*change, release query.TrackedRef) (evidence []string, level severity) {
	for _, c := range changes {
		if c.IsDrop || !c.isProduct() && c.Category != query.Version {
			continue
		}
		at := in.copyIn(c, release)
		news, changesFunctions := in.publicNews(at)
		if news != "" {
			evidence = append(evidence, query.ShortSHA(at.sha)+" "+news)
		}
		if changesFunctions {
			level = severityWarning
		}
	}
	return evidence, level
}

// publicNews says the weightiest thing that a commit does to the public interface, if anything.
func (in *inspection) publicNews(at commitCopy) (news string, changesFunctions bool) {
	var path string
	var kind, name query.Optional
	var isHeader, removed bool
	in.each([]any{&path, &isHeader, &kind, &name, &removed}, func() {
		switch {
		case in.options.Notes.IsPrivate(path):
		case kind == "function" && removed:
			news, changesFunctions = fmt.Sprintf("removes %s in %s", name, path), true
		case kind == "function":
			news, changesFunctions = fmt.Sprintf("adds %s in %s", name, path), true
		case kind == "version" && !removed:
			news = cmp.Or(news, fmt.Sprintf("sets %s in %s", name, path))
		case isHeader && kind == "":
			news = cmp.Or(news, "changes "+path)
		}
	}, `
		SELECT substr(p.path, length(?2) + 1), k.class IS 'public-header', s.kind, s.name, coalesce(s.removed, 0)
		FROM fact_files f CROSS JOIN fact_paths p ON p.id = f.path_id
		LEFT JOIN derived_path_classes k ON k.path_id = p.id
		LEFT JOIN fact_symbols s ON s.diff_id = f.diff_id
		WHERE f.commit_id = ?1 AND instr(p.path, ?2) = 1 AND (k.class = 'public-header' OR s.kind IS NOT NULL)
		ORDER BY s.kind NULLS LAST, p.path, s.name, s.removed`, at.commit, at.folder)
	return news, changesFunctions
}
