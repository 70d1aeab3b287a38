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
	found := u.run("report", "changes", "--code", "#1 0x7f in amd::Queue::reset (this=0x0)", "--release", "6.1.0")
	contains(t, found, "Hurry", "1 change.")
	contains(t, u.run("report", "changes", "--code", "busy"), "amd::Queue::close",
		"its lines in queue.cpp", "3 changes")
	u.try("report", "changes", "--code", " ").exits(2, "--code takes")

	u.stdin = "\ufeffopened 3 queues\r\nerror: queue is busy\r\n"
	for _, text := range []string{"-", u.write("crash.log", u.stdin), "queue is busy"} {
		contains(t, u.run("suspects", "6.0.0..6.1.0", text), "1 of 3 changes", "Drain", "git bisect start")
	}
	u.try("suspects", "6.1.0", "busy").exits(2, "GOOD..BAD")
	u.try("suspects", "6.0.0..6.1.0", "lost.log").exits(1, "lost.log: no such file")
	u.try("suspects", "6.0.0..6.1.0", u.write("big.log", strings.Repeat("x", 10<<20+1))).exits(1, "limit of 10 MiB")

	clr.Lose("develop", "README")
	contains(t, u.run("report", "changes", "--code", "close"), "Not searched: 1 file")
	u.must(os.Rename(clr.Dir(), clr.Dir()+".away"))
	u.try("report", "changes", "--code", "close").exits(1, `run "rocaudit sync"`)
}
