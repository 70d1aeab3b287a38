package facts

import (
	"encoding/binary"
	"encoding/hex"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

// packer writes nodes field by field. A general encoding would take twice the room, and several times as long to read.
type packer struct {
	data  []byte
	words map[string]int // numbered as they first came
}

func packNodes(nodes []*history.Node) []byte {
	p := &packer{words: map[string]int{}}
	for _, n := range nodes {
		p.sha(n.SHA)
		packList(p, n.Parents, func(parent history.ID) { p.number(int64(n.ID - parent)) })
		p.number(n.CommittedAt)
		p.number(n.CommittedAt - n.AuthoredAt)
		p.word(n.Subtree)
		if p.flag(n.Undiffed); !n.Undiffed {
			p.outline(n.Outline)
		}
	}
	return p.data
}

func (p *packer) outline(o *history.Outline) {
	p.word(o.Origin.Repo)
	p.sha(o.Origin.SHA)
	p.flag(o.Origin.PushedBack)
	p.identity(o.Author)
	p.identity(o.Committer)
	packList(p, o.CoAuthors, p.identity)
	packList(p, o.Reviewers, p.identity)
	p.word(o.PerforceUser)
	p.flag(o.NamesVersion)
	packList(p, o.Folders, p.word)
	packList(p, o.LeftFolders, p.word)
	p.number(int64(o.Uncounted))
}

func (p *packer) number(n int64) { p.data = binary.AppendVarint(p.data, n) }

func (p *packer) flag(set bool) {
	if set {
		p.number(1)
	} else {
		p.number(0)
	}
}

// word gives a text's number, and the first time the text too.
func (p *packer) word(text string) {
	number, known := p.words[text]
	if known {
		p.number(int64(number))
		return
	}
	p.number(int64(len(p.words)))
	p.number(int64(len(text)))
	p.words[text], p.data = len(p.words), append(p.data, text...)
}

// sha takes any number of digits, since a marker may abbreviate.
func (p *packer) sha(digits string) {
	p.number(int64(len(digits)))
	if len(digits)%2 == 1 {
		digits += "0"
	}
	p.data, _ = hex.AppendDecode(p.data, []byte(digits)) // git and the parser let no other through
}

func (p *packer) identity(id message.Identity) {
	p.word(id.Name)
	p.word(id.Email)
}

func packList[Item any](p *packer, items []Item, pack func(Item)) {
	p.number(int64(len(items)))
	for _, item := range items {
		pack(item)
	}
}
