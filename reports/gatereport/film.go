package gatereport

import (
	"bytes"
	"slices"

	"github.com/clonegate/clonegate/gate"
)

const maxStops = 12

// filmStop is a checkpoint in a film strip.
type filmStop struct {
	gate.Moment
	Label string
	// State is "residual" or "unstable" where the film shows what it is about, and otherwise empty.
	State string
	// Frame is nil until the stop has its pictures, which may never fit.
	Frame *frame
}

// film ends with the stop that it is about.
type film struct {
	Sides gate.Both[gate.Side]
	Stops []*filmStop
}

// Last is the stop that is shown first.
func (f *film) Last() *filmStop { return f.Stops[len(f.Stops)-1] }

// Shown leaves out the stops without pictures. Pictures go to the last stop first.
func (f *film) Shown() []*filmStop {
	return slices.DeleteFunc(slices.Clone(f.Stops), func(stop *filmStop) bool { return stop.Frame == nil })
}

func looksDifferent(m gate.Moment) bool {
	return hasScreenshots(m) && !bytes.Equal(m.Screenshots.Live, m.Screenshots.Replay)
}

func hasScreenshots(m gate.Moment) bool {
	return len(m.Screenshots.Live) > 0 && len(m.Screenshots.Replay) > 0
}

// causeStops gives the way to a cause, as far as it has screenshots. If the cause cannot yet be seen
// where it first differs, the film goes on to a checkpoint at which it can.
func causeStops(r *gate.Report, c gate.Cause) (stops []*filmStop) {
	for i, moment := range c.Film {
		label := moment.Checkpoint
		if step := len(c.Steps) - len(c.Film) + i; i > 0 && step >= 0 {
			label = c.Steps[step]
		} else if i == 0 && len(c.Film) > 1 {
			label = "loaded"
		}
		stops = append(stops, &filmStop{Moment: moment, Label: label})
	}
	if len(stops) == 0 {
		stops = stopsUntil(r, slices.IndexFunc(r.Timeline, func(m gate.Moment) bool { return m.Checkpoint == c.Lead.Checkpoint }))
	}
	if len(stops) == 0 {
		return nil
	}
	last := stops[len(stops)-1]
	last.State = "residual"
	if !looksDifferent(last.Moment) {
		pixels := slices.DeleteFunc(slices.Concat(FieldsOf(r, c), c.Differences), func(f gate.Field) bool { return f.Kind != gate.Pixels })
		if at := slices.IndexFunc(r.Timeline, func(m gate.Moment) bool { return looksDifferent(m) && anyAt(pixels, m) }); at >= 0 {
			stops = append(stops, &filmStop{Moment: r.Timeline[at], Label: r.Timeline[at].Checkpoint, State: "residual"})
		}
	}
	return withScreenshots(stops)
}

// openStops leads to what an INCOMPLETE leaves open. For a PASS it is the first journey that has screenshots.
func openStops(r *gate.Report) []*filmStop {
	if at := firstOpen(r); at >= 0 {
		stops := stopsUntil(r, at)
		stops[len(stops)-1].State = "unstable"
		return withScreenshots(stops)
	}
	end := slices.IndexFunc(r.Timeline, hasScreenshots)
	for end >= 0 && end+1 < len(r.Timeline) && r.Timeline[end+1].Journey == r.Timeline[end].Journey {
		end++
	}
	return withScreenshots(stopsUntil(r, end))
}

// firstOpen returns the index in the timeline that best shows an unstable or unobserved field, or -1.
func firstOpen(r *gate.Report) int {
	open := slices.Concat(r.Unstable, r.Unobserved)
	for _, fits := range []func(gate.Moment) bool{looksDifferent, hasScreenshots} {
		if at := slices.IndexFunc(r.Timeline, func(m gate.Moment) bool { return fits(m) && anyAt(open, m) }); at >= 0 {
			return at
		}
	}
	return -1
}

func anyAt(fields []gate.Field, m gate.Moment) bool {
	return slices.ContainsFunc(fields, func(f gate.Field) bool { return slices.Contains(f.Checkpoints, m.Checkpoint) })
}

// stopsUntil gives a journey's checkpoints up to the one at this index in the timeline.
func stopsUntil(r *gate.Report, end int) (stops []*filmStop) {
	for _, moment := range r.Timeline[:end+1] {
		if moment.Journey == r.Timeline[end].Journey {
			stops = append(stops, &filmStop{Moment: moment, Label: moment.Checkpoint})
		}
	}
	return stops
}

func withScreenshots(stops []*filmStop) []*filmStop {
	stops = slices.DeleteFunc(stops, func(stop *filmStop) bool { return !hasScreenshots(stop.Moment) })
	return stops[max(0, len(stops)-maxStops):]
}
