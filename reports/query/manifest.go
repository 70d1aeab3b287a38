package query

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rocaudit/store/model"
)

// IsManifest reports whether a name is the path of a file such as therock_manifest.json.
func IsManifest(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".json") }

// manifestFile is what TheRock's builds publish.
type manifestFile struct {
	Commit     string         `json:"the_rock_commit"`
	Version    model.Optional `json:"rocm_version"`
	Submodules []struct {
		Path string `json:"submodule_path"`
		URL  string `json:"submodule_url"`
		SHA  string `json:"pin_sha"`
	} `json:"submodules"`
}

var fullSHA = regexp.MustCompile(`^[0-9a-f]{40}$`)

// credentials stand in an address before its host.
var credentials = regexp.MustCompile(`://[^/]*@`)

func readManifest(path string) (*Build, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Usagef("manifest: %w", err)
	}
	defer func() { _ = file.Close() }() // only read
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	var m manifestFile
	if err := cmp.Or(err, json.Unmarshal(text, &m)); err != nil {
		return nil, Usagef("%s is no therock_manifest.json: %w", path, err)
	}
	b := &Build{Repo: "TheRock", SHA: model.Optional(strings.ToLower(m.Commit)), Version: m.Version, IsOfROCm: true}
	for i, module := range m.Submodules {
		pin := Pin{Path: module.Path, SHA: strings.ToLower(module.SHA)}
		pin.URL = credentials.ReplaceAllString(module.URL, "://")
		switch {
		case pin.URL == "":
			return nil, Usagef("%s: submodule %d has no submodule_url", path, i+1)
		case fullSHA.MatchString(pin.SHA):
			b.Pins = append(b.Pins, pin)
		case pin.SHA != "": // a build that did not fetch a submodule writes null
			return nil, Usagef("%s: the pin_sha of %s is no full SHA: %q", path, model.RepoNameOf(pin.URL), pin.SHA)
		}
	}
	if len(b.Pins) == 0 {
		return nil, Usagef(`%s is no therock_manifest.json: it has no "submodules" with a pin_sha`, path)
	}
	slices.SortStableFunc(b.Pins, func(a, b Pin) int { return strings.Compare(a.Path, b.Path) })
	return b, nil
}

// manifest believes the file's pins, since a build can differ from its commit.
func (c *catalog) manifest(path string) (*Version, error) {
	b, err := readManifest(path)
	if err != nil {
		return nil, err
	}
	err = c.tx.Get([]any{&b.repo, &b.Repo, &b.RepoURL, &b.CommittedAt}, `
		SELECT r.id, r.name, r.web_url, ifnull(c.committed_at, 0) FROM fact_repos r
		LEFT JOIN fact_pin_commits c ON c.repo_id = r.id AND c.sha = ?
		WHERE r.position IS NOT NULL AND (c.sha IS NOT NULL OR r.id IN (SELECT repo_id FROM derived_nightlies))
		ORDER BY c.sha IS NULL, r.position`, string(b.SHA))
	if err := cmp.Or(err, c.followPins(b.Pins)); err != nil {
		return nil, err
	}
	v := c.newVersion(path, TrackedRef{Kind: model.Commit, DatedAt: b.CommittedAt})
	v.addBuild(b)
	return v, nil
}
