package judge

import (
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
)

// lastingMs is how long a difference must stay as it is to count on the real clock.
const lastingMs = 2000

const timingNote = "on the real clock, a difference this brief may be a matter of timing"

// judge gives the verdict on evidence. On the real clock, one side may be steadily ahead of the other, so
// it goes through the evidence twice: to learn which differences last, and to hold only those against the copy.
func judge(e comparison, o *Options) *Report {
	if !e.realClock {
		return judgeAll(e, o)
	}
	t := &timing{checkpoints: e.live[0].Checkpoints, differs: map[string][]int{}, events: map[string][2][]string{}, outOfStep: map[sighted]bool{}}
	e.review = t.learn
	judgeAll(e, o)
	e.review = t.review
	report := judgeAll(e, o)
	for i, f := range report.Unstable {
		if f.Side == "" && f.Kind != Pixels {
			report.Unstable[i].Note = timingNote
		}
	}
	return report
}

// timing is what the first round learns.
type timing struct {
	checkpoints []evidence.Checkpoint
	// differs gives the checkpoints at which a field had just these values, and the sides differed.
	differs map[string][]int
	// events gives, for a request, error or dialog, what a pass of each side ever had.
	events map[string][2][]string
	// outOfStep holds the elements whose sides were playing different animations.
	outOfStep map[sighted]bool
}

type sighted struct {
	target string
	moment int
}

func (r reading) key() string { return r.name() + "\x00" + strings.Join(r.values, "\x00") }

func (t *timing) learn(moment int, r reading, verdict outcome) outcome {
	if verdict == residual {
		t.differs[r.key()] = append(t.differs[r.key()], moment)
	}
	if r.kind == Motion && verdict != equal && strings.HasSuffix(r.property, "keyframes") {
		t.outOfStep[sighted{r.target, moment}] = true
	}
	if r.kind.isEvent() {
		had := t.events[r.name()]
		for side, value := range []string{r.values[0], r.values[len(r.values)-1]} {
			// How often something happened is a matter of timing too.
			if value, _, _ = strings.Cut(value, " ("); strings.HasSuffix(value, " times") {
				value = times(1)
			}
			if value != "" {
				had[side] = slices.Compact(slices.Sorted(slices.Values(append(had[side], value))))
			}
		}
		t.events[r.name()] = had
	}
	return verdict
}

func (t *timing) review(moment int, r reading, verdict outcome) outcome {
	if verdict == residual && !t.proves(moment, r) {
		return unstable
	}
	return verdict
}

func (t *timing) proves(moment int, r reading) bool {
	if r.kind.isEvent() {
		// At the last checkpoint, the other side may just not have got that far.
		had := t.events[r.name()]
		return !slices.Equal(had[0], had[1]) && moment < len(t.checkpoints)-1
	}
	// What an animation is does not depend on when it is read, except that one cut short reverses in less time.
	describes := strings.HasSuffix(r.property, "easing") || strings.HasSuffix(r.property, "timing") && len(r.values) > 2
	if r.kind == Motion && describes && !t.outOfStep[sighted{r.target, moment}] {
		return true
	}
	moments, first, last := t.differs[r.key()], moment, moment
	for slices.Contains(moments, first-1) {
		first--
	}
	for slices.Contains(moments, last+1) {
		last++
	}
	return t.checkpoints[last].AtMs-t.checkpoints[first].AtMs >= lastingMs
}
