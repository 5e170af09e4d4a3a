package observe

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/pass"
)

// MaxQuestions bounds the look-ups of one pass, each of which stops the page.
const MaxQuestions = 600

// Rules finds the CSS behind each animation and transition. The hooks stop the page in the debugger
// as one starts, because the class or the element may be gone by the next checkpoint.
type Rules struct {
	mu      sync.Mutex
	ctx     context.Context
	session *cdp.Session
	sheets  map[cdp.StyleSheetID]Sheet
	answers map[questionKey]Rule
	asked   int
}

// Sheet is a style sheet as the browser describes it. Lines and columns count from 0.
type Sheet struct {
	StyleSheetID, SourceURL string
	StartLine, StartColumn  int
	// IsInline is true for a style element in the markup.
	IsInline, IsConstructed, IsMutable, HasSourceURL bool
}

// Rule is an @keyframes rule, or the declaration that sets a transition.
type Rule struct {
	Sheet Sheet
	// InAttribute is true for a declaration in the element's style attribute.
	InAttribute bool
	// Placed is false if the browser has no position. Line and Column count from 0, from the sheet's own start.
	Placed       bool
	Line, Column int
	// Text is the keyframes' name, or the declaration as it was written.
	Text     string
	Selector string
	// Failure says why there is no answer.
	Failure string
}

type questionKey struct {
	Document string
	Number   int
}

// question is what askAboutRule in animations.js wants to know.
type question struct {
	questionKey
	Pseudo, Keyframes, Property string
}

// WatchRules has a pass with the hooks look rules up. It takes the spec's Prepare and Events.
func WatchRules(spec *pass.Spec) *Rules {
	r := &Rules{sheets: map[cdp.StyleSheetID]Sheet{}, answers: map[questionKey]Rule{}}
	spec.Prepare, spec.Events = r.prepare, r.hear
	return r
}

// Answer returns the rule behind a record of a document.
func (r *Rules) Answer(document string, record Record) (Rule, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rule, ok := r.answers[questionKey{document, record.Rule}]
	return rule, ok
}

func (r *Rules) prepare(ctx context.Context, session *cdp.Session) error {
	r.mu.Lock()
	r.ctx, r.session = ctx, session
	r.mu.Unlock()
	return session.StartDebugger().Err(ctx)
}

func (r *Rules) hear(event any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch event := event.(type) {
	case cdp.StyleSheetAdded:
		h := event.Header
		r.sheets[h.StyleSheetID] = Sheet{string(h.StyleSheetID), h.SourceURL, int(h.StartLine), int(h.StartColumn), h.IsInline, h.IsConstructed, h.IsMutable, h.HasSourceURL}
	case cdp.Paused:
		if len(event.CallFrames) == 0 || event.CallFrames[0].FunctionName != "askAboutRule" || r.asked == MaxQuestions {
			r.session.Resume()
			return
		}
		r.asked++
		go r.answer(event)
	}
}

func (r *Rules) answer(paused cdp.Paused) {
	defer r.session.Resume()
	var q question
	asked, err := r.session.Local(r.ctx, paused, "_question", true)
	if err != nil || json.Unmarshal(asked.Value, &q) != nil {
		return
	}
	var styles cdp.MatchedStyles
	element, err := r.session.Local(r.ctx, paused, "_element", false)
	if err == nil {
		styles, err = r.session.MatchedStyles(r.ctx, element.ObjectID, q.Pseudo)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	rule := Rule{Failure: "the browser names no rule for it"}
	if err != nil {
		rule.Failure = "the browser could not be asked for its rule: " + err.Error()
	} else if found, ok := findRule(styles, q); ok {
		rule = found
		rule.Sheet = r.sheets[cdp.StyleSheetID(rule.Sheet.StyleSheetID)]
	}
	r.answers[q.questionKey] = rule
}

func ruleAt(s *cdp.SourceRange, sheet cdp.StyleSheetID, text string) Rule {
	rule := Rule{Sheet: Sheet{StyleSheetID: string(sheet)}, Text: text}
	if s != nil {
		rule.Placed, rule.Line, rule.Column = true, int(s.StartLine), int(s.StartColumn)
	}
	return rule
}

func findRule(m cdp.MatchedStyles, q question) (Rule, bool) {
	if q.Keyframes == "" {
		return findTransition(m)
	}
	for _, keyframes := range slices.Backward(m.CSSKeyframesRules) {
		if keyframes.AnimationName.Text == q.Keyframes && len(keyframes.Keyframes) > 0 {
			return ruleAt(keyframes.AnimationName.Range, keyframes.Keyframes[0].StyleSheetID, q.Keyframes), true
		}
	}
	return Rule{}, false
}

// findTransition returns the winning declaration of what transitions, or else of how long it takes, since everything does by default.
func findTransition(m cdp.MatchedStyles) (best Rule, found bool) {
	bestRank := 0
	consider := func(s *cdp.Style, selector string, inAttribute bool) {
		// The browser lists the declarations as they were written, and then their longhands with no position.
		hasText := slices.ContainsFunc(s.CSSProperties, func(d *cdp.Declaration) bool { return d.Range != nil })
		for _, d := range s.CSSProperties {
			rank := map[string]int{"transition-duration": 1, "transition": 3, "transition-property": 3}[strings.TrimPrefix(strings.ToLower(d.Name), "-webkit-")]
			if rank == 0 || d.Disabled || !d.ParsedOk || hasText && d.Range == nil {
				continue
			}
			if d.Important {
				rank++
			}
			if rank >= bestRank {
				best, bestRank = ruleAt(d.Range, s.StyleSheetID, strings.TrimRight(d.Text, "; \n\r\t")), rank
				best.Selector, best.InAttribute = selector, inAttribute
			}
		}
	}
	for _, match := range m.MatchedCSSRules {
		if match.Rule.Origin == "regular" {
			consider(match.Rule.Style, match.Rule.SelectorList.Text, false)
		}
	}
	if m.InlineStyle != nil {
		consider(m.InlineStyle, "", true)
	}
	return best, bestRank > 0
}
