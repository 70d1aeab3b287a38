package main

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"rocaudit/ingest/source/sample"
)

const byteOrderMark = "\uFEFF"

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

// asSaved holds the ways in which editors and shells save the same text.
var asSaved = map[string]func(string) string{
	"CRLF":                 withCRLF,
	"a byte-order mark":    func(text string) string { return byteOrderMark + text },
	"both":                 func(text string) string { return byteOrderMark + withCRLF(text) },
	"blank lines":          func(text string) string { return "\n\n" + text + "\n\n" },
	"no line end":          func(text string) string { return strings.TrimSuffix(text, "\n") },
	"UTF-16 of PowerShell": asUTF16,
}

func asUTF16(text string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(byteOrderMark+withCRLF(text))))
	return string(data)
}

func TestAConfigurationMeansTheSameHoweverItIsSaved(t *testing.T) {
	u := newUser(t)
	clr := smallHistory(sample.NewFolder(u.path("Mes dépôts"), t.Fatal).Repo("clr"))
	text := "# Für Zoë\n[[repo]]\nname = \"clr\"\nurl = \"~/Mes dépôts/clr\"\n\n[[change]]\nid = \"" +
		clr.SHA("topic") + "\"\ntitle = \"Café\"\n"
	u.write(u.config, text)
	want := u.fresh()
	contains(t, strings.Join(want, "\n"), "Café")
	for way, save := range asSaved {
		u.write("my settings/réglages.toml", save(text))
		u.db = u.path("données " + way + "/audit #1?.db")
		u.run("sync", "--config=~/my settings/réglages.toml", "--db=~/données "+way+"/audit #1?.db")
		u.wantConclusions(want)
	}
}

func TestAMailmapMeansTheSameHoweverItIsSaved(t *testing.T) {
	const mailmap = "Zoë Martín <zoe@example.com> <old@example.org>\n# a comment\n" +
		"Zoë Martín <zoe@example.com> <older@example.net>\n"
	for way, save := range asSaved {
		t.Run(way, func(t *testing.T) {
			u := newUser(t)
			clr := u.repo("clr")
			clr.Commit("develop", "One", sample.By("crab <old@example.org>"), sample.Write(".mailmap", save(mailmap)))
			clr.Commit("develop", "Two", sample.By("hermit <older@example.net>"))
			u.run("sync")
			u.wantRows(`SELECT name, count(*) FROM changes JOIN people USING (person_key) GROUP BY person_key`,
				"Zoë Martín|2")
		})
	}
}

func TestQueriesAndPatchesMeanTheSameHoweverTheyAreSaved(t *testing.T) {
	u := newUser(t)
	clr := smallHistory(u.repo("clr"))
	u.run("sync")
	for file, c := range map[string]struct {
		text, want string
		args       []string
	}{
		"requête 1.sql": {"-- Für Zoë\nselect 'é' || count(*) as n\nfrom changes;\n", "é4",
			[]string{"sql", "--file"}},
		"correctif 1.patch": {u.git(clr.Dir(), "format-patch", "-1", "--stdout", "develop~1") + "\n", "rocm-6.2.1",
			[]string{"show"}},
		"correctif 2.diff": {u.git(clr.Dir(), "diff", "develop~2", "develop~1") + "\n", "rocm-6.2.1",
			[]string{"show"}},
	} {
		u.write(file, c.text)
		want := u.run(append(c.args, "~/"+file)...)
		contains(t, want, c.want)
		for way, save := range asSaved {
			u.write(file, save(c.text))
			if got := u.try(append(c.args, "~/"+file)...); got.stdout != want {
				t.Errorf("%s with %s:\n%s%s\nwant:\n%s", file, way, got.stdout, got.stderr, want)
			}
		}
	}
}

func TestNamesMeanTheSameHoweverTheyAreTyped(t *testing.T) {
	u := newUser(t)
	smallHistory(u.repo("ROCR-Runtime"))
	u.run("sync", "rocr-runtime")
	for _, spellings := range [][2]string{
		{"report changes --component ROCR-Runtime", "report changes --component rocr-RUNTIME"},
		{"report changes --release rocm-6.2.0..rocm-6.2.1", "report changes --release 6.2.0..6.2.1"},
		{"report contributors --release rocm-6.2.1", "report contributors --release ROCm-6.2.1"},
		{"notes --release rocm-6.2.1 --component ROCR-Runtime", "notes --release 6.2.1 --component rocr-runtime"},
		{"show SWDEV-1 --release rocm-6.2.0", "show SWDEV-1 --release 6.2.0"},
		{"audit --release rocm-6.2.0..rocm-6.2.1 --component ROCR-Runtime",
			"audit --release 6.2.0..6.2.1 --component rocr-runtime"},
	} {
		if want, got := u.run(strings.Fields(spellings[0])...), u.run(strings.Fields(spellings[1])...); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", spellings[1], got, want)
		}
	}
}

