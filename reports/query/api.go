package query

import (
	"slices"

	"rocaudit/store"
	"rocaudit/store/model/decl"
)

func declarationFields(d *decl.Declaration) []any {
	return []any{&d.Kind, &d.Name, &d.File, &d.Standing, &d.Text, &d.Uses, &d.Spelled}
}

// declarationColumns are those of declarationFields, from a row of fact_declarations that may be missing.
func declarationColumns(table string) (columns string) {
	for _, name := range []string{"kind", "name", "file", "standing", "text", "uses", "spelled"} {
		columns += ", ifnull(" + table + "." + name + ", '')"
	}
	return columns[1:]
}

// InterfaceProblems says, for each position of a component whose interface a sync has looked at, why that is
// unknown. The text is empty where it is known.
func InterfaceProblems(tx *store.Tx, component string) (map[int]string, error) {
	problems := map[int]string{}
	var position int
	var problem string
	return problems, tx.Each([]any{&position, &problem}, func() { problems[position] = problem },
		`SELECT position, ifnull(problem, '') FROM derived_api_refs WHERE component = ?`, component)
}

// UnreadComponents returns those whose interface is known at no ref.
func UnreadComponents(tx *store.Tx) ([]string, error) {
	return store.Column[string](tx,
		`SELECT component FROM derived_api_refs GROUP BY component HAVING count(problem) = count(*)`)
}

// InterfaceDifference is two forms of one name. One that is absent is the zero value.
type InterfaceDifference struct {
	Before, After decl.Declaration
	decl.Verdict
}

func (d *InterfaceDifference) fields() []any {
	return slices.Concat(declarationFields(&d.Before), declarationFields(&d.After), []any{&d.What, &d.Breaks})
}

// InterfaceDifferences compares two refs of one component.
func InterfaceDifferences(tx *store.Tx, from, to TrackedRef) ([]InterfaceDifference, error) {
	return store.Select(tx, func(d *InterfaceDifference) []any { return append(d.fields(), &d.Detail) },
		`SELECT `+declarationColumns("old")+`, `+declarationColumns("new")+`, d.what, d.breaks, ifnull(d.detail, '')
		FROM derived_api_differences d
		LEFT JOIN fact_declarations old ON old.id = d.before
		LEFT JOIN fact_declarations new ON new.id = d.after
		WHERE d.component = ? AND d.start = ? AND d.finish = ?`, to.Component, from.Position, to.Position)
}

// MayBreakBinaries is false if two refs are known to differ in nothing that breaks binaries. It reads no
// declaration, and stops at the first break.
func MayBreakBinaries(tx *store.Tx, from, to TrackedRef) (may bool, err error) {
	err = tx.Get([]any{&may}, `
		SELECT (SELECT count(*) FROM derived_api_refs
			WHERE component = ?1 AND position IN (?2, ?3) AND problem IS NULL) < 2
		OR EXISTS (SELECT 1 FROM derived_api_differences
			WHERE component = ?1 AND start = ?2 AND finish = ?3 AND breaks & ?4)`,
		to.Component, from.Position, to.Position, int64(decl.BreaksBinaries))
	return may, err
}

// DeclarationRun is consecutive refs of a component at which a name has one form.
type DeclarationRun struct {
	decl.Declaration
	Component   string
	First, Last int // positions
}

// Covers reports whether the ref is one of them.
func (r DeclarationRun) Covers(ref TrackedRef) bool {
	return r.First <= ref.Position && ref.Position <= r.Last
}

func declarationRuns(tx *store.Tx, with, from string, args ...any) ([]DeclarationRun, error) {
	return store.Select(tx, func(r *DeclarationRun) []any {
		return append(declarationFields(&r.Declaration), &r.Component, &r.First, &r.Last)
	}, with+` SELECT `+declarationColumns("d")+`, f.component, f.first_position, f.last_position `+from+`
		ORDER BY f.component, d.file, d.name, d.kind, f.first_position`, args...)
}

const formsWhere = `FROM derived_api_forms f CROSS JOIN fact_declarations d ON d.id = f.form
	WHERE f.component = ?1 AND `

// InterfaceFiles returns a component's public headers, Python modules and libraries.
func InterfaceFiles(tx *store.Tx, component string) ([]DeclarationRun, error) {
	return declarationRuns(tx, "", formsWhere+`f.part = 'file'`, component)
}

// FunctionsAt returns those that a ref declares.
func FunctionsAt(tx *store.Tx, ref TrackedRef) ([]DeclarationRun, error) {
	return declarationRuns(tx, "", formsWhere+`?2 BETWEEN f.first_position AND f.last_position
		AND f.removal_breaks IS NOT NULL AND d.kind = 'function'`, ref.Component, ref.Position)
}

const runsOfWanted = `FROM derived_api_forms f JOIN wanted d ON d.id = f.form WHERE EXISTS (SELECT 1 FROM wanted)`

// DeclarationsNamed returns the runs of each name that is this one, with or without more qualifiers.
func DeclarationsNamed(tx *store.Tx, name string) ([]DeclarationRun, error) {
	return declarationRuns(tx, `WITH wanted AS MATERIALIZED (SELECT * FROM fact_declarations
		WHERE (name = ?1 OR name GLOB '*[:.]' || ?1) AND kind NOT IN ('header', 'licence'))`, runsOfWanted, name)
}

