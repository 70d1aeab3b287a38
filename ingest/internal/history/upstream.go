package history

import "rocaudit/ingest/internal/message"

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

// MarkUpstream sets Upstream on the commits that an upstream reaches, and on their mirrors. The
// messages must be parsed.
func (h *History) MarkUpstream() {
	reach := h.UpstreamReach()
	for id, forks := range reach {
		if c := &h.Commits[id]; forks != "" {
			// It was diffed if it was read before its upstream was. No conclusion may depend on that.
			c.Upstream, c.Files, c.Patch, c.Subtree, c.Oversized, c.Message = true, nil, 0, "", false, message.Message{}
		}
	}
	for id := range reach {
		if c := &h.Commits[id]; c.Message.Origin.SHA != "" {
			c.Upstream = reach[h.WithSHA(c.Message.Origin.SHA)] != ""
		}
	}
}

// InUpstream returns the upstream's commit that a commit is or mirrors, or 0 if it is neither.
func (h *History) InUpstream(id ID) ID {
	switch c := &h.Commits[id]; {
	case !c.Upstream:
		return 0
	case c.Message.Origin.SHA != "":
		return h.WithSHA(c.Message.Origin.SHA)
	}
	return id
}
