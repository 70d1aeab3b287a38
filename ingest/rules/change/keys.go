package change

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/message"
)

// Key stands for something that commits can share, such as a Change-Id.
type Key int64

// Keys is all by which a commit can be joined to another, besides its own SHA.
type Keys struct {
	Shared []Key
	SHAs   []string // of the commits that it says it is a copy of; they may be abbreviated, or name none
}

// JoinKeys returns the keys that the copy rules state for a commit.
func JoinKeys(h *history.History, id history.ID) (all Keys) {
	if !takesPart(h.Nodes[id]) {
		return all
	}
	for _, rule := range copyRules {
		keys := rule.keys(h, h.Commit(id))
		all.Shared, all.SHAs = append(all.Shared, keys.Shared...), append(all.SHAs, keys.SHAs...)
	}
	return all
}

// TitleKey is the one key under which an Index finds a commit, and by which no rule joins it.
func TitleKey(h *history.History, id history.ID) (key Key, ok bool) {
	if !takesPart(h.Nodes[id]) {
		return 0, false
	}
	title := h.Commit(id).Message.Revert.Title
	return keyOfTitle(title), title.Of != ""
}

func keyOf(kind string, number int64, text string) Key {
	var room [128]byte
	return Key(xxhash.Sum64(append(binary.AppendVarint(append(room[:0], kind...), number), text...)))
}

// KeyOfSHA gives an abbreviation the key of the whole.
func KeyOfSHA(sha string) Key { return keyOf("sha", 0, sha[:min(len(sha), history.ShortestSHA)]) }

// keyOfChangeID does so too.
func keyOfChangeID(id string) Key {
	return keyOf("change-id", 0, id[:min(len(id), len("I")+history.ShortestSHA)])
}

// keyOfPatch is that of its inverse too, since any commit may undo another.
func keyOfPatch(patch fingerprint.Patch) Key { return keyOf("patch", int64(max(patch, -patch)), "") }

func keyOfTitle(t message.Title) Key { return keyOf("title", int64(t.Depth), t.Of) }
