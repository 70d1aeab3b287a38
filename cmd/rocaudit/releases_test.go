package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestARepositoryIsAddedAndItsReleasesListed(t *testing.T) {
	u := newUser(t)
	r := u.repo("kiln")
	r.Tag("v0.1.0", r.Commit("develop", "Start", routine("queue")))
	r.Commit("develop", "Add events", routine("event"))
	r.Tag("v0.2.0-rc1", "develop")
	r.Tag("v0.2.0", r.Commit("develop", "Add a pool", routine("pool")))
	r.Branch("release/kiln-0.2.x", "develop")
	r.Commit("release/kiln-0.2.x", "Fix the pool", mend("pool"))
	file := u.write("own.toml", "# Ours\n[[repo]]\nname = 'anvil'\nurl = 'https://example.com/anvil'\n")
	add := func(args ...string) *process {
		return u.try(append([]string{"--config", file, "config", "add"}, args...)...)
	}
	contains(t, add(r.Dir()).exits(0).stdout, "Added kiln")
	add(r.Dir()).exits(0, "kiln is there already")
	add("Other/Kiln").exits(2, "--name")
	add("no/such/folder").exits(2, "no folder, no address")
	contains(t, add("https://github.com/ROCm/TheRock/tree/main", "https://me:secret@example.com/oven.git").stdout,
		"TheRock (https://github.com/ROCm/TheRock)", "oven (https://example.com/oven)")
	contains(t, u.run("--config", file, "config"), "pins_only = true")

	u.run("--config", file, "sync", "kiln")
	type version struct {
		Name, Since string
		Changes     int
	}
	var listed struct{ Releases, Branches []version }
	u.decode(&listed, "--config", file, "releases", "kiln")
	want := []version{
		{"v0.2.0", "v0.1.0", 2}, {"v0.1.0", "", 1}, {"develop", "v0.2.0", 0}, {"release/kiln-0.2.x", "v0.2.0", 1},
	}
	if got := slices.Concat(listed.Releases, listed.Branches); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	contains(t, u.run("--config", file, "releases", "--limit", "1"), "v0.2.0", "leaves out 1")
}

func TestReleasesThatCannotBeSeenMakeAChangeUnknown(t *testing.T) {
	u := newUser(t)
	odd, narrow := u.repo("kiln"), u.repo("anvil")
	inOdd := odd.Commit("develop", "Start", routine("queue"))
	inNarrow := narrow.Commit("develop", "Add a pool", routine("pool"))
	odd.Tag("kiln_1_0", "develop")
	u.must(os.WriteFile(filepath.Join(narrow.Dir(), "config"), []byte("[core]\nbare = true\n[remote \"origin\"]\n"+
		"url = /src/anvil\nfetch = +refs/heads/develop:refs/remotes/origin/develop\n"), 0o600))
	u.try("sync").exits(0, "no pattern fits the tags of kiln (such as kiln_1_0)")
	contains(t, u.run("show", inOdd), "release unknown", "releases.own_tags")
	contains(t, u.run("show", inNarrow), "release unknown", "only some branches or tags")
	u.try("audit", "--strict", "-c", "anvil").exits(1, "only some branches or tags")
}
