package demo

import (
	"strings"

	"rocaudit/ingest/source/sample"
)

// driverDrops releases by copying files to a branch with no history in common, and in another layout.
func (s *Story) driverDrops() {
	r := s.driver
	drop := func(day, version string) {
		r.Drop("master", mainline, "Release "+version, on(day), sample.By(ines), sample.Rename("driver/core", "src"),
			sample.Remove("internal"))
		r.release(day, version, "master")
	}
	r.land("01-08", amara, "Start the driver", readme("A user-space driver"),
		sample.Write("internal/lab.txt", "Machines of the test lab.\n"),
		function("driver/core/agent.c", "agent_open"), function("driver/core/signal.c", "signal_wait"),
		function("driver/core/doorbell.c", "doorbell_ring"))
	r.land("01-21", ines, "Add discovery of the topology", function("driver/core/topology.c", "topology_scan"))
	r.land("02-06", amara, "Add a handler for page faults", function("driver/core/fault.c", "fault_handle"))
	r.land("02-25", sam, "Add a cache of queue descriptors", function("driver/core/descriptor.c", "descriptor_reuse"))
	drop("03-04", "1.0.0")
	r.land("03-05", amara, "SWDEV-108 - Fix a hang when two devices share a signal",
		guard("driver/core/signal.c", "signal_wait", "is_shared"))
	drop("03-27", "1.0.1")
	s.dropped = r.land("04-02", ines, "SWDEV-120 - Add support for large pages",
		function("driver/core/page.c", "page_map_large"))
	r.land("04-17", zoe, "Speed up ringing the doorbell", function("driver/core/doorbell.c", "doorbell_batch"))
	drop("05-13", "1.1.0")
	r.land("05-15", amara, "SWDEV-132 - Add a reset of one agent", function("driver/core/agent.c", "agent_reset"))
}

// retiredThunk has releases of its own until the driver takes over its code. The driver's drops never ship it.
func (s *Story) retiredThunk() {
	r := s.thunk
	r.land("01-09", kenji, "Start the thunk", function("src/device.c", "device_open"))
	r.release("03-04", "1.0.0", mainline)
	s.retired = r.land("04-10", kenji, "Fix opening a device that is being reset",
		guard("src/device.c", "device_open", "is_resetting"))
	r.release("05-13", "1.1.0", mainline)
	s.driver.Subtree(mainline, r.SHA(mainline), "thunk", on("05-21"), sample.By(ines))
}

// migration imports the driver as a subtree and mirrors the runtime. Not all of it goes well.
func (s *Story) migration() {
	const (
		runtime = "projects/demo-runtime"
		driver  = "projects/demo-driver"
	)
	r := s.monorepo
	r.commit(mainline, "01-02", ines, "Start the monorepo", readme("All projects in one repository"))
	for i, original := range s.runtime.landed {
		if forgotten := len(s.runtime.landed) - 4; i != forgotten {
			r.Mirror(mainline, original.sha, runtime, on(original.day+" 18:00"), sample.CommittedBy(robot))
		}
	}
	r.Subtree(mainline, s.driver.SHA(mainline), driver, on("06-12"), sample.By(robot))

	both := r.land("06-16", zoe, "SWDEV-143 - Add timeouts to waits (#21)",
		function(runtime+"/src/timeout.c", "timeout_start"), function(driver+"/driver/core/timer.c", "timer_arm"))
	r.land("06-17", priya, "Fix a race when an agent is reset (#22)",
		guard(driver+"/driver/core/agent.c", "agent_reset", "is_busy"))
	r.land("06-18", sam, "Add a trace of kernel launches\n\n[ROCm/demo-runtime commit: "+strings.Repeat("dead", 10)+"]",
		function(runtime+"/src/trace.c", "trace_launch"))
	last := r.land("06-19", amara, "SWDEV-146 - Fix the alignment of large pages (#24)",
		guard(driver+"/driver/core/page.c", "page_map_large", "is_misaligned"))
	s.runtime.PushBack(mainline, both, runtime, 21, on("06-16 13:00"), sample.CommittedBy(robot))
	s.driver.PushBack(mainline, both, driver, 21, on("06-16 13:00"), sample.CommittedBy(robot))
	s.driver.PushBack(mainline, last, driver, 24, on("06-19 13:00"), sample.CommittedBy(robot))
}
