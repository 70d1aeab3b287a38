package demo

import "rocaudit/ingest/source/sample"

const (
	runtimeHeader = "include/demo/runtime.h"
	graphTitle    = "SWDEV-108 - Add capture of streams into graphs"
)

// runtime10 leads to rocm-1.0.0, which has the graph feature in its history but not in effect.
func (s *Story) runtime10() {
	r := s.runtime
	r.land("01-06", zoe, "Start the runtime", readme("A GPU runtime"),
		sample.Write("CMakeLists.txt", "project(demo_runtime VERSION 1.0.0)\n"),
		sample.Write("CHANGELOG.md", "# Changelog\n\n## 1.0\n\n- The first release.\n"),
		sample.Write(".mailmap", sam+" "+samAsHermit+"\n"),
		sample.Write(runtimeHeader,
			"int demoQueueCreate(int size);\nint demoQueueFlushAll(void);\n"+
				"int demoMalloc(void **pointer, int size);\n"),
		function("src/queue.c", "queue_create"), function("src/queue.c", "queue_submit"),
		function("src/memory.c", "memory_allocate"))
	r.land("01-14", kenji, "SWDEV-101 - Add events with timestamps\n\nReviewed-by: "+zoe,
		function("src/event.c", "event_record"), function("src/event.c", "event_wait"))
	r.land("01-22", amara, "SWDEV-102 - Add pinned host memory", function("src/pinned.c", "pinned_allocate"),
		function("src/pinned.c", "pinned_free"))
	r.land("01-30", zoeAtHome, "Document how queues are ordered",
		sample.Write("docs/queues.md", "# Queues\n\nWork on one queue runs in order.\n"))
	r.land("02-05", sam, "SWDEV-104 - Add loading of code objects", function("src/module.c", "module_load"),
		function("src/module.c", "module_unload"))
	s.relanded = r.land("02-11", zoe, graphTitle+"\n\nCo-authored-by: "+amara,
		function("src/graph.c", "graph_capture"), function("src/graph.c", "graph_launch"))
	r.land("02-13", kenji, "Add tests for events", function("tests/event_test.c", "test_event_order"))
	revert := r.revert("02-19", ines, s.relanded, graphTitle, "Reason for revert: hangs with two devices.")
	r.Branch(branch10, mainline)
	r.release("03-04", "1.0.0", branch10)
	r.revert("03-06", zoe, revert, `Revert "`+graphTitle+`"`, "The hang was in the driver.")
}

// runtime11 leads to rocm-1.0.1, with a backport of each kind, and to rocm-1.1.0.
func (s *Story) runtime11() {
	r := s.runtime
	const deadlock = "Fix a deadlock when a queue is full"
	fix := r.land("03-11", zoe, "SWDEV-112 - "+deadlock+"\n\nReviewed-by: "+kenji,
		guard("src/queue.c", "queue_submit", "is_full"))
	r.Pick(branch10, fix, on("03-13"), sample.CommittedBy(ines), sample.Message(r.signed(zoe, "SWDEV-115 - "+deadlock)))
	leak := r.land("03-14", amara, "SWDEV-116 - Fix a leak of pinned memory",
		guard("src/pinned.c", "pinned_free", "is_mapped"))
	r.Backport(branch10, leak, on("03-18"), sample.CommittedBy(ines))
	s.redone[0] = r.land("03-19", kenji, "SWDEV-117 - Fix waiting on an event that was never recorded",
		guard("src/event.c", "event_wait", "is_unrecorded"))
	s.redone[1] = r.commit(branch10, "03-21", ines, "Work around early event waits",
		guard("src/event.c", "event_wait", "timestamp == 0"))
	// Only the branch gets this one, so the next release loses it.
	r.commit(branch10, "03-24", sam, "SWDEV-119 - Fix loading of code objects with no symbols",
		guard("src/module.c", "module_load", "has_no_symbols"))
	r.release("03-27", "1.0.1", branch10)

	r.land("03-31", samAsHermit, "Speed up small allocations with a pool", function("src/pool.c", "pool_take"),
		function("src/pool.c", "pool_return"))
	r.land("04-03", zoeShouting, "SWDEV-121 - Remove demoQueueFlushAll",
		sample.Replace(runtimeHeader, "int demoQueueFlushAll(void);\n", ""))
	r.land("04-09", priya, "SWDEV-123 - Add priorities to streams\n\nReviewed-by: "+zoe,
		sample.Append(runtimeHeader, "int demoStreamSetPriority(int stream, int priority);\n"),
		function("src/stream.c", "stream_set_priority"))
	const eagerTitle = "SWDEV-125 - Load all kernels at start-up"
	eager := r.land("04-15", sam, eagerTitle, function("src/preload.c", "preload_kernels"))
	r.land("04-22", ines, "Bump the version to 1.1", sample.Replace("CMakeLists.txt", "1.0.0", "1.1.0"),
		sample.Replace("CHANGELOG.md", "## 1.0", "## 1.1\n\n- Graphs, and stream priorities.\n\n## 1.0"))
	r.Branch(branch11, mainline)

	// The backport of this one leaves out a file.
	const overflow = "SWDEV-128 - Fix an overflow in allocation sizes"
	r.land("04-29", amara, overflow, guard("src/memory.c", "memory_allocate", "size_overflows"),
		guard("src/pool.c", "pool_take", "size_overflows"))
	r.commit(branch11, "05-02", amara, overflow, guard("src/memory.c", "memory_allocate", "size_overflows"))
	r.commit(branch11, "05-06", kenji, "SWDEV-130 - Fix a crash when a module is unloaded twice",
		guard("src/module.c", "module_unload", "is_unloaded"))
	r.release("05-13", "1.1.0", branch11)
	r.revert("05-20", ines, eager, eagerTitle, "Reason for revert: start-up takes seconds.")
}

// runtimeSince is what no release has yet.
func (s *Story) runtimeSince() {
	r := s.runtime
	r.land("05-27", priya, "SWDEV-123 - Fix priorities of streams made by a graph",
		guard("src/stream.c", "stream_set_priority", "belongs_to_graph"))
	r.land("06-02", kenjiHandle, "Add tests for graphs", function("tests/graph_test.c", "test_graph_replay"))
	r.note("06-04", r.Commit(mainline, "Tidy the pool", on("06-04"), sample.By(nobody),
		function("src/trim.c", "pool_trim")))
	r.land("06-10", zoe, "SWDEV-140 - Add peer access between devices", function("src/peer.c", "peer_enable"),
		function("src/peer.c", "peer_copy"))
	r.land("06-11", amara, "SWDEV-141 - Speed up copies between peers", function("src/copy.c", "copy_in_chunks"))
}
