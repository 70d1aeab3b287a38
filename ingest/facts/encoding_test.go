package facts

import (
	"math"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/parse/fingerprint"
)

func TestPackedMarksComeBackAsTheyWere(t *testing.T) {
	for name, marks := range map[string]fingerprint.Marks{
		"an empty file":               {},
		"the lowest and highest mark": {0, 0, 1 << 16, math.MaxUint32, math.MaxUint32},
		"a file with repeated lines": fingerprint.OfFile(
			[]byte(strings.Repeat("size: 1\nkind: tile\n", 300) + "end\n")),
	} {
		if got := unpackMarks(packMarks(marks)); got == nil || !slices.Equal(got, marks) {
			t.Errorf("%s: got %v, want %v", name, got, marks)
		}
	}
}

func TestAGeneratedFilePacksToItsDistinctLines(t *testing.T) {
	marks := fingerprint.OfFile([]byte(strings.Repeat("size: 1\nkind: tile\n", 10_000)))
	if size := len(packMarks(marks)); size > 40 {
		t.Errorf("two lines and their two neighbourhoods take %d bytes", size)
	}
}

func TestCutMarksAreUnreadable(t *testing.T) {
	data := packMarks(fingerprint.Marks{7, 7})
	for end := 1; end < len(data); end++ {
		if got := unpackMarks(data[:end]); got != nil {
			t.Errorf("the first %d bytes gave %v", end, got)
		}
	}
}
