package demo

import (
	"fmt"
	"strings"

	"rocaudit/ingest/source/sample"
)

// nightlies builds the gauge and the driver from their pins, with a compiler that is not synced.
func (s *Story) nightlies() {
	r := s.rock
	var modules string
	for _, name := range []string{"demo-compiler", "demo-driver", "demo-gauge"} {
		modules += fmt.Sprintf("[submodule %q]\n\tpath = %[1]s\n\turl = https://example.com/%[1]s.git\n", name)
	}
	gauge := func(day string) sample.Option { return sample.Submodule("demo-gauge", s.gauge.landedOn(day)) }
	driver := func(day string) sample.Option { return sample.Submodule("demo-driver", s.driver.landedOn(day)) }
	compiler := func(digits string) sample.Option {
		return sample.Submodule("demo-compiler", strings.Repeat(digits, 10))
	}
	r.land("04-10", ines, "Build everything each night", readme("The build of all projects"),
		sample.Write(".gitmodules", modules), sample.Write("version.json", `{"rocm-version": "1.2.0"}`),
		gauge("04-08"), driver("04-02"), compiler("c0de"))
	r.land("04-18", robot, "Bump the driver", driver("04-17"))
	r.land("05-22 20:00", robot, "Bump all projects", gauge("05-22"), driver("05-15"), compiler("face"))
	r.land("05-26", ines, "Go back to the driver without resets", driver("04-17"))
}

func (r *repo) landedOn(day string) (sha string) {
	for _, each := range r.landed {
		if each.day == day {
			sha = each.sha
		}
	}
	return sha
}
