package pin

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
)

// Bump is a commit of a builder's mainline that moves the pin of some component.
type Bump struct {
	SHA     string
	At      int64
	Nightly string     // the day of the first that has it, or ""
	Pinned  history.ID // 0 if no synced history has the pinned commit
}

// Series is the bumps of one component in one builder, the oldest first.
type Series struct {
	Builder int64 // its row id
	Bumps   []Bump
}

// Series returns the bumps of each component that is pinned.
func (p *Pins) Series() map[*component.Component][]Series {
	all := map[*component.Component][]Series{}
	for _, b := range p.Builders {
		bumps := map[*component.Component][]Bump{}
		for step, id := range b.mainline {
			for _, pin := range b.Moves[id] {
				if target := p.find(pin); target.named != nil && pin.SHA != "" {
					node := b.Graph.Nodes[id]
					for _, c := range target.named.components {
						bumps[c] = append(bumps[c], Bump{node.SHA, node.CommittedAt, b.nightlyOf(step), target.commit})
					}
				}
			}
		}
		for c, own := range bumps {
			all[c] = append(all[c], Series{b.ID, own})
		}
	}
	return all
}

func (b *Builder) nightlyOf(step int) (day string) {
	if i := slices.IndexFunc(b.Nightlies, func(n Built) bool { return n.step >= step }); i >= 0 {
		return b.Nightlies[i].Day
	}
	return ""
}

// FirstBuild is the bump that first had a change.
type FirstBuild struct {
	Step       int  // an index of the bumps
	RolledBack bool // the newest pin, which is known, lacks the change again
}

// FirstBuilds returns the first bump whose history has each change: a copy of it, or a squash that took it in.
func (s Series) FirstBuilds(h *history.History, changes *change.Changes) map[change.ID]FirstBuild {
	firsts := map[change.ID]FirstBuild{}
	seen := make([]bool, len(h.Nodes))
	newest := s.Bumps[len(s.Bumps)-1].Pinned
	for i, bump := range s.Bumps {
		for _, id := range changesBehind(h, changes, bump.Pinned, seen) {
			if _, isKnown := firsts[id]; !isKnown {
				firsts[id] = FirstBuild{Step: i, RolledBack: newest != 0}
			}
		}
	}
	clear(seen)
	for _, id := range changesBehind(h, changes, newest, seen) {
		firsts[id] = FirstBuild{Step: firsts[id].Step}
	}
	return firsts
}

// changesBehind returns the changes in the history of a commit, and passes over the commits that were seen before.
func changesBehind(h *history.History, changes *change.Changes, tip history.ID, seen []bool) (found []change.ID) {
	for stack := []history.ID{tip}; len(stack) > 0; {
		id := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; id == 0 || seen[id] {
			continue
		}
		seen[id], stack = true, append(stack, h.Nodes[id].Parents...)
		if changes.Of[id] != 0 {
			found = append(found, changes.Of[id])
		}
	}
	isSquashed := map[change.ID]bool{}
	for i := 0; i < len(found); i++ {
		for _, part := range changes.Contains[found[i]] {
			if !isSquashed[part] {
				isSquashed[part], found = true, append(found, part)
			}
		}
	}
	return found
}
