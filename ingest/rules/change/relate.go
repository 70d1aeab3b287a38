package change

import (
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/message"
)

// Relations are the ties between changes.
type Relations struct {
	Contains map[ID][]ID // by squash; each list has the earliest first
	Reverts  []Revert    // the earliest first
	Relands  map[ID][]ID // what each re-land brings back, likewise
}

// Index is the only way by which a Relater gets from a change to other commits, ancestry aside.
type Index interface {
	// WithKey returns the commits that have a key among their JoinKeys or as their TitleKey.
	WithKey(Key) []history.ID
	// WithPrefix returns the commits whose SHA starts so.
	WithPrefix(string) []history.ID
	// ChangeOf returns a commit's change, or 0.
	ChangeOf(history.ID) ID
}

// Relater finds the relations of one change at a time.
type Relater struct {
	*comparer
	changes *Changes
	index   Index
}

// NewRelater takes changes whose commits are all folded.
func NewRelater(in Input, changes *Changes, index Index) *Relater {
	return &Relater{newComparer(in), changes, index}
}

func (f *Relater) named(prefix string, fits func(*history.Commit) bool) history.ID {
	return f.theOne(f.index.WithPrefix(prefix), fits)
}

// with returns the reachable commits under a key that fit, the most original first.
func (f *Relater) with(key Key, fits func(*history.Commit) bool) []history.ID {
	commits := slices.DeleteFunc(slices.Clone(f.index.WithKey(key)), func(id history.ID) bool {
		return !f.isReachable(id) || !fits(f.commit(id))
	})
	slices.SortFunc(commits, moreOriginal(f.h))
	return slices.Compact(commits)
}

// withChangeID returns the commits whose own Change-Id starts so.
func (f *Relater) withChangeID(prefix string) []history.ID {
	return f.with(keyOfChangeID(prefix), func(c *history.Commit) bool {
		return slices.ContainsFunc(c.Message.ChangeIDs, func(id string) bool { return strings.HasPrefix(id, prefix) })
	})
}

func (f *Relater) withPatch(patch fingerprint.Patch) []history.ID {
	if patch == 0 {
		return nil
	}
	return f.with(keyOfPatch(patch), func(c *history.Commit) bool { return c.Patch == patch })
}

func (f *Relater) withTitle(t message.Title) []history.ID { return f.with(keyOfTitle(t), anyCommit) }

// changesOf returns the distinct changes of the reachable commits, earliest first, but for one.
func (f *Relater) changesOf(commits []history.ID, except ID) []ID {
	var changes []ID
	for _, id := range commits {
		if change := f.index.ChangeOf(id); f.isReachable(id) && change != 0 && change != except {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, f.h.Earlier)
	return slices.Compact(changes)
}
