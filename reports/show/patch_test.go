package show

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/reports/query"
	"rocaudit/store/model"
)

func TestTheStoryOfAPatch(t *testing.T) {
	// The verdicts are those of v1, v2 and so on, and last of the mainline.
	for verdicts, want := range map[string]string{
		"applies applies present present":        "applies up to v2, present since v3",
		"applies applies applies":                "applies up to v2, the newest release",
		"applies conflicts conflicts gone gone":  "applies up to v1, conflicts from v2 to v3, gone since v4",
		"gone conflicts applies present present": "applies up to v3, present since v4",
		"conflicts applies":                      "conflicts with v1 and fits no earlier release, applies on main",
	} {
		var p triedPatch
		all := strings.Fields(verdicts)
		for i, verdict := range all {
			ref := query.TrackedRef{Component: "kiln", Name: fmt.Sprint("v", i+1), Kind: model.Release}
			if i == len(all)-1 {
				ref.Name, ref.Kind = "main", model.Mainline
			}
			p.tell(ref, model.Verdict(verdict))
		}
		if got := storyText(p.Story).String(); got != want {
			t.Errorf("%s: got %q, want %q", verdicts, got, want)
		}
	}
}
