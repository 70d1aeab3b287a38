package change

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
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
func (f *finder) joinConfigured(overrides []Override) {
	for _, override := range overrides {
		f.groups.apart = append(f.groups.apart, f.pairs(override.ID, override.ApartFrom)...)
	}
	for _, override := range overrides {
		for _, p := range f.pairs(override.ID, override.SameAs) {
			if !f.link(p.a, p.b, Config, "same_as") {
				f.warn(0, "the configuration has %.10s and %.10s both the same and apart; they stay apart",
					f.commit(p.a).SHA, f.commit(p.b).SHA)
			}
		}
	}
}

// pairs pairs each commit that a name stands for with each that the other names do.
func (f *finder) pairs(name string, others []string) (pairs []pair) {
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
func (f *finder) lookUp(name string) []history.ID {
	var commits []history.ID
	if changeID, sha := readName(name); changeID != "" {
		commits = f.index.withChangeID(changeID)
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

// mayBeConfigured returns each stored commit that a name in the configuration can stand for.
func (f *finder) mayBeConfigured(overrides []Override) (commits []history.ID) {
	for _, override := range overrides {
		for _, name := range slices.Concat([]string{override.ID}, override.SameAs, override.ApartFrom) {
			if changeID, sha := readName(name); changeID != "" {
				commits = append(commits, f.stored.CommitsWith(keyOfChangeID(changeID))...)
			} else {
				commits = append(commits, f.mayStandFor(sha)...)
			}
		}
	}
	return commits
}

// findEdits lets a later entry for a change add to an earlier one.
func (f *finder) findEdits(overrides []Override) {
	f.Edits = map[ID]*Override{}
	for _, override := range overrides {
		for _, id := range f.lookUp(override.ID) {
			edit := override
			if earlier := f.Edits[f.Of[id]]; earlier != nil {
				edit.Title = cmp.Or(edit.Title, earlier.Title)
				edit.Category = cmp.Or(edit.Category, earlier.Category)
				edit.Hide = edit.Hide || earlier.Hide
			}
			f.Edits[f.Of[id]] = &edit
		}
	}
}