func TestOddMessagesAreReadRightly(t *testing.T) {
	const changeID = "Change-Id: I0123456789abcdef0123456789abcdef01234567"
	u := newUser(t)
	clr := u.repo("clr")
	clr.Commit("develop", withCRLF("SWDEV-7 - From Windows\n\nSigned-off-by: Ada <ada@example.com>\n"+changeID+"\n"),
		sample.Write("a.c", "int a;\r\n"))
	clr.Commit("other", "SWDEV-7 - From Windows\n\n"+changeID, sample.Write("a.c", "int a;\n"))
	clr.Commit("develop", "Caf\xe9 declared", sample.Encoding("ISO-8859-1"), sample.By("Zo\xeb <zoe@example.com>"))
	clr.Commit("develop", "Caf\xe9 undeclared")
	clr.Commit("develop", "\x93\xfa\x96\x7b", sample.Encoding("Shift_JIS"))
	clr.Commit("develop", "Dated west of Greenwich", sample.At("2024-06-01T12:00:00-00:30"))
	clr.Commit("develop", "")
	u.run("sync")
	u.wantRows(`SELECT title, copies, change_id IS NOT NULL FROM changes WHERE title <> '' ORDER BY title`,
		"Café declared|1|0", "Caf\uFFFD undeclared|1|0", "Dated west of Greenwich|1|0", "From Windows|2|1", "日本|1|0")
	u.wantRows(`SELECT author_name FROM commits WHERE subject = 'Café declared'`, "Zoë")
	u.wantRows(`SELECT committed_at FROM commits WHERE subject LIKE 'Dated%'`, "2024-06-01T12:30:00Z")
	u.wantRows(`SELECT value FROM trailers WHERE key = 'signed-off-by'`, "Ada <ada@example.com>")
	u.run("status", "--check")
}

func TestABadDateIsUnknown(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	tree := u.git(clr.Dir(), "rev-parse", clr.Commit("develop", "Start", sample.Write("a.c", "int a;\n"))+"^{tree}")
	sha := u.gitWith("tree "+tree+"\nauthor Bo <bo@example.com> yesterday\ncommitter Bo <bo@example.com>\n\nUndated\n",
		clr.Dir(), "hash-object", "-t", "commit", "-w", "--literally", "--stdin")
	u.write(clr.Dir()+"/refs/heads/undated", sha+"\n")
	u.run("sync")
	u.wantRows(`SELECT author_name, authored_at, committed_at FROM commits WHERE subject = 'Undated'`, "Bo|NULL|NULL")
	if printed := u.run("report", "changes") + u.run("show", sha); strings.Contains(printed, "1970") {
		t.Errorf("it was given a date:\n%s", printed)
	}
}

func TestOddFilesAreCountedAsGitCountsThem(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Commit("develop", "Start", sample.Write("with space.c", "1\n2\n"), sample.Write("größe/日本.c", "1\n"),
		sample.Write("tab\tand\nnewline", "1"),
		sample.Write(`"quoted"\-'`, "1\r\n2\r\n"), sample.Write("empty", ""), sample.Write("image.bin", "\x00\x01"),
		sample.Write("run.sh", "true\n"),
		sample.Write("turns", "a file\n"), sample.Symlink("link", "run.sh"),
		sample.Submodule("module", strings.Repeat("1", 40)))
	clr.Commit("develop", "Retarget", sample.Symlink("link", "empty"),
		sample.Submodule("module", strings.Repeat("2", 40)), sample.Executable("run.sh"))
	clr.Commit("develop", "End the line", sample.Write("tab\tand\nnewline", "1\n"),
		sample.Write(`"quoted"\-'`, "1\n2\n"), sample.Write("image.bin", "\x00\x02"))
	clr.Commit("develop", "Change kinds", sample.Remove("turns"), sample.Write("turns/into", "a folder\n"),
		sample.Write("link", "now\na file\n"))
	clr.Commit("develop", "Absorb", sample.Remove("module"), sample.Write("module/a.c", "int a;\n"))
	u.run("sync")

	var want []string
	for _, sha := range strings.Fields(u.git(clr.Dir(), "rev-list", "develop")) {
		for record := range strings.SplitSeq(
			strings.TrimSuffix(u.git(clr.Dir(), "show", "--format=", "--numstat", "-z", sha), "\x00"), "\x00") {
			counts := strings.SplitN(strings.Replace(record, "-\t-\t", "NULL\tNULL\t", 1), "\t", 3)
			want = append(want, strings.Join([]string{sha, counts[2], counts[0], counts[1]}, "|"))
		}
	}
	slices.Sort(want)
	u.wantRows(`SELECT sha, path, added, deleted FROM commit_files ORDER BY sha, path || '|'`, want...)
}

func TestNamesThatAreNotUTF8StayApart(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Commit("develop", "Start", sample.Write("caf\xe9", "1\n"), sample.Write("caf\xe8", "2\n"))
	clr.Branch("caf\xe9", "develop")
	clr.Branch("caf\xe8", "develop")
	u.run("sync")
	u.wantRows(`SELECT path FROM commit_files ORDER BY path`, `caf\xe8`, `caf\xe9`)
	u.wantRows(`SELECT count(*) FROM refs`, "3")
}
