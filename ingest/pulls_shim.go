package ingest

import (
	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/history"
)

// conclusions is the receiver of savePulls in github.go, which package conclude has replaced. Both are to go.
type conclusions struct {
	h       *history.History
	changes *change.Changes
}
