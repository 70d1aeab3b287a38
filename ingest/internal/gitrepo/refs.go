package gitrepo

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Ref is a branch, or a tag of a commit.
type Ref struct {
	Name     string // in full: a tag and a branch can share a short name
	Commit   OID
	TaggedAt int64 // of an annotated tag
}

const (
	heads   = "refs/heads/"
	remotes = "refs/remotes/"
)

// Refs returns the branches and tags as Open found them, sorted by name, and the full name of the default branch.
func (r *Repo) Refs() (refs []Ref, head string, err error) {
	if r.listErr != nil {
		return nil, "", fmt.Errorf(`listing the refs of %s: %w; run "git fsck" there`, r.dir, r.listErr)
	}
	tips, head := r.branchesAndTags(r.listed)
	reader := NewReader(r)
	for _, name := range slices.Sorted(maps.Keys(tips)) {
		ref, isCommit, err := reader.peel(Ref{Name: text([]byte(name)), Commit: tips[name]})
		if err != nil {
			return nil, "", fmt.Errorf(`reading %s: %w; run "git fsck" in %s`, name, err, r.dir)
		}
		if isCommit {
			refs = append(refs, ref)
		}
	}
	return refs, head, nil
}

// branchesAndTags gives a checkout's remote branches the names that they have on the server. One that
// differs from the local branch of that name keeps its own, so that neither's commits are missed.
func (r *Repo) branchesAndTags(all []*plumbing.Reference) (tips map[string]OID, head string) {
	tips, tracked := map[string]OID{}, map[string]OID{}
	var localHead, remoteHead string
	hasBranches := false
	for _, ref := range all {
		switch name := ref.Name(); {
		case ref.Type() == plumbing.SymbolicReference && name == plumbing.HEAD:
			localHead = ref.Target().String()
		case ref.Type() == plumbing.SymbolicReference && name == remotes+"origin/HEAD":
			remoteHead = heads + strings.TrimPrefix(ref.Target().String(), remotes+"origin/")
		case ref.Type() == plumbing.SymbolicReference:
		case name.IsBranch() || name.IsTag():
			tips[name.String()], hasBranches = OID(ref.Hash()), hasBranches || name.IsBranch()
		case name.IsRemote():
			tracked[name.String()] = OID(ref.Hash())
		}
	}
	if !r.isCheckout && hasBranches {
		return tips, localHead
	}
	for name, id := range tracked {
		branch, isOrigin := strings.CutPrefix(name, remotes+"origin/")
		if local, exists := tips[heads+branch]; isOrigin && (!exists || local == id) {
			name = heads + branch
		}
		tips[name] = id
	}
	return tips, cmp.Or(remoteHead, localHead)
}

// peel follows annotated tags to what they name, which need not be a commit.
func (r *Reader) peel(ref Ref) (peeled Ref, isCommit bool, err error) {
	for {
		kind, data, err := r.object(ref.Commit)
		if err != nil || kind != plumbing.TagObject {
			return ref, kind == plumbing.CommitObject, err
		}
		header, _, _ := strings.Cut(string(data), "\n\n")
		ref.Commit = OID{}
		for line := range strings.SplitSeq(header, "\n") {
			switch key, value, _ := strings.Cut(line, " "); key {
			case "object":
				ref.Commit, _ = ParseOID(value) // none is reported as missing
			case "tagger":
				ref.TaggedAt = cmp.Or(ref.TaggedAt, parseSignature(value).At)
			}
		}
	}
}
