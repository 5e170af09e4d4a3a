package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/extract/internal/served"
	"github.com/clonegate/clonegate/internal/pass/observe"
)

const (
	// A script of this size that has no map may have a library bundled into it.
	minBundle = 12 << 10
	// A library's loop is at least this many calls deep where it writes, and a page's own seldom is.
	minEngineDepth = 3
)

// step is a call of a stack, with its place.
type step struct {
	observe.Call
	located
	file   *served.File
	offset int
}

func (s step) isOwn() bool { return s.library == "" }

// mayBeLibrary is true where nothing says whose code it is.
func (s step) mayBeLibrary() bool {
	return s.isOwn() && s.Original == nil && s.file.Kind == served.Script && len(s.file.Content) >= minBundle
}

// steps leaves out the calls that are in no served file.
func (l *locator) steps(d *document, stack []observe.Call) (steps []step) {
	for _, call := range stack {
		at, isServed := l.inDocument(d, call.URL, call.Line-1, call.Column-1)
		if !isServed {
			continue
		}
		counted := false
		if at.file.Kind == served.Document && call.URL != srcdocURL {
			at.line, at.column, counted = at.file.InlineCall(call.Name, call.Alias, call.Line-1, call.Column-1, call.Position)
		}
		found := l.stepAt(at)
		found.Call, found.library = call, cmp.Or(call.Library, found.library)
		if counted {
			found.Origin = &Origin{at.file.URL, call.Line, call.Column, found.Origin.Excerpt}
		}
		steps = append(steps, found)
	}
	return steps
}

func (l *locator) stepAt(at filePosition) step {
	offset, _ := at.file.Offset(at.line, at.column)
	return step{located: l.locate(at.file, at.line, at.column), file: at.file, offset: offset}
}

// candidate is a call that may be the one behind an effect.
type candidate struct {
	steps []step
	at    int
	rank  int
	note  string
}

func (c candidate) step() step { return c.steps[c.at] }

func (c candidate) site() Site {
	site := c.step().Site
	for _, s := range c.steps {
		frame := Frame{s.Name, *s.Origin, nil, s.library, s.Async}
		frame.Excerpt = ""
		if s.Original != nil {
			frame.Original = &Original{Source: s.Original.Source, Line: s.Original.Line, Column: s.Original.Column}
		}
		site.Stack = append(site.Stack, frame)
	}
	site.Note = cmp.Or(site.Note, c.note)
	return site
}

// The ranks of a candidate. One whose arguments name the property gains namesProperty.
const (
	startedLoop   = 1 // it only scheduled the work, which may be that of another animation
	component     = 2
	handedElement = 3 // it gave the element to a library
	namesProperty = 3
	wroteFirst    = 7 // the library's first write was within it
)

// callSite returns the page's own call behind an entry, and the library that did the work.
func (l *locator) callSite(e *entry) (Site, string) {
	work := l.steps(e.document, e.Stack)
	if len(work) == 0 {
		return Site{Note: "the code is in no served file: it was made at run time"}, ""
	}
	own := slices.IndexFunc(work, step.isOwn)
	best := candidate{steps: work, at: max(own, 0)}
	switch {
	case e.Kind == observe.Effect && isUnnamedEngine(work):
		best = l.callerInBundle(e, best)
	case own < 0, own > 0 && work[own].Async:
		best = l.caller(e, best)
	}
	return best.site(), work[0].library
}

// caller looks for the page's call beyond the stack of a library's loop.
func (l *locator) caller(e *entry, best candidate) candidate {
	var candidates []candidate
	for i, stack := range slices.Concat([][]observe.Call{e.OtherStack, e.Stack}, e.handoffs()) {
		steps := l.steps(e.document, stack)
		at := slices.IndexFunc(steps, step.isOwn)
		switch {
		case at < 0, at == 0 && i > 1:
		case steps[at].Async:
			candidates = append(candidates, candidate{steps: steps, at: at, rank: startedLoop})
		case i == 0:
			candidates = append(candidates, candidate{steps: steps, at: at, rank: wroteFirst})
		default:
			candidates = append(candidates, candidate{steps: steps, at: at, rank: handedElement})
		}
	}
	return l.choose(e, candidates, best)
}

