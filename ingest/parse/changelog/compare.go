package changelog

import "slices"

// Action is what an edit of a changelog did with an entry. The values are stored.
type Action string

// The actions.
const (
	Wrote    Action = "wrote"
	Reworded Action = "reworded"
	Removed  Action = "removed"
)

// Listed is an entry in one version of a changelog, with what is often asked of it worked out once.
type Listed struct {
	*Entry
	ID, Wording Hash
}

// List makes an entry ready for comparing.
func List(entry Entry) Listed { return Listed{&entry, entry.ID(), entry.Wording()} }

// Edit is what became of one entry.
type Edit struct {
	Action Action
	Listed      // as it is afterwards, unless it was removed
	Index  int  // in that version of the changelog
	Was    Hash // the wording that it had, if it was reworded
}

// Compare returns the edits that lead from one version of a changelog to another. To move an entry is none.
func Compare(before, after []Listed) (edits []Edit) {
	lost := without(before, after, Removed)
	for _, edit := range without(after, before, Wrote) {
		if i := mostAlike(edit, lost); i >= 0 {
			edit.Action, edit.Was = Reworded, lost[i].Wording
			lost = slices.Delete(lost, i, i+1)
		}
		edits = append(edits, edit)
	}
	return append(edits, lost...)
}

func without(entries, others []Listed, action Action) (edits []Edit) {
	seen := make(map[Hash]bool, len(others))
	for _, other := range others {
		seen[other.Wording] = true
	}
	for i, entry := range entries {
		if !seen[entry.Wording] {
			seen[entry.Wording] = true
			edits = append(edits, Edit{Action: action, Listed: entry, Index: i})
		}
	}
	return edits
}

// leastLikeness is low enough for a copy editor's work, which often changes a third of the words.
const leastLikeness = 0.55

// mostAlike returns the index of the lost entry that a new one rewords, or -1.
func mostAlike(gained Edit, lost []Edit) int {
	if len(lost) == 0 {
		return -1
	}
	words := map[string]bool{}
	for _, word := range gained.words() {
		words[word] = true
	}
	best, most := -1, leastLikeness
	for i, other := range lost {
		if other.Text == gained.Text && other.Release == gained.Release { // its explanation or its list grew
			return i
		}
		if likeness := likeness(words, other.words()); likeness > most {
			best, most = i, likeness
		}
	}
	return best
}

// likeness is the share of the distinct words of two texts that the other has too.
func likeness(words map[string]bool, others []string) float64 {
	slices.Sort(others)
	others = slices.Compact(others)
	shared := 0
	for _, word := range others {
		if words[word] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(words)+len(others)))
}

// Topics joins the wordings that one piece of news has had. The zero value is ready for use.
type Topics struct{ lower map[Hash]Hash }

// Join notes that one wording replaced another.
func (t *Topics) Join(a, b Hash) {
	if t.lower == nil {
		t.lower = map[Hash]Hash{}
	}
	if a, b = t.Of(a), t.Of(b); a != b {
		t.lower[max(a, b)] = min(a, b)
	}
}

// Of returns the lowest wording of a topic, which does not depend on the order of the joins.
func (t *Topics) Of(wording Hash) Hash {
	for {
		lower, joined := t.lower[wording]
		if !joined {
			return wording
		}
		wording = lower
	}
}
