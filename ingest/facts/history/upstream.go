package history

import "rocaudit/ingest/parse/message"

// Upstream is the project that a fork follows.
type Upstream struct {
	Head string // the full name of its default branch
	Refs []Ref  // none if the repository is no fork, or its upstream was never read
}

// Tip returns the last commit of the default branch, or 0.
func (u Upstream) Tip() ID {
	for _, ref := range u.Refs {
		if ref.Name == u.Head {
			return ref.Commit
		}
	}
	return 0
}

// Tips returns the commits of its refs.
func (u Upstream) Tips() []ID {
	tips := make([]ID, len(u.Refs))
	for i, ref := range u.Refs {
		tips[i] = ref.Commit
	}
	return tips
}

// UpstreamReach returns, by commit, the indexes of the forks whose upstream reaches it; nil if there is no fork.
func (h *History) UpstreamReach() []Set {
	tips, hasFork := make([][]ID, len(h.Repos)), false
	for index, repo := range h.Repos {
		tips[index] = repo.Upstream.Tips()
		hasFork = hasFork || len(tips[index]) > 0
	}
	if !hasFork {
		return nil
	}
	return h.Reach(tips)
}

// MarkUpstream sets Upstream on the commits that an upstream reaches, and on their mirrors. One that was read as an
// upstream's stays so until it is diffed. All commits must have their summaries.
func (h *History) MarkUpstream() {
	reach := h.UpstreamReach()
	for id, n := range h.Nodes {
		if n.Undiffed || reach != nil && reach[id] != "" {
			n.Upstream, n.Subtree, n.Summary = true, "", &noSummary
			if c := n.whole.Load(); c != nil {
				c.forgetDiff()
			}
		}
	}
	for id := range reach {
		if n := h.Nodes[id]; n.IsMirror() {
			n.Upstream = reach[h.WithSHA(n.Summary.Origin.SHA)] != ""
		}
	}
}

// forgetDiff is for an upstream's commit, which was diffed if it was read before its upstream was.
// No conclusion may depend on that.
func (c *Commit) forgetDiff() {
	c.Files, c.Patch, c.Oversized, c.Message = nil, 0, false, message.Message{}
}

// IsMirror reports whether a commit has a marker that names its origin.
func (n *Node) IsMirror() bool { return n.Summary.Origin.SHA != "" }

// IsUpstreamsOwn reports whether an upstream has the commit itself, which then has no files and no parsed message.
func (n *Node) IsUpstreamsOwn() bool { return n.Upstream && !n.IsMirror() }

// InUpstream returns the upstream's commit that a commit is or mirrors, or 0 if it is neither.
func (h *History) InUpstream(id ID) ID {
	switch n := h.Nodes[id]; {
	case !n.Upstream:
		return 0
	case n.IsMirror():
		return h.WithSHA(n.Summary.Origin.SHA)
	}
	return id
}
