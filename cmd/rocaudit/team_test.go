package main

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"rocaudit/ingest/source/sample"
)

const owner, colleague = 61001, 61002

// team is two accounts and a database in a folder that both may write to. The owner has synced it.
type team struct {
	*user
	clr *sample.Repo
}

func newTeam(t *testing.T, folderMode os.FileMode) team {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as two users")
	}
	u := newUser(t)
	tm := team{u, smallHistory(u.repo("clr"))}
	u.must(os.Chmod(filepath.Dir(u.home), 0o755))
	u.must(os.Mkdir(filepath.Dir(u.db), 0o700))
	u.must(os.Chmod(filepath.Dir(u.db), folderMode))
	tm.runAs(owner, "sync")
	return tm
}

func (tm team) prepareAs(account uint32, args ...string) *process {
	p := tm.prepare(args...)
	p.command.Path = "/proc/self/exe" // reached through no private folder
	p.command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: account, Gid: account}}
	return p
}

func (tm team) runAs(account uint32, args ...string) string {
	tm.t.Helper()
	return tm.prepareAs(account, args...).start().wait().exits(0).stdout
}

// syncsNews requires that a sync stores a new commit.
func (tm team) syncsNews(account uint32, subject string) {
	tm.t.Helper()
	tm.clr.Commit("develop", subject, sample.Append("news.c", subject+"\n"))
	tm.runAs(account, "sync")
	contains(tm.t, tm.runAs(colleague, "report", "changes"), subject)
}

// removeLog does what the sqlite3 shell does when it is the last to close the database.
func (tm team) removeLog() {
	tm.must(os.Remove(tm.db + "-wal"))
	tm.must(os.Remove(tm.db + "-shm"))
}

func TestAColleaguesReportDoesNotStopTheOwnersSync(t *testing.T) {
	tm := newTeam(t, 0o777|os.ModeSticky) // where nobody can remove another's files
	tm.runAs(colleague, "report")
	tm.syncsNews(owner, "Mend the queue")
	tm.removeLog()
	tm.runAs(colleague, "report")
	tm.syncsNews(owner, "Mend the memory")
	tm.prepareAs(colleague, "sync").start().wait().exits(1, "you may not write to it", "--db")
}

func TestTheOwnerSyncsWhileAColleagueIsReading(t *testing.T) {
	tm := newTeam(t, 0o777)
	const longAnswer = `WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 30000)
		SELECT i, subject FROM n, commits`
	reader := tm.prepareAs(colleague, "sql", "--format", "csv", longAnswer)
	reader.command.Stdout = nil
	rows, err := reader.command.StdoutPipe()
	tm.must(err)
	reader.start()
	_, err = rows.Read(make([]byte, 1)) // it now waits in mid-query, as under a pager
	tm.must(err)
	tm.syncsNews(owner, "Mend the queue")
	_, err = io.Copy(io.Discard, rows)
	tm.must(err)
	reader.wait().exits(0)
}

func TestALogThatAColleaguesOtherProgramLeftIsTakenOver(t *testing.T) {
	tm := newTeam(t, 0o777)
	tm.must(os.Chown(tm.db+"-wal", colleague, colleague))
	tm.must(os.Chown(tm.db+"-shm", colleague, colleague))
	tm.syncsNews(owner, "Mend the queue")
}

func TestWhoeverMayWriteToTheDatabaseMaySyncAndApplyAConfiguration(t *testing.T) {
	tm := newTeam(t, 0o777)
	tm.must(os.Chmod(tm.db, 0o666))
	tm.configure("[people]\nbots = ['ada@example.com']")
	tm.prepareAs(colleague, "people").start().wait().exits(0, "Applying the changed configuration")
	tm.syncsNews(colleague, "Mend the queue")
	tm.syncsNews(owner, "Mend the memory")
}
