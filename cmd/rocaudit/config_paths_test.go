package main

import "testing"

func TestAWindowsPathInDoubleQuotesIsNamedAsSuch(t *testing.T) {
	u := newUser(t)
	const repo = "[[repo]]\nname = 'clr'\nurl = "
	for settings, where := range map[string]string{
		repo + `"C:\Users\ada\clr"`:                         "line 3",
		repo + `"D:\src\clr"`:                               "line 3",
		repo + `"\\server\share\clr"`:                       "line 3",
		repo + `"C:\UFFFFFFFF"`:                             "line 3",
		repo + `"C:\temp\new"`:                              "[[repo]] clr: url",
		"[people]\nmailmap = " + `"..\team\rocm.mailmap"`:   "people.mailmap",
		"[contributors]\nexclude = " + `["projects\build"]`: "contributors.exclude",
	} {
		u.configure(settings)
		u.try("config").exits(1, where, "Windows path", "single quotes")
	}
	u.configure(repo + "“clr”")
	u.try("config").exits(1, "line 3", "curly quote")
	u.configure(repo + "\u00a0'clr'")
	u.try("config").exits(1, "line 3", "no-break space")
}
