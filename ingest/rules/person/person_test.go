package person

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
	"rocaudit/store/model"
)

// commit is by "Name <address>", or by "p4:user" through a robot.
func commit(author string, day string, trailers ...string) *history.Commit {
	text := "Fix it\n\n" + strings.Join(trailers, "\n")
	if user, ok := strings.CutPrefix(author, "p4:"); ok {
		author = "foreman <build@corp.example>"
		text = "P4 to Git Change 7 by " + user + "@box on 2015/03/02 17:10:00\n\n\tFix it"
	}
	name, email, _, _ := cutIdentity(author)
	at, _ := time.Parse(time.DateOnly, day)
	return &history.Commit{
		Node:   &history.Node{SHA: day + author, AuthoredAt: at.Unix(), CommittedAt: at.Unix(), Reachable: true},
		Author: message.Identity{Name: name, Email: email}, Text: text,
	}
}

var parser, _ = message.NewParser(nil)

func historyOf(commits ...*history.Commit) *history.History {
	h := history.New(nil, nil, parser)
	for _, c := range commits {
		add(h, c)
	}
	return h
}

func add(h *history.History, c *history.Commit) {
	h.Add(c)
	h.Summarize()
}

// byAuthors has a commit a day, by each author in turn.
func byAuthors(authors ...string) *history.History {
	h := historyOf()
	for i, author := range authors {
		add(h, commit(author, fmt.Sprintf("2024-01-%02d", i+1)))
	}
	return h
}

// pattern gives each commit the letter of its author: "aab" is two commits by one person, then another's.
func pattern(d *Directory) (letters string) {
	var seen []*Person
	for id := 1; id < len(d.history.Nodes); id++ {
		p := d.Author(history.ID(id))
		if !slices.Contains(seen, p) {
			seen = append(seen, p)
		}
		letters += string(rune('a' + slices.Index(seen, p)))
	}
	return letters
}

func rules(p *Person) string {
	var all []string
	for _, id := range p.Identities {
		all = append(all, string(id.Rule))
	}
	slices.Sort(all)
	return strings.TrimSpace(strings.Join(all, " "))
}

