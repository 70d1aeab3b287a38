package derive

import (
	"slices"

	"golang.org/x/sync/errgroup"
)

// step is a part of a stage.
type step func(*drawing) error

// stage is one kind of conclusion. It may use the facts, the rules and what earlier stages left in the drawing.
type stage struct {
	// draw applies the rules and leaves the result in the drawing. It may be nil.
	draw step
	// saves write one table each. They run beside the later stages, so nothing may alter a result once it is drawn.
	saves []step
}

// graphStages see all commits in every sync that has news, and store their rows with write. So they must be cheap:
// a pass over the nodes and their outlines, which loads no commit that is no news.
var graphStages = []stage{
	layoutStage,
	branchesStage,
	pullHeadsStage,
	peopleStage,
	mergesStage,
}

// changeStages fold the dirty commits again, with whatever those bear on. They store the rows of those commits and
// their changes with writeRefolded.
var changeStages = []stage{
	changesStage,
	pullSquashesStage,
	placesStage,
	pullsStage,
	quotedIssuesStage,
	rewritesStage,
	inputsStage,
	homesStage,
	creditsStage,
	pathClassesStage,
	categoriesStage,
}

// componentStages work on the components in drawing.redo alone, and store their rows with writeComponents.
// The rows of a component may depend on nothing but what inputs.go lists for it.
var componentStages = []stage{
	releasesStage,
	together(siblingsStage, upstreamStage, notesStage),
	dropsStage,
	changeRowsStage,
	apiStage, // it takes the longest and no other needs it, so all else is saved while it runs
}

var stages = slices.Concat(graphStages, changeStages, componentStages)

// together draws stages at the same time. Each must have a draw, and none may use another's result.
func together(all ...stage) stage {
	joined := stage{draw: func(c *drawing) error {
		var group errgroup.Group
		for _, s := range all {
			group.Go(func() error { return s.draw(c) })
		}
		return group.Wait()
	}}
	for _, s := range all {
		joined.saves = append(joined.saves, s.saves...)
	}
	return joined
}
