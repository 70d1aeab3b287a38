package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestTheConfigurationEditsTheNotes(t *testing.T) {
	s := newStory(t)
	gpu := s.folder.Repo("gpu")
	s.track("gpu", "https://git.example.com/lab/gpu.git")
	s.commit(gpu, "develop", "a", "SWDEV-50 - Add apples")
	s.commit(gpu, "develop", "b", "LAB-7: Add bananas (#12)")
	s.commit(gpu, "develop", "c", "SWDEV-50 - Add cherries")
	s.commit(gpu, "develop", "d", "LAB-7: Add dates")
	s.commit(gpu, "develop", "e", "SWDEV-50 - Add elderberries")
	s.commit(gpu, "develop", "vague", "stuff")
	s.commit(gpu, "develop", "table", "Add sizes", sample.Write("tuning/sizes.c", "int sizes;\n"))
	s.commit(gpu, "develop", "secret", "Add the secret chip",
		sample.Write("include/secret.h", "int secret(void);\n"), notesBo)
	s.configure(fmt.Sprintf(`
		[notes]
		ticket_url = "https://tracker.example.com/{ticket}"
		catch_all = 2
		[tickets]
		patterns = ['LAB-\d+']
		[[category]]
		paths = ["tuning"]
		category = "optimized"
		[[change]]
		id = %q
		title = "The fan no longer stalls"
		category = "fixed"
		[[change]]
		id = %q
		hide = true`, s.shas["vague"], s.shas["secret"]))
	s.run("sync", "--from", s.folder.Dir())
	s.want(s.notes("--week", "2024-W01"), `
# Release notes: 2024-W01 (2024-01-01 to 2024-01-07)

7 changes in 1 component, by 1 person.

## gpu

### Added

- Add apples ([SWDEV-50](https://tracker.example.com/SWDEV-50); Ada Example; `+
		`[´@a´](https://git.example.com/lab/gpu/commit/@a))
- Add bananas ([LAB-7](https://tracker.example.com/LAB-7); Ada Example; `+
		`[´@b´](https://git.example.com/lab/gpu/commit/@b))
- Add dates ([LAB-7](https://tracker.example.com/LAB-7); Ada Example; [´@d´](https://git.example.com/lab/gpu/commit/@d))
- Add cherries ([SWDEV-50](https://tracker.example.com/SWDEV-50); Ada Example; `+
		`[´@c´](https://git.example.com/lab/gpu/commit/@c))
- Add elderberries ([SWDEV-50](https://tracker.example.com/SWDEV-50); Ada Example; `+
		`[´@e´](https://git.example.com/lab/gpu/commit/@e))

### Optimized

- Add sizes (Ada Example; [´@table´](https://git.example.com/lab/gpu/commit/@table))

### Resolved issues

- The fan no longer stalls (Ada Example; [´@vague´](https://git.example.com/lab/gpu/commit/@vague))

## Contributors

**Ada Example** (first change)
`)
}

func (s *story) checkTemplates() {
	const template = "{{.Period.Week}}\n{{range .Components}}{{range .Surface.Removed}}gone: {{.Name}}\n{{end}}" +
		"{{range .Sections}}{{if eq .Category \"added\"}}{{upper .Heading}}\n" +
		"{{range .Entries}}* {{markdown .Text}} {{.Short}}\n{{end}}{{end}}{{end}}{{end}}"
	const want = `
2024-W10
gone: gpu_reset
ADDED
* Add fan curves @fan
* Add fan limits @limits
* Add \´gpu-top --clock\´ for &lt;T> & \*all\* @clock
`
	s.write("my notes.tmpl", "\ufeff"+strings.ReplaceAll(template, "\n", "\r\n"))
	s.want(s.notes("--week", "2024-W10", "--template", "~/my notes.tmpl"), want)

	kept := s.write("notes.md", "last week's")
	s.write("field.tmpl", "{{.Title}}\n{{.Nothing}}")
	s.try("notes", "--template", "field.tmpl", "--output", kept).
		exits(2, "field.tmpl:2", "Nothing", "docs/commands/notes.md")
	if text, _ := os.ReadFile(kept); string(text) != "last week's" {
		s.t.Errorf("a failed template left %q", text)
	}
	s.try("notes", "--template", s.write("open.tmpl", "{{range .Changes}}")).exits(2, "open.tmpl:1", "unexpected EOF")
	s.try("notes", "--template", "missing.tmpl").exits(1, "--template", "missing.tmpl")
	s.try("notes", "--template", "field.tmpl", "--format", "json").exits(2, "give one of them")
}

func TestNotesLinkOnlyConfirmedPullRequests(t *testing.T) {
	s := newStory(t)
	gpu := s.folder.Repo("gpu")
	s.commit(gpu, "develop", "foreign", "Add apples (#12)")
	gpu.Branch("refs/pull/12/head", "develop") // a later pull request has that number here
	gpu.Commit("refs/pull/12/head", "Add pears", s.code("pears"), notesBo)
	gpu.Branch("work", "develop")
	gpu.Branch("refs/pull/14/head", gpu.Commit("work", "Start on cherries", s.code("cherries")))
	s.name("head", gpu.Squash("develop", "work", "Add cherries (#14)"))
	gpu.Delete("work")
	merged := s.commit(gpu, "develop", "merged", "Add bananas (#13)")
	github := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/pulls") {
			fmt.Fprint(w, "{}")
			return
		}
		const at = "2024-01-01T12:00:00Z"
		fmt.Fprintf(w, `[{"number": 13, "title": "Add bananas", "updated_at": %q, "merged_at": `+
			`%[1]q, "merge_commit_sha": %q}]`, at, merged)
	}))
	defer github.Close()
	s.repos = "[[repo]]\nname = 'gpu'\nurl = 'https://git.example.com/lab/gpu'\ngithub = 'lab/gpu'\n"
	s.configure(fmt.Sprintf("[github]\napi = %q", github.URL))
	s.run("sync", "--from", s.folder.Dir())
	contains(t, s.notes("--week", "2024-W01"),
		"- Add apples (Ada Example; [`@foreign`](https://git.example.com/lab/gpu/commit/@foreign))\n",
		"/commit/@merged), [#13](https://git.example.com/lab/gpu/pull/13))\n",
		"/commit/@head), [#14](https://git.example.com/lab/gpu/pull/14))\n")
	contains(t, s.run("show", "gpu#14"), "Add cherries", "agrees with its head")
	contains(t, s.run("show", "gpu#14", "--format", "json"), `"number": 14`)
	contains(t, s.run("show", "gpu#12"), "may be another repository's")
}
