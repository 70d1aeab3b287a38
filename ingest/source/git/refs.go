package git

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"rocaudit/store/model"
)

// Ref is a branch, or a tag of a commit.
type Ref struct {
	Name     string // in full: a tag and a branch can share a short name
	Commit   model.OID
	TaggedAt int64 // of an annotated tag
}

const (
	heads   = "refs/heads/"
	remotes = "refs/remotes/"
	origin  = "origin"
)

// Refs returns the branches and tags as Open found them, sorted by name, and the full name of the default branch.
// That is "HEAD" for a detached checkout that does not know its remote's.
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
// differs from the local branch of that name stays origin's, so that neither's commits are missed.
func (r *Repo) branchesAndTags(all []*plumbing.Reference) (tips map[string]model.OID, head string) {
	tips, tracked := map[string]model.OID{}, map[string]model.OID{}
	server := remotes + mainRemote(all) + "/"
	var localHead, remoteHead string
	hasBranches := false
	for _, ref := range all {
		isLink := ref.Type() == plumbing.SymbolicReference
		switch name := ref.Name(); {
		case name == plumbing.HEAD:
			localHead = cmp.Or(ref.Target().String(), name.String())
		case isLink && name.String() == server+"HEAD":
			remoteHead = heads + strings.TrimPrefix(ref.Target().String(), server)
		case isLink:
		case name.IsBranch() || name.IsTag():
			tips[name.String()], hasBranches = model.OID(ref.Hash()), hasBranches || name.IsBranch()
		case name.IsRemote():
			tracked[name.String()] = model.OID(ref.Hash())
		}
	}
	if !r.isCheckout && hasBranches {
		return tips, localHead
	}
	for name, id := range tracked {
		if branch, isServers := strings.CutPrefix(name, server); isServers {
			name = heads + branch
			if local, exists := tips[name]; exists && local != id {
				name = remotes + origin + "/" + branch
			}
		}
		tips[name] = id
	}
	return tips, cmp.Or(remoteHead, localHead)
}

// mainRemote returns the remote that stands for the server: a checkout's only one, or else origin.
func mainRemote(all []*plumbing.Reference) string {
	// The repo tool's "m" only points at another remote. The branches of "upstream" count under their own names.
	passedOver := []string{"m", "upstream"}
	only := ""
	for _, ref := range all {
		rest, isRemote := strings.CutPrefix(ref.Name().String(), remotes)
		name, _, _ := strings.Cut(rest, "/")
		if !isRemote || slices.Contains(passedOver, name) {
			continue
		}
		if only != "" && name != only {
			return origin
		}
		only = name
	}
	return cmp.Or(only, origin)
}

// peel follows annotated tags to what they name, which need not be a commit.
func (r *Reader) peel(ref Ref) (peeled Ref, isCommit bool, err error) {
	for {
		o, err := r.object(ref.Commit)
		if err != nil || o.kind != plumbing.TagObject {
			return ref, o.kind == plumbing.CommitObject, err
		}
		header, _, _ := strings.Cut(string(o.data), "\n\n")
		ref.Commit = model.OID{}
		for line := range strings.SplitSeq(header, "\n") {
			switch key, value, _ := strings.Cut(line, " "); key {
			case "object":
				ref.Commit, _ = model.ParseOID(value) // none is reported as missing
			case "tagger":
				ref.TaggedAt = cmp.Or(ref.TaggedAt, parseSignature(value).At)
			}
		}
	}
}

// DateOf returns when a commit was made, or the one that a tag names. It is 0 for anything else.
func (r *Reader) DateOf(id model.OID) int64 {
	ref, _, _ := r.peel(Ref{Commit: id}) // what cannot be peeled cannot be read
	if commit, err := r.Commit(ref.Commit); err == nil {
		return commit.Committer.At
	}
	return 0
}
