package notes

import "testing"

func TestPolish(t *testing.T) {
	for _, test := range []struct{ story, title, want string }{
		{"a verb gets a capital and loses the full stop", "added fan curves.", "Added fan curves"},
		{"a tool keeps its spelling", "gpucc finds the linker", "gpucc finds the linker"},
		{"the heading says the type", "fix!: use two queues", "Use two queues"},
		{"a scope is kept", "feat(cli): add --fan", "cli: Add --fan"},
		{"the section says the component", "gpu: Fix a hang", "Fix a hang"},
		{"however it is spelt", "GPU Runtime: Fix a hang", "Fix a hang"},
		{"any plain word gets a capital", "kernel filters for counters", "Kernel filters for counters"},
		{"in brackets too", "fix: [lab/GPU_Runtime] Fix a hang", "Fix a hang"},
		{"a part of the component is kept", "gpu/aie: Fix a hang", "gpu/aie: Fix a hang"},
		{"so is a part that ends in its name", "tools/gpu: Fix a hang", "tools/gpu: Fix a hang"},
		{"raw tags go, but for the area", "[fix][moe] use two queues", "moe: Use two queues"},
		{"several areas are a list", "[Perf] [Triton][Gluon]: fused norm", "Triton, Gluon: Fused norm"},
		{"a branch is no area", "[release/7.1] [CP 12] Fix a hang", "Fix a hang"},
		{"nor is what the title names anyway", "[hipfile] Add hipFile", "Add hipFile"},
		{"a tag at the end is an aside", "Add a blur [OpenCL]", "Add a blur (OpenCL)"},
		{"a quoted title loses its tags too", `Revert "[fix] use two queues"`, `Revert "Use two queues"`},
		{"a call is no tag", "init(flags) takes a list", "init(flags) takes a list"},
		{"nothing is cut at a colon", "Fix AttributeError: no fan", "Fix AttributeError: no fan"},
		{"nor at a scope", "kiln::open waits", "kiln::open waits"},
		{"an option keeps its dashes", "--fan takes a list", "--fan takes a list"},
		{"work in progress is done", "adding fans", "Add fans"},
		{"two reverts bring it back", `Revert "Revert "Add fans""`, `Reapply "Add fans"`},
		{"the notes flag a break themselves", "[ABI Break] Widen the handle", "Widen the handle"},
		{"a bullet goes", "* Fix a hang", "Fix a hang"},
		{"an ellipsis stays", "Wait for it...", "Wait for it..."},
		{"a quoted title loses its full stop", `Revert "Fix a hang."`, `Revert "Fix a hang"`},
		{"a title is never emptied", "[gpu]", "[gpu]"},
	} {
		if got := polish(test.title, "GPU-Runtime"); got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}
