package person

import (
	"slices"
	"testing"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

func TestAnAccountIsJoinedToTheOneColleagueWhomItFits(t *testing.T) {
	const (
		ada  = "Ada Lovelace <ada.lovelace@corp.example>"
		gh   = "@users.noreply.github.com>"
		todd = "Todd Tian Li <todd.li@corp.example>"
	)
	for _, c := range []struct {
		story, want string
		authors     []string
	}{
		{"a Perforce user, cut to eight letters", "aa", []string{ada, "p4:alovelac"}},
		{"more of the first name", "aa", []string{ada, "p4:adalovel"}},
		{"a mailbox on somebody's own machine", "aa", []string{ada, "Your Name <alovelac@lab-3.corp.example>"}},
		{"a login that names the employer", "aa", []string{ada, "alovelace-corp <1+alovelace-corp" + gh}},
		{"a login that spells the name out", "aa", []string{ada, "AdaLovelaceCorp <1+AdaLovelaceCorp" + gh}},
		{"a name that only the address gives", "aa", []string{"Ada <ada.lovelace@corp.example>", "p4:alovelac"}},
		{"and that name at a private address", "aa", []string{
			"Ada <ada.lovelace@corp.example>", "Ada Lovelace <al@mail.example>"}},
		{"a short last name, with enough of the first", "aa", []string{todd, "p4:todli"}},
		{"a whole first name and an initial", "aa", []string{"Marisol Vega <m.vega@corp.example>", "p4:marisolv"}},
		{"a namesake elsewhere is no rival", "aab", []string{ada, "p4:alovelac", "Al Lovelace <al@other.example>"}},

		{"the namesake works for another company", "ab", []string{"Ada Lovelace <al@other.example>", "p4:alovelac"}},
		{"or for nobody knows whom", "ab", []string{"Ada Lovelace <al@mail.example>", "p4:alovelac"}},
		{"anybody may choose such a login", "ab", []string{ada, "alovelace <1+alovelace" + gh}},
		{"or such a private address", "ab", []string{ada, "alovelac <alovelac@mail.example>"}},
		{"it fits two colleagues", "abc", []string{ada, "Al Lovelace <al@corp.example>", "p4:alovelac"}},
		{"or a colleague and somebody else", "abc", []string{ada, "Al Lovelace <x@mail.example>", "p4:alovelac"}},
		{"a number shows that it was taken", "ab", []string{"Bo Chen <bo.chen@corp.example>", "p4:bchen2"}},
		{"it keeps too little of the name", "abc", []string{todd, "p4:toli", "p4:toddl"}},
		{"the last name is common", "abcd", []string{
			"Bo Chen <bo.chen@corp.example>", "Di Chen <d@corp.example>", "Ed Chen <e@corp.example>", "p4:bchen"}},
		{"its address spells another name", "ab", []string{ada, "alovelac <al.lovelace@corp.example>"}},
		{"it has a full name of its own", "ab", []string{ada, "Al Lovelace <alovelac@corp.example>"}},
	} {
		settings := Settings{Orgs: []Org{{Name: "Corp", Domains: []string{"corp.example"}}}}
		if got := pattern(Resolve(byAuthors(c.authors...), settings, nil)); got != c.want {
			t.Errorf("%s: people %s, want %s", c.story, got, c.want)
		}
	}
}

func TestAJoinByAccountGivesItsEvidenceAndCanBeOverruled(t *testing.T) {
	h := byAuthors("Ada Lovelace <ada.lovelace@corp.example>", "p4:alovelac", "p4:alovelac")
	p := Resolve(h, Settings{}, nil).Author(2)
	want := Identity{
		Identity: message.Identity{Name: "alovelac"}, Commits: 2,
		Rule: ByAccount, JoinedTo: "Ada Lovelace <ada.lovelace@corp.example>",
		Evidence: "alovelac fits Ada Lovelace, and nobody else at corp.example",
	}
	if p.Name != "Ada Lovelace" || !slices.Contains(p.Identities, want) {
		t.Errorf("got %s, with %+v", p.Name, p.Identities)
	}
	apart := Resolve(h, Settings{Apart: [][]string{{"alovelac", "Ada Lovelace"}}}, nil)
	if got := pattern(apart); got != "abb" || len(apart.Suggestions()) > 0 {
		t.Errorf("kept apart, people are %s, and the suggestions %v", got, apart.Suggestions())
	}
}

func TestACompanyAddressGivesTheNameThatCommitsLack(t *testing.T) {
	for author, want := range map[string]string{
		"countess <Ada.Lovelace2@corp.example>": "Ada Lovelace",
		"Ada Byron <ada.lovelace@corp.example>": "Ada Byron",
		"countess <ada.lovelace@mail.example>":  "countess",
		"Jenkins <build.robot@corp.example>":    "Jenkins",
	} {
		if got := Resolve(byAuthors(author), Settings{}, nil).Author(1).Name; got != want {
			t.Errorf("%s is shown as %q, want %q", author, got, want)
		}
	}
}

func TestWhoCommittedForTheAuthor(t *testing.T) {
	const ada = "Ada Byron <ada@corp.example>"
	for _, c := range []struct{ story, committer, trailer, want string }{
		{"a colleague", "Bo Chen <bo@corp.example>", "", "Bo Chen"},
		{"the author", ada, "", ""},
		{"the author at another address", "Byron, Ada <ada@mail.example>", "", ""},
		{"nobody knows who", "root <root@lab.corp.example>", "", ""},
		{"a forge", "GitHub <noreply@github.com>", "", ""},
		{"a configured robot", "Nightly <nightly@corp.example>", "", ""},
		{"whoever ran the mirror", "Bo Chen <bo@corp.example>", "[ROCm/clr commit: 0123456789]", ""},
	} {
		made := commit(ada, "2024-01-01", c.trailer)
		made.Committer.Name, made.Committer.Email, _, _ = cutIdentity(c.committer)
		got := ""
		if p := Resolve(historyOf(made), Settings{Bots: []string{"nightly"}}, nil).Committer(history.ID(1)); p != nil {
			got = p.Name
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.story, got, c.want)
		}
	}
}
