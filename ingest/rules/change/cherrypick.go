package change

import "rocaudit/ingest/facts/history"

// joinCherryPicks follows "(cherry picked from commit …)", and links the picks of one absent commit to each other.
func (f *finder) joinCherryPicks() {
	var absent buckets[string]
	for _, id := range f.commits {
		c := f.commit(id)
		for _, sha := range c.Message.Picks {
			isSafe := len(sha) >= safePrefix
			source := f.named(sha, func(o *history.Commit) bool {
				return isSafe || o.Message.Key == c.Message.Key
			})
			picked := f.commit(source)
			if !picked.IsMerge() && sameWay(c, picked) {
				f.link(id, source, CherryPick, "names it")
			}
			if isSafe && (!picked.Reachable || picked.Upstream) { // either way, no change joins its picks
				absent.add(sha[:safePrefix], id)
			}
		}
	}
	for _, sha := range absent.keys {
		picks := f.bounded(absent.of[sha], "the cherry-pick line")
		f.linkEach(picks, CherryPick, "both name the absent "+sha, sameWay)
	}
}
