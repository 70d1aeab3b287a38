package api

import (
	"path"
	"slices"
	"strings"

	"rocaudit/store/model/decl"
)

// Unannounced is the breaks of binaries that no new soname tells the linker of.
type Unannounced struct {
	Breaks  []*Difference
	Sonames []string // those that stayed; none if the component's files do not tell them
}

// Unannounced takes each break to be in the libraries that are built nearest to its file.
func (c *Comparison) Unannounced() (u Unannounced) {
	isNew := map[string]bool{}
	for _, d := range c.Differences {
		if d.Kind == decl.Soname {
			isNew[d.Name] = true
		}
	}
	for _, d := range c.Differences {
		if !d.BreaksBinaries || d.Kind == decl.Soname {
			continue
		}
		nearest := c.librariesNear(d.File)
		if slices.ContainsFunc(nearest, func(l decl.Declaration) bool { return isNew[l.Name] }) {
			continue
		}
		u.Breaks = append(u.Breaks, d)
		for _, l := range nearest {
			if l.Text != "" && !slices.Contains(u.Sonames, l.Text) {
				u.Sonames = append(u.Sonames, l.Text)
			}
		}
	}
	return u
}

func (c *Comparison) librariesNear(file string) (nearest []decl.Declaration) {
	most := 0
	for _, l := range c.libraries {
		switch shared := nearness(l, file); {
		case shared > most:
			most, nearest = shared, []decl.Declaration{l}
		case shared == most:
			nearest = append(nearest, l)
		}
	}
	return nearest
}

// nearness counts a file's folders that are also those of the library's build, or that are named after the library.
func nearness(library decl.Declaration, file string) (count int) {
	own := strings.Split(path.Dir(library.File), "/")
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if slices.Contains(own, folder) {
			count++
		}
		if strings.TrimSuffix(library.Name, "64") == "lib"+folder {
			count++
		}
	}
	return count
}
