package audit

import "testing"

func TestWhatAChangelogMentions(t *testing.T) {
	for _, c := range []struct {
		story, entry, name string
		want               bool
	}{
		{"a function by its name", "Removed `kiln_open()`.", "kiln_open", true},
		{"a member by its class", "Reworked Shelf", "kiln::Shelf::load", true},
		{"a field by its struct", "kiln_plan_t has grown", "kiln_plan_t.size", true},
		{"an enumerator by its type", "Removed kilnHeatLevel_t", "KILN_HEAT_LEVEL_HIGH", true},
		{"a family by its pattern", "Removed kilnXfireBatched", "kilnDfireBatched_v2", true},
		{"not by the library's namespace", "kiln is faster", "kiln::Shelf::load", false},
		{"not by the library's name", "rocPOTTERY is faster", "rocpottery_fire", false},
		{"not by a long plain word", "Better documentation", "kiln_get_documentation", false},
		{"not by another function", "Removed kiln_open_door_slowly", "kiln_open_door", false},
		{"and no name by nothing", "Removed kiln_open_door_slowly", "", false},
	} {
		if got := mentionsIn(c.entry).has(c.name); got != c.want {
			t.Errorf("%s: %q mentions %s: %v", c.story, c.entry, c.name, got)
		}
	}
}
