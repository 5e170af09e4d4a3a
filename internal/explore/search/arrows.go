package search

import (
	"slices"
	"strconv"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

var arrows = []string{"ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"}

// arrowRounds fills a small board far enough for its pieces to meet in each direction.
const arrowRounds = 4

// addArrows has the arrow keys pressed round and round, once two of them have changed a page. In a game all
// run the same code, so coverage would keep a few moves on an empty board, where a fault may not show.
func (w *walk) addArrows(step archive.Action) {
	isArrow := step.Do == explore.Key && slices.Contains(arrows, step.Text) && step.On != nil && step.On.Tag == "html"
	if !isArrow || len(w.trail.Conditions) > 0 || !w.once(step.Text) {
		return
	}
	if w.arrows++; w.arrows == 2 {
		w.errands = append(w.errands, errand{Journey: position{w.trail, len(w.trail.Steps)}.journey(), arrow: &step})
	}
}

// pressArrows presses each as an earlier step pressed one.
func (w *walk) pressArrows(step archive.Action) error {
	for i, key := range slices.Repeat(arrows, arrowRounds) {
		step.Text, w.round = key, "arrows"+strconv.Itoa(i)
		if err := w.take(step, w.subjectOf(step)); err != nil {
			return err
		}
	}
	return nil
}
