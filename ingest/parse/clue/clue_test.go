package clue

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/store/model"
)

// summary gives each clue but the messages as TEXT[:LINE][#FRAME].
func summary(clues []model.Clue) string {
	var all []string
	for _, c := range clues {
		if c.Kind != model.MessageClue {
			all = append(all, strings.NewReplacer(":0#0", "", ":0#", "#", "#0", "").Replace(
				fmt.Sprintf("%s:%d#%d", c.Text, c.Line, c.Frame)))
		}
	}
	return strings.Join(all, " ")
}

func TestWhatIsTakenFromAText(t *testing.T) {
	for _, c := range []struct{ story, text, want string }{
		{"gdb", "#0  0x00007f01 in raise () from /lib/libc.so.6\n" +
			"#1  0x00007f02 in kiln::Door<int>::open (this=0x0, how=<optimized out>) at /src/door.cpp:12\n" +
			"#2  heat () at oven.c:3", "kiln::Door::open#2 /src/door.cpp:12#2 heat#3 oven.c:3#3"},
		{"gdb wraps a frame", "#0  0x00007f02 in heat (int)\n    (how=1)\n    at /src/oven.c:3\n#1  run () at a.c:9",
			"heat#1 /src/oven.c:3#1 run#2 a.c:9#2"},
		{"a sanitizer", "    #0 0x4c1 in void kiln::fire<float>(int, char*) /src/fire.hip:7:3\n" +
			"    #1 0x4d2 in cool_down /src/cool.c:9", "kiln::fire#1 /src/fire.hip:7#1 cool_down#2 /src/cool.c:9#2"},
		{"glibc, with a mangled name", "/lib/libkiln.so(_ZN4kiln4Door4openEi+0x1f) [0x7f3]", "kiln::Door::open#1"},
		{"PyTorch", "frame #0: kiln::stoke(int) + 0x86 (0x7f1 in /lib/libkiln.so)", "kiln::stoke#1"},
		{"Python has the innermost last", "Traceback (most recent call last):\n" +
			"[rank0]:  File \"/app/run.py\", line 3, in <module>\n    go()\n" +
			"[rank0]:  File \"/app/kiln/ops.py\", line 9, in fire\n    heat()\nKeyError: 'cone'",
			"heat fire#1 /app/kiln/ops.py:9#1 /app/run.py:3#2 cone"},
		{"a compiler, in colour", "\x1b[1mdoor.cpp:4:2: \x1b[31merror: \x1b[0mno member named ‘hinge’ in 'door_t'",
			"door.cpp:4 door_t hinge"},
		{"a linker", "ld: undefined reference to `_ZN4kiln5stokeEv'", "kiln::stoke"},
		{"an assertion", "app: /src/door.c:7: int open_door(std::string): Assertion `n > 0' failed.",
			"n > 0 /src/door.c:7 open_door"},
		{"one plain word", "hinge", "hinge"},
		{"the folders of a path are no names", "error: /home/some_user/build_dir/a.out is bad_elf", "bad_elf"},
		{"a Windows path", `C:\src\door.cpp(12): error C2065`, "/src/door.cpp:12"},
		{"nothing", " \r\n", ""},
	} {
		if got := summary(InText(c.text)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.story, got, c.want)
		}
	}
}

func TestALongLogGivesItsFailure(t *testing.T) {
	var log strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&log, "cc -Werror -c unit_%c%c.c\nstep %d has error_count 0\n", 'a'+i%26, 'a'+i/26%26, i)
		if i == 2500 {
			log.WriteString("fatal: hinge_pin is missing\n")
		}
	}
	var taken []model.Clue
	for _, c := range InText(log.String()) {
		if !c.IsAside {
			taken = append(taken, c)
		}
	}
	if got := summary(taken); got != "error_count hinge_pin" {
		t.Errorf("got %q", got)
	}
}

func TestHowAnEditComesCloseToAClue(t *testing.T) {
	const source = `#if defined(OLD_KILN)
#error("Choose exactly one kind of kiln")
#endif
#ifdef WITH_FANS
int fans = 1;
#endif
BEGIN_KILN
struct door_state {
  int hinge_count;
  int bolts;
  void open(int how) {
    creak(1);
    log("No answer from the probe on shelf %d of %s\n", n, name);
  }
  void shut() { slam_door(1); }
};
`
	for _, c := range []struct {
		story, query, from, to string
		want                   model.MatchKind
	}{
		{"a member goes", "hinge_count", "  int hinge_count;\n", "", model.Defines},
		{"a member beside it goes", "hinge_count", "  int bolts;\n", "", model.Beside},
		{"a signature, in a namespace that a macro hides", "kiln::door_state::open", "int how", "", model.Defines},
		{"a method's body", "#3 0x1 in kiln::door_state::open (how=1)", "creak(1)", "creak(2)", model.Inside},
		{"another class's method", "kiln::window::open", "creak(1)", "creak(2)", ""},
		{"a struct is a scope", "door_state", "creak(1)", "creak(2)", model.Inside},
		{"so is an #if", "WITH_FANS", "fans = 1", "fans = 2", model.Beside},
		{"a call", "slam_door", "slam_door(1)", "slam_door(2)", model.Uses},
		{"a call in another method", "slam_door", "creak(1)", "creak(2)", ""},
		{"a message with its values", "12:00 No answer from the probe on shelf 3 of A", "creak(1)", "", model.Beside},
		{"the message itself", "No answer from the probe on shelf 3", "n, name", "n + 1, name", model.Defines},
		{"another message with some of its words", "No reply from the door on time", "creak(1)", "", ""},
		{"the #if around a message", "Choose exactly one kind of kiln", "OLD_KILN", "NEW_KILN", model.Beside},
		{"only a comment", "door_state", "  int bolts;\n", "  // Two.\n  int bolts;\n", ""},
		{"only the layout", "door_state", "creak(1);", "creak( 1 );", ""},
	} {
		f := NewFinder(OfQuery(c.query))
		edited := strings.Replace(source, c.from, c.to, 1)
		matches, _ := f.InEdit("a.hpp", f.Read([]byte(source)), f.Read([]byte(edited)))
		if got := append(matches, model.CodeMatch{})[0].Kind; got != c.want {
			t.Errorf("%s: got %q, want %q", c.story, got, c.want)
		}
	}
}
