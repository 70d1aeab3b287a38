package change

import (
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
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

// joinChangeIDs links the commits that Gerrit takes for one change.
func (f *finder) joinChangeIDs() {
	for _, changeID := range f.index.byChangeID.keys {
		if owners := f.index.byChangeID.of[changeID]; len(owners) > 1 {
			f.linkEach(f.bounded(owners, "the Change-Id"), ChangeID, changeID, sameWay)
		}
	}
	f.joinQuotedChangeIDs()
}

// joinQuotedChangeIDs links two squashes of the same changes under one title.
func (f *finder) joinQuotedChangeIDs() {
	type quote struct{ changeIDs, title string }
	var squashes buckets[quote]
	for _, id := range f.commits {
		if m := &f.commit(id).Message; len(m.QuotedIDs) > 0 {
			squashes.add(quote{strings.Join(slices.Sorted(slices.Values(m.QuotedIDs)), " "), m.Key}, id)
			f.joinLoneQuote(id)
		}
	}
	for _, key := range squashes.keys {
		bucket := f.bounded(squashes.of[key], "the Change-Ids")
		f.linkEach(bucket, ChangeID, "the same quoted Change-Ids and title", sameWay)
	}
}

// joinLoneQuote links a commit that only looks like a squash: it quotes one Change-Id, and has the
// title and the patch of that one's owner.
func (f *finder) joinLoneQuote(id history.ID) {
	c := f.commit(id)
	if len(c.Message.QuotedIDs) != 1 {
		return
	}
	changeID := c.Message.QuotedIDs[0]
	for _, owner := range firstFew(f.index.byChangeID.of[changeID]) {
		o := f.commit(owner)
		if o.Message.Key == c.Message.Key && o.Patch == c.Patch && f.link(id, owner, ChangeID, changeID) {
			return
		}
	}
}
