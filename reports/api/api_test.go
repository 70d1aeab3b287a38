package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model/decl"
)

// made returns a difference that one change made. An empty text stands for a name that is absent.
func made(change string, kind decl.Kind, name, before, after string, breaks decl.Breaks) *Difference {
	v := decl.Verdict{What: decl.Changed, Breaks: breaks}
	if before == "" {
		v.What = decl.Added
	} else if after == "" {
		v.What = decl.Removed
	}
	key := decl.Key{Kind: kind, Name: name}
	d := newDifference("gpu", decl.Declaration{Key: key, Text: before}, decl.Declaration{Key: key, Text: after}, v)
	d.addCause(&query.Change{Key: change}, false)
	return d
}

func TestTheLinesOfAComparison(t *testing.T) {
	gone := made("a", decl.Function, "gpu_get_fan", "int gpu_get_fan(int)", "", decl.BreaksBoth)
	function := func(change, text string) *Difference {
		return made(change, decl.Function, "gpu_read_fan", "", text, 0)
	}
	soname := func(name string) *Difference {
		return made("a", decl.Soname, name, name+".so.1", name+".so.2", decl.BreaksBinaries)
	}
	const apart = "Removed function gpu_get_fan; Added function gpu_read_fan"
	for _, test := range []struct {
		story       string
		differences []*Difference
		want        string
	}{
		{"one change and one signature make a renaming", []*Difference{gone, function("a", "int gpu_read_fan(int)")},
			"Renamed function gpu_get_fan → gpu_read_fan"},
		{"another change does not", []*Difference{gone, function("b", "int gpu_read_fan(int)")}, apart},
		{"nor does another signature", []*Difference{gone, function("a", "int gpu_read_fan(long)")}, apart},
		{"nor do two names that fit alike", []*Difference{
			gone, made("a", decl.Function, "gpu_stop_fan", "int gpu_stop_fan(int)", "", decl.BreaksBoth),
			function("a", "int gpu_read_fan(int)"),
		}, "Removed 2 functions: gpu_get_fan, gpu_stop_fan; Added function gpu_read_fan"},
		{"one bump of two sonames is one line", []*Difference{soname("liba"), soname("libb")},
			"Sonames of 2 libraries, 1 → 2: liba, libb"},
		{"a method goes with its class", []*Difference{
			made("a", decl.Function, "Fan::stop", "void stop()", "", decl.BreaksSource),
			made("a", decl.Type, "Fan", "class { }", "", decl.BreaksSource),
		}, "Removed type Fan"},
	} {
		gone.RenamedTo = ""
		c := &Comparison{Differences: withoutRepeats(test.differences)}
		markRenamings(c.Differences)
		c.group()
		got := strings.Join(lists.Map(c.Groups(), func(g Group) string { return g.Text().String() }), "; ")
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}

func TestWhichChangesMadeADifference(t *testing.T) {
	key := decl.Key{Kind: decl.Macro, Name: "N"}
	form := func(value string) (d decl.Declaration) {
		if value != "-" {
			d = decl.Declaration{Key: key, Standing: decl.Written, Text: value}
		}
		return d
	}
	for _, test := range []struct {
		story, values string // that its edits give it in turn, with a dash where it is absent
		what          decl.What
		want          string
	}{
		{"each edit of its value", "1 2 3", decl.Changed, "[1 2]"},
		{"but for one that is taken back", "1 2 1 3", decl.Changed, "[3]"},
		{"the last removal alone", "1 - 2 3 -", decl.Removed, "[4]"},
		{"the addition, and no later edit", "- 1 2", decl.Added, "[1]"},
	} {
		var edits []edit
		for i, values := 1, strings.Fields(test.values); i < len(values); i++ {
			e := edit{Change: int64(i), Step: i}
			e.Before, e.After = form(values[i-1]), form(values[i])
			edits = append(edits, e)
		}
		found := tracer{byKey: editsByKey(edits)}.causesOf(&Difference{Kind: key.Kind, Name: key.Name, What: test.what})
		if got := fmt.Sprint(lists.Map(found, func(e edit) int64 { return e.Change })); got != test.want {
			t.Errorf("%s: got %s, want %s", test.story, got, test.want)
		}
	}
}

func TestOnlyTheNearestLibraryAnnouncesABreak(t *testing.T) {
	library := func(name string) decl.Declaration {
		return decl.Declaration{Key: decl.Key{Name: "lib" + name}, File: name + "/CMakeLists.txt", Text: name + ".so.1"}
	}
	broken := made("a", decl.Function, "f", "int f(int)", "", decl.BreaksBoth)
	broken.File = "hip/include/hip.h"
	for raised, want := range map[string][]string{"libhip": nil, "libcl": {"hip.so.1"}} {
		c := &Comparison{libraries: []decl.Declaration{library("hip"), library("cl")}}
		c.Differences = []*Difference{broken, made("a", decl.Soname, raised, "1", "2", decl.BreaksBinaries)}
		if got := c.Unannounced().Sonames; !slices.Equal(got, want) {
			t.Errorf("with a new soname for %s, those that stayed are %q", raised, got)
		}
	}
}
