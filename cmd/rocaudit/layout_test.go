package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// fingerprint lists every file under a folder, with its size and time.
func (u *user) fingerprint(folder string) (files []string) {
	u.must(filepath.Walk(u.path(folder), func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	return files
}

// Each case makes src/<some name> from the bare repository, with git commands in which ORIGIN stands for it.
func TestEveryKindOfCloneIsReadAlikeAndLeftAlone(t *testing.T) {
	for kind, commands := range map[string][]string{
		"bare, in another letter case": {"clone --bare --no-local ORIGIN src/CLR.git"},
		"a mirror":                     {"clone --mirror ORIGIN src/clr"},
		"a checkout":                   {"clone ORIGIN src/clr"},
		"a checkout on a topic":        {"clone --branch topic ORIGIN src/clr"},
		"a detached checkout":          {"clone ORIGIN src/clr", "-C src/clr checkout --detach rocm-6.2.0"},
		"a remote of another name":     {"clone --origin rocm-org ORIGIN src/clr"},
		"as the repo tool leaves it": {"init src/clr", "-C src/clr remote add rocm-org ORIGIN",
			"-C src/clr fetch rocm-org", "-C src/clr checkout --detach rocm-org/develop"},
		"a checkout with a stash": {"clone ORIGIN src/clr", "-C src/clr rm queue.c", "-C src/clr stash"},
		"a separate git folder":   {"clone --separate-git-dir src/elsewhere ORIGIN src/clr"},
		"a linked worktree": {"clone ORIGIN src/main", "-C src/main config extensions.worktreeConfig true",
			"-C src/main worktree add ../clr topic"},
		"alternates of alternates": {"clone --bare --shared ORIGIN src/pool", "clone --shared src/pool src/clr"},
		"a multi-pack index": {"clone --bare --no-local ORIGIN src/clr", "-C src/clr repack -ad --write-midx",
			"-C src/clr commit-graph write"},
	} {
		t.Run(kind, func(t *testing.T) {
			u := newUser(t)
			origin := smallHistory(u.repo("clr"))
			want := u.fresh()
			u.must(os.Mkdir(u.path("src"), 0o755))
			for _, command := range commands {
				args := strings.Fields(command)
				if i := slices.Index(args, "ORIGIN"); i >= 0 {
					args[i] = origin.Dir()
				}
				u.git(".", args...)
			}
			before := u.fingerprint("src")
			u.run("sync", "--from", "src")
			u.wantConclusions(want)
			if !slices.Equal(u.fingerprint("src"), before) {
				t.Error("the sync wrote to the repository")
			}
		})
	}
}

func TestARemoteCalledUpstreamKeepsThatName(t *testing.T) {
	u := newUser(t)
	u.git(".", "clone", "--origin", "upstream", smallHistory(u.repo("clr")).Dir(), "clr")
	u.run("sync", "--from", ".")
	u.wantRows(`SELECT ref, kind FROM refs WHERE ref LIKE 'refs/remotes/%' ORDER BY ref`,
		"refs/remotes/upstream/develop|mainline",
		"refs/remotes/upstream/release/rocm-rel-6.2|release-branch", "refs/remotes/upstream/topic|branch")
}

func TestADetachedCheckoutGetsItsMainlineOrAWarning(t *testing.T) {
	for branch, landed := range map[string]string{"main": "1", "trunk": "0"} {
		t.Run(branch, func(t *testing.T) {
			u := newUser(t)
			origin := u.folder.Repo("origin")
			origin.Commit(branch, "Start", sample.Write("queue.c", "queue\n"))
			u.git(".", "init", "checkout")
			u.git("checkout", "fetch", origin.Dir(), branch+":refs/remotes/origin/"+branch)
			u.git("checkout", "checkout", "--detach", "origin/"+branch)
			u.track("clr", u.path("checkout"))
			warned := strings.Contains(u.try("sync").exits(0).stderr, "clr has no mainline")
			if warned != (landed == "0") {
				t.Errorf("warned of having no mainline: %v", warned)
			}
			u.wantRows(`SELECT count(landed_at) FROM change_components`, landed)
		})
	}
}

func TestAPartialCloneHasUnknownCountsUntilItHasTheFiles(t *testing.T) {
	u := newUser(t)
	origin := smallHistory(u.folder.Repo("clr"))
	u.git(origin.Dir(), "config", "uploadpack.allowFilter", "true")
	u.git(".", "clone", "--bare", "--filter=blob:none", "file://"+origin.Dir(), "partial")
	u.track("clr", u.path("partial"))
	u.try("sync").exits(0, "line counts are unknown for commits that change", "5 of clr")
	u.wantRows(`SELECT count(*), count(added) FROM commit_files`, "5|0")
	u.wantRows(`SELECT count(*), count(added) FROM changes`, "4|0")
	if again := u.try("sync").exits(0).stderr; strings.Contains(again, "unknown") {
		t.Errorf("it warns again: %s", again)
	}

	u.git("partial", "log", "--all", "--patch") // fetches each blob
	u.syncsAsFresh()
	u.wantRows(`SELECT count(*), count(added) FROM commit_files`, "5|5")
}

func TestWhatCannotBeReadIsRefusedByName(t *testing.T) {
	for cause, clone := range map[string]func(u *user, origin string){
		`"git fetch --unshallow --tags origin"`: func(u *user, origin string) {
			u.git(".", "clone", "--depth=1", "file://"+origin, "clone")
		},
		"with all its trees": func(u *user, origin string) {
			u.git(origin, "config", "uploadpack.allowFilter", "true")
			u.git(".", "clone", "--bare", "--filter=tree:0", "file://"+origin, "clone")
		},
		"sha256": func(u *user, _ string) { u.git(".", "init", "--object-format=sha256", "clone") },
		"reftable": func(u *user, _ string) {
			u.git(".", "init", "clone")
			u.git("clone", "config", "extensions.refStorage", "reftable")
		},
		"not a git repository": func(u *user, _ string) { u.write("clone/README", "An unpacked archive.\n") },
	} {
		t.Run(cause, func(t *testing.T) {
			u := newUser(t)
			clone(u, smallHistory(u.folder.Repo("origin")).Dir())
			u.track("clr", u.path("clone"))
			u.repo("other").Commit("main", "Stored all the same")
			u.try("sync").exits(1, "clr: ", cause)
			u.wantRows(`SELECT subject FROM commits`, "Stored all the same")
			u.run("status", "--check")
		})
	}
}

// damage puts other content in the place of a loose object, or with none takes the object away.
func (u *user) damage(repo *sample.Repo, object, content string) (restore func()) {
	sha := u.git(repo.Dir(), "rev-parse", object)
	path := filepath.Join(repo.Dir(), "objects", sha[:2], sha[2:])
	u.must(os.Rename(path, u.path("kept")))
	if content != "" {
		u.write(path, content)
	}
	return func() { u.must(os.Rename(u.path("kept"), path)) }
}

func TestADamagedObjectStopsOnlyItsRepository(t *testing.T) {
	for story, c := range map[string]struct{ object, content, cause string }{
		"a missing tip":    {"develop", "", "object is missing"},
		"a missing commit": {"develop~1", "", "object is missing"},
		"a missing tree":   {"develop^{tree}", "", "object is missing"},
		"a corrupt commit": {"develop~1", "junk", "corrupt"},
		"a corrupt tree":   {"develop^{tree}", "junk", "corrupt"},
		"a corrupt file":   {"develop:new.c", "junk", "corrupt"},
		"a corrupt tag":    {"rocm-6.2.0", "junk", "corrupt"},
		"a swapped content": {"develop:new.c", "\x78\x01\x4b\xca\xc9\x4f\x52\x30\x60\x00\x00\x09\xb0\x01\xf0",
			"does not match"},
	} {
		t.Run(story, func(t *testing.T) {
			u := newUser(t)
			clr, other := smallHistory(u.repo("clr")), u.repo("other")
			u.run("sync")
			clr.Commit("develop", "Add a file", sample.Write("new.c", "int one;\n"))
			clr.Commit("develop", "Change it", sample.Write("new.c", "int two;\n"))
			other.Commit("main", "Stored all the same", sample.Write("other.c", "int other;\n"))
			restore := u.damage(clr, c.object, c.content)

			u.try("sync").exits(1, "clr: ", c.cause, "git fsck")
			u.wantRows(`SELECT repo, count(*) FROM repo_commits GROUP BY repo`, "clr|5", "other|1")
			u.run("status", "--check")
			restore()
			u.syncsAsFresh()
		})
	}
}

func TestCommitsThatADamagedRepositorySharesAreReadFromTheNext(t *testing.T) {
	u := newUser(t)
	clr, other := smallHistory(u.repo("clr")), u.repo("other")
	other.Branch("develop", clr.SHA("develop"))
	other.Commit("develop", "Go on from there", sample.Write("other.c", "int other;\n"))
	restore := u.damage(clr, "topic:graph.c", "junk")

	u.try("sync").exits(1, "clr: ", "corrupt")
	u.wantRows(`SELECT repo, count(*) FROM repo_commits GROUP BY repo`, "other|4")
	u.run("status", "--check")
	restore()
	u.syncsAsFresh()
}

func TestADamagedPackIsNeverTakenForHistory(t *testing.T) {
	u := newUser(t)
	clr := smallHistory(u.repo("clr"))
	want := u.fresh()
	u.git(clr.Dir(), "repack", "-a", "-d")
	packs, _ := filepath.Glob(filepath.Join(clr.Dir(), "objects/pack/*.pack"))
	pack, err := os.ReadFile(packs[0])
	u.must(err)
	for at := 12; at < len(pack); at += len(pack) / 25 {
		u.must(errors.Join(os.Remove(packs[0]), os.RemoveAll(filepath.Dir(u.db))))
		u.write(packs[0], string(pack[:at])+string([]byte{^pack[at]})+string(pack[at+1:]))
		if p := u.try("sync"); p.code == 0 {
			u.wantConclusions(want)
		} else {
			p.exits(1, "corrupt", "git fsck")
		}
	}
}

func TestARepositoryRemovedFromTheConfigurationLeavesTheCountsAndKeepsItsCommits(t *testing.T) {
	u := newUser(t)
	u.repo("other").Commit("main", "Stay")
	without := u.repos
	smallHistory(u.repo("clr"))
	u.run("sync")
	before := u.conclusions()

	u.write(u.config, without)
	u.syncsAsFresh()
	u.wantRows(`SELECT title FROM changes`, "Stay")
	u.wantRows(`SELECT count(*) FROM commits WHERE NOT reachable`, "5")

	u.write(u.config, u.repos)
	u.run("sync")
	u.wantConclusions(before)
}
