package query

import (
	"path"
	"strings"

	"rocaudit/store"
)

// Files are those that --path names, with the names that they had before they were moved.
type Files struct {
	patterns []string // for GLOB, from the top of a component or of its repository
	former   []formerName
}

// formerName is where a file stood in a component until it was moved.
type formerName struct {
	componentFolder
	Path  string // within the folder
	Until int64
}

// componentFolder is where some repository has a component's files: "" or "projects/clr/".
type componentFolder struct{ Component, Folder string }

// PathPatterns makes each path match itself and all below it. Only * and ? are wildcards.
func PathPatterns(paths []string) (patterns []string) {
	for _, p := range paths {
		if p = strings.Trim(path.Clean("/"+strings.ReplaceAll(p, "[", "[[]")), "/"); p == "" {
			p = "*"
		}
		patterns = append(patterns, p, p+"/*")
	}
	return patterns
}

func findFiles(tx *store.Tx, paths []string, components []Component) (*Files, error) {
	folders, err := store.Select(tx, func(f *componentFolder) []any { return []any{&f.Component, &f.Folder} }, `
		SELECT DISTINCT component, folder FROM derived_change_components
		WHERE component IN (SELECT value FROM json_each(?))`, store.JSONList(ComponentNames(components)))
	if err != nil {
		return nil, err
	}
	files := &Files{patterns: PathPatterns(paths)}
	for _, name := range paths {
		name = strings.TrimSuffix(name, "/")
		if strings.ContainsAny(name, "/*?") || strings.Trim(name, ".") == "" {
			continue
		}
		if isAtTop, err := standsAtTop(tx, name, folders); err != nil {
			return nil, err
		} else if !isAtTop {
			files.patterns = append(files.patterns, PathPatterns([]string{"*/" + name})...)
		}
	}
	moves, err := loadMoves(tx, files.patterns, components)
	for name, until := range followBack(moves) {
		for _, folder := range folders {
			if folder.Component == name.component {
				files.former = append(files.former, formerName{folder, name.path, until})
			}
		}
	}
	return files, err
}

// standsAtTop reports whether a component has had a folder of that name at its top, or still has such a file.
func standsAtTop(tx *store.Tx, name string, folders []componentFolder) (isAtTop bool, err error) {
	err = tx.Get([]any{&isAtTop}, `
		WITH tops AS MATERIALIZED (
			SELECT value ->> 'Component' AS component, value ->> 'Folder' AS folder, (value ->> 'Folder') || ?2 AS path
			FROM json_each(?1)
		), files AS NOT MATERIALIZED (
			SELECT f.path_id, f.old_path_id, f.diff_id, cc.component, cc.folder, ifnull(cc.landed_at, 0) AS at
			FROM fact_files f CROSS JOIN derived_commits USING (commit_id)
			CROSS JOIN derived_change_components cc USING (change, commit_id)
		), events AS (
			SELECT component, at, new_blob IS NOT NULL AS stays
			FROM tops CROSS JOIN fact_paths p USING (path) CROSS JOIN files USING (component, folder)
			CROSS JOIN fact_diffs d ON d.id = diff_id WHERE path_id = p.id
			UNION ALL
			SELECT component, at, false
			FROM tops CROSS JOIN fact_paths p USING (path) CROSS JOIN files USING (component, folder)
			WHERE old_path_id = p.id
		)
		SELECT EXISTS (
			SELECT 1 FROM tops t CROSS JOIN fact_paths p ON p.path > t.path || '/' AND p.path < t.path || '0'
			CROSS JOIN files USING (component, folder) WHERE path_id = p.id
		) OR EXISTS (
			SELECT 1 FROM events GROUP BY component
			HAVING max(iif(stays, at, -1)) > max(iif(stays, -1, at))
		)`, store.JSONList(folders), name)
	return isAtTop, err
}

// fileName is a path within a component.
type fileName struct{ component, path string }

// move is a rename within a component.
type move struct {
	from, to               fileName
	at                     int64
	fromMatches, toMatches bool
}

