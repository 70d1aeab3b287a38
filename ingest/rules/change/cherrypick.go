package change

import (
	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// pickLines follows "(cherry picked from commit …)" and its like, and links the picks of one absent commit to
// each other.
type pickLines struct{}

func (pickLines) keys(_ *history.History, c *history.Commit) Keys { return Keys{SHAs: c.Message.Picks} }

func (pickLines) join(f *folder) {
	var absent buckets[string]
	for _, id := range f.commits {
		c := f.commit(id)
		for _, sha := range c.Message.Picks {
			source := f.named(sha, isNamedBy(c, sha))
			picked := f.commit(source)
			if !picked.IsMerge() && sameWay(c, picked) {
				f.link(id, source, model.ByCherryPick, "names it")
			}
			if len(sha) >= safePrefix && (!picked.Reachable || picked.Upstream) { // no change joins its picks
				absent.add(sha[:safePrefix], id)
			}
		}
	}
	for _, sha := range absent.keys {
		picks := f.bounded(absent.of[sha], "the cherry-pick line")
		f.linkEach(picks, model.ByCherryPick, "both name the absent "+sha, sameWay)
	}
}
