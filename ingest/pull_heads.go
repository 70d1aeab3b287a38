package ingest

import (
	"context"
	"maps"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

func (r Repo) wantsPullHeads() bool { return !r.PinsOnly && (r.PullHeads == nil || *r.PullHeads) }

// listPullHeads leaves out a head whose commit the repository lacks, so that it counts as new once it is there.
func (s *source) listPullHeads() {
	if !s.config.wantsPullHeads() {
		return
	}
	reader := git.NewReader(s.repo)
	s.pullHeads = s.repo.PullHeads()
	maps.DeleteFunc(s.pullHeads, func(_ int, head model.OID) bool { return !reader.Has(head) })
}

// pullHeadsDigest lets a sync with nothing new pass over thousands of heads. It is 0 for none.
func (s *source) pullHeadsDigest() (digest int64) {
	for number, head := range s.pullHeads {
		digest += int64(xxhash.Sum64(strconv.AppendInt(head[:], int64(number), 10)))
	}
	return digest
}

func (s *syncer) savePullHeads(ctx context.Context, tx *store.Tx, src *source, scanner *scan.Scanner) error {
	if len(src.pullHeads) > 0 {
		s.Progress(Step{Repo: src.Name, Doing: "reading pull requests"})
	}
	heads := facts.PullHeads{
		Repo: src.id, Reader: git.NewReader(src.repo), Heads: src.pullHeads,
		InHistory: func(commit model.OID) bool { return scanner.ID(commit) != 0 },
	}
	if err := heads.Save(ctx, tx); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return tx.Exec(`UPDATE fact_repos SET pull_heads_digest = ? WHERE id = ?`, src.pullHeadsDigest(), src.id)
}
