package main

import (
	"os"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestChangesAreFoundByTheirCode(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Commit("develop", "Start", sample.Write("queue.cpp", `namespace amd {
class Queue {
  int close() {
    drain(1);
    log("queue is busy");
    return 0;
  }
  int reset() {
    rewind(1);
    return 1;
  }
};
}
`))
	clr.Tag("rocm-6.0.0", "develop")
	clr.Commit("develop", "Drain", sample.Replace("queue.cpp", "drain(1)", "drain(2)"))
	clr.Commit("develop", "Hurry", sample.Replace("queue.cpp", "    rewind(1);\n", ""))
	clr.Commit("develop", "Document", sample.Write("README", "Call close() last.\n"))
	clr.Tag("rocm-6.1.0", "develop")
	clr.Commit("develop", "Later", sample.Replace("queue.cpp", "return 0", "return 2"))
	u.run("sync")
	for _, c := range []struct{ story, text, want string }{
		{"a deleted line", "rewind", "Hurry"},
		{"a message in the function that was edited", "queue is busy", "Drain"},
		{"a name, in lines and as the function", "close", "Document Drain"},
		{"a frame of a backtrace", "amd::Queue::reset()", "Hurry"},
		{"a frame of another class", "amd::Ring::reset", ""},
		{"text outside any function that was edited", "namespace amd", ""},
	} {
		var listed struct{ Changes []struct{ Title string } }
		u.decode(&listed, "report", "changes", "--code", c.text, "--release", "6.0.0..6.1.0")
		var titles []string
		for _, change := range listed.Changes {
			titles = append(titles, change.Title)
		}
		if got := strings.Join(titles, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.story, got, c.want)
		}
	}
	contains(t, u.run("report", "changes", "--code", "busy"), "amd::Queue::close()",
		"its lines in queue.cpp", "3 changes")
	u.try("report", "changes", "--code", " ").exits(2, "--code takes")

	clr.Lose("develop", "README")
	contains(t, u.run("report", "changes", "--code", "close"), "Not searched: 1 file")
	u.must(os.Rename(clr.Dir(), clr.Dir()+".away"))
	u.try("report", "changes", "--code", "close").exits(1, `run "rocaudit sync"`)
}