func loadMoves(tx *store.Tx, patterns []string, components []Component) ([]move, error) {
	var moves []move
	var m move
	into := []any{&m.from.component, &m.from.path, &m.to.path, &m.at, &m.fromMatches, &m.toMatches}
	err := tx.Each(into, func() {
		m.to.component = m.from.component
		moves = append(moves, m)
	}, `WITH patterns AS MATERIALIZED (SELECT value FROM json_each(?1))
		SELECT component, substr(o.path, length(folder) + 1), substr(n.path, length(folder) + 1),
			coalesce(landed_at, (SELECT committed_at FROM fact_commits WHERE id = commit_id), 0),
			EXISTS (SELECT 1 FROM patterns WHERE o.path GLOB value OR o.path GLOB folder || value),
			EXISTS (SELECT 1 FROM patterns WHERE n.path GLOB value OR n.path GLOB folder || value)
		FROM fact_files f CROSS JOIN derived_commits USING (commit_id)
		CROSS JOIN derived_change_components USING (change, commit_id)
		CROSS JOIN fact_paths o ON o.id = f.old_path_id CROSS JOIN fact_paths n ON n.id = f.path_id
		WHERE f.old_path_id IS NOT NULL AND component IN (SELECT value FROM json_each(?2))
			AND substr(o.path, 1, length(folder)) = folder AND substr(n.path, 1, length(folder)) = folder`,
		store.JSONList(patterns), store.JSONList(ComponentNames(components)))
	return moves, err
}

// followBack returns the former names of the files that match, each with the time of the move that ended it.
// Whatever took such a name after that is another file.
func followBack(moves []move) map[fileName]int64 {
	former := map[fileName]int64{}
	for grew := true; grew; {
		grew = false
		for _, m := range moves {
			until, toIsFormer := former[m.to]
			leadsToMatch := m.toMatches || toIsFormer && m.at <= until
			if known, isKnown := former[m.from]; leadsToMatch && !m.fromMatches && (!isKnown || m.at > known) {
				former[m.from], grew = m.at, true
			}
		}
	}
	return former
}

// tables returns two tables for a WITH clause, and their arguments. "wanted_paths" has the patterns, and
// "former_files" each file of a commit that went by a former name.
func (f *Files) tables() (string, []any) {
	return `wanted_paths AS MATERIALIZED (SELECT value FROM json_each(?)),
		former_files AS MATERIALIZED (
			SELECT value ->> 'Component' AS component, value ->> 'Folder' AS folder, f.commit_id, f.path_id
			FROM json_each(?) CROSS JOIN fact_paths p ON p.path = (value ->> 'Folder') || (value ->> 'Path')
			CROSS JOIN fact_files f ON f.path_id = p.id CROSS JOIN fact_commits c ON c.id = f.commit_id
			WHERE ifnull(c.authored_at, 0) <= value ->> 'Until'
		), `, []any{store.JSONList(f.patterns), store.JSONList(f.former)}
}

// touchesFiles is a condition on a row cc of derived_change_components.
const touchesFiles = `(
	(cc.component, cc.folder, cc.commit_id) IN (SELECT component, folder, commit_id FROM former_files)
	OR EXISTS (SELECT 1 FROM fact_files f JOIN fact_paths p ON p.id IN (f.path_id, f.old_path_id), wanted_paths g
		WHERE f.commit_id = cc.commit_id AND (p.path GLOB g.value OR p.path GLOB cc.folder || g.value)))`

// IsWantedFile is a condition for a query under Scope.With. It holds if the scope takes the file of a row cc of
// "picked" that has the row p of fact_paths as its name, and o as its old name.
func (s *Scope) IsWantedFile() string {
	if s.Files == nil {
		return "true"
	}
	// Outside a condition such as iif's, each miss would have SQLite scan all of former_files for a NULL.
	return `iif((cc.component, cc.commit_id, p.id) IN (SELECT component, commit_id, path_id FROM former_files), true,
		EXISTS (SELECT 1 FROM wanted_paths g WHERE p.path GLOB g.value OR p.path GLOB cc.folder || g.value
			OR o.path GLOB g.value OR o.path GLOB cc.folder || g.value))`
}
