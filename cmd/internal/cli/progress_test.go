package cli

import (
	"strings"
	"testing"
	"time"

	"rocaudit/ingest"
)

func TestALongSyncTellsHowFarItIsAndTheTimeLeft(t *testing.T) {
	var out strings.Builder
	var clock time.Time
	p := &progress{out: &out, now: func() time.Time { return clock }}
	reading := func(repo string, turn, done int, share float64) ingest.Step {
		return ingest.Step{
			Repo: repo, Doing: "reading commits", Done: done, Total: 2000, Turn: turn, Turns: 3, Share: share,
		}
	}
	for _, event := range []struct {
		after time.Duration
		step  ingest.Step
	}{
		{0, ingest.Step{Repo: "clr", Doing: ingest.Fetching}},
		{0, ingest.Step{Repo: "rccl", Doing: ingest.Fetching}},
		{0, ingest.Step{Repo: "rccl", Doing: ingest.Fetching, Detail: "mainlines"}},
		{0, ingest.Step{Repo: "clr", Doing: ingest.Fetching, Ended: true}},
		{time.Second, ingest.Step{Repo: "rccl", Doing: ingest.Fetching, Detail: "mainlines, 3 MB received"}},
		{time.Minute, ingest.Step{Repo: "rccl", Doing: ingest.Fetching, Detail: "mainlines, indexing 5%"}},
		{0, ingest.Step{Repo: "rccl", Doing: ingest.Fetching, Ended: true}},
		{time.Hour, reading("clr", 1, 0, 0)},
		{time.Second, reading("clr", 1, 100, 0.01)},
		{29 * time.Second, reading("clr", 1, 1000, 0.2)},
		{30 * time.Second, reading("rccl", 2, 0, 0.8)},
		{time.Second, ingest.Step{Doing: "finding changes"}},
		{12 * time.Second, ingest.Step{Doing: "finding changes"}},
	} {
		clock = clock.Add(event.after)
		p.show(event.step)
		p.tick()
	}
	const want = `clr: fetching
rccl: fetching
rccl: fetching: mainlines
rccl: fetching: mainlines, indexing 5%
clr: reading commits (2,000) [1 of 3]
clr: reading commits: 50% [1 of 3, about 2 min left]
rccl: reading commits (2,000) [2 of 3, about 20 s left]
finding changes
finding changes: for 12s
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
