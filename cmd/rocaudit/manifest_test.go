package main

import (
	"fmt"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestAManifestIsTwoCommandsFromAReport(t *testing.T) {
	u := newUser(t)
	u.folder.Repo("kiln").Commit("develop", "Light the kiln", sample.Write("a.c", "a\n"))
	u.folder.Repo("oven").Commit("develop", "Heat the oven", sample.Write("b.c", "b\n"))
	manifest := u.write("default.xml", "\ufeff"+`<manifest><remote name="org" fetch="https://example.com/org"/>
		<default remote="org"/><project name="kiln"/><project name="oven"/></manifest>`)
	u.write(u.config, u.run("config", "--manifest", manifest))
	u.run("sync", "--from", u.path("repos"))
	contains(t, u.run("report", "changes"), "Light the kiln", "Heat the oven")

	u.stdin = fmt.Sprintf("[submodule %q]\n\turl = https://example.com/org/kiln.git\n", "kiln")
	contains(t, u.run("config", "--manifest", "-"), "name = 'kiln'", "name = 'rocm-systems'")
	u.try("config", "--manifest", u.config).exits(1, "config.toml: it is neither a repo manifest")
	u.try("config", "--manifest", "absent.xml").exits(1, "absent.xml: no such file")
}