func TestJoins(t *testing.T) {
	const gh = "@users.noreply.github.com>"
	for _, c := range []struct {
		story, want, rules string // rules are those of the first person
		authors            []string
		settings           Settings
		logins             map[string]string
	}{
		{story: "an address in any letter case", want: "aa", rules: "address",
			authors: []string{"Ada Byron <Ada@Corp.example>", "Your Name <ada@corp.example>"}},
		{story: "a placeholder address joins nobody", want: "abcdef",
			authors: []string{"Ada Byron <root@localhost>", "Bo Chen <root@localhost>", "Cy <>", "Di <>",
				"Ed <$email>", "Flo <$email>"}},
		{story: "a placeholder name joins nobody", want: "abcd",
			authors: []string{"Your Name <a@corp.example>", "Your Name <b@corp.example>",
				"root <c@corp.example>", "root <root@corp.example>"}},
		{story: "a login with and without its number, and after a change of name", want: "aaa", rules: "login login",
			authors: []string{"x1 <Abyron" + gh, "x2 <12+abyron" + gh, "x3 <12+countess" + gh}},
		{story: "a login that GitHub gave", want: "aab", rules: "login",
			authors: []string{"Ada <Ada@corp.example>", "Countess <12+abyron" + gh, "Bo <bo@corp.example>"},
			logins:  map[string]string{"ada@corp.example": "ABYRON"}},
		{story: "a full name in any case, order and accents", want: "aaaaaa", rules: "name name name name name",
			authors: []string{"Zoë Groß <a@a.example>", "ZOE GROSS <b@b.example>", "Gross, Zoe (x123) TX <c@c.example>",
				"Zoe\u0308 Q. Groß <d@d.example>", "zoe.gross <e@e.example>", "Zoe (Zed) Gross - Corp <f@f.example>"}},
		{story: "spaces may differ within a name but not between the first and the last", want: "aabbcd", rules: "name",
			authors: []string{"Ana Del Rio <a@a.example>", "Ana DelRio <b@b.example>", "Mei Ling Tan <c@c.example>",
				"Meiling Tan <d@d.example>", "Jin Gao <e@e.example>", "Jing Ao <f@f.example>"}},
		{story: "initials that disagree leave the bare name open", want: "abc",
			authors: []string{"Ann B. Lee <a@a.example>", "Ann C. Lee <c@c.example>", "Ann Lee <d@d.example>"}},
		{story: "an address given as the name serves in place of root's", want: "aab", rules: "address",
			authors: []string{"Ada Byron <ab@corp.example>", "ab@corp.example <root@host>", "root <root@host>"}},
		{story: "a name with an initial is not a full name", want: "abcd",
			authors: []string{"Ann L <a@a.example>", "Ann L <b@b.example>", "A. Lee <c@c.example>",
				"A. Lee <d@d.example>"}},
		{story: "a son is not his father", want: "abb",
			authors: []string{"Tom Ford <a@a.example>", "Tom Ford, Jr. <b@b.example>", "Tom Ford Jr <c@c.example>"}},
		{story: "a company's address tells namesakes apart", want: "ab",
			authors: []string{"Wei Li <kevinwei.li@corp.example>", "Wei Li <wli103@corp.example>"}},
		{story: "but not from a private address", want: "aa", rules: "name",
			authors: []string{"Wei Li <kevinwei.li@corp.example>", "Wei Li <wl@mail.example>"}},
		{story: "a Perforce user is whoever has that company address", want: "aab", rules: "handle",
			authors: []string{"Ada Byron <abyron@corp.example>", "p4:abyron", "p4:bchen"}},
		{story: "a handle equals a login", want: "aa", rules: "handle",
			authors: []string{"abyron-corp <ada.byron@corp.example>", "Ada Byron <12+abyron-corp" + gh}},
		{story: "anybody can have a private address", want: "ab",
			authors: []string{"Al Byron <abyron@mail.example>", "p4:abyron"}},
		{story: "a handle that two people have joins neither", want: "abc",
			authors: []string{"Ada Byron <lark@corp.example>", "Al Byron <lark@other.example>", "p4:lark"}},
		{story: "nor one that is somebody's login and another's address", want: "abc",
			authors: []string{"Ada Byron <lark@corp.example>", "lark <lark" + gh, "p4:lark"}},
		{story: "unless the two go by it", want: "aaa", rules: "handle handle",
			authors: []string{"abyron <abyron@corp.example>", "abyron <abyron" + gh, "p4:abyron"}},
		{story: "a handle does not join two different full names", want: "aab", rules: "address",
			authors: []string{"John Smith <john@a.example>", "jsmith <john@a.example>",
				"Jane Smith <jsmith@corp.example>"}},
		{story: "a lone first name joins nobody", want: "abcde",
			authors: []string{"Ada Byron <ada@corp.example>", "ada <x@a.example>", "Bo <y@a.example>",
				"Bo <z@a.example>", "B Chen <bo@corp.example>"}},
		{story: "a robot at two addresses", want: "aa", rules: "name",
			authors: []string{"Jenkins <a@corp.example>", "jenkins <b@corp.example>"}},
		{story: "a workflow that mixes up a robot and a human joins neither", want: "aabb", rules: "address",
			authors: []string{"Ada Byron <ada@corp.example>", "tidy[bot] <ada@corp.example>",
				"tidy[bot] <1+tidy[bot]" + gh, "Ada Byron <1+tidy[bot]" + gh}},
		{story: "commits under a colleague's name and login join nobody", want: "aaabbbbb", authors: []string{
			"Ann Lee <alee@corp.example>", "Ann Lee <alee@corp.example>", "Ann Lee <alee@corp.example>",
			"Bob Ray <bray@corp.example>", "Bob Ray <bray@corp.example>", "Bob Ray <bray@corp.example>",
			"Ann Lee <bray@corp.example>", "alee <bray@corp.example>"}},
		{story: "one commit with a colleague's address joins nobody", want: "aaaabbbbb",
			authors: append(slices.Concat(slices.Repeat([]string{"Ada Byron <ada@corp.example>"}, 4),
				slices.Repeat([]string{"Bo Chen <bo@corp.example>"}, 4)), "Ada Byron <bo@corp.example>")},
		{story: "but a name that is often used at an address is its owner's", want: "aaaaaaaaa", rules: "address name",
			authors: slices.Repeat([]string{"Ada Byron <ada@mail.example>", "Ada Byron <ada@corp.example>",
				"Ada King <ada@corp.example>"}, 3)},
		{story: "an agent is one for each product, at anybody's address", want: "aaabc", rules: "product product",
			authors: []string{"Claude Opus 9 <noreply@anthropic.com>", "Claude <noreply@anthropic.com>",
				"Claude Code <ada@corp.example>", "Ada Byron <ada@corp.example>", "Codex <codex@openai.com>"}},
		{story: "a mailmap joins addresses and Perforce users", want: "aaa", rules: "mailmap mailmap",
			authors: []string{"Ada Byron <ada@corp.example>", "x <old@a.example>", "p4:countess"},
			settings: Settings{MailmapText: "\ufeff<ada@corp.example> <old@a.example>\r\n" +
				"<ada@corp.example> countess <>\r\n"}},
		{story: "a mailmap joins by the name that it gives", want: "aa", rules: "mailmap",
			authors:  []string{"Ada Byron <ada@corp.example>", "x <old@a.example>"},
			settings: Settings{MailmapText: "Ada Byron <old@a.example>"}},
		{story: "a mailmap shares out an address, and its login with it", want: "ab", rules: "mailmap",
			authors: []string{"ada <team@corp.example>", "bo <team@corp.example>"},
			settings: Settings{MailmapText: "<ada@corp.example> ada <team@corp.example>\n" +
				"<bo@corp.example> bo <team@corp.example>"},
			logins: map[string]string{"team@corp.example": "team"}},
		{story: "namesakes kept apart stay so, though a third identity matches both", want: "aba", rules: "name",
			authors:  []string{"Ann Lee <a@a.example>", "Ann Lee <b@b.example>", "Lee, Ann <c@c.example>"},
			settings: Settings{Apart: [][]string{{"A@a.example", "b@b.example"}}}},
		{story: "two people at one address can be kept apart", want: "ab",
			authors:  []string{"Ada Byron <team@corp.example>", "Bo Chen <team@corp.example>"},
			settings: Settings{Apart: [][]string{{"Ada Byron <team@corp.example>", "bo chen"}}}},
	} {
		t.Run(c.story, func(t *testing.T) {
			d := Resolve(byAuthors(c.authors...), c.settings, c.logins)
			if got, by := pattern(d), rules(d.Author(1)); got != c.want || by != c.rules {
				t.Errorf("people %s by %q, want %s by %q", got, by, c.want, c.rules)
			}
			keys := slices.CompactFunc(slices.Clone(d.People), func(a, b *Person) bool { return a.Key == b.Key })
			if len(keys) != len(d.People) {
				t.Error("two people have one key")
			}
		})
	}
}

