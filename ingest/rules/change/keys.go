package change

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
)

// Key stands for something that commits can share, such as a Change-Id. Keys are stored, so that a later sync finds
// the few old commits on which a new one can bear.
type Key int64

// CommitKey is a key under which a commit is to be found.
type CommitKey struct {
	Key    Key
	Commit history.ID
}

// StoredKeys has the keys that earlier runs gave. It may have outdated ones too.
type StoredKeys interface {
	// CommitsWith returns the commits that have any of some keys.
	CommitsWith(keys ...Key) []history.ID
}

func keyOf(kind string, number int64, text string) Key {
	var room [128]byte
	return Key(xxhash.Sum64(append(binary.AppendVarint(append(room[:0], kind...), number), text...)))
}

// keyOfSHA and keyOfChangeID give an abbreviation the key of the whole.
func keyOfSHA(sha string) Key { return keyOf("sha", 0, sha[:min(len(sha), history.ShortestSHA)]) }

func keyOfChangeID(id string) Key {
	return keyOf("change-id", 0, id[:min(len(id), len("I")+history.ShortestSHA)])
}

func keyOfPatch(patch fingerprint.Patch) Key { return keyOf("patch", int64(patch), "") }

func (t title) key() Key { return keyOf("title", int64(t.depth), t.of) }

// asked is the key of the changes whose squashes, reverts or re-lands depend on the commits that have a key.
// Such a change does not bear on those commits in turn.
func (k Key) asked() Key { return ^k }

// joinKeys returns all by which a commit can be joined to another, besides its own SHA.
func (f *finder) joinKeys(c *history.Commit) (keys []Key) {
	m := &c.Message
	for _, id := range slices.Concat(m.ChangeIDs, m.QuotedIDs, m.Revert.ChangeIDs) {
		keys = append(keys, keyOfChangeID(id))
	}
	for _, sha := range f.namedSHAs(c) {
		keys = append(keys, keyOfSHA(sha))
	}
	if c.Patch != 0 {
		keys = append(keys, keyOfPatch(c.Patch))
	}
	if c.Patch != 0 && m.Key != "" {
		keys = append(keys, keyOf("dated title", c.AuthoredAt, m.Key))
	}
	return keys
}

// namedSHAs returns those that a commit says it is a copy of. A push-back names a merge, and means its commits.
func (f *finder) namedSHAs(c *history.Commit) []string {
	shas := slices.Clone(c.Message.Picks)
	if !c.IsMirror() {
		return shas
	}
	if c.Message.Origin.PushedBack {
		for _, id := range f.mayStandFor(c.Message.Origin.SHA) {
			shas = append(shas, f.h.Nodes[id].SHA)
		}
	}
	return append(shas, c.Message.Origin.SHA)
}

// mayStandFor returns each commit that a SHA can name, and what the merges among them brought in.
func (f *finder) mayStandFor(sha string) (commits []history.ID) {
	for _, id := range f.h.WithPrefix(sha) {
		commits = append(commits, f.h.BroughtIn(id)...)
	}
	return commits
}

// ownKeys returns the keys that are stored for a commit.
func (f *finder) ownKeys(id history.ID) []Key {
	if !f.takesPart(id) {
		return nil
	}
	c := f.commit(id)
	keys := f.joinKeys(c)
	if t := titleOf(c); t.of != "" {
		keys = append(keys, t.key())
	}
	return keys
}

// ask records that the relations of the change in hand depend on the commits that have a key.
func (f *finder) ask(key Key) {
	if f.asker != 0 {
		f.Keys = append(f.Keys, CommitKey{key.asked(), f.asker})
	}
}
