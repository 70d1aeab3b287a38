// Package submodules reads the files in which a repository says what it pins, and which version it builds.
package submodules

import (
	"bytes"
	"encoding/json"
	"path"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// The files, at the top of a repository.
const (
	ModulesFile = ".gitmodules"
	VersionFile = "version.json"
)

const byteOrderMark = "\uFEFF"

// URLs returns each submodule's address by its path. A file that git would refuse names none.
func URLs(modules []byte) map[string]string {
	file := config.New()
	if config.NewDecoder(bytes.NewReader(bytes.TrimPrefix(modules, []byte(byteOrderMark)))).Decode(file) != nil {
		return nil
	}
	urls := map[string]string{}
	for _, module := range file.Section("submodule").Subsections {
		if folder := module.Option("path"); folder != "" {
			urls[path.Clean(folder)] = module.Option("url")
		}
	}
	return urls
}

// Version returns the version of ROCm that TheRock's VersionFile gives, or "" for any other file of that name.
func Version(file []byte) string {
	var fields struct {
		Version string `json:"rocm-version"`
	}
	if json.Unmarshal(bytes.TrimPrefix(file, []byte(byteOrderMark)), &fields) != nil {
		return ""
	}
	return fields.Version
}