func TestDisplayName(t *testing.T) {
	for want, names := range map[string][]string{
		"Ada Byron":      {"abyron", "abyron", "Ada", "Byron, Ada (x123) TX"},
		"Bo Chen":        {"bo chen", "bo chen", "Bo CHEN", "Bo Chen"},
		"Cy van Dijk":    {"CY VAN DIJK"},
		"Éa Müller":      {"Ea Muller", "Ea Muller", "Éa Müller"},
		"Flo Rey":        {"flo.rey", "x@corp.example"},
		"gus99":          {"gus99", "gus99", "Gus", "Your Name", "Your Name", "Your Name"},
		"x@corp.example": {"root"},
		"张伟":             {"张伟"},
	} {
		for i := range names {
			names[i] += " <x@corp.example>"
		}
		if got := Resolve(byAuthors(names...), Settings{}, nil).Author(1).Name; got != want {
			t.Errorf("%q are shown as %q, want %q", names, got, want)
		}
	}
}

func TestKeyIsTheFirstAddressAndEmailTheLatestReachableByMail(t *testing.T) {
	p := Resolve(byAuthors("Ada Byron <Old@a.example>", "Ada Byron <new@b.example>",
		"Ada Byron <1+Countess@users.noreply.github.com>"), Settings{}, nil).Author(1)
	got := []string{p.Key, p.Email, p.Login}
	if !slices.Equal(got, []string{"old@a.example", "new@b.example", "Countess"}) {
		t.Errorf("key, address and login are %q", got)
	}
}

func TestAnAccountThatOnlyBumpsVersionsIsABot(t *testing.T) {
	h := historyOf()
	for i := range 300 {
		c := commit([]string{"p4:nightly", "Ada Byron <ada@corp.example>"}[i%2], "2024-01-01")
		if i%2 == 0 || i > 30 {
			c.Text = strings.Replace(c.Text, "Fix it", fmt.Sprint("Change version number to ", i), 1)
		}
		add(h, c)
	}
	if d := Resolve(h, Settings{}, nil); d.Author(1).Kind != model.Bot || d.Author(2).Kind != model.Human {
		t.Errorf("the script is a %s; Ada, who does other work too, a %s", d.Author(1).Kind, d.Author(2).Kind)
	}
	if Resolve(h, Settings{Humans: []string{"nightly"}}, nil).Author(1).Kind != model.Human {
		t.Error("the configuration does not overrule it")
	}
}

