package main

import (
	"os/exec"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

const (
	adaAtWork   = "Ada Byron <abyron@corp.example>"
	adaAtHome   = "Byron, Ada <ada@mail.example>"
	adaOnGitHub = "abyron <7+countess@users.noreply.github.com>"
	boAtWork    = "Bo Chen <bo.chen@corp.example>"
	cyElsewhere = "Cy Dunn <cy@other.example>"
)

// commitBy adds a commit to a file of its own, so that no two have the same patch.
func commitBy(repo *sample.Repo, author, message string, options ...sample.Option) string {
	title, _, _ := strings.Cut(message, "\n")
	return repo.Commit("develop", message,
		append(options, sample.By(author), sample.Append("log/"+strings.Fields(title)[0], title+"\n"))...)
}

func TestPeopleAreJoinedWithEvidence(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	for _, author := range []string{
		adaAtWork, adaAtWork, adaAtHome, adaOnGitHub, "Your Name <ABYRON@corp.example>", boAtWork,
	} {
		commitBy(clr, author, "Work of "+author)
	}
	commitBy(clr, "foreman <build@corp.example>",
		"P4 to Git Change 7 by bchen2@box on 2015/03/02 17:10:00\n\n\tSWDEV-1 - Fix the queue\n")
	u.run("sync")

	want := `People
══════

- Ada Byron: corp.example, login countess, 5 changes
  - Ada Byron <abyron@corp.example>
  - Byron, Ada <ada@mail.example>  (same name as Ada Byron <abyron@corp.example>)
  - Your Name <ABYRON@corp.example>  (same address as Ada Byron <abyron@corp.example>)
  - abyron <7+countess@users.noreply.github.com>  (handle shared with Ada Byron <abyron@corp.example>)
- bchen2: corp.example, 1 change
  - bchen2
- Bo Chen: corp.example, 1 change
  - Bo Chen <bo.chen@corp.example>
- foreman: bot, corp.example, 0 changes
  - foreman <build@corp.example>

3 people and 1 bot or agent with 7 identities. --suggest lists 1 doubtful pair.
`
	if got := u.run("people"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	u.wantRows(`SELECT title FROM changes WHERE person_key = 'p4:bchen2'`, "Fix the queue")
	contains(t, u.run("people", "countess", "--format", "csv"),
		"abyron@corp.example,Ada Byron,countess,corp.example,false,\"Byron, Ada\",ada@mail.example,name,")
	contains(t, u.run("people", "nobody"), "Nobody matches.")
	contains(t, u.run("people", "--suggest"), "bchen2 (Perforce)", "bchen2 could be short for Bo Chen")

	// Accepting the suggestion takes no sync.
	lines := u.run("people", "--suggest", "--mailmap")
	u.write("my people/mailmap", "\ufeff"+strings.ReplaceAll(strings.ReplaceAll(lines, "# Bo", "Bo"), "\n", "\r\n"))
	u.configure("[people]\nmailmap = '~/my people/mailmap'")
	contains(t, u.run("people", "chen"), "Bo Chen: corp.example, 2 changes",
		"bchen2  (mailmap: Bo Chen <bo.chen@corp.example>)")
	u.write("my people/mailmap", "")
	contains(t, u.run("people", "chen"), "2 people with 2 identities")
}

func TestSettingsApplyWithNoSync(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	commitBy(clr, adaAtWork, "One", sample.At("2023-03-01"))
	commitBy(clr, adaAtHome, "Two", sample.At("2024-03-01"))
	commitBy(clr, boAtWork, "Three", sample.At("2024-04-01"))
	u.run("sync")
	const query = `SELECT title, name, c.org, is_bot FROM credits c JOIN changes USING (change_key, person_key)
		JOIN people USING (person_key) ORDER BY authored_at`
	u.wantRows(query, "One|Ada Byron|corp.example|0", "Two|Ada Byron|NULL|0", "Three|Bo Chen|corp.example|0")

	u.configure(`[people]
		bots = ["bo chen", "nobody"]
		apart = [["abyron@corp.example", "ada@mail.example"]]
		[[people.org]]
		name = "Corp"
		domains = ["corp.example"]
		[[people.org]]
		name = "Lab"
		people = ["ada@mail.example"]
		since = 2024-01-01`)
	contains(t, u.try("people").exits(0, `people.bots: nobody is known as "nobody"`).stdout,
		"2 people and 1 bot")
	u.wantRows(query, "One|Ada Byron|Corp|0", "Two|Ada Byron|Lab|0", "Three|Bo Chen|Corp|1")
	contains(t, u.run("people", "--suggest"), "no doubtful pair")

	// The configuration in force can be read back.
	printed := u.write("printed.toml", u.run("config"))
	if p := u.try("--config", printed, "people").exits(0); p.stderr != "" {
		t.Errorf("the printed configuration differs: %s", p.stderr)
	}
}

func TestBadSettingsForPeople(t *testing.T) {
	u := newUser(t)
	for settings, want := range map[string]string{
		"[people]\nmailmap = 'absent'":            "people.mailmap",
		"[people]\napart = [['a@example.com']]":   "two identities or more",
		"[[people.org]]\nname = 'Corp'":           "applies to nobody",
		"[github]\napi = 'github.example.com'":    "github.api is no web address",
		"[[repo]]\nname='a'\nurl='.'\ngithub='a'": `"owner/name"`,
	} {
		u.configure(settings)
		u.try("config").exits(1, want)
	}
	u.try("people", "--mailmap", "--format", "json").exits(2, "leave out --format")
}

func TestGitAgreesWithTheMailmaps(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	authors := []string{
		adaAtWork, adaAtHome, adaOnGitHub, "x <old@mail.example>", "bo <team@corp.example>", "cy <team@corp.example>",
		"root <root@localhost>",
	}
	for _, author := range authors {
		commitBy(clr, author, "Work of "+author)
	}
	commitBy(clr, adaAtWork, "Map", sample.Write(".mailmap",
		"<abyron@corp.example> <old@mail.example>\n"+boAtWork+" bo <team@corp.example>\n"+cyElsewhere+
			" CY <team@corp.example>\n"))
	u.run("sync")
	u.run("people", "--mailmap", "--output", "written")

	git := exec.Command("git", append([]string{
		"-C", clr.Dir(), "-c", "mailmap.blob=", "-c", "mailmap.file=" + u.path("written"), "check-mailmap",
	}, authors...)...)
	git.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	got, err := git.Output()
	u.must(err)
	if want := strings.Repeat(adaAtWork+"\n",
		4) + boAtWork + "\n" + cyElsewhere + "\nroot <root@localhost>\n"; string(got) != want {
		t.Errorf("git says:\n%swant:\n%s", got, want)
	}

	const query = `SELECT group_concat(sha) FROM (SELECT * FROM commits ORDER BY sha) GROUP BY person_key ORDER BY 1`
	before := u.rows(query)
	u.configure("[people]\nmailmap = 'written'")
	u.run("people")
	u.wantRows(query, before...)
}
