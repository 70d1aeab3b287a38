package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestAWrongClockDoesNotMoveTheWeeks(t *testing.T) {
	u := newUser(t)
	lib := u.repo("lib")
	lib.Commit("develop", "Add a", sample.At("2024-03-05"), routine("a"))
	lib.Commit("develop", "Add b", sample.At("2099-01-01"), routine("b"))
	lib.Commit("develop", "Add c", sample.At("2024-03-12"), routine("c"))
	u.run("sync")
	contains(t, u.run("report"), "3 from 3 commits", "0 0 1 1  (2023-W52 to 2024-W11)")
	contains(t, u.run("report", "--format", "html"), "2024-W10 to 2024-W11")
}

func TestManyComponentsStayReadable(t *testing.T) {
	const components, idle = 45, 10
	u := newUser(t)
	bot := sample.By("dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>")
	for i := range components {
		repo, day := u.repo(fmt.Sprintf("lib%02d", i)), "2024-06-03"
		if i < idle {
			day = "2020-06-03"
		}
		repo.Commit("develop", fmt.Sprint("Start ", i), sample.At(day), routine(fmt.Sprint("own", i)))
		if i >= components-2 {
			repo.Commit("develop", "Share a parser\n\nChange-Id: I"+strings.Repeat("a", 40), sample.At(day),
				routine("parser"))
		}
		if i >= components-10 {
			repo.Commit("develop", "Bump the theme\n\nChange-Id: I"+strings.Repeat("b", 40),
				bot, sample.At("2024-06-10"), routine("theme"))
		}
	}
	u.run("sync")

	text := u.run("report")
	contains(t, text, "Smaller  lib30, lib31, lib32, lib33, lib34\n",
		"No data  lib00, lib01, lib02, lib03 and 6 more, whose newest commits are from before 2024-W13",
		"lib43, lib44, lib00, lib01 and 41 more")
	lines := strings.Split(text, "\n")
	first := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "lib") })
	if len(lines) > 66 || !strings.HasPrefix(lines[first], "lib43") {
		t.Errorf("want the busiest first, on two screens at most:\n%s", text)
	}
	if human, bots := strings.Index(text, "Share a parser"), strings.Index(text, "Bump the theme"); human < 0 ||
		bots < human {
		t.Errorf("a bot's edit heads the shared work:\n%s", text)
	}
	if rows := strings.Count(u.run("report", "--format", "csv"), "\n"); rows != 1+components {
		t.Errorf("CSV has %d lines", rows)
	}
	if text := u.run("report", "contributors"); strings.Count(text, "and 41 more") != 2 {
		t.Errorf("a cell lists every component:\n%s", text)
	}
}