func TestCreditsCountEachPersonOnce(t *testing.T) {
	const bo, cy = "Bo Chen <bo@corp.example>", "Cy Dunn <cy@corp.example>"
	gone := commit(bo, "2024-01-04", "Co-authored-by: Ed Fox <ed@corp.example>")
	gone.Reachable = false
	d := Resolve(historyOf(
		commit("Ada Byron <ada@corp.example>", "2024-01-01",
			"Co-authored-by: Byron, Ada <ada@mail.example>", "Co-authored-by: "+bo),
		commit(cy, "2024-01-02", "Co-authored-by: Bo Chen <bo@other.example>", "Reviewed-by: "+bo),
		commit(cy, "2024-01-03", "Reviewed-by: "+bo, "Reviewed-by: Ada Byron <ada@corp.example>"), gone,
	), Settings{}, nil)
	var got []string
	for _, c := range d.Credits(1, []history.ID{4, 3, 2, 1}) {
		got = append(got, fmt.Sprintf("%s %s %s", c.Role, c.Person.Name, c.Org))
	}
	want := []string{
		"author Ada Byron corp.example", "co-author Bo Chen corp.example", "reviewer Bo Chen corp.example",
	}
	if !slices.Equal(got, want) {
		t.Errorf("credits are %q, want %q", got, want)
	}
}

func TestSuggestions(t *testing.T) {
	d := Resolve(byAuthors(
		"Ada Lovelace <ada.lovelace@other.example>", "p4:alovelac",
		"Benjamin Chen <b@corp.example>", "Ben Chen <b@mail.example>",
		"Cy Dunn <cdunn@corp.example>", "cdunn-amd <cdunn-amd@users.noreply.github.com>",
		"Ann Lee <a@a.example>", "Ann Lee <b@b.example>", "Flo Lee <f@corp.example>",
	), Settings{Apart: [][]string{{"a@a.example", "b@b.example"}}}, nil)
	var got []string
	for _, s := range d.Suggestions() {
		got = append(got, fmt.Sprintf("%s, %s: %s", s.Person.Name, s.Other.Name, s.Reason))
	}
	if want := []string{
		"Cy Dunn, cdunn-amd: both go by cdunn",
		"Benjamin Chen, Ben Chen: Ben Chen resembles Benjamin Chen",
		"Ada Lovelace, alovelac: alovelac could be short for Ada Lovelace",
	}; !slices.Equal(got, want) {
		t.Errorf("suggestions are %q, want %q", got, want)
	}
}

func TestKinds(t *testing.T) {
	for author, want := range map[string]model.PersonKind{
		"tidy[bot] <1+tidy[bot]@users.noreply.github.com>": model.Bot,
		"Jenkins <j@corp.example>":                         model.Bot,
		"LibrariesBot <lib@corp.example>":                  model.Bot,
		"thekilnbot <k@corp.example>":                      model.Bot,
		"ada99 <thekilnbot@corp.example>":                  model.Bot,
		"Kiln Bot <bot@corp.example>":                      model.Bot,
		"Integration Build <build@host>":                   model.Bot,
		"root <root@lab-3.corp.example>":                   model.Bot,
		"runner <runner@vm-7.corp.example>":                model.Bot,
		"Build User <b@corp.example>":                      model.Bot,
		"Nightly <n@corp.example>":                         model.Bot,
		"Assistant 4 <noreply@anthropic.com>":              model.Agent,
		"root <ada@corp.example>":                          model.Human,
		"Ada Byron <root@lab-3.corp.example>":              model.Human,
		"Leroy Jenkins <l@corp.example>":                   model.Human,
		"Jan Bot <jb@corp.example>":                        model.Human,
		"jtalbot <jtalbot@corp.example>":                   model.Human,
		"p4:abyron":                                        model.Human,
	} {
		d := Resolve(byAuthors(author, "Nightly <n@corp.example>"), Settings{Bots: []string{"nightly", "weekly"}}, nil)
		if got := d.Author(1).Kind; got != want {
			t.Errorf("%s is a %s, want %s", author, got, want)
		}
		if len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], `people.bots: nobody is known as "weekly"`) {
			t.Errorf("warnings: %q", d.Warnings)
		}
	}
}