// isUnnamedEngine tells the loop of a library that has no name, banner or map from a loop of the page's own.
func isUnnamedEngine(work []step) bool {
	depth := slices.IndexFunc(append(slices.Clip(work), step{Call: observe.Call{Async: true}}), func(s step) bool { return s.Async || s.file != work[0].file })
	return work[0].mayBeLibrary() && depth >= minEngineDepth && work[0].Library == ""
}

// callerInBundle goes by the layout of a bundle: a module's code stands after that of the modules which it imports.
func (l *locator) callerInBundle(e *entry, work candidate) candidate {
	bundle, engineEnd := work.step().file, 0
	for _, s := range work.steps {
		if !s.Async && s.file == bundle {
			engineEnd = max(engineEnd, s.offset)
		}
	}
	// A call in the stack of the work itself that names the property is no library's.
	if at := slices.IndexFunc(work.steps, func(s step) bool { return !s.Async && s.isOwn() && (s.file != bundle || e.isNamedAt(s)) }); at >= 0 {
		return candidate{steps: work.steps, at: at}
	}
	var candidates []candidate
	for _, stack := range slices.Concat([][]observe.Call{e.OtherStack}, e.handoffs(), [][]observe.Call{e.Stack}) {
		steps := l.steps(e.document, stack)
		at := likeliestOwn(e, steps, bundle)
		if at < 1 || steps[at].file == bundle && steps[at].offset <= engineEnd {
			continue
		}
		rank := handedElement
		if steps[at].Async {
			rank = startedLoop
		}
		candidates = append(candidates, candidate{steps, at, rank, "there is no source map, so the page's call was told from a library's by its text and its place"})
	}
	// What is not in the bundle, or is latest in it, is likeliest to be the page's.
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.step().placeIn(bundle), a.step().placeIn(bundle)) })
	return l.choose(e, candidates, work)
}

func (s step) placeIn(bundle *served.File) int {
	if s.file != bundle {
		return len(bundle.Content)
	}
	return s.offset
}

// likeliestOwn returns the index of a call, or -1.
func likeliestOwn(e *entry, steps []step, bundle *served.File) int {
	best, bestScore := -1, []int{}
	for i, s := range steps {
		score := []int{number(s.file != bundle), number(s.file == bundle && e.isNamedAt(s)), s.placeIn(bundle)}
		if s.isOwn() && slices.Compare(score, bestScore) > 0 {
			best, bestScore = i, score
		}
	}
	return best
}

func number(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// choose returns the first candidate of the highest rank, with the element's components among them.
func (l *locator) choose(e *entry, candidates []candidate, best candidate) candidate {
	owner, inOwner := l.component(e)
	if owner.steps != nil {
		candidates = append(candidates, owner)
	}
	for _, c := range candidates {
		// A loop that the element's own component started is no other animation's.
		if c.rank == startedLoop && inOwner(c.step()) {
			c.rank = handedElement
		}
		if e.isNamedAt(c.step()) {
			c.rank += namesProperty
		}
		if c.rank > best.rank {
			best = c
		}
	}
	return best
}

// component finds the call that names the property, in the nearest of the page's components that has one.
func (l *locator) component(e *entry) (found candidate, holds func(step) bool) {
	for _, code := range e.components() {
		at, isServed := l.placeOf(code)
		call, named := callNaming(code, e.propertyKey())
		if !isServed || !named {
			continue
		}
		start, _ := at.file.Offset(at.line, at.column)
		at.line, at.column = at.file.Position(start + call)
		if s := l.stepAt(at); s.isOwn() {
			found = candidate{[]step{s}, 0, component, "no call was on the stack; this is where the element's component names the property"}
			return found, func(s step) bool { return s.file == at.file && s.offset >= start && s.offset < start+len(code) }
		}
	}
	return found, func(step) bool { return false }
}

// placeOf finds a function by its code.
func (l *locator) placeOf(code string) (filePosition, bool) {
	if _, known := l.functions[code]; !known {
		l.functions[code] = filePosition{}
		for _, file := range slices.Concat(l.files.All(served.Script), l.files.All(served.Document)) {
			if offset := strings.Index(file.Content, code); offset >= 0 {
				line, column := file.Position(offset)
				l.functions[code] = filePosition{file, line, column}
				break
			}
		}
	}
	return l.functions[code], l.functions[code].file != nil
}
