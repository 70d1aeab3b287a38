package notes

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/internal/query"
	"rocaudit/store"
)

// presence is whether a header declares a function.
type presence int

const (
	cannotTell presence = iota
	declared
	undeclared
)

// checkSurface holds the functions that a range's changes add and remove against the headers of its two tags.
// History alone can be wrong: a merge may leave out a change that it brings in, and what is lost has no commit.
func (r reader) checkSurface(c *Component, s query.Span, lost []*Change, settings Settings) error {
	if s.From == nil || s.To == nil {
		return nil
	}
	h := &headers{tx: r.tx, component: c.Name, known: map[taggedHeader]map[string]presence{}}
	// The start is not asked about a removal, since the function may have been in another header then.
	c.Surface.Removed = slices.DeleteFunc(c.Surface.Removed, func(f Function) bool {
		return h.has(s.To, f) == declared
	})
	c.Surface.Added = slices.DeleteFunc(c.Surface.Added, func(f Function) bool {
		return h.has(s.From, f) == declared || h.has(s.To, f) == undeclared
	})
	c.Lose(lost, settings, func(f Function) bool {
		return h.has(s.From, f) == declared && h.has(s.To, f) == undeclared
	})
	return h.err
}

// headers tells what a component's tags declare. After an error it cannot tell.
type headers struct {
	tx        *store.Tx
	component string
	known     map[taggedHeader]map[string]presence
	err       error
}

type taggedHeader struct {
	position int
	path     string
}

func (h *headers) has(tag *query.TrackedRef, f Function) presence {
	key := taggedHeader{tag.Position, f.Header}
	if _, isRead := h.known[key]; !isRead && h.err == nil && tag.Kind == query.Release {
		h.known[key], h.err = h.read(key)
	}
	return h.known[key][f.Name]
}

func (h *headers) read(header taggedHeader) (map[string]presence, error) {
	var tree []byte
	var folder string
	err := h.tx.Get([]any{&tree, &folder}, `
		SELECT c.tree, iif(t.repo_id IS own.repo_id, '', ifnull((
			SELECT folder FROM derived_commit_components p
			WHERE p.component = t.component AND p.repo_id = t.repo_id AND folder <> ''
			ORDER BY landed_at DESC, folder LIMIT 1), ''))
		FROM derived_tracked_refs t JOIN fact_commits c ON c.id = t.commit_id
		JOIN derived_components own ON own.name = t.component
		WHERE t.component = ? AND t.position = ?`, h.component, header.position)
	if err != nil {
		return nil, err
	}
	blob, err := h.lookUp(tree, folder+header.path)
	if blob == nil || err != nil {
		return nil, err
	}
	edits, err := h.edits(header.path, folder+header.path)
	return functionsOf(string(blob), edits), err
}

// lookUp returns a file's blob, or nil. A stored tree is, for each entry, its id and its name, with a slash after a
// folder's, and a NUL.
func (h *headers) lookUp(id []byte, path string) ([]byte, error) {
	size := len(id)
	for name := range strings.SplitAfterSeq(path, "/") {
		var entries []byte
		if err := h.tx.Get([]any{&entries}, `SELECT content FROM fact_contents WHERE oid = ?`, id); err != nil {
			return nil, err
		}
		for id = nil; len(entries) > size && id == nil; {
			entry, rest, _ := bytes.Cut(entries[size:], []byte{0})
			if string(entry) == name {
				id = entries[:size]
			}
			entries = rest
		}
		if id == nil {
			break
		}
	}
	return id, nil
}

// headerEdit leads from one content of a header to another, and adds or removes at most one function.
type headerEdit struct {
	before, after string // blobs; "" where there is no file
	function      query.Optional
	removed       bool
}

// edits returns those of a header by each blob that they lead from or to.
func (h *headers) edits(paths ...string) (map[string][]headerEdit, error) {
	byBlob := map[string][]headerEdit{}
	var e headerEdit
	err := h.tx.Each([]any{&e.before, &e.after, &e.function, &e.removed}, func() {
		byBlob[e.before], byBlob[e.after] = append(byBlob[e.before], e), append(byBlob[e.after], e)
	}, `
		SELECT ifnull(d.old_blob, x''), ifnull(d.new_blob, x''), s.name, ifnull(s.removed, 0)
		FROM fact_diffs d LEFT JOIN fact_symbols s ON s.diff_id = d.id AND s.kind = 'function'
		WHERE d.role = ? AND d.kind = 'text' AND d.id IN (
			SELECT diff_id FROM fact_paths p JOIN fact_files f ON f.path_id = p.id
			WHERE p.path IN (SELECT value FROM json_each(?)))
		ORDER BY d.old_blob, d.new_blob`, query.HeaderRole, query.JSONList(paths))
	return byBlob, err
}

// functionsOf works out what a blob declares. It follows the edits outwards, forwards and backwards alike:
// the first to name a function shows it as it is in the blob, since none on the way there touched it.
func functionsOf(blob string, edits map[string][]headerEdit) map[string]presence {
	functions, seen := map[string]presence{}, map[string]bool{blob: true, "": true}
	for queue := []string{blob}; len(queue) > 0; queue = queue[1:] {
		for _, e := range edits[queue[0]] {
			other, state := e.after, undeclared
			if e.after == queue[0] {
				other = e.before
			}
			if e.removed == (e.before == queue[0]) {
				state = declared
			}
			functions[string(e.function)] = cmp.Or(functions[string(e.function)], state)
			if !seen[other] {
				seen[other], queue = true, append(queue, other)
			}
		}
	}
	return functions
}
