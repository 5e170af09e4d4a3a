package pass

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
)

// Transcriber turns what another program does to a pass's page into steps.
type Transcriber struct {
	// mu guards the rest.
	mu    sync.Mutex
	steps []archive.Action
	// owedMs is the page time that a replay of the steps would have let pass by now.
	owedMs int64
}

// Listen has a pass report to t.
func (t *Transcriber) Listen(spec *Spec) {
	spec.Scripts = append(spec.Scripts, "__clonegate.transcribe()")
	spec.Events = func(event any) {
		called, _ := event.(cdp.BindingCalled)
		var step archive.Action
		if text, isStep := strings.CutPrefix(called.Payload, "step "); isStep && json.Unmarshal([]byte(text), &step) == nil && step.On != nil {
			t.Add(step)
		}
	}
}

// Add appends a step, in place of those that were only its beginning.
func (t *Transcriber) Add(step archive.Action) {
	t.mu.Lock()
	defer t.mu.Unlock()
	beginnings := map[string][]string{
		explore.Hover: {explore.Hover}, explore.Click: {explore.Hover}, explore.RightClick: {explore.Hover}, explore.DoubleClick: {explore.Click}, explore.Fill: {explore.Fill},
	}[step.Do]
	if n := len(t.steps) - 1; n >= 0 && slices.Contains(beginnings, t.steps[n].Do) && (step.Do == explore.DoubleClick || slices.Equal(t.steps[n].On.Box, step.On.Box)) {
		if step.Do == explore.DoubleClick {
			step.On = t.steps[n].On
		}
		t.steps = t.steps[:n]
	}
	t.steps = append(t.steps, step)
	if step.Do != explore.Hover && step.Do != explore.Wait {
		t.owedMs = explore.ActionMs
	}
}

// TakeOwed returns the page time that is to pass after the latest step, once.
func (t *Transcriber) TakeOwed() (ms int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	ms, t.owedMs = t.owedMs, 0
	return ms
}

// Steps returns them all. One that typed a password names its environment variable instead.
func (t *Transcriber) Steps() ([]archive.Action, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	steps := slices.Clone(t.steps)
	for i := range steps {
		step := &steps[i]
		switch {
		case step.On != nil && step.On.Frame != "":
			return nil, errors.New("the journey acts inside a frame, which cannot be written down; leave that part to the search")
		case step.Masked:
			if step.Env = variableWith(step.Text); step.Env == "" {
				return nil, errors.New("the journey types a password; take it from an environment variable whose name begins with CLONEGATE_")
			}
			step.Text, step.Masked = "", false
		}
	}
	return steps, nil
}

func variableWith(value string) string {
	for _, entry := range os.Environ() {
		if name, has, _ := strings.Cut(entry, "="); has == value && value != "" && strings.HasPrefix(name, "CLONEGATE_") {
			return name
		}
	}
	return ""
}
