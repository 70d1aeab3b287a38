package inspect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/patch"
	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model"
)

// A patch does not say which component it is for, and its paths start wherever the packager unpacked the sources.
// So each of its files is first traced to its origin: the version of a component's file that has the most of its lines.

const (
	// mostOfTheLines is the share of a patch's lines that identifies a file, even one named CMakeLists.txt.
	mostOfTheLines = 0.6
	// nearlyAllLines is the share that does so even in a folder that has nothing in common with the patch's.
	nearlyAllLines = 0.9
	// maxVersionsRead bounds the search of one component's history. The likeliest versions are read first.
	maxVersionsRead = 16
)

// pathFit is how well a path in a patch agrees with one in a component.
type pathFit int

const (
	otherName   pathFit = iota
	otherFolder         // only the names agree
	mayBeSame           // one ends in the other, but is only a name; or they end in the same folder
	samePath            // one ends in the other, with a folder, the patch's first folder aside
	equalPath           // they are equal, and have a folder
)

func fitOf(inPatch, inComponent string) pathFit {
	patchParts, ownParts := strings.Count(inPatch, "/")+1, strings.Count(inComponent, "/")+1
	switch shared := sharedEnd(inPatch, inComponent); {
	case shared == 0:
		return otherName
	case shared > 1 && inPatch == inComponent:
		return equalPath
	case shared > 1 && (shared == ownParts || shared >= patchParts-1):
		return samePath
	case shared > 1 || shared == ownParts || shared == patchParts:
		return mayBeSame
	}
	return otherFolder
}

func fitOfFile(file patch.File, inComponent string) pathFit {
	return max(fitOf(file.OldPath, inComponent), fitOf(file.Path, inComponent))
}

func namesIn(file patch.File) []string {
	return []string{path.Base(file.OldPath), path.Base(file.Path)}
}

// sharedEnd counts the last parts that two paths have in common.
func sharedEnd(one, other string) (count int) {
	a, b := strings.Split(one, "/"), strings.Split(other, "/")
	for count < min(len(a), len(b)) && a[len(a)-1-count] == b[len(b)-1-count] {
		count++
	}
	return count
}

// origin is the version that a file of a patch was made for, as nearly as it can be told.
type origin struct {
	apply.FileAt
	share float64 // of the patch's lines that it has
	fit   pathFit

	released float64 // the most of those lines that a release or a branch of the component has; -1 if none has the file
	isLive   bool    // the component still has a file there
}

// weight compares components, since a fork or a successor has another's files in its history. One whose releases have
// the lines comes first, and then one that has the file today.
func (o origin) weight() float64 {
	const forBeingLive = 0.05 // less than one line of most hunks
	if o.isLive {
		return o.share + o.released + forBeingLive
	}
	return o.share + max(o.released, 0)
}

// isCredible asks less of a file whose name is its own than of a build file, whose name and lines every project has.
// It asks less, too, where the user has named the component.
func (o origin) isCredible(file patch.File, isChosen bool) bool {
	switch {
	case o.fit < mayBeSame:
		return o.share >= nearlyAllLines && !file.IsNew
	case paths.Of(o.Path).IsProduct() && !file.IsNew:
		return o.share > 0
	case o.fit >= samePath || isChosen || file.IsNew || len(file.Hunks) == 0:
		return o.share >= mostOfTheLines
	}
	return o.share >= nearlyAllLines
}

// isBetterThan lets the path decide where it can, since two files of one name often have the same lines.
func (o origin) isBetterThan(other origin) bool {
	if o.fit != other.fit && max(o.fit, other.fit) >= samePath {
		return o.fit > other.fit
	}
	return cmp.Or(cmp.Compare(o.share, other.share), cmp.Compare(o.fit, other.fit),
		cmp.Compare(len(other.Path), len(o.Path))) > 0
}

func (o origin) isSure() bool { return o.fit >= samePath && o.share >= mostOfTheLines }

// sides returns the lines that a file's hunks expect, and those that they leave.
func sides(file patch.File) (before, after []string) {
	for _, hunk := range file.Hunks {
		before, after = append(before, hunk.Old()...), append(after, hunk.New()...)
	}
	return before, after
}

