package pins

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/submodules"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Read stores a repository's refs, and the commits along their first parents with the pins that each one moves.
// If git fails, it stores nothing.
func Read(ctx context.Context, tx *store.Tx, reader *git.Reader, repo int64, refs []git.Ref, head string) error {
	r := &pinReader{
		git: reader, isKnown: map[string]bool{},
		modules: map[model.OID]map[string]string{}, versions: map[model.OID]string{}, links: map[link]model.OID{},
	}
	var sha string
	err := tx.Each([]any{&sha}, func() { r.isKnown[sha] = true },
		`SELECT sha FROM fact_pin_commits WHERE repo_id = ?`, repo)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		if err := r.readLine(ctx, ref.Commit); err != nil {
			return err
		}
	}
	return cmp.Or(saveCommits(tx, repo, r.commits), saveRefs(tx, repo, refs, head))
}

// state is what one commit pins and builds.
type state struct {
	pins    []history.Pin // by path
	version string
}

// link is a path within a tree.
type link struct {
	tree model.OID
	path string
}

type pinReader struct {
	git     *git.Reader
	commits []commit
	isKnown map[string]bool // by SHA

	// Few commits change any of these.
	modules  map[model.OID]map[string]string // by blob
	versions map[model.OID]string            // by blob
	links    map[link]model.OID
}

// readLine goes back from a tip to the first commit that is known, and then forward again.
func (r *pinReader) readLine(ctx context.Context, tip model.OID) error {
	if r.isKnown[tip.String()] {
		return nil
	}
	var line []*git.Commit
	for next := tip; !next.IsZero(); {
		c, err := r.git.Commit(next)
		if err != nil {
			return err
		}
		if line, next = append(line, c), firstParent(c); r.isKnown[c.ID.String()] {
			break
		}
	}
	var before state
	for _, c := range slices.Backward(line) {
		after, err := r.stateOf(c.Tree)
		if err != nil {
			return err
		}
		if !r.isKnown[c.ID.String()] {
			r.isKnown[c.ID.String()], r.commits = true, append(r.commits, newCommit(c, before, after))
		}
		before = after
	}
	return ctx.Err()
}

func firstParent(c *git.Commit) (parent model.OID) {
	if len(c.Parents) > 0 {
		parent = c.Parents[0]
	}
	return parent
}

func newCommit(c *git.Commit, before, after state) commit {
	read := commit{SHA: c.ID.String(), CommittedAt: c.Committer.At, Version: after.version}
	if parent := firstParent(c); !parent.IsZero() {
		read.Parent = parent.String()
	}
	for _, pin := range after.pins {
		if !slices.Contains(before.pins, pin) {
			read.Moves = append(read.Moves, pin)
		}
	}
	for _, old := range before.pins {
		if !slices.ContainsFunc(after.pins, func(pin history.Pin) bool { return pin.Path == old.Path }) {
			read.Moves = append(read.Moves, history.Pin{Path: old.Path, URL: old.URL})
		}
	}
	return read
}

func (r *pinReader) stateOf(tree model.OID) (s state, err error) {
	top, err := r.git.Entries(tree)
	if err != nil {
		return s, err
	}
	urls, err := parsed(r.git, r.modules, named(top, submodules.ModulesFile), submodules.URLs)
	if err != nil || len(urls) == 0 {
		return s, err
	}
	for _, path := range slices.Sorted(maps.Keys(urls)) {
		pinned, err := r.linkAmong(top, path)
		if err != nil {
			return s, err
		}
		if !pinned.IsZero() {
			s.pins = append(s.pins, history.Pin{Path: path, URL: urls[path], SHA: pinned.String()})
		}
	}
	s.version, err = parsed(r.git, r.versions, named(top, submodules.VersionFile), submodules.Version)
	return s, err
}

// parsed reads a file once. One that is not there gives the zero value.
func parsed[T any](reader *git.Reader, known map[model.OID]T, file git.Entry, parse func([]byte) T) (T, error) {
	value, isKnown := known[file.ID]
	if isKnown || file.ID.IsZero() || file.IsTree || file.Mode == git.Submodule {
		return value, nil
	}
	data, err := reader.Blob(file.ID)
	if err != nil {
		return value, err
	}
	known[file.ID] = parse(data)
	return known[file.ID], nil
}

func named(entries []git.Entry, name string) git.Entry {
	if i := slices.IndexFunc(entries, func(e git.Entry) bool { return e.Name == name }); i >= 0 {
		return entries[i]
	}
	return git.Entry{}
}

// linkAmong returns the commit that a submodule points at, or the zero id if there is none at that path.
func (r *pinReader) linkAmong(entries []git.Entry, path string) (pinned model.OID, err error) {
	name, rest, isBelow := strings.Cut(path, "/")
	entry := named(entries, name)
	if !isBelow && entry.Mode == git.Submodule {
		return entry.ID, nil
	}
	pinned, isKnown := r.links[link{entry.ID, rest}]
	if isKnown || !isBelow || !entry.IsTree {
		return pinned, nil
	}
	if entries, err = r.git.Entries(entry.ID); err != nil {
		return pinned, err
	}
	pinned, err = r.linkAmong(entries, rest)
	r.links[link{entry.ID, rest}] = pinned
	return pinned, err
}
