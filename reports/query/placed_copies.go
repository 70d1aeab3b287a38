package query

import (
	"cmp"

	"rocaudit/store"
	"rocaudit/store/model"
)

// PlacedCopy is a commit of a change, as one repository has it for one component.
type PlacedCopy struct {
	Commit, Repo          int64 // row ids
	SHA, Folder           string
	Patch                 int64 // its fingerprint
	IsMirror              bool
	CommittedAt, LandedAt Moment
	Branches              LineList // the mainlines and release branches that have it
	Tags                  LineList // failing those, a release that does
}

// ArrivedAt is when the copy landed, or else was committed.
func (p PlacedCopy) ArrivedAt() Moment { return cmp.Or(p.LandedAt, p.CommittedAt) }

// LoadPlacedCopies puts those first that landed first, an original before its mirror, and drafts last.
func LoadPlacedCopies(tx *store.Tx, c ComponentChange) ([]PlacedCopy, error) {
	return store.Select(tx, func(p *PlacedCopy) []any {
		return []any{
			&p.Commit, &p.Repo, &p.SHA, &p.Folder, &p.Patch, &p.IsMirror, &p.CommittedAt, &p.LandedAt,
			&p.Branches, &p.Tags,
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
		ORDER BY p.landed_at IS NULL, branches IS NULL, d.is_mirror, p.landed_at, c.committed_at,
			r.id IS NOT (SELECT repo_id FROM derived_components WHERE name = ?2), r.position, c.sha`,
		c.ID, c.Component)
}

// WithSeveralPatches returns the changes of every component whose copies do not all have one patch.
func WithSeveralPatches(tx *store.Tx) ([]int64, error) {
	return store.Column[int64](tx, `
		SELECT DISTINCT d.change FROM derived_commits d
		CROSS JOIN fact_commits c ON c.id = d.commit_id CROSS JOIN fact_commits original ON original.id = d.change
		WHERE +d.change <> d.commit_id AND c.patch IS NOT original.patch`)
}

// CopyEdit is what a copy did to one of its component's files.
type CopyEdit struct {
	Path         string // within the component
	Class        model.PathClass
	Patch        int64
	IsNew        bool
	Lines        int64 // added and deleted
	IsUnreadable bool

	formerPath, diff int64 // row ids
}

// LoadEdits returns them by path.
func (p PlacedCopy) LoadEdits(tx *store.Tx) ([]CopyEdit, error) {
	return store.Select(tx, func(e *CopyEdit) []any {
		return []any{&e.Path, &e.Class, &e.Patch, &e.IsNew, &e.Lines, &e.IsUnreadable, &e.formerPath, &e.diff}
	}, `
		SELECT substr(p.path, length(?2) + 1), ifnull(k.class, ''), d.patch, d.old_blob IS NULL,
			coalesce(d.added + d.deleted, 0), d.kind IN ('missing', 'oversized'), ifnull(f.old_path_id, p.id), d.id
		FROM fact_files f CROSS JOIN fact_paths p ON p.id = f.path_id CROSS JOIN fact_diffs d ON d.id = f.diff_id
		LEFT JOIN derived_path_classes k USING (path_id)
		WHERE f.commit_id = ?1 AND instr(p.path, ?2) = 1 ORDER BY p.path`, p.Commit, p.Folder)
}

// heldEdits has the edits to a file, under any of its earlier names, by the changes that a ref holds but one.
const heldEdits = `
	WITH RECURSIVE names (id) AS (
		SELECT ?1 UNION SELECT id FROM fact_paths WHERE path = ?2
		UNION SELECT f.old_path_id FROM names CROSS JOIN fact_files f ON f.path_id = names.id
			WHERE f.old_path_id IS NOT NULL),
	edits AS (
		SELECT f.commit_id, x.patch, x.new_blob, h.reverted FROM names
		CROSS JOIN fact_files f ON f.path_id = names.id
		CROSS JOIN derived_commits d ON d.commit_id = f.commit_id
		CROSS JOIN derived_holdings h ON h.change = d.change AND h.component = ?3
		CROSS JOIN fact_diffs x ON x.id = f.diff_id
		WHERE ?4 BETWEEN h.first_position AND h.last_position AND h.change <> ?5) `

// FileIsIn reports whether a ref has the edit's file: its other changes have made it, and the last has not deleted it.
func (e CopyEdit) FileIsIn(tx *store.Tx, ref TrackedRef, besides int64) (found bool, err error) {
	err = tx.Get([]any{&found}, heldEdits+`
		SELECT new_blob IS NOT NULL FROM edits CROSS JOIN fact_commits c ON c.id = commit_id WHERE NOT reverted
		ORDER BY c.committed_at DESC, 1 DESC LIMIT 1`, e.formerPath, e.Path, ref.Component, ref.Position, besides)
	return found, err
}

// IsMadeIn reports whether another of a ref's changes has the same edit, or the same result.
func (e CopyEdit) IsMadeIn(tx *store.Tx, ref TrackedRef, besides int64) (found bool, err error) {
	err = tx.Get([]any{&found}, heldEdits+`
		SELECT true FROM edits, fact_diffs own WHERE own.id = ?6 AND NOT reverted
		AND (edits.patch = own.patch OR edits.new_blob = own.new_blob) LIMIT 1`,
		e.formerPath, e.Path, ref.Component, ref.Position, besides, e.diff)
	return found, err
}

// Signature is who wrote a commit and who vouches for it.
type Signature struct {
	Name, Email                     string
	IsBot, IsPlaceholder, HasID     bool
	Signers, OwnNames, OwnAddresses LineList
}

// LoadSignature counts a Change-Id anywhere in the message, since a squash quotes those of its parts.
func (p PlacedCopy) LoadSignature(tx *store.Tx) (s Signature, err error) {
	err = tx.Get([]any{
		&s.Name, &s.Email, &s.IsBot, &s.IsPlaceholder, &s.HasID, &s.Signers, &s.OwnNames, &s.OwnAddresses,
	}, `
		SELECT c.author_name, c.author_email, p.is_bot AND NOT p.is_nameless,
			EXISTS (SELECT 1 FROM derived_placeholders WHERE name = c.author_name AND email = c.author_email),
			EXISTS (SELECT 1 FROM fact_trailers WHERE commit_id = c.id AND key = 'change-id'),
			(SELECT group_concat(value, char(10) ORDER BY position) FROM fact_trailers
				WHERE commit_id = c.id AND key = 'signed-off-by'),
			(SELECT group_concat(name, char(10)) FROM derived_identities
				WHERE person_key = p.person_key) || char(10) || p.name,
			(SELECT group_concat(email, char(10)) FROM derived_identities
				WHERE person_key = p.person_key) || char(10) || coalesce(p.email, '')
		FROM fact_commits c CROSS JOIN derived_commits d ON d.commit_id = c.id
		CROSS JOIN derived_people p ON p.person_key = d.person_key
		WHERE c.id = ?`, p.Commit)
	return s, err
}
