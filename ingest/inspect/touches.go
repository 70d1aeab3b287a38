package inspect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/lineage"
	"rocaudit/store/model"
)

const (
	commitColumns = `c.sha, ch.key, ch.title, ch.change, ifnull(c.committed_at, 0), ifnull(c.patch, 0), ch.files,
		ch.is_drop`
	commitJoins = `CROSS JOIN derived_commits d ON d.commit_id = c.id
		CROSS JOIN derived_changes ch ON ch.change = d.change`
)

// fields are for commitColumns.
func (t *touch) fields() []any {
	return []any{&t.sha, &t.key, &t.title, &t.change, &t.committedAt, (*int64)(&t.sum), &t.files, &t.isDrop}
}

// touch is what a commit did to one file of a component.
type touch struct {
	sha, key, title string // the last two are its change's
	change          int64
	committedAt     int64
	sum             fingerprint.Patch
	files           int
	isDrop          bool

	component     string
	path          string // within the component
	before, after model.OID
	diff          int64
	marks         fingerprint.Marks
}

// touchesOf returns all that commits did to the files of a name, the newest first.
func (s *Session) touchesOf(name string) []*touch {
	if touches, known := s.touches[name]; known {
		return touches
	}
	var touches []*touch
	var row touch
	var folder string
	seen := map[[3]string]bool{} // a commit can stand in several repositories
	fields := append(row.fields(), &row.component, &folder, &row.path, (*oid)(&row.before), (*oid)(&row.after),
		&row.diff)
	s.each(fields, func() {
		t, file := row, [3]string{row.sha, row.path, row.component}
		inFolder := false
		if t.path, inFolder = strings.CutPrefix(t.path, folder); inFolder && !seen[file] {
			touches, seen[file] = append(touches, &t), true
		}
	}, `SELECT `+commitColumns+`, k.component, k.folder, p.path, diff.old_blob, diff.new_blob, diff.id
		FROM fact_paths p
		CROSS JOIN fact_files f ON f.path_id = p.id
		CROSS JOIN fact_commits c ON c.id = f.commit_id `+commitJoins+`
		CROSS JOIN derived_commit_components k ON k.commit_id = c.id
		CROSS JOIN fact_diffs diff ON diff.id = f.diff_id
		WHERE instr(p.path, ?1) AND substr('/' || p.path, -length(?1) - 1) = '/' || ?1`, name)
	for _, t := range touches {
		t.marks = s.marksOf(t.diff)
	}
	slices.SortFunc(touches, newestFirst)
	s.touches[name] = touches
	return touches
}

func newestFirst(a, b *touch) int {
	return cmp.Or(cmp.Compare(b.committedAt, a.committedAt), strings.Compare(a.sha, b.sha),
		strings.Compare(a.path, b.path), strings.Compare(a.component, b.component))
}

// touchesIn returns what commits did to a component's files of some names, the newest first.
func (s *Session) touchesIn(component string, names ...string) (touches []*touch) {
	for _, name := range appendNew(nil, names...) {
		touches = append(touches, s.touchesOf(name)...)
	}
	touches = slices.DeleteFunc(touches, func(t *touch) bool { return t.component != component })
	slices.SortFunc(touches, newestFirst)
	return touches
}

func (t *touch) version(blob model.OID) apply.FileAt {
	return apply.FileAt{Path: t.path, File: apply.File{ID: blob}}
}

// hits counts the marks that the touch shares with some lines, whether it added them or removed them.
func (t *touch) hits(lines fingerprint.Marks) (count int) {
	for _, mark := range t.marks {
		if !mark.IsWeak() && lines.Count(mark) > 0 {
			count++
		}
	}
	return count
}

// mayEdit is false where the marks show that the touch left some lines alone, which spares reading its blobs.
func (t *touch) mayEdit(lines fingerprint.Marks) bool {
	if t.before == t.after {
		return false
	}
	return len(t.marks.Lines()) == 0 || t.marks.IsSample() || t.hits(lines) > 0
}

func marksOfLines(lines []string) fingerprint.Marks {
	return fingerprint.OfFile([]byte(strings.Join(lines, "")))
}

// namesOf returns the names that a component's file has had and has been given, its own first.
func (s *Session) namesOf(component, filePath string) []string {
	if s.renames == nil {
		s.loadRenames()
	}
	names := []string{path.Base(filePath)}
	if files := s.renames[component]; files != nil && files.At(filePath) != nil {
		for _, other := range files.At(filePath).Paths {
			names = appendNew(names, path.Base(other))
		}
	}
	return names
}

func (s *Session) loadRenames() {
	s.renames = map[string]*lineage.Files{}
	var component, from, to string
	s.each([]any{&component, &from, &to}, func() {
		if s.renames[component] == nil {
			s.renames[component] = lineage.New()
		}
		s.renames[component].Follow(from, to, model.OID{}, model.OID{})
	}, `SELECT k.component, substr(old.path, length(k.folder) + 1), substr(new.path, length(k.folder) + 1)
		FROM fact_files f
		CROSS JOIN fact_paths old ON old.id = f.old_path_id
		CROSS JOIN fact_paths new ON new.id = f.path_id
		CROSS JOIN derived_commit_components k ON k.commit_id = f.commit_id
		CROSS JOIN fact_commits c ON c.id = f.commit_id
		WHERE f.old_path_id IS NOT NULL GROUP BY 1, 2, 3 ORDER BY min(c.committed_at), 2, 3`)
}

func appendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}
