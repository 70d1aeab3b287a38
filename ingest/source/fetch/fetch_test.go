package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rocaudit/ingest/source/fetch"
	"rocaudit/ingest/source/git"
	"rocaudit/ingest/source/sample"
)

func TestFetchFollowsTheServer(t *testing.T) {
	for story, happen := range map[string]func(*origin){
		"nothing new":      func(*origin) {},
		"a new commit":     func(o *origin) { o.Commit("develop", "More", sample.Append("a.c", "three\n")) },
		"a force-push":     func(o *origin) { o.Branch("develop", "develop~1"); o.Commit("develop", "Instead") },
		"a rewind":         func(o *origin) { o.Branch("develop", "develop~1") },
		"a moved tag":      func(o *origin) { o.AnnotatedTag("rocm-6.1.0", "develop~1") },
		"deleted refs":     func(o *origin) { o.Delete("a/x"); o.Delete("rocm-6.1.0") },
		"a replaces a/x":   func(o *origin) { o.Delete("a/x"); o.Branch("a", "develop") },
		"a new default":    func(o *origin) { o.Branch("main", "develop"); o.Head("main"); o.Delete("develop") },
		"a shared name":    func(o *origin) { o.Branch("rocm-6.1.0", "develop~1") },
		"odd branch names": func(o *origin) { o.Branch("größe+1", "develop"); o.Branch("-x", "develop") },
		"all refs deleted": func(o *origin) { o.Delete("a/x"); o.Delete("rocm-6.1.0"); o.Delete("develop") },
	} {
		t.Run(story, func(t *testing.T) {
			o := newOrigin(t)
			o.mustMirror()
			happen(o)
			o.mustMirror()
			repo, err := git.Open(o.cache)
			if err != nil {
				t.Fatal(err)
			}
			defer repo.Close()
			if refs, _, err := repo.Refs(); err != nil || len(refs) != strings.Count(listRefs(t, o.Dir()), "\n") {
				t.Errorf("read %v, %v", refs, err)
			}
		})
	}
}

func TestFetchOfAnEmptyRepository(t *testing.T) {
	o := newEmptyOrigin(t)
	o.mustMirror()
	o.Commit("develop", "Start")
	o.mustMirror()
}

func TestFetchTakesOnlyWhatItLacks(t *testing.T) {
	o := newOrigin(t)
	o.Delete("rocm-6.1.0")
	o.Commit("refs/pull/1/head", "Unmerged", sample.Write("b.c", "no\n"))
	o.Commit("develop", "To be rewritten")
	o.mustMirror()
	o.mustMirror()
	if got := o.requests.Load(); got != 3 {
		t.Errorf("%d requests, want two for the first fetch and one for the second", got)
	}
	o.Branch("develop", "develop~1")
	o.Commit("develop", "Rewritten")
	runGit(t, o.Dir(), "prune")
	o.mustMirror()
	// Two commits with a tree and a blob each, and two empty commits.
	if count := runGit(t, o.cache, "count-objects", "-v"); !strings.Contains(count, "in-pack: 8\n") {
		t.Error(count)
	}
}

func TestFetchMendsTheCache(t *testing.T) {
	write := func(content string) func(string) error {
		return func(path string) error {
			return errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o755),
				os.WriteFile(path, []byte(content), 0o644))
		}
	}
	flipBit := func(path string) error {
		content, err := os.ReadFile(path)
		content[len(content)/2] ^= 1
		return errors.Join(err, write(string(content))(path))
	}
	for story, c := range map[string]struct {
		pattern string
		damage  func(path string) error
	}{
		"deleted":             {".", os.RemoveAll},
		"a file in its place": {".", write("junk")},
		"objects deleted":     {"objects", os.RemoveAll},
		"one pack deleted":    {"objects/pack/*.pack", os.Remove},
		"one index deleted":   {"objects/pack/*.idx", os.Remove},
		"a bit flipped":       {"objects/pack/*.pack", flipBit},
		"an empty index":      {"objects/pack/*.idx", write("")},
		"half a pack left":    {"objects/pack/tmp_pack_1", write("PACK")},
		"an unlisted index":   {"objects/pack/pack-1.idx", write("")},
		"an empty ref file":   {"refs/heads/develop", write("")},
		"garbled refs":        {"packed-refs", write("junk")},
		"no HEAD":             {"HEAD", os.Remove},
		"garbled config":      {"config", write("[extensions]\nobjectFormat = sha256\n")},
		"an emptied manifest": {"rocaudit-packs", write("")},
		"marked as shallow":   {"shallow", write(strings.Repeat("1", 40) + "\n")},
		"a file for a folder": {"refs", write("junk")},
	} {
		t.Run(story, func(t *testing.T) {
			o := newOrigin(t)
			o.mustMirror()
			o.Commit("develop", "A second pack", sample.Write("b.c", "b\n"))
			o.mustMirror()
			path := filepath.Join(o.cache, c.pattern)
			if matches, _ := filepath.Glob(path); len(matches) > 0 {
				path = matches[0]
			}
			if err := c.damage(path); err != nil {
				t.Fatal(err)
			}
			o.Commit("develop", "After the damage")
			o.mustMirror()
		})
	}
}

