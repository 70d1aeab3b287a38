package demo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// ConfigFile is the name of the demo's configuration.
const ConfigFile = "config.toml"

const patchFile = "deadlock.patch"

// Stop is a command that is worth trying on the demo.
type Stop struct {
	Purpose string
	Args    []string
}

// Tour returns the commands to try next.
func (s *Story) Tour() []Stop {
	return []Stop{
		{"Which release has this fix? A backport shipped it before the original did.", []string{"show", "SWDEV-112"}},
		{"A change that was reverted before one release, and landed again for the next",
			[]string{"show", s.relanded[:10]}},
		{"A change that shipped inside a squashed drop", []string{"show", s.dropped[:10]}},
		{"A commit of a pull request that was squashed", []string{"show", s.squashed[:10]}},
		{"A fix in two streams of releases, which has a first release in each", []string{"show", s.inTwoStreams[:10]}},
		{"A fix that shipped from a repository which has since been retired", []string{"show", s.retired[:10]}},
		{"Which nightly has this fix?", []string{"show", "SWDEV-134"}},
		{"One nightly works and the next does not: what changed?",
			[]string{"report", "changes", "--release", "1.2.0rc20250522..1.2.0rc20250523"}},
		{"Can a packager drop this patch?", []string{"show", filepath.Join(s.dir, patchFile)}},
		{"Release notes", []string{"notes", "--release", "1.0.1..1.1.0"}},
		{"What will break my build?", []string{"api", "--release", "1.1.0"}},
		{"What fell between branches and repositories", []string{"audit"}},
		{"People, each with all their names and addresses joined", []string{"report", "contributors"}},
		{"Any other question", []string{"sql", "select rule, count(*) from links group by rule"}},
		{"A page with charts", []string{"report", "--output", "demo.html"}},
	}
}

func (s *Story) writeFiles() error {
	config := "# The configuration of \"rocaudit demo\", which writes this file afresh each time.\n"
	for _, r := range []*repo{s.runtime, s.gauge, s.smi, s.driver, s.monorepo} {
		config += fmt.Sprintf("\n[[repo]]\nname = %q\nurl = \"repos/%[1]s\"\n", filepath.Base(r.Dir()))
	}
	config += "\n[[repo]]\nname = \"demo-thunk\"\nurl = \"repos/demo-thunk\"\npart_of = \"demo-driver\"\n"
	config += "\n[[repo]]\nname = \"demo-rock\"\nurl = \"repos/demo-rock\"\npins_only = true\n"
	config += fmt.Sprintf(settings, s.redone[0], s.redone[1])
	return errors.Join(
		os.WriteFile(filepath.Join(s.dir, ConfigFile), []byte(config), 0o644),
		os.WriteFile(filepath.Join(s.dir, patchFile), []byte(patch), 0o644))
}

const settings = `
[contributors]
home = "Example Corp"

[[people.org]]
name = "Example Corp"
domains = ["example.com"]

[[people.org]]
name = "Example University"
domains = ["university.example"]

# A backport that was redone by hand. Nothing in the two commits says that they are one change.
[[change]]
id = "%.10s"
same_as = ["%.10s"]

# The audit's sign-off check asks only what it is told to.
[[audit.sign_off]]
require = ["signed-off-by", "author"]
`

// patch is the fix of SWDEV-112 as a packager would carry it, with no word of where it came from.
const patch = `--- a/src/queue.c
+++ b/src/queue.c
@@ -8,4 +8,8 @@
   struct state *queue_submit_state = find_state(context, "queue_submit");
   if (queue_submit_state == NULL) return ERROR_NOT_READY;
+  if (queue_submit_state->is_full) {
+    log_refusal("queue_submit: is_full");
+    return ERROR_INVALID;
+  }
   return run_queue_submit(queue_submit_state, context->flags);
 }
`