// TypesMentioning returns the runs of the types whose definitions hold a word.
func TypesMentioning(tx *store.Tx, word string) ([]DeclarationRun, error) {
	return declarationRuns(tx, `WITH wanted AS MATERIALIZED (SELECT * FROM fact_declarations
		WHERE instr(text, ?) AND kind = 'type')`, runsOfWanted, word)
}

// InterfaceEdit is what one change did to the text of a declaration. What is empty if only a compiler could tell.
type InterfaceEdit struct {
	InterfaceDifference
	Component  string
	Change     int64
	Step       int  // rises in the order in which the component's changes landed
	IsDrop     bool // the change is a squashed drop
	Incomplete bool // some of the change's public files could not be read
	OnlyInOld  bool // the older ref holds the change, and the newer does not
	Reverted   bool // in the newer ref
}

// InterfaceEditsBetween returns the edits of the changes that one of two refs holds and the other does not. That is
// wider than what is new or lost: any change that a ref lacks can explain a declaration, and so can one whose revert
// was itself undone.
func InterfaceEditsBetween(tx *store.Tx, from, to TrackedRef) ([]InterfaceEdit, error) {
	return interfaceEdits(tx, `
		SELECT a.change, a.component, b.change IS NULL AS only_in_old, ifnull(b.reverted, false) AS reverted
		FROM derived_api_changes a
		LEFT JOIN derived_holdings was ON was.component = a.component AND was.change = a.change
			AND ?2 BETWEEN was.first_position AND was.last_position
		LEFT JOIN derived_holdings b ON b.component = a.component AND b.change = a.change
			AND ?3 BETWEEN b.first_position AND b.last_position
		WHERE a.component = ?1 AND ((was.change IS NULL) <> (b.change IS NULL) OR was.reverted AND NOT b.reverted)`,
		to.Component, from.Position, to.Position)
}

// InterfaceEditsIn returns the edits of a scope's changes.
func InterfaceEditsIn(tx *store.Tx, scope *Scope) ([]InterfaceEdit, error) {
	statement, args := scope.With(`SELECT change, component, false AS only_in_old, false AS reverted FROM picked`)
	return interfaceEdits(tx, statement, args...)
}

func interfaceEdits(tx *store.Tx, changes string, args ...any) ([]InterfaceEdit, error) {
	edits, err := store.Select(tx, func(e *InterfaceEdit) []any {
		return append(e.fields(), &e.Component, &e.Incomplete, &e.Change, &e.Step, &e.IsDrop, &e.OnlyInOld, &e.Reverted)
	}, `SELECT `+declarationColumns("old")+`, `+declarationColumns("new")+`, ifnull(e.what, ''), ifnull(e.breaks, 0),
			c.component, c.incomplete, c.change, c.step, ch.is_drop, wanted.only_in_old, wanted.reverted
		FROM (`+changes+`) wanted
		CROSS JOIN derived_api_changes c USING (component, change)
		CROSS JOIN derived_changes ch USING (change)
		LEFT JOIN derived_api_edits e ON e.change = c.change AND e.component = c.component
		LEFT JOIN fact_declarations old ON old.id = e.before
		LEFT JOIN fact_declarations new ON new.id = e.after`, args...)
	slices.SortStableFunc(edits, func(a, b InterfaceEdit) int { return a.Step - b.Step })
	return edits, err
}

// SettingEdit is what a change did to an option or a variable of the environment in one file, with consecutive
// refs that hold the change.
type SettingEdit struct {
	DeclarationRun // its Text is the new default, and empty if the file no longer has the setting
	Change         int64
	IsNew          bool // the file did not have it
}

// SettingEdits returns them oldest first, by one copy of each change.
func SettingEdits(tx *store.Tx, name string) ([]SettingEdit, error) {
	return store.Select(tx, func(e *SettingEdit) []any {
		return []any{&e.Component, &e.Change, &e.File, &e.IsNew, &e.Text, &e.First, &e.Last}
	}, `WITH edits AS MATERIALIZED (SELECT * FROM fact_defaults WHERE name = ?),
		copies AS (
			SELECT o.component, d.change, substr(p.path, length(o.folder) + 1) AS file, e.old_value, e.new_value,
				c.committed_at, c.sha,
				rank() OVER (PARTITION BY o.component, d.change ORDER BY c.committed_at, c.sha) AS copy
			FROM fact_files f JOIN edits e USING (diff_id) CROSS JOIN fact_paths p ON p.id = f.path_id
			CROSS JOIN derived_commits d ON d.commit_id = f.commit_id CROSS JOIN fact_commits c ON c.id = f.commit_id
			CROSS JOIN derived_commit_components o ON o.commit_id = f.commit_id AND instr(p.path, o.folder) = 1
			WHERE EXISTS (SELECT 1 FROM edits))
		SELECT component, change, file, old_value IS NULL, ifnull(new_value, ''), first_position, last_position
		FROM copies CROSS JOIN derived_holdings USING (component, change) CROSS JOIN derived_changes ch USING (change)
		WHERE copy = 1 AND NOT ch.is_drop ORDER BY component, copies.committed_at, copies.sha, file`, name)
}
