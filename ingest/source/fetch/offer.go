package fetch

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"rocaudit/ingest/source/git"
)

// refs are objects by the full names of refs.
type refs map[string]plumbing.Hash

// offer is what a server has of the refs that a sync reads.
type offer struct {
	refs      refs
	head      string // the full name of the default branch
	mainlines []string
}

// offerOf leaves out a server's other refs, such as the test merges in refs/pull/N/merge.
func offerOf(advertised *packp.AdvRefs, options Options) offer {
	o := offer{refs: maps.Clone(advertised.References), mainlines: options.Mainlines}
	maps.DeleteFunc(o.refs, func(name string, _ plumbing.Hash) bool {
		ref := plumbing.ReferenceName(name)
		wanted := ref.IsBranch() || ref.IsTag() || options.PullHeads && git.PullNumber(name) != 0
		return !wanted || strings.ContainsAny(name, " \r\n")
	})
	o.head = defaultBranch(advertised, o.refs)
	return o
}

func defaultBranch(advertised *packp.AdvRefs, offered refs) string {
	for _, link := range advertised.Capabilities.Get(capability.SymRef) {
		if branch, isHead := strings.CutPrefix(link, "HEAD:"); isHead {
			return branch
		}
	}
	// Some servers only say which commit HEAD is.
	for _, name := range slices.Sorted(maps.Keys(offered)) {
		if advertised.Head != nil && offered[name] == *advertised.Head && plumbing.ReferenceName(name).IsBranch() {
			return name
		}
	}
	return plumbing.Main.String()
}

// batch is a kind of refs that are downloaded together. Git cannot resume a download, so a cut costs its batch.
type batch int

const (
	mainlines batch = iota
	releases
	otherBranches
	pullHeads
	allAtOnce // when little is new
)

func (b batch) String() string {
	return [...]string{"mainlines", "tags and release branches", "other branches", "pull requests", "what is new"}[b]
}

// batchOf knows a release branch by a rough test, since nothing but the order of downloads depends on it.
func (o offer) batchOf(name string) batch {
	switch ref := plumbing.ReferenceName(name); {
	case name == o.head || ref.IsBranch() && slices.Contains(o.mainlines, ref.Short()):
		return mainlines
	case ref.IsTag() || strings.HasPrefix(name, "refs/heads/rel") || strings.HasPrefix(name, "refs/heads/roc"):
		return releases
	case ref.IsBranch():
		return otherBranches
	}
	return pullHeads
}
