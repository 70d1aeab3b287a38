package upstream

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
)

// Kind is what a fork's change does to an upstream's commit.
type Kind string

// The kinds of link.
const (
	Pick   Kind = "pick"
	Revert Kind = "revert"
)

// Link ties one of the fork's own changes to a commit of the upstream.
type Link struct {
	Commit history.ID
	Change change.ID
	Kind   Kind
}

// stableLine is how the kernel's stable trees name what they picked.
var stableLine = regexp.MustCompile(`(?m)^(?:commit ([0-9a-f]{40}) upstream|\[ Upstream commit ([0-9a-f]{40}) \])`)

// findLinks applies reverts first, since a fork may pick again what it once reverted.
func (f *finder) findLinks() {
	for _, own := range f.Changes {
		for _, c := range f.linked(own, Revert, f.revertedBy) {
			c.InEffect = c.InEffect.Without(own.InEffect)
		}
	}
	namesakes := f.byAuthorDate()
	for _, own := range f.Changes {
		pickedBy := func(c *history.Commit) []history.ID { return f.pickedBy(c, namesakes[c.AuthoredAt]) }
		for _, c := range f.linked(own, Pick, pickedBy) {
			c.InEffect = c.InEffect.Union(own.InEffect)
		}
	}
}

// linked links a change to the upstream's commits that a rule finds for any of its copies, and returns them.
func (f *finder) linked(own Change, kind Kind, rule func(*history.Commit) []history.ID) (commits []*Commit) {
	for _, id := range own.Copies {
		for _, other := range rule(f.h.Commit(id)) {
			if c := f.find(other); c != nil && !slices.Contains(commits, c) {
				commits = append(commits, c)
				f.fork.Links = append(f.fork.Links, Link{other, own.ID, kind})
			}
		}
	}
	return commits
}

// revertedBy passes over "Reapply X", which sometimes cites X itself.
func (f *finder) revertedBy(c *history.Commit) (reverted []history.ID) {
	if r := c.Message.Revert; r.Undoes() || r.Depth == 0 {
		for _, sha := range r.Commits {
			reverted = append(reverted, f.h.WithSHA(sha))
		}
	}
	return reverted
}

// pickedBy goes by the SHAs that a commit names. With no patch to compare, a plain cherry-pick is
// known by its author, its author date and its title.
func (f *finder) pickedBy(c *history.Commit, sameDate []history.ID) (picked []history.ID) {
	for _, sha := range slices.Concat(c.Message.Picks, c.Message.QuotedCommits) {
		picked = append(picked, f.h.WithSHA(sha))
	}
	if match := stableLine.FindStringSubmatch(c.Text); match != nil {
		picked = append(picked, f.h.WithSHA(match[1]+match[2]))
	}
	for _, id := range sameDate {
		other := f.h.Commit(id)
		if strings.EqualFold(other.Author.Email, c.Author.Email) && f.Parser.Parse(other.Text).Key == c.Message.Key {
			picked = append(picked, id)
		}
	}
	return picked
}

// byAuthorDate indexes only the upstream's commits that share a date with one of the fork's.
func (f *finder) byAuthorDate() map[int64][]history.ID {
	byDate := map[int64][]history.ID{}
	for _, own := range f.Changes {
		for _, id := range own.Copies {
			byDate[f.h.Nodes[id].AuthoredAt] = nil
		}
	}
	delete(byDate, 0)
	for _, each := range f.fork.Commits {
		c := f.h.Nodes[each.ID]
		if commits, isShared := byDate[c.AuthoredAt]; isShared && !c.IsMerge() {
			byDate[c.AuthoredAt] = append(commits, each.ID)
		}
	}
	return byDate
}
