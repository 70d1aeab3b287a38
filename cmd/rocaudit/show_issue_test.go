package main

import (
	"strings"
	"testing"
)

func TestShowTakesTheAddressOfAnIssueThatACommitQuotes(t *testing.T) {
	const site = "https://github.com/"
	u := newUser(t)
	clr := u.repo("clr")
	commitBy(clr, adaAtWork, "Exit status\n\nFixes "+site+"RadeonOpenCompute/clr/issues/18.")
	commitBy(clr, adaAtWork, "Lazy pointer\n\nSubmitted as "+site+"ROCm/clr/pull/19")
	commitBy(clr, adaAtWork, "Squashed (#20)")
	commitBy(clr, adaAtWork, "Followed up\n\nSee "+site+"ROCm/clr/pull/20 and llvm/llvm-project#18.")
	clr.Tag("rocm-6.1.0", "develop")
	u.run("sync")
	for name, want := range map[string]string{
		site + "RadeonOpenCompute/clr/issues/18":         "Exit status",
		site + "rocm/CLR/issues/18#issuecomment-1234567": "Exit status",
		"clr#18":                               "Exit status",
		"github.com/ROCm/clr/pull/19/files":    "Lazy pointer",
		site + "ROCm/clr/issues/19":            "Lazy pointer",
		site + "RadeonOpenCompute/clr/pull/19": "Lazy pointer",
		site + "ROCm/clr/pull/20":              "Squashed",
		site + "llvm/llvm-project/pull/18":     "Followed up",
	} {
		var data struct{ Changes []struct{ Title string } }
		if u.decode(&data, "show", name); len(data.Changes) != 1 || data.Changes[0].Title != want {
			t.Errorf("%s: got %v, want %q", name, data.Changes, want)
		}
	}
	contains(t, u.run("show", "clr#18"), "shipped in rocm-6.1.0", "quotes that address")
	for _, name := range []string{"ROCm/clr/issues/1", "other/clr/issues/18", "ROCm/clr/pull/180"} {
		if p := u.try("show", site+name).exits(1); !strings.Contains(p.stdout+p.stderr, "no commit quotes") {
			t.Errorf("%s: %s%s", name, p.stdout, p.stderr)
		}
	}
}
