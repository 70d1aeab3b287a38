package main

import (
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"rocaudit/ingest/source/git"
	"rocaudit/ingest/source/sample"
)

func TestASyncThatIsKilledInAnyDownloadEndsAsAFreshOne(t *testing.T) {
	u := newUser(t)
	server := u.serve()
	clr := smallHistory(server.repo("clr"))
	clr.Branch("refs/pull/1/head", clr.Commit("scratch", "Propose a pool", sample.Write("pool.c", "int pool;\n")))
	clr.Delete("scratch")
	for range 3 { // each sync finishes one more batch
		asked, downloads := make(chan bool), 0
		server.answerWith(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				if downloads++; downloads == 2 {
					asked <- true
					<-asked
					return
				}
			}
			server.backend.ServeHTTP(w, r)
		})
		syncing := u.prepare("sync").start()
		<-asked
		u.must(syncing.command.Process.Kill())
		syncing.wait()
		close(asked)
		clr.Commit("develop", "Meanwhile")
	}
	server.recover()
	u.syncsAsFresh()
}

func TestRepositoriesAreFetchedAtOnceAndReadMeanwhile(t *testing.T) {
	u := newUser(t)
	server := u.serve()
	smallHistory(server.repo("clr"))
	server.repo("rccl").Commit("develop", "Start the ring", sample.Write("ring.c", "int ring;\n"))
	var listings sync.WaitGroup
	listings.Add(2)
	server.answerWith(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet { // neither goes on until the other has begun
			listings.Done()
			listings.Wait()
		}
		server.backend.ServeHTTP(w, r)
	})
	u.try("sync").exits(0, "clr: fetching: mainlines", "clr: reading commits", "rccl: reading commits")
}

func TestAFileThatTheServerLeftOutIsTooLargeAndNotMissing(t *testing.T) {
	u := newUser(t)
	clr := u.serve().repo("clr")
	clr.Commit("develop", "Add a table", sample.Write("table.csv", strings.Repeat("0", git.MaxBlob+1)))
	u.git(clr.Dir(), "config", "uploadpack.allowFilter", "true")
	if said := u.try("sync").exits(0, "too large to compare").stderr; strings.Contains(said, "lacks") {
		t.Error(said)
	}
}

func TestARepositoryKeepsItsFactsAndItsCacheUnderAnotherSpelling(t *testing.T) {
	u := newUser(t)
	server := u.serve()
	smallHistory(server.repo("my_lib"))
	u.run("sync")
	u.repos = ""
	u.track("My-Lib", server.URL+"/my_lib")
	contains(t, u.run("sync", "my_lib"), "My-Lib", "nothing new")
	u.wantRows(`SELECT DISTINCT repo FROM ref_events`, "My-Lib")
	if _, err := os.Stat(u.path("cache/My-Lib.git")); err == nil {
		t.Error("it was fetched again")
	}
}

func TestSingleBranchClonesGetOneWarningWithTheCure(t *testing.T) {
	u := newUser(t)
	for _, name := range []string{"clr", "rccl"} {
		u.git(".", "clone", "--single-branch", smallHistory(u.folder.Repo(name)).Dir(), "clones/"+name)
		u.track(name, u.path("clones/"+name))
	}
	u.try("sync").exits(0, "warning: clr, rccl: its clone fetches a single branch", "git remote set-branches")
}

func TestAFolderOfOtherRepositoriesSaysHowToAddThem(t *testing.T) {
	u := newUser(t)
	u.track("clr", "/nowhere")
	other := u.folder.Repo("kiln").Dir()
	u.try("sync", "--from", u.folder.Dir()).exits(1, "holds none of clr", "rocaudit config add", other)
	u.try("sync", "--from", t.TempDir()).exits(1, "name the folder above")
}
