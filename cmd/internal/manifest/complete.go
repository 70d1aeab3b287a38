package manifest

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest"
)

// knownUpstreams are the projects that ROCm's forks follow, by name in lower case. The default configuration has
// those of its own repositories.
var knownUpstreams = map[string]string{
	"amdgpu":                "https://github.com/torvalds/linux",
	"flang":                 "https://github.com/flang-compiler/flang",
	"llvm-project":          "https://github.com/llvm/llvm-project",
	"mesa-fork":             "https://gitlab.freedesktop.org/mesa/mesa.git",
	"rccl":                  "https://github.com/NVIDIA/nccl",
	"rocgdb":                "https://sourceware.org/git/binutils-gdb.git",
	"rock-kernel-driver":    "https://github.com/torvalds/linux",
	"spirv-llvm-translator": "https://github.com/KhronosGroup/SPIRV-LLVM-Translator",
}

// Complete adds what a manifest does not say: the monorepo, the builds, predecessors and upstreams.
func Complete(listed, defaults []ingest.Repo) []ingest.Repo {
	repos := slices.Concat(listed, missingComponents(listed, defaults))
	for _, known := range defaults {
		isNeeded := isMonorepo(known) || known.PinsOnly || find(repos, known.PartOf) != nil
		if isNeeded && find(repos, known.Name) == nil {
			repos = append(repos, known)
		}
	}
	for i, repo := range repos {
		repos[i] = Describe(repo, repos, defaults)
	}
	return repos
}

// Describe adds what is known of a repository by its name.
func Describe(repo ingest.Repo, others, defaults []ingest.Repo) ingest.Repo {
	// An old manifest lists ROCclr and no clr, and then ROCclr is the component.
	if known := find(defaults, repo.Name); known != nil && (known.PartOf == "" || find(others, known.PartOf) != nil) {
		name, address := repo.Name, repo.URL
		repo = *known
		repo.Name, repo.URL = name, address
	}
	repo.Upstream = cmp.Or(repo.Upstream, knownUpstreams[strings.ToLower(repo.Name)])
	return repo
}

// missingComponents returns the default components that a manifest lists only as part of their monorepo. Their own
// repositories have their releases from before the move.
func missingComponents(listed, defaults []ingest.Repo) []ingest.Repo {
	isListedMonorepo := func(r ingest.Repo) bool { return isMonorepo(r) && find(listed, r.Name) != nil }
	if !slices.ContainsFunc(defaults, isListedMonorepo) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(defaults), func(r ingest.Repo) bool {
		return r.PartOf != "" || r.PinsOnly || find(listed, r.Name) != nil
	})
}

func isMonorepo(repo ingest.Repo) bool { return repo.Monorepo != nil && *repo.Monorepo }
