package submodules_test

import (
	"maps"
	"testing"

	"rocaudit/ingest/parse/submodules"
)

func TestURLs(t *testing.T) {
	const clr = "[submodule \"clr\"]\n\tpath = core/clr\n\turl = ../clr.git\n"
	want := map[string]string{"core/clr": "../clr.git"}
	for _, c := range []struct {
		story, file string
		want        map[string]string
	}{
		{"the path counts, and not the name", clr, want},
		{"as saved on Windows", "\uFEFF[submodule \"a\"]\r\n\tpath = core/clr/\r\n\turl = ../clr.git\r\n", want},
		{"a comment, and an entry with no path", clr + "\t# weekly\n[submodule \"b\"]\n\turl = x\n", want},
		{"a conflict that was committed", "<<<<<<< ours\n" + clr, nil},
	} {
		if got := submodules.URLs([]byte(c.file)); !maps.Equal(got, c.want) {
			t.Errorf("%s: got %q", c.story, got)
		}
	}
}

func TestOnlyROCmsVersionIsRead(t *testing.T) {
	for file, want := range map[string]string{`{"rocm-version": "7.14.0"}`: "7.14.0", `{"version": "2"}`: "", `[`: ""} {
		if got := submodules.Version([]byte(file)); got != want {
			t.Errorf("%s gives %q", file, got)
		}
	}
}
