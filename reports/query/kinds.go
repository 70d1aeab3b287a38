package query

import (
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// StatusText shows the first release of a change that shipped, else its status.
func StatusText(s model.Status, firstRelease model.Optional, orEarlier bool) render.Text {
	switch s {
	case model.Shipped:
		return ReleaseText(firstRelease, orEarlier)
	case model.Reverted:
		return render.Bad(string(s))
	}
	return render.Dim(string(s))
}
