package change

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// Override is what the configuration says of one change, which any copy's SHA or a Change-Id names.
type Override struct {
	ID        string   `toml:"id"`
	SameAs    []string `toml:"same_as"`
	ApartFrom []string `toml:"apart_from"`
	Title     string   `toml:"title"`
	Category  string   `toml:"category"`
	Hide      bool     `toml:"hide"`
}

// joinConfigured takes apart_from first, since that overrules every rule, same_as included.
func (f *folder) joinConfigured() {
	for _, override := range f.Overrides {
		f.groups.apart = append(f.groups.apart, f.pairs(override.ID, override.ApartFrom)...)
	}
	for _, override := range f.Overrides {
		for _, p := range f.pairs(override.ID, override.SameAs) {
			if !f.link(p.a, p.b, model.ByConfig, "same_as") {
				f.warn(0, "the configuration has %.10s and %.10s both the same and apart; they stay apart",
					f.commit(p.a).SHA, f.commit(p.b).SHA)
			}
		}
	}
}

// pairs pairs each commit that a name stands for with each that the other names do.
func (f *folder) pairs(name string, others []string) (pairs []pair) {
	for _, other := range others {
		for _, a := range f.lookUp(name) {
			for _, b := range f.lookUp(other) {
				if a != b {
					pairs = append(pairs, pair{a, b})
				}
			}
		}
	}
	return pairs
}

// lookUp returns the commits that a SHA or a Change-Id in the configuration stands for.
func (f *folder) lookUp(name string) []history.ID {
	var commits []history.ID
	if changeID, sha := readName(name); changeID != "" {
		for _, own := range f.byChangeID.keys {
			if strings.HasPrefix(own, changeID) {
				commits = append(commits, f.byChangeID.of[own]...)
			}
		}
	} else if id := f.named(sha, anyCommit); id != 0 {
		commits = f.h.BroughtIn(id)
	}
	if len(commits) == 0 {
		f.warn(0, "the configuration's change %s names no one commit of the synced repositories", name)
	}
	return commits
}

func readName(name string) (changeID, sha string) {
	if digits, isChangeID := strings.CutPrefix(strings.ToLower(name), "i"); isChangeID {
		return "I" + digits, ""
	}
	return "", strings.ToLower(name)
}

// Configured returns each commit that a name in the configuration can stand for, and the keys of any others.
func Configured(in Input) (commits []history.ID, keys []Key) {
	for _, override := range in.Overrides {
		for _, name := range slices.Concat([]string{override.ID}, override.SameAs, override.ApartFrom) {
			if changeID, sha := readName(name); changeID != "" {
				keys = append(keys, keyOfChangeID(changeID))
			} else {
				commits = append(commits, mayStandFor(in.History, sha)...)
			}
		}
	}
	return commits, keys
}

// findEdits lets a later entry for a change add to an earlier one.
func (f *folder) findEdits() {
	f.Edits = map[ID]*Override{}
	for _, override := range f.Overrides {
		for _, id := range f.lookUp(override.ID) {
			edit := override
			if earlier := f.Edits[f.ChangeOf[id]]; earlier != nil {
				edit.Title = cmp.Or(edit.Title, earlier.Title)
				edit.Category = cmp.Or(edit.Category, earlier.Category)
				edit.Hide = edit.Hide || earlier.Hide
			}
			f.Edits[f.ChangeOf[id]] = &edit
		}
	}
}
