package demo

import "rocaudit/ingest/source/sample"

const (
	gaugeHeader    = "include/gauge/gauge.h"
	readingsHeader = "include/gauge/readings.h"
)

const gaugeBuild = `cmake_minimum_required(VERSION 3.16)
add_library(gauge SHARED src/sensor.c src/power.c src/fan.c)
set_target_properties(gauge PROPERTIES SOVERSION 1)
install(DIRECTORY include/gauge DESTINATION include)
`

const readings = `typedef enum {
  GAUGE_TEMPERATURE,
  GAUGE_POWER,
  GAUGE_FAN,
} gauge_sensor_t;

typedef struct {
  int temperature;
  int power;
} gauge_readings_t;

int gauge_read_all(int device, gauge_readings_t *readings);
`

func (s *Story) gauge10() {
	r := s.gauge
	r.land("01-07", kenji, "Start the gauge library", readme("A library that reads sensors"),
		sample.Write("CHANGELOG.md", "# Changelog\n"),
		sample.Write(gaugeHeader, "int gauge_temperature(int device);\n"),
		function("src/sensor.c", "sensor_open"), function("src/sensor.c", "sensor_temperature"))
	r.land("01-16", amara, "SWDEV-103 - Add power readings", function("src/power.c", "power_average"),
		function("src/power.c", "power_cap"))
	r.land("01-28", kenji, "Add fan speeds", function("src/fan.c", "fan_speed"),
		sample.Append("CHANGELOG.md", "\n## 1.0\n\n- Temperature, power and fans.\n"))
	s.smi.Branch(mainline, r.SHA(mainline))
	r.land("02-16", amara, "Install a shared library that gives all readings at once",
		sample.Write("CMakeLists.txt", gaugeBuild), sample.Write(readingsHeader, readings))
	r.land("02-18", sam, "Document the sensors",
		sample.Write("docs/sensors.md", "# Sensors\n\nAll readings are in SI units.\n"))
	r.Branch(branch10, mainline)
	r.release("03-04", "1.0.0", branch10)
	r.release("03-27", "1.0.1", branch10)
}

// gauge11 breaks the programs that were built against 1.0, keeps the soname, and forgets the changelog.
func (s *Story) gauge11() {
	r := s.gauge
	r.land("04-08", kenji, "SWDEV-122 - Add clock frequencies",
		sample.Append(gaugeHeader, "int gauge_clock(int device);\n"), function("src/clock.c", "clock_current"),
		sample.Replace(readingsHeader, "  GAUGE_POWER,\n", "  GAUGE_CLOCK,\n  GAUGE_POWER,\n"),
		sample.Replace(readingsHeader, "  int power;\n", "  long clock;\n  int power;\n"))
	r.Branch(branch11, mainline)
	r.commit(branch11, "05-07", ines, "Turn off debug output", sample.Write("debug.cmake", "set(GAUGE_DEBUG OFF)\n"))
	r.release("05-13", "1.1.0", branch11)
	// The fork carries a copy of this file, and never gets the fix.
	r.land("05-22", amara, "SWDEV-134 - Fix a division by zero in average power",
		guard("src/power.c", "power_average", "has_no_samples"))
	r.land("06-12", kenji, "SWDEV-140 - Add the bandwidth between peers", function("src/link.c", "link_bandwidth"))
}

// forkOfGauge starts from the gauge's history. It has no Change-Ids, and misses rocm-1.0.1.
func (s *Story) forkOfGauge() {
	r := s.smi
	r.land("02-04", sam, "Move the gauge library into a folder", readme("A command that shows sensors"),
		sample.Rename("src", "gauge/src"), sample.Rename("include", "gauge/include"), sample.Remove("CHANGELOG.md"))
	r.land("02-12", sam, "Add the list command (#3)", function("cli/list.c", "list_devices"))
	r.land("02-20", priya, "Add JSON output (#5)", function("cli/json.c", "json_print"))
	r.Branch(branch10, mainline)
	r.release("03-04", "1.0.0", branch10)

	r.Branch("watch", mainline)
	r.commit("watch", "03-25", zoeAtHome, "Add the watch command", function("cli/watch.c", "watch_devices"))
	r.Merge(mainline, "watch", on("04-01"), sample.By(sam), sample.Message("Merge pull request #8 from zoe/watch"))
	r.Delete("watch")
	r.land("04-16", robot, "Bump the documentation theme from 2.1 to 2.2 (#9)",
		sample.Write("docs/requirements.txt", "theme==2.2\n"))
	r.Branch(branch11, mainline)

	// Nothing but the patch, the author and the date tells that these are copies.
	quoting := r.land("04-24", priya, "Fix quoting of names in JSON (#11)",
		guard("cli/json.c", "json_print", "needs_quotes"))
	r.Pick(branch11, quoting, on("04-30"), sample.CommittedBy(ines),
		sample.Message(r.signed(priya, "Fix quoting of names in JSON (#12)")))
	// A second stream of releases comes straight from the mainline.
	r.AnnotatedTag("therock-1.9", mainline, on("05-01"), sample.By(ines))
	s.inTwoStreams = quoting
	s.squashedPull()
	empty := r.land("05-05", sam, "Fix the list command with no devices (#13)",
		guard("cli/list.c", "list_devices", "is_empty"))
	r.Backport(branch11, empty, on("05-08"), sample.CommittedBy(ines))
	r.release("05-13", "1.1.0", branch11)

	// A squash contains the gauge's changes that it quotes, and is no copy of them.
	r.land("06-13", sam, "Update the gauge library (#16)\n\n* SWDEV-122 - Add clock frequencies\n\n"+
		changeID("Add clock frequencies")+
		"\n\n* SWDEV-140 - Add the bandwidth between peers\n\n"+changeID("Add the bandwidth between peers")+
		"\n\n---------\n\nCo-authored-by: "+kenji,
		sample.Append("gauge/"+gaugeHeader, "int gauge_clock(int device);\n"),
		function("gauge/src/clock.c", "clock_current"), function("gauge/src/link.c", "link_bandwidth"))
}

// squashedPull leaves its branch behind, as today's ROCm does. Only the pull request's head ties the two,
// since the review changed the code and the squash lists no titles. Another branch is still being worked on.
func (s *Story) squashedPull() {
	const branch, head = "users/priya/csv", "refs/pull/14/head"
	r := s.smi
	r.Branch(branch, mainline)
	s.squashed = r.commit(branch, "05-02", priya, "First try at CSV", function("cli/csv.c", "csv_print"))
	r.commit(branch, "05-02 15:00", priya, "Print a header too", function("cli/csv.c", "csv_header"))
	r.Branch("review", branch)
	r.commit("review", "05-03", priya, "Heed the review", guard("cli/csv.c", "csv_print", "has_comma"))
	r.Branch(head, "review")
	r.Delete("review")
	r.Squash(mainline, head, r.signed(priya, "Add CSV output (#14)"), on("05-04"), sample.By(priya))
	r.Pick(branch11, r.SHA(mainline), on("05-04 15:00"), sample.CommittedBy(ines))

	r.Branch("users/sam/colours", mainline)
	r.commit("users/sam/colours", "05-04 16:00", sam, "Try colours", function("cli/colour.c", "colour_pick"))
}
