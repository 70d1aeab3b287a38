package defaults

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
)

func lines(text string) [][]byte { return slices.Collect(bytes.Lines([]byte(text))) }

func TestEachFormOfADefault(t *testing.T) {
	for _, test := range []struct{ line, name string }{
		{`  OPTION(KILN_FANS "Build (some) fans" %s)`, "KILN_FANS"},
		{`set(KILN_FANS %s CACHE STRING "How many")`, "KILN_FANS"},
		{`release(uint, KILN_FANS, %s,      \`, "KILN_FANS"},
		{`KILN_PARAM(Fans, "FANS", %s);`, "KILN_FANS"},
		{`DEFINE_int32(fans, %s, "How many");`, "fans"},
		{"#define DEFAULT_FANS %s // per kiln\r\n", "DEFAULT_FANS"},
		{`static constexpr std::size_t kDefaultFans = %s;`, "kDefaultFans"},
		{`parser.add_argument("-f", "--fans", type=int, default=%s)`, "--fans"},
		{`auto fans = common::get_env("KILN_FANS", %s);`, "KILN_FANS"},
		{`fans = os.environ.get('KILN_FANS', %s)`, "KILN_FANS"},
	} {
		got := Find(lines(fmt.Sprintf(test.line, "2")), lines(fmt.Sprintf(test.line, "4")))
		if want := []Edit{{test.name, "2", "4"}}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", test.line, got, want)
		}
	}
}

func TestWhatIsAnEdit(t *testing.T) {
	for _, test := range []struct {
		story, before, after string
		want                 []Edit
	}{
		{"a new description is none", `option(FANS "Fans" ON)`, `option(FANS "Build the fans" On)`, nil},
		{"nor are new brackets", "#define DEFAULT_SIZE 4*1024", "#define DEFAULT_SIZE (4UL * 1024)", nil},
		{"nor is another word for on", `option(FANS "Fans" 1)`, `option(FANS "Fans" "ON")`, nil},
		{"a new flag has no value before", "", `option(FANS "Fans" ON)`, []Edit{{"FANS", "", "ON"}}},
		{"a variable may have no default", "", `os.environ["KILN_FANS"]`, []Edit{{"KILN_FANS", "", Unset}}},
		{"a version is no default", `set(FMT_VERSION 9 CACHE STRING "")`, `set(FMT_VERSION 10 CACHE STRING "")`, nil},
		{"nor is what a program sets", `setenv("FANS", "2")`, `setenv("FANS", "4")`, nil},
		{"one value for each platform", "#define DEFAULT_N 1", "#define DEFAULT_N 2\n#define DEFAULT_N 3", nil},
	} {
		if got := Find(lines(test.before), lines(test.after)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.story, got, test.want)
		}
	}
}
