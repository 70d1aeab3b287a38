package facts

import (
	"encoding/binary"
	"encoding/hex"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

// unpacker reads what a packer wrote. From anything else it gives zero values, and sets damaged.
type unpacker struct {
	data    []byte
	words   []string
	digits  []byte // reused
	damaged bool
}

// unpackNodes fills in nodes that have their ids, and reports whether the data was whole.
func unpackNodes(data []byte, nodes []*history.Node) bool {
	u := &unpacker{data: data}
	for _, n := range nodes {
		n.SHA = u.sha()
		n.Parents = unpackList(u, func() history.ID { return n.ID - history.ID(u.below(int(n.ID))) })
		n.CommittedAt = u.number()
		n.AuthoredAt = n.CommittedAt - u.number()
		n.Subtree = u.word()
		if n.Undiffed = u.flag(); !n.Undiffed {
			n.Outline = u.outline()
		}
	}
	return !u.damaged && len(u.data) == 0
}

func (u *unpacker) outline() *history.Outline {
	return &history.Outline{
		Origin:       message.Origin{Repo: u.word(), SHA: u.sha(), PushedBack: u.flag()},
		Author:       u.identity(),
		Committer:    u.identity(),
		CoAuthors:    unpackList(u, u.identity),
		Reviewers:    unpackList(u, u.identity),
		PerforceUser: u.word(),
		NamesVersion: u.flag(),
		Folders:      unpackList(u, u.word),
		LeftFolders:  unpackList(u, u.word),
		Uncounted:    history.Uncounted(u.number()),
	}
}

func (u *unpacker) number() int64 {
	n, size := binary.Varint(u.data)
	if size <= 0 {
		u.damaged = true
		return 0
	}
	u.data = u.data[size:]
	return n
}

func (u *unpacker) below(bound int) int {
	if n := u.number(); n >= 0 && n < int64(bound) {
		return int(n)
	}
	u.damaged = true
	return 0
}

func (u *unpacker) flag() bool { return u.number() != 0 }

func (u *unpacker) bytes(count int) (taken []byte) {
	if count > len(u.data) {
		u.damaged, count = true, len(u.data)
	}
	taken, u.data = u.data[:count], u.data[count:]
	return taken
}

func (u *unpacker) word() string {
	number := u.below(len(u.words) + 1)
	if number == len(u.words) {
		u.words = append(u.words, string(u.bytes(u.below(len(u.data)))))
	}
	return u.words[number]
}

func (u *unpacker) sha() string {
	length := u.below(2 * len(u.data))
	u.digits = hex.AppendEncode(u.digits[:0], u.bytes((length+1)/2))
	return string(u.digits[:min(length, len(u.digits))])
}

func (u *unpacker) identity() message.Identity {
	return message.Identity{Name: u.word(), Email: u.word()}
}

func unpackList[Item any](u *unpacker, unpack func() Item) (items []Item) {
	count := u.below(len(u.data)) // each item takes a byte at least
	if count > 0 {
		items = make([]Item, count)
	}
	for i := range items {
		items[i] = unpack()
	}
	return items
}
