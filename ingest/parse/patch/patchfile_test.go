package patch

import (
	"encoding/base64"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	names = "--- a/src/queue.c\n+++ b/src/queue.c\n"
	hunks = `@@ -4,4 +4,4 @@ int queue_close(void)
 	lock(queue);
-	size = 1;
+	size = 2;
 
 	unlock(queue);
@@ -20,2 +20,3 @@
 	drain(queue);
+	free(queue);
 }
`
	gitHeader = "diff --git a/src/queue.c b/src/queue.c\n"
	plain     = names + hunks

	contextDiff = `*** a/src/queue.c	Mon Jan  1 10:00:00 2024
--- b/src/queue.c	Mon Jan  1 11:00:00 2024
*************** int queue_close(void)
*** 4,7 ****
  	lock(queue);
! 	size = 1;
  
  	unlock(queue);
--- 4,7 ----
  	lock(queue);
! 	size = 2;
  
  	unlock(queue);
***************
*** 20,21 ****
--- 20,22 ----
  	drain(queue);
+ 	free(queue);
  }
`
	sha       = "0123456789abcdef0123456789abcdef01234567"
	fromLine  = "From " + sha + " Mon Sep 17 00:00:00 2001\n"
	mailHead  = "From: Ada Example <ada@example.com>\nSubject: [PATCH] Free the queue\n"
	signature = "-- \n2.39.5\n\n"
	mailed    = fromLine + mailHead + "\n---\n" + gitHeader + plain + signature
)

func parsed(t *testing.T, text string) Patch {
	t.Helper()
	patches, err := Parse(text)
	if err != nil || len(patches) != 1 {
		t.Fatalf("%d patches, error %v, in:\n%s", len(patches), err, text)
	}
	return patches[0]
}

func TestEveryFormOfAPatchHasTheSameHunks(t *testing.T) {
	withNames := func(oldName, newName string) string { return "--- " + oldName + "\n+++ " + newName + "\n" + hunks }
	encoded := func(encoding, body string) string { return "Content-Transfer-Encoding: " + encoding + "\n\n" + body }
	inBase64 := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) + "\n" }
	attached := func(part string) string {
		return mailHead + "Content-Type: multipart/mixed; boundary=cut\n\n--cut\n\nPlease apply.\n--cut\n" + part +
			"\n--cut--\n"
	}
	quoted := strings.NewReplacer("=", "=3D", "unlock", "un=\nlock", " \n", "=20\n").Replace(plain)
	const time = "2024-05-25 00:02:19.127412816 -0400"

	want := parsed(t, plain)
	for story, text := range map[string]string{
		"git format-patch":           mailed,
		"git log -p":                 "commit " + sha + "\nAuthor: Ada\n\n    Free it\n\n" + gitHeader + plain,
		"git diff --no-prefix":       "diff --git src/queue.c src/queue.c\n" + withNames("src/queue.c", "src/queue.c"),
		"a tab before the time":      withNames("src/queue.c.orig\t"+time, "src/queue.c\t"+time),
		"a space before the time":    withNames("a/src/queue.c "+time, "b/src/queue.c   "+time),
		"the same under git's names": gitHeader + withNames("a/src/queue.c "+time, "b/src/queue.c "+time),
		"the new file is the copy":   withNames("src/queue.c", "src/queue.c.new"),
		"saved on Windows":           strings.ReplaceAll(mailed, "\n", "\r\n"),
		"blank context was trimmed":  strings.ReplaceAll(plain, "\n \n", "\n\n"),
		"no last line end":           strings.TrimSuffix(plain, "\n"),
		"a context diff":             contextDiff,
		"a context diff on Windows":  strings.ReplaceAll(contextDiff, "\n", "\r\n"),
		"a trimmed context diff":     strings.ReplaceAll(contextDiff, "\n  \n", "\n\n") + "\n",
		"quoted-printable":           mailHead + encoded("quoted-printable", quoted),
		"base64":                     fromLine + mailHead + encoded("BASE64", inBase64(plain)),
		"attached in base64":         attached(encoded("base64", inBase64(mailed))),
		"attached as it is":          attached("\n" + mailed),
	} {
		got := parsed(t, text)
		if !reflect.DeepEqual(got.Files, want.Files) || got.Sum != want.Sum || got.Unread != "" {
			t.Errorf("%s: left %q unread, and read\n%+v, want\n%+v", story, got.Unread, got.Files, want.Files)
		}
	}
}

