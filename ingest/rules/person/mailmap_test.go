package person

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

func TestMailmapAgreesWithGit(t *testing.T) {
	const ofRepo = `# A comment <comment@example.com>
Ada Byron <name@example.com>
<proper@example.com> <address@example.com>
Bo Chen <bo@example.com> <BOTH@example.com>   # and a remark
Cy Dunn <cy@example.com> cy <shared@example.com>
<di@example.com> Di Wu <shared@example.com>
Ed Fox <sum@example.com>
<ed@example.com> <sum@example.com>
First Go <first@example.com> cy <twice@example.com>
<second@example.com> CY <twice@example.com>
Any Name <any@example.com> <twice@example.com>
   Spaced   Out   <spaced@example.com>   <pad@example.com>
Émile Zed <ez@example.com> Émile <accent@example.com>
Per Force <pf@example.com> cy <>
No Address <> <comment@example.com>
no brackets at all
Open End <open@example.com
Old Word <configured@example.com>
`
	const configured = "New Word <configured@example.com>\r\n<crlf@example.com> <open@example.com>"

	const mailboxes = "comment name NAME address both shared sum twice pad accent open configured other -"
	var identities []message.Identity
	var input strings.Builder
	for _, name := range []string{"cy", "Cy", "di wu", "Émile", "émile", "Somebody Else"} {
		for local := range strings.FieldsSeq(mailboxes) {
			email := strings.TrimPrefix(local+"@example.com", "-@example.com")
			identities = append(identities, message.Identity{Name: name, Email: email})
			fmt.Fprintf(&input, "%s <%s>\n", name, email)
		}
	}
	want := checkMailmap(t, ofRepo, configured, input.String())
	m, _ := readMailmaps([]history.Repo{{Mailmap: ofRepo}}, configured)
	for i, id := range identities {
		proper := m.lookUp(id)
		got := fmt.Sprintf("%s <%s>", cmp.Or(proper.Name, id.Name), cmp.Or(proper.Email, id.Email))
		if got != want[i] {
			t.Errorf("%v is %s, but git says %s", id, got, want[i])
		}
	}
}

func checkMailmap(t *testing.T, ofRepo, configured, input string) []string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{".mailmap": ofRepo, "configured": configured} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
		cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return string(out)
	}
	git("init", "-q")
	return strings.Split(git("-c", "mailmap.file=configured", "check-mailmap", "--stdin"), "\n")
}

func TestOrderOfRepositoriesDoesNotDecideBetweenMailmaps(t *testing.T) {
	a := history.Repo{Name: "a", Mailmap: "Ada One <x@example.com>"}
	b := history.Repo{Name: "b", Mailmap: "Ada Two <x@example.com>"}
	for _, repos := range [][]history.Repo{{a, b}, {b, a}} {
		h := byAuthors("Ada Byron <x@example.com>")
		h.Repos = repos
		if got := Resolve(h, Settings{}, nil).Author(1).Name; got != "Ada Two" {
			t.Errorf("with %s first, the name is %q", repos[0].Name, got)
		}
	}
}

func TestAMailmapLineThatCannotBeReadIsNamed(t *testing.T) {
	const good = "Ada Byron <ada@example.com>"
	for _, c := range []struct{ story, text, name, warning string }{
		{"comments and blank lines", "# Who is who\n\n  # more\n" + good + " # she\n", "Ada Byron", ""},
		{"the line ends of old Macs", "# Who is who\r" + good + "\r", "Ada Byron", ""},
		{"Latin-1", "\nZo\xeb Byron <ada@example.com>", "abyron", "line 2: the name is not in UTF-8"},
		{"no brackets", "Ada Byron ada@example.com\nBo <bo@\nCy <>", "abyron", "line 1 and 2 more: no address"},
		{"an old address with none", good + " old@example.com", "Ada Byron", "line 1: the end of the line"},
		{"three addresses", "Ada Byron <a@example.com> <ada@example.com> <b@example.com>",
			"Ada Byron", "line 1: the end"},
	} {
		d := Resolve(byAuthors("abyron <ada@example.com>"), Settings{MailmapText: c.text}, nil)
		warnings := strings.TrimPrefix(strings.Join(d.Warnings, "\n"), "people.mailmap, ")
		if d.Author(1).Name != c.name || !strings.HasPrefix(warnings, c.warning) ||
			(warnings == "") != (c.warning == "") {
			t.Errorf("%s: the name is %q, and the warnings are %q", c.story, d.Author(1).Name, d.Warnings)
		}
	}
	h := byAuthors("abyron <ada@example.com>")
	h.Repos = []history.Repo{{Name: "clr", Mailmap: "Ada Byron"}}
	got := Resolve(h, Settings{}, nil).Warnings
	if len(got) != 1 || !strings.HasPrefix(got[0], "clr: .mailmap, line 1:") {
		t.Errorf("for a repository's file, the warnings are %q", got)
	}
}
