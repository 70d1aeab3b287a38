package git

import (
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"rocaudit/store/model"
)

// PullHeads returns the last commit of each pull request, by number, as Open found them in refs/pull/N/head.
func (r *Repo) PullHeads() map[int]model.OID {
	heads := map[int]model.OID{}
	for _, ref := range r.listed {
		if number := PullNumber(ref.Name().String()); number != 0 && ref.Type() == plumbing.HashReference {
			heads[number] = model.OID(ref.Hash())
		}
	}
	return heads
}

// PullNumber returns the N of refs/pull/N/head, or 0 for any other ref.
func PullNumber(ref string) int {
	rest, isPull := strings.CutPrefix(ref, "refs/pull/")
	digits, isHead := strings.CutSuffix(rest, "/head")
	if !isPull || !isHead {
		return 0
	}
	number, err := strconv.Atoi(digits)
	if err != nil || number < 0 || digits != strconv.Itoa(number) {
		return 0
	}
	return number
}
