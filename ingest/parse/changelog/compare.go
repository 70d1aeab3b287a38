package changelog

import (
	"slices"

	"rocaudit/store/model"
)

// Listed is an entry in one version of a changelog, with what is often asked of it worked out once.
type Listed struct {
	*Entry
	ID         Hash
	Wording    Hash   // the same for entries that differ only in their headings, punctuation or letter case
	vocabulary []Hash // of its distinct words, sorted; of the first ones, if it is long
}

// List makes an entry ready for comparing.
func List(entry Entry) Listed {
	const mostWords = 200 // more than enough to know it by
	words := entry.words()
	listed := Listed{Entry: &entry, ID: entry.ID(), Wording: hashOf(words...)}
	for _, word := range words[:min(len(words), mostWords)] {
		listed.vocabulary = append(listed.vocabulary, hashOf(word))
	}
	slices.Sort(listed.vocabulary)
	listed.vocabulary = slices.Compact(listed.vocabulary)
	return listed
}

// Edit is what became of one entry.
type Edit struct {
	Action model.EntryAction
	Listed      // as it is afterwards, unless it was removed
	Index  int  // in that version of the changelog
	Was    Hash // the wording that it had, if it was reworded
}

// mostPairs allows for an editor who rewords 500 entries at once.
const mostPairs = 250_000

// compare returns the edits that lead from one version of a changelog to another. To move an entry is none.
// They are not known where too many entries would have to be compared with each other.
func compare(before, after []Listed) (edits []Edit, known bool) {
	gained, lost := without(after, before, model.EntryWritten), without(before, after, model.EntryRemoved)
	if len(gained)*len(lost) > mostPairs {
		return nil, false
	}
	for _, edit := range gained {
		if i := mostAlike(edit, lost); i >= 0 {
			edit.Action, edit.Was = model.EntryReworded, lost[i].Wording
			lost = slices.Delete(lost, i, i+1)
		}
		edits = append(edits, edit)
	}
	return append(edits, lost...), true
}

func without(entries, others []Listed, action model.EntryAction) (edits []Edit) {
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
	best, most := -1, leastLikeness
	for i, other := range lost {
		if other.Text == gained.Text && other.Release == gained.Release { // its explanation or its list grew
			return i
		}
		if likeness := likeness(gained.vocabulary, other.vocabulary); likeness > most {
			best, most = i, likeness
		}
	}
	return best
}

// likeness is the share of the distinct words of two texts that the other has too.
func likeness(a, b []Hash) float64 {
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(a)+len(b)))
}
