package manifest

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"
)

type repoManifest struct {
	XMLName  xml.Name
	Remotes  []element `xml:"remote"`
	Default  element   `xml:"default"`
	Includes []element `xml:"include"`
	Others   []element `xml:",any"` // projects and their removals, whose order matters
}

// element has the attributes that matter here, of any of a manifest's elements.
type element struct {
	XMLName  xml.Name
	Name     string    `xml:"name,attr"`
	Path     string    `xml:"path,attr"`
	Fetch    string    `xml:"fetch,attr"`
	Remote   string    `xml:"remote,attr"`
	Projects []element `xml:"project"` // a project's submodules
}

// names reports whether a remove-project or an extend-project is about a project.
func (e element) names(project element) bool {
	return (e.Name == "" || e.Name == project.Name) && (e.Path == "" || e.Path == cmp.Or(project.Path, project.Name))
}

// projects returns those that stand at the end. To remove one and list it again is the format's way to replace it.
func (m *repoManifest) projects() (projects []element) {
	for _, e := range m.Others {
		switch e.XMLName.Local {
		case "project":
			projects = append(projects, e)
		case "remove-project":
			projects = slices.DeleteFunc(projects, e.names)
		case "extend-project":
			for i, project := range projects {
				if e.names(project) {
					projects[i].Remote = cmp.Or(e.Remote, project.Remote)
				}
			}
		}
	}
	return projects
}

func readRepoManifest(text []byte) ([]string, error) {
	var m repoManifest
	decoder := xml.NewDecoder(bytes.NewReader(text))
	// The text is decoded already, whatever its first line says.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	switch err := decoder.Decode(&m); {
	case m.XMLName.Local != "manifest":
		return nil, errNeither
	case err != nil:
		return nil, err
	case len(m.Includes) > 0:
		return nil, fmt.Errorf(`it includes %s; make one file of them with "repo manifest -o FILE"`, m.Includes[0].Name)
	}
	return m.addresses(m.projects(), element{Remote: m.Default.Remote})
}

// addresses returns those of some projects and their submodules, whose names go on from their parent's.
func (m *repoManifest) addresses(projects []element, parent element) (all []string, err error) {
	for _, project := range projects {
		if project.Name == "" {
			return nil, fmt.Errorf("the project after %d others has no name", len(all))
		}
		project.Name = strings.TrimPrefix(parent.Name+"/"+project.Name, "/")
		project.Remote = cmp.Or(project.Remote, parent.Remote)
		remote := slices.IndexFunc(m.Remotes, func(e element) bool { return e.Name == project.Remote })
		if remote < 0 {
			return nil, fmt.Errorf("%s needs the remote %q, which is not defined", project.Name, project.Remote)
		}
		below, err := m.addresses(project.Projects, project)
		if err != nil {
			return nil, err
		}
		all = append(append(all, strings.TrimRight(m.Remotes[remote].Fetch, "/")+"/"+project.Name), below...)
	}
	return all, nil
}

func readGitmodules(text []byte) (addresses []string, err error) {
	file := gitconfig.New()
	if err := gitconfig.NewDecoder(bytes.NewReader(text)).Decode(file); err != nil {
		return nil, fmt.Errorf("line %w", err)
	}
	for _, submodule := range file.Section("submodule").Subsections {
		if submodule.Option("url") == "" {
			return nil, fmt.Errorf("the submodule %s has no url", submodule.Name)
		}
		addresses = append(addresses, submodule.Option("url"))
	}
	return addresses, nil
}
