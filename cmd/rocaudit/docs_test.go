package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const projectRoot = "../.."

// manual returns the README and the pages under docs, by path.
func manual(u *user) map[string]string {
	paths, err := filepath.Glob(filepath.Join(projectRoot, "docs", "*.md"))
	u.must(err)
	commands, err := filepath.Glob(filepath.Join(projectRoot, "docs", "commands", "*.md"))
	u.must(err)
	paths = append(paths, commands...)
	pages := map[string]string{}
	for _, path := range append(paths, projectRoot+"/README.md", projectRoot+"/CHANGELOG.md") {
		text, err := os.ReadFile(path)
		u.must(err)
		pages[path] = string(text)
	}
	return pages
}

func TestEveryFlagAndKeyIsInTheManual(t *testing.T) {
	u := newUser(t)
	var all strings.Builder
	for _, page := range manual(u) {
		all.WriteString(page)
	}
	require := func(what, pattern string) {
		if !regexp.MustCompile(pattern).MatchString(all.String()) {
			t.Errorf("the manual does not mention %s", what)
		}
	}
	subcommand, flag := regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`), regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`)
	for commands := [][]string{nil}; len(commands) > 0; commands = commands[1:] {
		help := u.run(append(commands[0], "--help")...)
		_, listed, _ := strings.Cut(help, "Available Commands:")
		for _, match := range subcommand.FindAllStringSubmatch(listed, -1) {
			if require("the command "+match[1], `(rocaudit|report|config) `+match[1]); match[1] != "completion" &&
				match[1] != "help" {
				commands = append(commands, append(commands[0][:len(commands[0]):len(commands[0])], match[1]))
			}
		}
		for _, match := range flag.FindAllStringSubmatch(help, -1) {
			require(strings.Join(commands[0], " ")+" "+match[1], match[1]+`\b`)
		}
	}
	for _, match := range regexp.MustCompile(`(?m)^(?:# )?([a-z_]+) = `).
		FindAllStringSubmatch(u.run("config", "--default"), -1) {
		require("the key "+match[1], "[`.]"+match[1]+"`|(?m:^)"+match[1]+" = ")
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(newUser(t))
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			heading := regexp.MustCompile("(?im)^#+ `?" + strings.ReplaceAll(link[2], "-", "[^a-z\n]+") + "`?$")
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(pages[target]) {
				t.Errorf("%s links to %s, which is not there", path, link[0][1:])
			}
		}
	}
}