func TestFetchLeavesAUsersCloneAlone(t *testing.T) {
	o := newOrigin(t)
	mine := sample.NewFolder(filepath.Dir(o.cache), t.Fatal).Repo("clr.git")
	work := mine.Commit("main", "Not pushed anywhere")
	wantFetchError(t, o.fetch(fetch.Options{}), "did not put there", "--cache")
	wantFetchError(t, o.fetch(fetch.Options{}), "did not put there")
	if got := runGit(t, o.cache, "rev-parse", "HEAD"); got != work+"\n" {
		t.Errorf("HEAD is now %s", got)
	}
}

func TestFetchesIntoOneCacheTakeTurns(t *testing.T) {
	o := newOrigin(t)
	failures := make(chan error)
	for range 4 {
		go func() { failures <- o.fetch(fetch.Options{}) }()
	}
	for range 4 {
		if err := <-failures; err != nil {
			t.Error(err)
		}
	}
	if got := o.requests.Load(); got != 6 {
		t.Errorf("%d requests, want four listings, and a download for the mainline and one for the tag", got)
	}
	o.mustMirror()
}

func TestFetchSurvivesAFaultyServer(t *testing.T) {
	type answer func(*origin, http.ResponseWriter, *http.Request)
	status := func(code int) answer {
		return func(_ *origin, w http.ResponseWriter, _ *http.Request) { http.Error(w, "\x1b[31mpage", code) }
	}
	// part answers the listing (GET) or the download (POST) in part, and then ends in its own way.
	part := func(method string, length func(int) int, end func(*http.Request)) answer {
		return func(o *origin, w http.ResponseWriter, r *http.Request) {
			if r.Method != method {
				o.backend.ServeHTTP(w, r)
			} else if !o.partOf(w, r, length) {
				end(r)
			}
		}
	}
	half, none := func(n int) int { return n / 2 }, func(int) int { return 0 }
	greeting := func(int) int { return len("001e# service=git-upload-pack\n0000") }
	hang := func(r *http.Request) { <-r.Context().Done() }
	cut := func(*http.Request) { panic(http.ErrAbortHandler) }
	finish := func(*http.Request) {}
	silence := func(_ *origin, _ http.ResponseWriter, r *http.Request) { hang(r) }

	for story, c := range map[string]struct {
		answer answer
		want   string
	}{
		"404":                       {status(404), "HTTP 404 Not Found; check the url"},
		"500":                       {status(500), "HTTP 500 Internal Server Error; sync again later"},
		"asks for credentials":      {status(401), "asks for credentials"},
		"a login page":              {status(200), "does not answer as a git server"},
		"never answers":             {silence, "sent nothing for 1s"},
		"stalls in the listing":     {part("GET", half, hang), "sent nothing for 1s"},
		"stalls in the pack":        {part("POST", half, hang), "sent nothing for 1s"},
		"cuts the listing":          {part("GET", half, cut), "broke off"},
		"ends after its greeting":   {part("GET", greeting, finish), "broke off"},
		"ends before the last byte": {part("GET", func(n int) int { return n - 1 }, finish), "broke off"},
		"cuts the pack":             {part("POST", half, cut), "broke off"},
		"ends half way in the pack": {part("POST", half, finish), "broke off"},
		"sends no pack":             {part("POST", none, finish), "broke off"},
		"redirects in a circle": {func(_ *origin, w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		}, "cannot follow its redirect"},
	} {
		t.Run(story, func(t *testing.T) {
			o := newOrigin(t)
			o.mustMirror()
			before := listRefs(t, o.cache)
			o.Commit("develop", "More", sample.Append("a.c", "three\n"))
			o.answerWith(func(w http.ResponseWriter, r *http.Request) { c.answer(o, w, r) })
			options := fetch.Options{}
			if strings.Contains(c.want, "sent nothing") {
				options.Stall = time.Second
			}
			err := o.fetch(options)
			wantFetchError(t, err, o.url(), c.want)
			if errors.Is(err, fetch.ErrOffline) || strings.Contains(fmt.Sprint(err), "page") {
				t.Errorf("misleading: %q", err)
			}
			if after := listRefs(t, o.cache); after != before {
				t.Errorf("the refs became:\n%s", after)
			}
			o.recover()
			o.mustMirror()
		})
	}
}

