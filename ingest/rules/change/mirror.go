package change

import (
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// absentOrigin is a commit that markers name and that no repository has.
type absentOrigin struct {
	repo   string      // as the marker has it, folded
	prefix string      // of its SHA
	backIn history.Set // for a push-back, the repositories that it went to
}

// mirrorMarkers links each mirror to the commit that its marker names, or to the other mirrors of an absent one.
type mirrorMarkers struct{}

// A push-back names a merge, and means its commits.
func (mirrorMarkers) keys(h *history.History, c *history.Commit) (keys Keys) {
	if !c.IsMirror() {
		return keys
	}
	if c.Message.Origin.PushedBack {
		for _, id := range mayStandFor(h, c.Message.Origin.SHA) {
			keys.SHAs = append(keys.SHAs, h.Nodes[id].SHA)
		}
	}
	return Keys{SHAs: append(keys.SHAs, c.Message.Origin.SHA)}
}

// mayStandFor returns each commit that a SHA can name, and what the merges among them brought in.
func mayStandFor(h *history.History, sha string) (commits []history.ID) {
	for _, id := range h.WithPrefix(sha) {
		commits = append(commits, h.BroughtIn(id)...)
	}
	return commits
}

func (mirrorMarkers) join(f *folder) {
	var absent buckets[absentOrigin]
	for _, id := range f.commits {
		c := f.commit(id)
		if !c.IsMirror() {
			continue
		}
		origin := f.originOf(c)
		if f.commit(origin).IsMerge() {
			f.link(id, f.pushedBackFrom(origin, c), model.ByMirror, "names its merge in "+c.Message.Origin.Repo)
		} else {
			f.link(id, origin, model.ByMirror, "names it in "+c.Message.Origin.Repo)
		}
		if c.Reachable && !f.commit(origin).Reachable {
			absent.add(absentOriginOf(c), id)
			f.Absent = append(f.Absent, id)
		}
	}
	for _, origin := range absent.keys {
		mirrors := f.bounded(absent.of[origin], "the mirror marker")
		f.linkEach(mirrors, model.ByMirror, "both name the absent "+origin.prefix, sameOrigin)
	}
}

// originOf returns the commit that a mirror's marker names, or 0. A short SHA needs a second sign.
func (f *comparer) originOf(mirror *history.Commit) history.ID {
	marker := mirror.Message.Origin
	return f.theOne(f.h.WithPrefix(marker.SHA), func(c *history.Commit) bool {
		return len(marker.SHA) >= safePrefix || f.standsIn(c, marker.Repo) || c.Message.Key == mirror.Message.Key
	})
}

// pushedBackFrom returns the commit of a merged pull request that a push-back copies, or 0. The
// tool that pushes back replaces the author and folds a long subject, so only the lines can tell.
func (f *comparer) pushedBackFrom(merge history.ID, mirror *history.Commit) history.ID {
	var best history.ID
	bestShare := nearShareOfSmaller
	for _, id := range f.mergedBy(merge, mirror) {
		// The original may change other projects too, so its own size is no measure.
		common, inMirror, _ := f.overlap(mirror, f.commit(id))
		if isShare(common, inMirror, bestShare) {
			best, bestShare = id, float64(common)/float64(inMirror)
		}
	}
	return best
}

// pushedBackTogether returns the commits of a merged pull request that came back as one.
func (f *comparer) pushedBackTogether(id history.ID) []history.ID {
	mirror := f.commit(id)
	if !mirror.Message.Origin.PushedBack {
		return nil
	}
	merge := f.originOf(mirror)
	if !f.commit(merge).IsMerge() || f.pushedBackFrom(merge, mirror) != 0 {
		return nil
	}
	return slices.DeleteFunc(f.mergedBy(merge, mirror), func(merged history.ID) bool {
		common, _, _ := f.overlap(mirror, f.commit(merged))
		return common == 0
	})
}

// mergedBy returns what the merge that a push-back names brought in, earliest first.
func (f *comparer) mergedBy(merge history.ID, mirror *history.Commit) []history.ID {
	if !mirror.Message.Origin.PushedBack {
		return nil
	}
	commits := f.h.BroughtIn(merge)
	slices.SortFunc(commits, f.h.Earlier)
	return firstFew(commits)
}

func (f *comparer) standsIn(c *history.Commit, repo string) bool {
	for index := range c.Repos.All() {
		if model.FoldName(f.h.Repos[index].Name) == model.FoldName(repo) {
			return true
		}
	}
	return false
}

func absentOriginOf(mirror *history.Commit) absentOrigin {
	marker := mirror.Message.Origin
	origin := absentOrigin{repo: model.FoldName(marker.Repo), prefix: marker.SHA[:history.ShortestSHA]}
	if marker.PushedBack { // one commit of a monorepo comes back as another one for each component
		origin.backIn = mirror.Repos
	}
	return origin
}

func sameOrigin(a, b *history.Commit) bool {
	x, y := a.Message.Origin.SHA, b.Message.Origin.SHA
	return strings.HasPrefix(x, y) || strings.HasPrefix(y, x)
}
