package backport

import (
	"strings"
	"testing"

	"rocaudit/store/model"
)

func TestWhetherANameGivesTheSHA(t *testing.T) {
	for name, want := range map[string]bool{
		"1234abcd": true, "1234ABCDEF": true, "https://example.com/kiln/commit/1234abcd": true,
		"SWDEV-1234": false, "kiln#1234": false, "https://example.com/kiln/pull/1234": false, "4321abcd": false,
	} {
		if got := isAskedBySHA(name, "1234abcdef0123"); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestTheCommandsOfAPlan(t *testing.T) {
	own, other := model.PickedCommit{SHA: "aa"}, model.PickedCommit{SHA: "bb"}
	for _, c := range []struct {
		story string
		picks []model.PlannedPick
		want  string
	}{
		{"a plain pick", []model.PlannedPick{{PickedCommit: own}}, "git cherry-pick -x aa"},
		{"a changelog conflicts", []model.PlannedPick{{PickedCommit: own, Changelogs: []string{"CHANGELOG.md"}}},
			"git cherry-pick -x -Xours aa"},
		{"another repository has the last pick",
			[]model.PlannedPick{{PickedCommit: own}, {PickedCommit: other, FetchFrom: "/mono", Subtree: "kiln"}},
			"git fetch /mono bb; git cherry-pick -x aa; git cherry-pick -x -Xsubtree=kiln bb"},
	} {
		plan := branchPlan{Backport: model.Backport{Picks: c.picks}}
		if got := strings.Join(plan.commands(), "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.story, got, c.want)
		}
	}
}
