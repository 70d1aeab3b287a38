package releases

import (
	"slices"
	"testing"

	"rocaudit/reports/query"
	"rocaudit/store/model"
)

func ref(kind model.RefKind, stream, name string, day int) query.TrackedRef {
	return query.TrackedRef{
		Kind: kind, Stream: stream, Name: name, Series: name[:3], SortKey: model.Optional(name),
		DatedAt: query.Moment(day),
	}
}

var (
	own     = ref(model.Release, "own", "9.0", 1)
	first   = ref(model.Release, "rocm", "6.1.0", 2)
	patched = ref(model.Release, "rocm", "6.1.5", 5)
	next    = ref(model.Release, "rocm", "6.2.0", 3)
	branch  = ref(model.ReleaseBranch, "rocm", "6.1.x", 6)
	develop = ref(model.Mainline, "", "develop", 7)
)

func TestTheLimitIsOfEachStreamAndTheLivingOneLeads(t *testing.T) {
	var r result
	got := query.RefNames(r.newest([]query.TrackedRef{own, first, patched, next, branch, develop}, 2))
	if want := []string{"6.2.0", "6.1.5", "9.0", "develop", "6.1.x"}; !slices.Equal(got, want) || r.leftOut != 1 {
		t.Errorf("got %q and %d left out, want %q and 1", got, r.leftOut, want)
	}
}
