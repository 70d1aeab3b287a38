package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"rocaudit/ingest"
)

func TestAddingARepositoryKeepsWhatWasWritten(t *testing.T) {
	const own = "# Ours\n[[repo]]\nname = 'kiln' # the old one\nurl = 'kiln'\n\n[notes]\ncatch_all = 3"
	defaults := len(Default().Repos)
	for _, c := range []struct {
		story, saved string
		repos        int
	}{
		{"a list gains one, though the last line is not ended", own, 2},
		{"as Notepad saves it", "\ufeff" + strings.ReplaceAll(own, "\n", "\r\n"), 2},
		{"a file with no list keeps the default repositories", "[notes]\ncatch_all = 3 # enough\n", defaults + 1},
		{"so does an empty one", "", defaults + 1},
	} {
		path := filepath.Join(t.TempDir(), "c.toml")
		if err := os.WriteFile(path, []byte(c.saved), 0o600); err != nil {
			t.Fatal(err)
		}
		text, err := WithRepos(path, []ingest.Repo{{Name: "anvil", URL: "https://example.com/anvil"}})
		if err != nil || !strings.HasPrefix(string(text), c.saved) {
			t.Fatalf("%s: got %q, %v", c.story, text, err)
		}
		if ends := strings.Count(string(text), "\r\n"); ends > 0 && ends != strings.Count(string(text), "\n") {
			t.Errorf("%s: line ends are mixed in %q", c.story, text)
		}
		got, err := parse(path, []byte(strings.TrimPrefix(string(text), "\ufeff")))
		if err != nil || len(got.Repos) != c.repos || got.Repos[c.repos-1].Name != "anvil" {
			t.Errorf("%s: got %+v, %v", c.story, got, err)
		}
	}
}

func TestThePrintedConfigurationReadsBackTheSame(t *testing.T) {
	want, err := parse("c.toml", []byte("[notes]\ncatch_all = 3\n"))
	if err != nil {
		t.Fatal(err)
	}
	text, err := want.Text()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := parse("c.toml", text); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}
