// Package inspect answers what only the repositories' files can: whether a version has a patch, which picks make a
// fix apply, and which changes edit some code. The database says where to look. It writes to neither.
package inspect

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/lineage"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// runSync ends each message on content that is not to be had.
const runSync = `run "rocaudit sync"`

var errAway = errors.New("the repositories cannot be read where the last sync found them; " + runSync)

// Session keeps what it has read from one question to the next. It serves one goroutine and one state of a database.
type Session struct {
	// Progress hears how many files a search has read, from any goroutine.
	Progress func(done, total int)

	tx     *store.Tx
	repos  []*git.Repo
	reader *git.Reader
	files  *apply.Files
	marks  facts.MarkReader
	err    error // the database's first; a query that fails has no rows

	refsOf  map[string][]*ref // by component, in order
	folders map[componentInRepo][]string

	// These make a second patch to the same files cheap.
	touches map[string][]*touch       // by file name
	renames map[string]*lineage.Files // by component

	earlier map[fileAtRef]earlierPatches
	budget  apply.Budget // of the patch that is being judged
}

// New returns a session that opens the repositories when it is first asked.
func New(tx *store.Tx) *Session {
	return &Session{
		tx: tx, Progress: func(int, int) {}, touches: map[string][]*touch{}, earlier: map[fileAtRef]earlierPatches{},
	}
}

// Close closes the repositories.
func (s *Session) Close() {
	for _, repo := range s.repos {
		repo.Close()
	}
}

// answer does the work on one question. It passes over a repository that is away, since another may have the same
// files.
func (s *Session) answer(work func()) error {
	if s.files == nil {
		var folder string
		s.each([]any{&folder}, func() {
			if repo, err := git.Open(folder); err == nil {
				s.repos = append(s.repos, repo)
			}
		}, `SELECT source FROM fact_repos WHERE source IS NOT NULL AND position IS NOT NULL ORDER BY position`)
		s.reader = git.NewReader(s.repos...)
		s.files = apply.NewFiles(s.reader)
		s.loadRefs()
	}
	if s.err == nil {
		work()
	}
	return cmp.Or(s.err, s.tx.Err(), s.files.Err())
}

func (s *Session) each(into []any, visit func(), query string, args ...any) {
	s.fail(s.tx.Each(into, visit, query, args...))
}

func (s *Session) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *Session) marksOf(diff int64) fingerprint.Marks {
	marks, err := s.marks.Read(s.tx, diff)
	s.fail(err)
	return marks
}

// ref is a tracked ref.
type ref struct {
	model.RefID
	name         string
	repo, commit int64
	isRelease    bool
	isFork       bool // its upstream's commits are stored without their files
	root         model.OID
	predecessors []ref          // the tags of that name in the component's predecessors
	held         map[int64]bool // by change: whether it is in effect; read on first use
}

type componentInRepo struct {
	component string
	repo      int64
}

// oid scans an object's id. NULL is the zero id.
type oid model.OID

func (id *oid) Scan(value any) error {
	raw, _ := value.([]byte)
	*id = oid{}
	copy(id[:], raw)
	return nil
}

func (s *Session) loadRefs() {
	s.refsOf, s.folders = map[string][]*ref{}, map[componentInRepo][]string{}
	var r ref
	fields := []any{&r.Component, &r.Position, &r.name, &r.repo, &r.commit, (*oid)(&r.root), &r.isFork, &r.isRelease}
	s.each(fields, func() { s.refsOf[r.Component] = append(s.refsOf[r.Component], new(r)) }, `
		SELECT t.component, t.position, t.name, t.repo_id, t.commit_id, c.tree, r.upstream <> '', t.kind = 'release'
		FROM derived_tracked_refs t JOIN fact_commits c ON c.id = t.commit_id JOIN fact_repos r ON r.id = t.repo_id
		ORDER BY t.position`)
	var partOf string
	s.each([]any{&r.Component, &r.Position, &partOf, &r.name, &r.repo, &r.commit, (*oid)(&r.root)}, func() {
		if own := s.ref(r.RefID); model.SameName(partOf, r.Component) {
			own.predecessors = append(own.predecessors, r)
		}
	}, `SELECT t.component, t.position, r.part_of, t.name, r.id, c.id, c.tree FROM fact_repos r
		CROSS JOIN derived_tracked_refs t ON r.part_of IS NOT NULL AND t.repo_id <> r.id
		CROSS JOIN fact_refs tag ON tag.repo_id = r.id AND tag.ref = 'refs/tags/' || t.name
		CROSS JOIN fact_commits c ON c.id = tag.commit_id
		WHERE r.position IS NOT NULL ORDER BY r.position`)
	// A project that was imported, and not edited since, has its folder only from the merge.
	var in componentInRepo
	var folder string
	var isImport bool
	s.each([]any{&in.component, &in.repo, &folder, &isImport}, func() {
		if !isImport || model.SameName(path.Base(folder), in.component) {
			s.folders[in] = appendNew(s.folders[in], folder)
		}
	}, `SELECT component, repo_id, folder, 0 FROM derived_commit_components WHERE folder <> ''
		UNION SELECT k.name, d.repo_id, rtrim(c.subtree, '/') || '/', 1 FROM fact_commits c
		CROSS JOIN derived_repo_commits d ON d.commit_id = c.id
		CROSS JOIN derived_components k ON k.repo_id IS NOT d.repo_id
		WHERE c.subtree <> '' ORDER BY 3`)
}

func (s *Session) ref(at model.RefID) *ref {
	own := s.refsOf[at.Component]
	return own[slices.IndexFunc(own, func(r *ref) bool { return r.Position == at.Position })]
}

// treeOf returns a ref's files of its component, and their folder in a monorepo.
func (s *Session) treeOf(r *ref) (tree model.OID, folder string) {
	for _, folder := range slices.Backward(s.folders[componentInRepo{r.Component, r.repo}]) {
		if tree := s.files.Folder(r.root, folder); !tree.IsZero() {
			return tree, folder
		}
	}
	return r.root, ""
}

// heldBy returns the changes that a ref holds, and whether each is in effect. A branch of a monorepo holds those
// of its other components too.
func (s *Session) heldBy(r *ref) map[int64]bool {
	if r.held != nil {
		return r.held
	}
	r.held = map[int64]bool{}
	var change int64
	var reverted bool
	s.each([]any{&change, &reverted}, func() { r.held[change] = !reverted }, `
		SELECT h.change, h.reverted FROM derived_tracked_refs t
		CROSS JOIN derived_holdings h
			ON h.component = t.component AND t.position BETWEEN h.first_position AND h.last_position
		WHERE t.repo_id = ? AND t.name = ? AND t.commit_id = ?`, r.repo, r.name, r.commit)
	return r.held
}
