package change

import (
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// OwnID returns a commit's Change-Id, or "". Those in a squash belong to what it swallowed.
func OwnID(c *history.Commit) string {
	if ids := c.Message.ChangeIDs; len(ids) > 0 {
		return ids[len(ids)-1]
	}
	return ""
}

// GerritID returns the first Change-Id that one of a change's copies calls its own, or "".
func (c *Changes) GerritID(h *history.History, change ID) string {
	for _, id := range c.Copies[change] {
		if own := OwnID(h.Commit(id)); own != "" {
			return own
		}
	}
	return ""
}

func (f *folder) indexChangeIDs() {
	f.byChangeID = buckets[string]{}
	for _, id := range f.commits {
		for _, changeID := range f.commit(id).Message.ChangeIDs {
			f.byChangeID.add(changeID, id)
		}
	}
}

// changeIDs links the commits that Gerrit takes for one change.
type changeIDs struct{}

func (changeIDs) keys(_ *history.History, c *history.Commit) (keys Keys) {
	for _, id := range slices.Concat(c.Message.ChangeIDs, c.Message.QuotedIDs) {
		keys.Shared = append(keys.Shared, keyOfChangeID(id))
	}
	return keys
}

func (changeIDs) join(f *folder) {
	for _, changeID := range f.byChangeID.keys {
		if owners := f.byChangeID.of[changeID]; len(owners) > 1 {
			f.linkEach(f.bounded(owners, "the Change-Id"), model.ByChangeID, changeID, sameWay)
		}
	}
	f.joinQuotedChangeIDs()
}

// joinQuotedChangeIDs links two squashes of the same changes under one title.
func (f *folder) joinQuotedChangeIDs() {
	type quote struct{ changeIDs, title string }
	var squashes buckets[quote]
	for _, id := range f.commits {
		if m := &f.commit(id).Message; len(m.QuotedIDs) > 0 {
			squashes.add(quote{strings.Join(slices.Sorted(slices.Values(m.QuotedIDs)), " "), m.Key}, id)
		}
	}
	for _, key := range squashes.keys {
		bucket := f.bounded(squashes.of[key], "the Change-Ids")
		f.linkEach(bucket, model.ByChangeID, "the same quoted Change-Ids and title", sameWay)
	}
}
