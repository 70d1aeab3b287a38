package inspect

import "testing"

func TestHowWellAPatchsPathFitsAFile(t *testing.T) {
	for _, c := range []struct {
		story, inPatch string
		want           pathFit
	}{
		{"the very path", "core/src/queue.c", equalPath},
		{"made above the sources", "kiln-1.0/core/src/queue.c", samePath},
		{"made in a subfolder", "src/queue.c", samePath},
		{"only a name", "queue.c", mayBeSame},
		{"another folder", "tests/queue.c", otherFolder},
		{"another file", "core/src/ring.c", otherName},
	} {
		if got := fitOf(c.inPatch, "core/src/queue.c"); got != c.want {
			t.Errorf("%s: got %d, want %d", c.story, got, c.want)
		}
	}
}