func TestFetchTriesAgainAfterAPassingFault(t *testing.T) {
	o := newOrigin(t)
	o.answerWith(func(w http.ResponseWriter, _ *http.Request) {
		o.recover()
		w.WriteHeader(http.StatusBadGateway)
	})
	o.mustMirror()
}

func TestFetchRefusesAShallowServer(t *testing.T) {
	o := newOrigin(t)
	if err := os.WriteFile(filepath.Join(o.Dir(), "shallow"), []byte(o.SHA("develop")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	wantFetchError(t, o.fetch(fetch.Options{}), "git fetch --unshallow")
}

func TestFetchWithNoHostKeepsTheCache(t *testing.T) {
	o := newOrigin(t)
	o.mustMirror()
	o.server.Close()
	if err := o.fetch(fetch.Options{}); !errors.Is(err, fetch.ErrOffline) {
		t.Errorf("got %v", err)
	}
	if listRefs(t, o.cache) != listRefs(t, o.Dir()) {
		t.Error("the refs changed")
	}
}

func TestFetchStopsWhenCancelled(t *testing.T) {
	o := newOrigin(t)
	ctx, cancel := context.WithCancel(t.Context())
	o.answerWith(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if err := fetch.Fetch(ctx, o.cache, o.url(), fetch.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFetchNamesAnUnknownCertificate(t *testing.T) {
	o := newOrigin(t)
	server := httptest.NewUnstartedServer(o.backend)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	err := fetch.Fetch(t.Context(), o.cache, server.URL+"/clr", fetch.Options{})
	wantFetchError(t, err, "certificate", "SSL_CERT_FILE")
}

func TestAnOpenRepositoryIsNotDisturbedByAFetch(t *testing.T) {
	o := newOrigin(t)
	o.mustMirror()
	repo, err := git.Open(o.cache)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	later := o.Commit("develop", "Fetched for another database")
	o.mustMirror()
	if refs, _, err := repo.Refs(); err != nil || len(refs) != 3 || strings.Contains(fmt.Sprint(refs), later) {
		t.Errorf("read %v, %v", refs, err)
	}
}

func TestAFetchThatIsCutAtAnyRequestKeepsTheBatchesBefore(t *testing.T) {
	for cutAt := 1; cutAt <= 4; cutAt++ {
		t.Run(fmt.Sprint("download ", cutAt), func(t *testing.T) {
			o := newOrigin(t)
			for i, ref := range []string{"develop", "release/rocm-rel-6.2", "users/ada/fan", "refs/pull/7/head"} {
				o.commitOnDevelop(ref, sample.Write(fmt.Sprint(i, ".bin"), noise(i, 50_000)))
			}
			downloads := 0
			o.throttle(func(w http.ResponseWriter, r *http.Request) {
				if downloads++; downloads < cutAt {
					o.backend.ServeHTTP(w, r)
				} else {
					o.partOf(w, r, func(n int) int { return n / 2 })
				}
			})
			wantFetchError(t, o.fetch(fetch.Options{PullHeads: true}), "broke off")

			o.recover()
			o.Commit("develop", "Meanwhile")
			if received, _ := o.traffic(); received/50_000 != 5-cutAt {
				t.Errorf("received %d bytes more", received)
			}
			o.mustMirror()
		})
	}
}

func TestADayCostsWhatIsNew(t *testing.T) {
	o := newOrigin(t)
	o.commitOnDevelop("refs/pull/1/head", sample.Write("table.bin", noise(1, 100_000)))
	var script strings.Builder
	for number := 2; number < 1000; number++ {
		fmt.Fprintf(&script, "commit refs/pull/%d/head\ncommitter A <a@example.com> %d +0000\ndata 0\nfrom %s\n",
			number, 1e9+number, "refs/heads/develop")
	}
	importer := exec.Command("git", "--git-dir", o.Dir(), "fast-import", "--quiet")
	if importer.Stdin = strings.NewReader(script.String()); importer.Run() != nil {
		t.Fatal("git fast-import failed")
	}
	runGit(t, o.Dir(), "pack-refs", "--all")
	o.traffic()

	head := strings.TrimSpace(runGit(t, o.Dir(), "-c", "user.name=A", "-c", "user.email=a@example.com",
		"commit-tree", "-p", "refs/pull/1/head", "-m", "Answer the review", "refs/pull/1/head^{tree}"))
	runGit(t, o.Dir(), "update-ref", "refs/pull/1/head", head)
	if received, sent := o.traffic(); received > 1000 || sent > 10_000 {
		t.Errorf("received %d bytes, and sent %d", received, sent)
	}
}

func TestBlobsTooLargeToDiffAreLeftOutWhereTheServerCan(t *testing.T) {
	large := strings.Repeat("0", git.MaxBlob+1)
	o := newOrigin(t)
	o.Commit("develop", "Add a table", sample.Write("table.txt", large))
	for _, c := range []struct {
		story, setting string
		wantLarge      bool
	}{
		{"it has filters", "uploadpack.allowFilter=true", false},
		{"it has only other filters", "uploadpackfilter.blob:limit.allow=false", true},
	} {
		key, value, _ := strings.Cut(c.setting, "=")
		runGit(t, o.Dir(), "config", key, value)
		o.cache = filepath.Join(t.TempDir(), "clr.git")
		if err := o.fetch(fetch.Options{}); err != nil {
			t.Fatal(c.story, err)
		}
		repo, err := git.Open(o.cache)
		if err != nil {
			t.Fatal(err)
		}
		reader := git.NewReader(repo)
		if reader.Has(git.BlobID([]byte(large))) != c.wantLarge || !reader.Has(git.BlobID([]byte("one\n"))) ||
			!repo.OmitsLargeBlobs() {
			t.Errorf("%s: the cache has other blobs", c.story)
		}
		if repo.Close(); !c.wantLarge {
			runGit(t, o.cache, "fsck")
		}
	}
}

func TestSmallPacksAreMergedWithoutADownload(t *testing.T) {
	o := newOrigin(t)
	for day := range 26 {
		// Two like files give each pack a delta. Every third day's were sent before.
		text := noise(day%3, 2000)
		o.Commit("develop", "Tune", sample.Write("a.txt", text), sample.Write("b.txt", text+"more"))
		if received, _ := o.traffic(); received > 4000 {
			t.Fatalf("day %d: received %d bytes", day, received)
		}
	}
	if packs, _ := filepath.Glob(filepath.Join(o.cache, "objects/pack/*.pack")); len(packs) > 14 {
		t.Errorf("%d packs", len(packs))
	}
	o.mustMirror()
}

func TestADamagedCacheStaysUntilItsReplacementIsWhole(t *testing.T) {
	o := newOrigin(t)
	o.mustMirror()
	before := listRefs(t, o.cache)
	if err := os.Remove(filepath.Join(o.cache, "rocaudit-packs")); err != nil {
		t.Fatal(err)
	}
	o.throttle(refusal(404, "Server", "x"))
	wantFetchError(t, o.fetch(fetch.Options{}), "404")
	if runGit(t, o.cache, "fsck"); listRefs(t, o.cache) != before {
		t.Error("the refs changed")
	}
	o.recover()
	o.mustMirror()
}

func TestDamageThatLeftNoTraceIsMendedOnceItIsDoubted(t *testing.T) {
	o := newOrigin(t)
	o.mustMirror()
	packs, _ := filepath.Glob(filepath.Join(o.cache, "objects/pack/*.pack"))
	info, _ := os.Stat(packs[0])
	err := errors.Join(os.WriteFile(packs[0], make([]byte, info.Size()), 0o644),
		os.Chtimes(packs[0], time.Time{}, info.ModTime()))
	if received, _ := o.traffic(); err != nil || received > 0 {
		t.Fatalf("the packs were read to check them: %v", err)
	}
	fetch.Doubt(o.cache)
	o.mustMirror()
}

func TestIndexingShowsProgressAndCanBeCancelled(t *testing.T) {
	o := newOrigin(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last string
	err := fetch.Fetch(ctx, o.cache, o.url(), fetch.Options{Progress: func(detail string) {
		if last = detail; strings.Contains(detail, "indexing") {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || last != "mainlines, indexing 16%" {
		t.Errorf("got %v after %q", err, last)
	}
	o.mustMirror()
}
