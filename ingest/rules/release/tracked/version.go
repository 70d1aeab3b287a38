package tracked

import (
	"regexp"
	"strings"
)

// Version is a release's numbers, joined by dots, and its phase as Python's packages spell it: 6.2.0, 0.2.0rc1,
// 0.2.0.post1.
type Version string

var (
	number = regexp.MustCompile(`\d+`)
	phase  = regexp.MustCompile(`(?i)\d([-._]?(dev|alpha|a|beta|b|pre|rc|post)[-._]?(\d*))$`)

	// phaseOrder gives each phase a mark that sorts as text. The release itself has no phase.
	phaseOrder = map[string]string{
		"dev": "1", "alpha": "2", "a": "2", "beta": "3", "b": "3", "pre": "4", "rc": "4", "": "5", "post": "6",
	}
)

// cutPhase splits "v0.2.0-rc1" into "v0.2.0", "rc" and "1".
func cutPhase(text string) (rest, name, count string) {
	found := phase.FindStringSubmatch(text)
	if found == nil {
		return text, "", ""
	}
	return strings.TrimSuffix(text, found[1]), strings.ToLower(found[2]), found[3]
}

// ParseVersion takes the numbers from the part of a ref's name that a pattern picked, and the phase from all of it.
func ParseVersion(part, name string) Version {
	part, _, _ = cutPhase(strings.TrimSpace(part))
	numbers := strings.Join(number.FindAllString(part, -1), ".")
	_, phase, count := cutPhase(name)
	if phase == "post" || phase == "dev" {
		phase = "." + phase
	}
	return Version(numbers + phase + count)
}

// numbers leaves out the phase.
func (v Version) numbers() []string {
	rest, _, _ := cutPhase(string(v))
	return strings.Split(rest, ".")
}

func (v Version) isPostRelease() bool { return strings.Contains(string(v), "post") }

// fullVersion is how many numbers a release has: major, minor and patch.
const fullVersion = 3

// SortKey orders versions as text: 6.10 after 6.9, 7.1 with 7.1.0, and 7.1 between 7.1rc2 and 7.1.post1.
func (v Version) SortKey() string {
	const width = 10 // digits enough for a date and an hour
	pad := func(number string) string { return strings.Repeat("0", max(0, width-len(number))) + number }
	numbers := v.numbers()
	for len(numbers) < fullVersion {
		numbers = append(numbers, "0")
	}
	for i, number := range numbers {
		numbers[i] = pad(number)
	}
	_, phase, count := cutPhase(string(v))
	if phase != "" {
		count = pad(count)
	}
	return strings.Join(numbers, ".") + "-" + phaseOrder[phase] + count // "-" sorts before the "." of a longer version
}
