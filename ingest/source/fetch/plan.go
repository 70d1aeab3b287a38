package fetch

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

const (
	// mostWants keeps a request well below the 10 MB that "git http-backend" accepts.
	mostWants = 20_000
	// With no more than one ref in fewNew to fetch, as on any day but the first, one download does for all.
	fewNew = 10
	// recentTips is how many refs of each batch the server is told of, beyond one for each that is wanted.
	recentTips = 150
)

// download is one request for a pack.
type download struct {
	batch        batch
	refs         refs
	wants, haves []plumbing.Hash
}

// plan returns the downloads that bring a cache from the refs that it holds to those on offer.
func plan(dir string, held refs, o offer) ([]download, error) {
	if maps.Equal(held, o.refs) {
		return nil, nil
	}
	repo, err := git.Open(dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	reader := git.NewReader(repo)
	// A pack is kept only when it is whole, so the cache has all that any of its commits leads to.
	has, lacks := maps.Clone(held), []string{}
	for _, name := range slices.Sorted(maps.Keys(o.refs)) {
		if reader.Has(model.OID(o.refs[name])) {
			has[name] = o.refs[name]
		} else {
			lacks = append(lacks, name)
		}
	}
	if len(lacks) == 0 {
		return nil, nil
	}
	haves := slices.Concat(formerTips(reader, held, o), likelyBases(reader, has, o, recentTips+len(lacks)))
	return inBatches(lacks, haves, o), nil
}

func inBatches(lacks []string, haves []plumbing.Hash, o offer) (downloads []download) {
	var names [allAtOnce + 1][]string
	for _, name := range lacks {
		b := allAtOnce
		if len(lacks)*fewNew > len(o.refs) {
			b = o.batchOf(name)
		}
		names[b] = append(names[b], name)
	}
	asked := map[plumbing.Hash]bool{}
	for b := range names {
		for chunk := range slices.Chunk(names[b], mostWants) {
			d := download{batch: batch(b), refs: refs{}, haves: slices.Clone(haves)}
			for _, name := range chunk {
				if d.refs[name] = o.refs[name]; !asked[o.refs[name]] {
					d.wants, asked[o.refs[name]] = append(d.wants, o.refs[name]), true
				}
			}
			downloads = append(downloads, d)
			if d.batch != pullHeads { // which seldom build on one another
				haves = append(haves, d.wants...)
			}
		}
	}
	return downloads
}

// formerTips returns where the refs stood that have moved or gone. After a force-push the server may no longer know
// such a commit, so some ancestors come with it, ever further apart.
func formerTips(reader *git.Reader, held refs, o offer) (haves []plumbing.Hash) {
	for name, tip := range held {
		if o.refs[name] == tip {
			continue
		}
		haves = append(haves, tip)
		depth := 4
		if o.batchOf(name) <= releases {
			depth = 1024
		}
		for id, n := model.OID(tip), 1; n <= depth; n++ {
			commit, err := reader.Commit(id)
			if err != nil || len(commit.Parents) == 0 { // the download is then only larger
				break
			}
			if id = commit.Parents[0]; n&(n-1) == 0 {
				haves = append(haves, plumbing.Hash(id))
			}
		}
	}
	return haves
}

// likelyBases returns the newest tips of each batch, on which new work is likely to build. To name all would take
// half a megabyte each day. Work on an old one costs that branch's own commits again, and no more.
func likelyBases(reader *git.Reader, has refs, o offer, most int) (haves []plumbing.Hash) {
	var tips [allAtOnce]map[plumbing.Hash]int64 // with a number that is higher for a newer one
	for b := range tips {
		tips[b] = map[plumbing.Hash]int64{}
	}
	for name, tip := range has {
		b := o.batchOf(name)
		if tips[b][tip] = int64(git.PullNumber(name)); b != pullHeads {
			tips[b][tip] = reader.DateOf(model.OID(tip))
		}
	}
	for _, dated := range tips {
		newestFirst := func(a, b plumbing.Hash) int { return cmp.Compare(dated[b], dated[a]) }
		haves = append(haves, slices.SortedFunc(maps.Keys(dated), newestFirst)[:min(len(dated), most)]...)
	}
	return haves
}