func TestAFileCanHoldSeveralPatchesAndBothKindsOfDiff(t *testing.T) {
	patches, err := Parse(fromLine + mailHead + "\nA cover letter.\n\n" + mailed + mailed + contextDiff)
	if err != nil || len(patches) != 2 || len(patches[0].Files) != 1 || len(patches[1].Files) != 2 {
		t.Errorf("got %+v, error %v", patches, err)
	}
}

func TestAnEditThatIsInNoHunkIsNoted(t *testing.T) {
	for _, test := range []struct{ story, text, want string }{
		{"a line was added by hand, past the count", plain + " context();\n+more();\n", "+more();"},
		{"a hunk has lost its numbers", plain + "@@ @@\n-less();\n", "@@ @@"},
		{"a plain diff follows", plain + "diff a/x.c b/x.c\n5c5\n< a\n---\n> b\n", "5c5"},
		{"diff skipped a binary file", plain + "Binary files a/x and b/x differ\n", "Binary files a/x and b/x differ"},
		{"a list in the message is no edit", "Fix it:\n- this\n+ that\n\n" + plain + signature, ""},
	} {
		if got := parsed(t, test.text).Unread; got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}

func TestABadFileIsRefusedWithTheCause(t *testing.T) {
	for _, test := range []struct{ story, text, want string }{
		{"prose", "Nothing to see.\n", "it is no patch"},
		{"nothing", "", "it is no patch"},
		{"a download that broke off", plain[:len(plain)-20], "patch 1 is damaged"},
		{"a context diff that broke off", contextDiff[:len(contextDiff)-20], "context diff"},
		{"a diff with CR line ends", strings.ReplaceAll(plain, "\n", "\r"), "carriage return"},
		{"the same in git's form", strings.ReplaceAll(gitHeader+plain, "\n", "\r"), "carriage return"},
		{"the same as a mail, with a last LF", strings.ReplaceAll(mailed, "\n", "\r") + "\n", "carriage return"},
		{"the same as a context diff", strings.ReplaceAll(contextDiff, "\n", "\r"), "carriage return"},
		{"prose with CR line ends", "Nothing\rto see.\r", "it is no patch"},
		{"bad base64", mailHead + "Content-Transfer-Encoding: base64\n\n!!!\n", "cannot be decoded"},
	} {
		if _, err := Parse(test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.story, err, test.want)
		}
	}
}

func TestTheCommitThatAHeaderNames(t *testing.T) {
	const address = "https://github.com/ROCm/clr/commit/"
	for header, want := range map[string][]string{
		"Origin: upstream, " + address + sha:          {sha},
		"Origin: backport, commit:0123ABCD":           {"0123abcd"},
		"Applied-Upstream: 6.1.0, " + address + sha:   {sha},
		"Upstream-Status: Backport [" + sha + "]":     {sha},
		"[ Upstream commit " + sha + " ]":             {sha},
		"commit " + sha + " upstream.":                {sha},
		"# " + address + sha + ".patch":               {sha},
		"Origin: https://example.com/7#note-12345678": nil,
		"Fixes: " + sha:                               nil,
		"This reverts commit " + sha + ".":            nil,
		"It broke with " + address + sha:              nil,
	} {
		if got := parsed(t, "Description: Free the queue\n"+header+"\n\n"+plain); !slices.Equal(got.SHAs, want) ||
			got.Title != "Free the queue" {
			t.Errorf("%s: got %q, titled %q", header, got.SHAs, got.Title)
		}
	}
	if got := parsed(t, address+"abcdef12\n\n"+mailed).SHAs; !slices.Equal(got, []string{sha, "abcdef12"}) {
		t.Errorf("an address above a mail: got %q", got)
	}
}
