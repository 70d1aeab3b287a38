package person

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"rocaudit/ingest/facts/history"
)

func settingsOf(t *testing.T, text string) (s Settings) {
	t.Helper()
	if err := toml.Unmarshal([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOrganisations(t *testing.T) {
	const config = `private_domains = ["home.example"]
		org = [
			{name = "Corp", domains = ["Corp.example"]},
			{name = "Corp", domains = ["bought.example"], since = 2022-02-14},
			{name = "Lab", people = ["Bo Chen"], since = 2020-01-01, until = 2020-12-31},
		]`
	for story, changes := range map[string][][3]string{ // author, day, organisation
		"a domain covers its subdomains": {
			{"Ada Byron <ada@build.corp.example>", "2020-01-01", "Corp"},
			{"Cy Dunn <cy@notcorp.example>", "2020-01-01", "notcorp.example"}},
		"a domain changes hands": {
			{"Ada Byron <ada@bought.example>", "2022-02-13", "bought.example"},
			{"Ada Byron <ada@bought.example>", "2022-02-14", "Corp"}},
		"a person's entry wins, to its last day": {
			{"Bo Chen <bo@corp.example>", "2020-12-31", "Lab"},
			{"Bo Chen <bo@corp.example>", "2021-01-01", "Corp"}},
		"private addresses and machines say nothing": {
			{"Ada Byron <ada@mail.example>", "2020-01-01", ""},
			{"Ada Byron <ada@byron.example>", "2020-01-01", ""},
			{"Ada Byron <ada@home.example>", "2020-01-01", ""},
			{"Ada Byron <ada@laptop.local>", "2020-01-01", ""},
			{"Ada Byron <ab@users.noreply.github.com>", "2020-01-01", ""}},
		"other addresses tell, but only of their time": {
			{"Ada Byron <ada@mail.example>", "2015-01-01", ""},
			{"Ada Byron <ada@mail.example>", "2019-12-01", "Corp"},
			{"Ada Byron <ada@corp.example>", "2020-01-01", "Corp"},
			{"Ada Byron <ada@mail.example>", "2020-10-01", "Corp"},
			{"Ada Byron <ada@corp.example>", "2021-08-01", "Corp"},
			{"Ada Byron <ada@mail.example>", "2023-01-01", ""}},
		"between two employers it is unknown": {
			{"Ada Byron <ada@other.example>", "2020-01-01", "other.example"},
			{"Ada Byron <ada@mail.example>", "2020-02-01", ""},
			{"Ada Byron <ada@corp.example>", "2020-03-01", "Corp"}},
		"a Perforce user works where the robot does": {{"p4:abyron", "2015-01-01", "Corp"}},
	} {
		h := historyOf()
		for _, change := range changes {
			add(h, commit(change[0], change[1]))
		}
		d := Resolve(h, settingsOf(t, config), nil)
		for i, change := range changes {
			if got := d.Credits(history.ID(i+1), nil)[0].Org; got != change[2] {
				t.Errorf("%s: %s on %s is at %q, want %q", story, change[0], change[1], got, change[2])
			}
		}
	}
}

func TestSettingsThatCannotBeMeant(t *testing.T) {
	for config, want := range map[string]string{
		`bots = [" "]`:                           "empty entry",
		`apart = [["a@example.com"]]`:            "two identities or more",
		`private_domains = ["@example.com"]`:     "is no domain",
		`org = [{domains = ["example.com"]}]`:    "needs a name",
		`org = [{name = "Corp"}]`:                "applies to nobody",
		`org = [{name = "Corp", people = [""]}]`: "empty entry",
		`org = [{name = "Corp", people = ["a"], since = 2021-01-02, until = 2021-01-01}]`: "is after until",
	} {
		if err := settingsOf(t, config).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", config, err, want)
		}
	}
}
