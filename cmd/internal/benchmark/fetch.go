//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"sync/atomic"
)

// pullsPerDay is about what the busiest of ROCm's repositories gets.
const pullsPerDay = 50

// timeFetches times a first fetch and a day's over loopback, each beside git's. rocaudit's include all its analysis.
func (b *bench) timeFetches(pulls, branches int) (err error) {
	origin, clone := b.path("origin"), b.path("clone")
	p, err := startProject(b.scratch, "origin", 0, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.close()) }()
	p.changesPerTag = max(changesPerTag, changesPerTag*pulls/10_000) // more pull requests, and no more releases
	var sent atomic.Int64
	server, err := serve(b.scratch, &sent)
	if err != nil {
		return err
	}
	defer server.Close()
	address := server.URL + "/origin"
	if err := b.configure([]string{address}, ""); err != nil {
		return err
	}
	const heads, others = "+refs/pull/*/head:refs/pull/*/head", "+refs/heads/*:refs/heads/*"
	for _, step := range []struct {
		label string
		pulls int
		git   []string
	}{
		{"first", pulls, []string{"clone", "--bare", "-c", "remote.origin.fetch=" + heads, address, clone}},
		{"a day's", pullsPerDay, []string{"-C", clone, "fetch", "--prune", "--tags", "origin", heads, others}},
	} {
		p.openPulls(step.pulls, step.pulls*branches/pulls)
		if _, err := git(origin, "", "pack-refs", "--all"); err != nil {
			return err
		}
		if b.baseline, err = run(exec.Command("git", append([]string{"-c", "gc.auto=0"}, step.git...)...)); err != nil {
			return err
		}
		b.print(fmt.Sprintf("git, %s fetch (sent %d KB)", step.label, sent.Swap(0)/1000), b.baseline)
		c, err := b.rocaudit("sync", "--no-github")
		if err != nil {
			return err
		}
		b.print(fmt.Sprintf("%s sync (sent %d KB)", step.label, sent.Swap(0)/1000), c)
	}
	return errors.Join(b.printSize("clone", "clone"), b.printSize("cache", "cache"), b.printSize("database", "db"))
}

// serve runs "git http-backend" on a folder of repositories, and counts the bytes that it is sent.
func serve(folder string, sent *atomic.Int64) (*httptest.Server, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return nil, err
	}
	backend := &cgi.Handler{
		Path: program, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + folder, "GIT_HTTP_EXPORT_ALL=1"},
	}
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // git sends a large request in chunks, which CGI cannot take
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		sent.Add(r.ContentLength)
		backend.ServeHTTP(w, r)
	})), nil
}
