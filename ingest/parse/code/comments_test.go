package code

import "testing"

func TestWithoutComments(t *testing.T) {
	for _, c := range []struct {
		file, before, after string
		isSame              bool
	}{
		{"a.c", "int a; // one\n", "/* two */\n  int a;\n", true},
		{"a.c", `puts("// one");`, `puts("// two");`, false},
		{"a.conf", "# one\nheat: 1\n", "## two\r\n\nheat: 1\n#", true},
		{"a.conf", "# heat: 1\n", "heat: 1\n", false},
		{"a.sh", "#!/bin/sh\n", "#!/bin/bash\n", false},
		{"a.py", "if a:\n  b()\nc()\n", "if a:\n  b()\n  c()\n", false},
	} {
		strip := func(text string) string { return WithoutComments(LanguageOf(c.file), []byte(text)) }
		if got := strip(c.before) == strip(c.after); got != c.isSame {
			t.Errorf("%s: %q and %q are the same: %v", c.file, c.before, c.after, got)
		}
	}
}