// shareOf returns how much of a file's hunks a version has, before them or after.
func (s *Session) shareOf(file patch.File, version apply.FileAt) float64 {
	if before, after := sides(file); apply.HasSignificant(before) || apply.HasSignificant(after) {
		return max(s.files.Text(version).Share(before), s.files.Text(version).Share(after))
	} else if fitOfFile(file, version.Path) >= mayBeSame { // the path alone must tell
		return mostOfTheLines
	}
	return 0
}

// findOrigin looks at the given refs of a component, and then at its history. It returns nil if no version is credible.
func (j *judgement) findOrigin(index int, component string, refs []*ref) (best *origin) {
	file, owner := j.Files[index], j.owners[index]
	touches := j.touchesIn(component, namesIn(file)...)
	if len(touches) == 0 && !refs[0].isFork {
		return nil
	}
	var atRefs []apply.FileAt
	for _, r := range refs {
		j.canRead(func() { atRefs = appendNew(atRefs, j.filesNamed(r, namesIn(file)...)...) })
	}
	isChosen := j.question.Components != nil || owner.component != ""
	for _, version := range slices.Concat(atRefs, likelyVersions(file, touches)) {
		if !owner.admits(component, version.Path) {
			continue
		}
		o := origin{FileAt: version, fit: fitOfFile(file, version.Path)}
		j.canRead(func() { o.share = j.shareOf(file, version) })
		isCredible := o.isCredible(file, isChosen)
		if owner.namesExactly(file, version.Path) {
			o.fit, isCredible = equalPath, true
		}
		if isCredible && (best == nil || o.isBetterThan(*best)) {
			best = &o
		}
	}
	if best == nil {
		return nil
	}
	best.isLive = slices.ContainsFunc(atRefs, func(at apply.FileAt) bool {
		return at.Path == best.Path || fitOf(best.Path, at.Path) >= samePath
	})
	best.released = j.shareInRefs(file, component, best)
	// What left a component before its first release lives on in some other repository, as HIP's headers left clr.
	hasReleases := slices.ContainsFunc(j.refsOf[component], func(r *ref) bool { return r.isRelease })
	if hasReleases && !isChosen && !best.isLive && best.released < mostOfTheLines*best.share {
		j.formerOwner = component
		return nil
	}
	return best
}

// shareInRefs returns the most of a file's hunks that any of a component's refs has, or -1 if none has the file.
func (j *judgement) shareInRefs(file patch.File, component string, o *origin) float64 {
	most := -1.0
	for _, r := range slices.Backward(j.refsOf[component]) {
		isReadable := j.canRead(func() {
			if at := j.locate(r, file, o); at.Exists() {
				most = max(most, j.shareOf(file, at))
			}
		})
		if !isReadable || most >= o.share {
			return max(most, o.share)
		}
	}
	return most
}

// likelyVersions returns the versions around the commits that added or removed the most of a file's lines.
func likelyVersions(file patch.File, touches []*touch) (versions []apply.FileAt) {
	before, after := sides(file)
	lines := marksOfLines(append(before, after...))
	var likely []*touch
	hits, fits := map[*touch]int{}, map[*touch]pathFit{}
	for _, t := range touches {
		if count := t.hits(lines); count > 0 || t.marks.IsSample() || len(file.Hunks) == 0 {
			// The fits below samePath say little, so they count as equal and the lines decide.
			likely, hits[t], fits[t] = append(likely, t), count, max(fitOf(file.OldPath, t.path), mayBeSame)
		}
	}
	slices.SortStableFunc(likely, func(a, b *touch) int {
		return cmp.Or(cmp.Compare(fits[b], fits[a]), cmp.Compare(hits[b], hits[a]))
	})
	for _, t := range likely {
		for _, blob := range []model.OID{t.before, t.after} {
			if !blob.IsZero() && len(versions) < maxVersionsRead {
				versions = appendNew(versions, t.version(blob))
			}
		}
	}
	return versions
}
