package observe

import (
	"context"
	"encoding/json"
	"errors"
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
	sheets  map[string]Sheet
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
	r := &Rules{sheets: map[string]Sheet{}, answers: map[questionKey]Rule{}}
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
	return errors.Join(session.Call(ctx, "DOM.enable", nil, nil), session.Call(ctx, "CSS.enable", nil, nil),
		session.Call(ctx, "Debugger.enable", cdp.Params{"maxScriptsCacheSize": 0}, nil))
}

func (r *Rules) hear(method string, params json.RawMessage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch method {
	case "CSS.styleSheetAdded":
		var event struct{ Header Sheet }
		_ = json.Unmarshal(params, &event)
		r.sheets[event.Header.StyleSheetID] = event.Header
	case "Debugger.paused":
		var event struct {
			CallFrames []struct{ CallFrameID, FunctionName string }
		}
		_ = json.Unmarshal(params, &event)
		if len(event.CallFrames) == 0 || event.CallFrames[0].FunctionName != "askAboutRule" || r.asked == MaxQuestions {
			r.session.Post("Debugger.resume", nil)
			return
		}
		r.asked++
		go r.answer(event.CallFrames[0].CallFrameID)
	}
}

func (r *Rules) answer(frame string) {
	defer r.session.Post("Debugger.resume", nil)
	var asked struct{ Result struct{ Value question } }
	element := r.session.Post("Debugger.evaluateOnCallFrame", cdp.Params{"callFrameId": frame, "expression": "_element"})
	if r.session.Call(r.ctx, "Debugger.evaluateOnCallFrame", cdp.Params{"callFrameId": frame, "expression": "_question", "returnByValue": true}, &asked) != nil {
		return
	}
	q := asked.Result.Value
	styles, err := r.matchedStyles(element, q.Pseudo)
	r.mu.Lock()
	defer r.mu.Unlock()
	rule := Rule{Failure: "the browser names no rule for it"}
	if err != nil {
		rule.Failure = "the browser could not be asked for its rule: " + err.Error()
	} else if found, ok := styles.find(q); ok {
		rule = found
		rule.Sheet = r.sheets[rule.Sheet.StyleSheetID]
	}
	r.answers[q.questionKey] = rule
}

func (r *Rules) matchedStyles(element *cdp.Reply, pseudo string) (styles matchedStyles, err error) {
	var object struct{ Result struct{ ObjectID string } }
	if err := element.Wait(r.ctx, &object); err != nil {
		return styles, err
	}
	// Asking for the document again also ends the events about nodes that earlier questions named.
	r.session.Post("DOM.getDocument", cdp.Params{"depth": 0})
	var described struct {
		Node struct {
			BackendNodeID  int
			PseudoElements []struct {
				BackendNodeID int
				PseudoType    string
			}
		}
	}
	if err := r.session.Call(r.ctx, "DOM.describeNode", cdp.Params{"objectId": object.Result.ObjectID}, &described); err != nil {
		return styles, err
	}
	node := described.Node.BackendNodeID
	for _, child := range described.Node.PseudoElements {
		if "::"+child.PseudoType == pseudo {
			node = child.BackendNodeID
		}
	}
	var pushed struct{ NodeIDs [1]int }
	if err := r.session.Call(r.ctx, "DOM.pushNodesByBackendIdsToFrontend", cdp.Params{"backendNodeIds": []int{node}}, &pushed); err != nil {
		return styles, err
	}
	err = r.session.Call(r.ctx, "CSS.getMatchedStylesForNode", cdp.Params{"nodeId": pushed.NodeIDs[0]}, &styles)
	return styles, err
}

// matchedStyles is the answer to CSS.getMatchedStylesForNode. Rules come in the cascade's order, weakest first.
type matchedStyles struct {
	InlineStyle     style
	MatchedCSSRules []struct {
		Rule struct {
			Origin       string
			SelectorList struct{ Text string }
			Style        style
		}
	}
	CSSKeyframesRules []struct {
		AnimationName struct {
			Text  string
			Range *span
		}
		Keyframes []struct{ StyleSheetID string }
	}
}

type style struct {
	StyleSheetID  string
	CSSProperties []declaration
}

type declaration struct {
	Name, Value, Text   string
	Important, Disabled bool
	ParsedOk            *bool
	Range               *span
}

type span struct{ StartLine, StartColumn int }

func (s *span) rule(sheet, text string) Rule {
	rule := Rule{Sheet: Sheet{StyleSheetID: sheet}, Text: text}
	if s != nil {
		rule.Placed, rule.Line, rule.Column = true, s.StartLine, s.StartColumn
	}
	return rule
}

func (m matchedStyles) find(q question) (Rule, bool) {
	if q.Keyframes == "" {
		return m.findTransition()
	}
	for _, keyframes := range slices.Backward(m.CSSKeyframesRules) {
		if keyframes.AnimationName.Text == q.Keyframes && len(keyframes.Keyframes) > 0 {
			return keyframes.AnimationName.Range.rule(keyframes.Keyframes[0].StyleSheetID, q.Keyframes), true
		}
	}
	return Rule{}, false
}

// findTransition returns the winning declaration of what transitions, or else of how long it takes, since everything does by default.
func (m matchedStyles) findTransition() (best Rule, found bool) {
	bestRank := 0
	consider := func(s style, selector string, inAttribute bool) {
		// The browser lists the declarations as they were written, and then their longhands with no position.
		hasText := slices.ContainsFunc(s.CSSProperties, func(d declaration) bool { return d.Range != nil })
		for _, d := range s.CSSProperties {
			rank := map[string]int{"transition-duration": 1, "transition": 3, "transition-property": 3}[strings.TrimPrefix(strings.ToLower(d.Name), "-webkit-")]
			if rank == 0 || d.Disabled || d.ParsedOk != nil && !*d.ParsedOk || hasText && d.Range == nil {
				continue
			}
			if d.Important {
				rank++
			}
			if rank >= bestRank {
				best, bestRank = d.Range.rule(s.StyleSheetID, strings.TrimRight(d.Text, "; \n\r\t")), rank
				best.Selector, best.InAttribute = selector, inAttribute
			}
		}
	}
	for _, match := range m.MatchedCSSRules {
		if match.Rule.Origin == "regular" {
			consider(match.Rule.Style, match.Rule.SelectorList.Text, false)
		}
	}
	consider(m.InlineStyle, "", true)
	return best, bestRank > 0
}
