package main

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestAFaultyServerCostsOnlyItsOwnRepository(t *testing.T) {
	status := func(code int) func(*gitServer, http.ResponseWriter, *http.Request) {
		return func(_ *gitServer, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for cause, answer := range map[string]func(*gitServer, http.ResponseWriter, *http.Request){
		"HTTP 404":             status(http.StatusNotFound),
		"HTTP 500":             status(http.StatusInternalServerError),
		"asks for credentials": status(http.StatusUnauthorized),
		"the transfer broke off": func(s *gitServer, w http.ResponseWriter, r *http.Request) {
			whole := httptest.NewRecorder()
			if s.backend.ServeHTTP(whole, r); r.Method == http.MethodPost {
				whole.Body.Truncate(whole.Body.Len() / 2)
			}
			w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
			_, _ = whole.Body.WriteTo(w)
		},
	} {
		t.Run(cause, func(t *testing.T) {
			u := newUser(t)
			server := u.serve()
			clr, local := smallHistory(server.repo("clr")), u.repo("local")
			u.run("sync")
			clr.Commit("develop", "Not fetched yet", sample.Write("new.c", "int fresh;\n"))
			local.Commit("main", "Stored all the same")

			server.answerWith(func(w http.ResponseWriter, r *http.Request) { answer(server, w, r) })
			u.try("sync").exits(1, "clr: ", cause)
			u.wantRows(`SELECT repo, count(*) FROM repo_commits GROUP BY repo`, "clr|5", "local|1")
			contains(t, u.run("status"), "clr: the last sync failed", cause)

			server.recover()
			u.syncsAsFresh()
		})
	}
}

func TestSyncFollowsARedirect(t *testing.T) {
	u := newUser(t)
	server := u.serve()
	smallHistory(u.folder.Repo("clr"))
	moved := httptest.NewServer(http.RedirectHandler(server.URL+"/clr/info/refs?service=git-upload-pack",
		http.StatusMovedPermanently))
	defer moved.Close()
	u.track("clr", moved.URL+"/old-name")
	u.run("sync")
	u.wantRows(`SELECT count(*) FROM commits`, "5")
}

func TestWithNoNetworkSyncPointsToWhatWorks(t *testing.T) {
	u := newUser(t)
	server := u.serve()
	smallHistory(server.repo("clr"))
	server.repo("amdsmi")
	server.Close()
	if messages := u.try("sync").exits(1, "clr, amdsmi: cannot reach", "--from",
		"demo").stderr; strings.Count(messages, "cannot reach") != 1 {
		t.Errorf("the cause is repeated:\n%s", messages)
	}
	u.try("report").exits(1, "no data yet")
	u.run("sync", "--from", u.folder.Dir())
}

func TestRewrittenHistoryIsRecordedAndNothingIsLost(t *testing.T) {
	for story, c := range map[string]struct {
		happen      func(*sample.Repo)
		events      []string
		unreachable []string
	}{
		"a force-push": {
			func(r *sample.Repo) { r.Branch("topic", "develop"); r.Commit("topic", "Try streams") },
			[]string{"refs/heads/topic|force-pushed"}, []string{"Try graphs"}},
		"a moved tag": {
			func(r *sample.Repo) { r.AnnotatedTag("rocm-6.2.0", "develop") },
			[]string{"refs/tags/rocm-6.2.0|moved"}, nil},
		"a deleted branch": {
			func(r *sample.Repo) { r.Delete("topic") },
			[]string{"refs/heads/topic|vanished"}, []string{"Try graphs"}},
		"a renamed default branch": {
			func(r *sample.Repo) { r.Branch("main", "develop"); r.Head("main"); r.Delete("develop") },
			[]string{"refs/heads/develop|vanished", "refs/heads/main|appeared"}, nil},
	} {
		t.Run(story, func(t *testing.T) {
			u := newUser(t)
			clr := smallHistory(u.serve().repo("clr"))
			u.run("sync")
			c.happen(clr)
			u.syncsAsFresh()
			u.wantRows(`SELECT ref, event FROM ref_events WHERE old_sha IS NOT NULL OR ref = 'refs/heads/main'
				ORDER BY ref`, c.events...)
			u.wantRows(`SELECT subject FROM commits WHERE NOT reachable`, c.unreachable...)
			u.wantRows(`SELECT count(landed_at) FROM change_components`, "3")
		})
	}
}

func TestAnEmptyRepositoryIsNoFault(t *testing.T) {
	u := newUser(t)
	clr := u.serve().repo("clr")
	u.repo("local")
	u.syncsAsFresh()
	u.run("report")
	smallHistory(clr)
	u.syncsAsFresh()
	u.wantRows(`SELECT count(*) FROM changes`, "4")
}

func TestADeletedOrDamagedCacheMendsItself(t *testing.T) {
	u := newUser(t)
	clr := smallHistory(u.serve().repo("clr"))
	u.run("sync")
	u.must(os.RemoveAll(u.cache))
	contains(t, u.run("report"), "clr")
	clr.Commit("develop", "After the deletion", sample.Append("queue.c", "int width;\n"))
	u.syncsAsFresh()

	packs, _ := filepath.Glob(u.path("cache/clr.git/objects/pack/*.pack"))
	u.must(os.Remove(packs[0]))
	u.write(packs[0], "PACK")
	clr.Commit("develop", "After the damage", sample.Append("queue.c", "int height;\n"))
	u.syncsAsFresh()
	u.wantRows(`SELECT DISTINCT event FROM ref_events ORDER BY 1`, "appeared", "moved")
}

func TestAPasswordIsNeverPrintedOrStored(t *testing.T) {
	const password = "s3cret"
	u := newUser(t)
	server := u.serve()
	server.answerWith(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password {
			t.Errorf("the server got the password %q", given)
		}
		server.backend.ServeHTTP(w, r)
	})
	address := strings.Replace(server.URL, "://", "://ada:"+password+"@", 1)
	clr := u.folder.Repo("clr")
	smallHistory(clr)
	clr.Commit("develop", "Take in branch 'fix' of "+address+"/clr", routine("pulled"))
	u.track("clr", address+"/clr")
	u.track("absent", address+"/absent")
	good := u.repos

	var printed string
	run := func(code int, args ...string) {
		t.Helper()
		p := u.try(args...).exits(code)
		printed += p.stdout + p.stderr
	}
	run(1, "sync")
	run(0, "status")
	run(0, "config")
	run(0, "report", "changes", "--format", "md")
	for _, mistake := range []string{
		`url = "` + address + `/clr`,                                        // no closing quote
		`urll = "` + address + `/clr"`,                                      // a mistyped key
		`url = "` + strings.Replace(address, "@", "/x@", 1) + `/clr"`,       // a slash in the password
		`url = "` + strings.Replace(address, "http://", "", 1) + `/clr"`,    // no scheme
		`url = "` + strings.Replace(address, "http://", "http:/", 1) + `/"`, // half of one
	} {
		u.write(u.config, good+"[[repo]]\nname = \"typo\"\n"+mistake+"\n")
		run(1, "sync")
	}
	if strings.Contains(printed, password) {
		t.Errorf("the password was printed:\n%s", printed)
	}
	home := os.DirFS(u.home)
	u.must(fs.WalkDir(home, ".", func(name string, _ fs.DirEntry, err error) error {
		if content, _ := fs.ReadFile(home, name); name != "config.toml" && strings.Contains(string(content), password) {
			t.Errorf("the password is in %s", name)
		}
		return err
	}))
}

func TestANameCannotLeaveTheCache(t *testing.T) {
	u := newUser(t)
	server := u.serve()
	smallHistory(u.folder.Repo("clr"))
	for _, name := range []string{"../outside", "..", "a/../../outside", `..\outside`, u.path("outside")} {
		u.repos = ""
		u.track(name, server.URL+"/clr")
		u.try("sync").exits(1, "no usable name")
	}
	if left, _ := filepath.Glob(u.path("*")); len(left) != 2 {
		t.Errorf("beside the configuration and the repositories there is now more: %q", left)
	}
}
