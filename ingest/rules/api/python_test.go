package api

import (
	"maps"
	"strings"
	"testing"

	"rocaudit/store/model/decl"
)

// kiln is a package with one module besides its __init__.py.
func kiln(init, ops string) files {
	return files{"setup.py": `setup(packages=["kiln"])`, "kiln/__init__.py": init, "kiln/_ops.py": ops}
}

func TestWhatAChangeInPythonBreaks(t *testing.T) {
	const fire, star = "def fire(load): pass", "from ._ops import *"
	own := func(text string) files { return kiln(text, "") }
	for _, test := range []struct {
		story         string
		before, after files
		want          string
	}{
		{"bodies, types and layout are set aside", own("def f(a, b='x'):\n  return 1"),
			own("def f(\n  a: int,\n  b: str = \"x\",  # new\n) -> int:\n  '''def g(): ('''\n  return 2"), ""},
		{"so are the items of a long table", own("T = [" + strings.Repeat("1,\n", 100) + "]"), own("T = 1"), ""},
		{"a function goes", own(fire + "\ndef _own(): pass"), own(""), "removed python kiln.fire [source]"},
		{"a parameter with a default comes", own(fire), own("def fire(load, heat=1): pass"),
			"changed python kiln.fire: added heat"},
		{"one without comes", own(fire), own("def fire(load, heat): pass"),
			"changed python kiln.fire [source]: requires heat"},
		{"one comes in between", own("def f(a, b=1): pass"), own("def f(a, c=1, b=1): pass"),
			"changed python kiln.f [source]: moved b; added c"},
		{"those after a star may move", own("def f(*, a, b): pass"), own("def f(*, b, a): pass"),
			"changed python kiln.f"},
		{"those before a slash may be renamed", own("def f(a, /): pass"), own("def f(b, /): pass"),
			"changed python kiln.f"},
		{"a default changes", own("def f(a=1): pass"), own("def f(a=2): pass"),
			"changed python kiln.f [?]: another default for a"},
		{"a star import brings what moved", own(fire), kiln(star, fire), ""},
		{"it follows __all__", kiln(star, fire), kiln(star, "__all__ = []\n"+fire),
			"removed python kiln.fire [source]"},
		{"a name leaves __all__", own("__all__ = ['fire']\n" + fire), own("__all__ = []\n" + fire),
			"removed python kiln.fire [source]: it is no longer in __all__"},
		{"an old name stays as an alias", own(fire), own("def burn(load): pass\nfire = burn"),
			"added python kiln.burn"},
		{"an import fails over to a stand-in", own(fire),
			kiln("try:\n  from kiln._ops import fire\nexcept ImportError:\n  fire = None", fire), ""},
		{"another library's names are not offered", own("from os import getcwd"), own(""), ""},
		{"a method and a constructor change", own("class K:\n  def __init__(self): pass\n  def on(self): pass"),
			own("class K:\n  def __init__(this, n): pass"),
			"changed python kiln.K [source]: requires n\nremoved python kiln.K.on [source]"},
		{"a method moves to a base", own("class K:\n  def on(self): pass"),
			own("class _B:\n  def on(self): pass\nclass K(_B): pass"), ""},
		{"an enum's members change", own("class E(IntEnum):\n  A = 1\n  B = 2"), own("class E(IntEnum):\n  A = 3"),
			"changed python kiln.E.A [?]\nremoved python kiln.E.B [source]"},
		{"a dataclass needs another field", own("@dataclass\nclass D:\n  a: int"),
			own("@dataclass\nclass D:\n  a: int\n  b: int"),
			"changed python kiln.D [source]: requires b\nadded python kiln.D.b"},
		{"two modules import each other", own(fire), kiln(fire+"\n"+star, "from . import *"), ""},
		{"a module that does not parse loses nothing", kiln(star, fire), kiln(star, "def fire(:"), ""},
	} {
		t.Run(test.story, func(t *testing.T) {
			if got := differences(test.before, test.after); got != test.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, test.want)
			}
			saved := maps.Clone(test.after)
			for name, text := range saved {
				saved[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
			}
			if got := differences(test.after, saved); got != "" {
				t.Errorf("as Windows saves it, the package differs:\n%s", got)
			}
		})
	}
}

func TestPackagesAreThoseThatAReleaseInstalls(t *testing.T) {
	for _, test := range []struct {
		story string
		tree  files
		want  string
	}{
		{"setup.py names one of two", files{"setup.py": `setup(packages=["kiln"])`, "kiln/__init__.py": "",
			"kiln/ops/fire.py": "", "kiln/tests/a.py": "", "bench/__init__.py": ""}, "kiln kiln.ops.fire"},
		{"the build copies a folder", files{"py-interface/pyproject.toml.in": "[project]\nname = \"kiln\"",
			"py-interface/__init__.py": ""}, "kiln"},
		{"setup.py finds those beside it", files{"bind/setup.py": "setup(name='amd-kiln', packages=find_packages())",
			"bind/__init__.py": "", "bind/amd/__init__.py": "", "bind/amd/kiln.py": ""}, "amd amd.kiln"},
		{"it stands under src", files{"pyproject.toml": "[project]\nname = \"my-kiln\"", "src/my_kiln/__init__.py": ""},
			"my_kiln"},
		{"CMake installs it", files{"CMakeLists.txt": "install(DIRECTORY py/ DESTINATION lib/site-packages/kiln)",
			"py/__init__.py": ""}, "kiln"},
		{"nothing installs it", files{"pyproject.toml": "[tool.black]\n# kiln", "kiln/__init__.py": ""}, ""},
		{"a module does not parse", kiln("def f()\n  pass", ""), "kiln: it does not parse"},
		{"its brackets nest too deeply", kiln("a = "+nested("(", "1", ")", 100_000), ""), "kiln: it does not parse"},
	} {
		if got := strings.ReplaceAll(read(test.tree).listed(decl.Module), "\n", " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}
