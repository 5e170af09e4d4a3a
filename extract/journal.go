package extract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass/observe"
)

// journal gathers what the hooks report at each checkpoint, since a frame may be gone by the end.
type journal struct {
	settings  archive.Settings
	documents []*document
	entries   []*entry
	shots     []Shot
	warnings  []string
	// input is the trigger that the latest input stands for.
	input string
}

// document is one document of the page or of a frame.
type document struct {
	key, url string
	parent   *document
	// frame is the element that holds it.
	frame   observe.Frame
	entries map[int]*entry
	dropped map[string]int
}

// entry is a record in its latest state.
type entry struct {
	observe.Record
	document *document
	step     int
	// input is the trigger to use if the record's own document could not tell.
	input   string
	picture *Picture
	key     *regexp.Regexp
}

// handoffs are the stacks in which the entry's element was handed to some code, newest first.
func (e *entry) handoffs() (stacks [][]observe.Call) {
	for _, id := range e.Clues {
		if clue := e.document.entries[id]; clue != nil && clue.Stack != nil {
			stacks = append(stacks, clue.Stack)
		}
	}
	return stacks
}

// components are the code of those around the entry's element, innermost first.
func (e *entry) components() (code []string) {
	for _, id := range e.Clues {
		if clue := e.document.entries[id]; clue != nil && clue.Text != "" {
			code = append(code, clue.Text)
		}
	}
	return code
}

var inputTriggers = map[string]string{
	explore.Scroll: "scroll", explore.Wheel: "scroll", explore.Hover: "hover", explore.Leave: "hover", explore.Focus: "focus", explore.Drag: "drag",
	explore.Click: "click", explore.DoubleClick: "click", explore.RightClick: "click", explore.Key: "key", explore.Type: "key",
}

func (j *journal) take(ctx context.Context, page *drive.Page, action archive.Action, checkpoint evidence.Checkpoint) error {
	if action.Do != explore.Wait {
		j.input = inputTriggers[action.Do]
	}
	if last := len(j.shots) - 1; checkpoint.Screenshot != nil && (last < 0 || !bytes.Equal(j.shots[last].PNG, checkpoint.Screenshot)) {
		j.shots = append(j.shots, Shot{checkpoint.Name, checkpoint.AtMs, j.settings.Width, j.settings.Height, checkpoint.Screenshot})
	}
	if checkpoint.Root == nil {
		j.warn("the page could not be read at some checkpoints: " + checkpoint.Unread)
		return nil
	}
	reports, err := observe.Take(ctx, page)
	if probe := (*drive.ProbeError)(nil); errors.As(err, &probe) {
		j.warn("effects may be missing: " + probe.Error())
	} else if err != nil {
		return err
	}
	for _, report := range reports {
		j.add(report, reports, action.N)
	}
	return nil
}

func (j *journal) warn(warning string) {
	if !slices.Contains(j.warnings, warning) {
		j.warnings = append(j.warnings, warning)
	}
}

func (j *journal) document(report observe.Report) *document {
	for _, d := range j.documents {
		if d.key == report.Document {
			return d
		}
	}
	d := &document{key: report.Document, url: report.URL, entries: map[int]*entry{}}
	j.documents = append(j.documents, d)
	return d
}

func (j *journal) add(report observe.Report, all []observe.Report, step int) {
	d := j.document(report)
	d.dropped = report.Dropped
	if report.Trouble != "" {
		j.warn(fmt.Sprintf("effects may be missing, because a hook failed in the page: %.200s", report.Trouble))
	}
	d.frame.Shown = report.Place == ""
	for _, other := range all {
		if at := slices.IndexFunc(other.Frames, func(f observe.Frame) bool { return f.Place == report.Place }); at >= 0 {
			d.parent, d.frame = j.document(other), other.Frames[at]
		}
	}
	for _, record := range report.Records {
		e := d.entries[record.ID]
		if e == nil {
			e = &entry{document: d, step: step, input: j.input}
			d.entries[record.ID] = e
			j.entries = append(j.entries, e)
		}
		if record.Box == nil {
			record.Box = e.Box
		}
		e.Record = record
	}
	if len(j.shots) > 0 {
		d.picture(len(j.shots) - 1)
	}
}

// picture ties the boxes that the document has reported to a shot. A frame's wait until the frame is in view.
func (d *document) picture(shot int) {
	x, y := 0.0, 0.0
	for at := d; at != nil; at = at.parent {
		if !at.frame.Shown {
			return
		}
		x, y = x+at.frame.X, y+at.frame.Y
	}
	for _, e := range d.entries {
		if e.Box != nil && e.picture == nil {
			e.picture = &Picture{shot, x + e.Box[0], y + e.Box[1], e.Box[2], e.Box[3]}
		}
	}
}

// within names the frames and shadow hosts around the entry's element.
func (e *entry) within() string {
	path := e.Within
	for d := e.document; d != nil; d = d.parent {
		path = slices.Concat(d.frame.Path, path)
	}
	return strings.Join(path, " >>> ")
}

func (e *entry) subject() string {
	return strings.TrimPrefix(e.within()+" >>> "+e.Target+e.Pseudo, " >>> ")
}
