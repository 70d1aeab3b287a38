package history

import (
	"rocaudit/ingest/parse/message"
	"rocaudit/store/model"
)

// PullHead is the last state of a pull request. It is evidence, and its commits are no part of the History.
type PullHead struct {
	Number int
	Tree   model.OID
	Commit ID   // 0 unless a branch or a tag has had it too
	Meets  []ID // the commits of the History that it leads to first

	// These are of its last commit that is no merge.
	Author     message.Identity
	AuthoredAt int64
	Subject    string
}

// Edit is a path whose content differs between two trees. The zero id means no file.
type Edit struct {
	Path     string
	Old, New model.OID
}
