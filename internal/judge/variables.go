package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/variables"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
)

// Variables says which of a journey's tokens and ids its server makes up.
type Variables = variables.Known

// Variables returns what the reference's passes showed, so that single passes of the journey can be compared later.
func (r *Report) Variables() Variables { return r.variables }

// VariablesOf learns them from live passes of one journey on one side.
func VariablesOf(setup *pass.Setup, passes []*pass.Result) Variables {
	hidden, _ := pass.WithoutSecrets(setup.Rules, passes...)
	known, _ := learnVariables(hidden)
	return known
}

// learnVariables needs two live passes. Replays of one recording all have the same tokens.
func learnVariables(passes []*pass.Result) (known Variables, learnt bool) {
	if len(passes) < 2 || passes[0].Replayed {
		return known, false
	}
	var runs []map[variables.Token]bool
	for _, result := range passes {
		tokens := map[variables.Token]bool{}
		result.ReplacingUnseen(replacing(func(t variables.Token) string {
			tokens[t] = true
			return ""
		}))
		runs = append(runs, tokens)
	}
	return variables.Compare(runs...), true
}

func replacing(name func(variables.Token) string) func(string) string {
	return func(text string) string { return variables.Replace(text, name) }
}

// madeUpBy returns the test for each side's made-up tokens, or nil if there are none.
func (found *Evidence) madeUpBy(reference, copies []*pass.Result) *Both[func(variables.Token) bool] {
	if known, learnt := learnVariables(reference); learnt {
		found.Variables = known
	}
	known := found.Variables
	if known.IsZero() && !reference[0].Replayed {
		return nil
	}
	tests := &Both[func(variables.Token) bool]{known.MadeUp, known.MadeUp}
	switch own, learnt := learnVariables(copies); {
	case known.IsZero() && own.IsZero():
		return nil
	case known.IsZero():
		// An archive cannot show which of its ids were made up, but a credential is not meant to recur.
		tests.Live = func(t variables.Token) bool { return own.MadeUp(t) && redact.IsStandIn(t.Text) }
		tests.Replay = tests.Live
	case learnt:
		// A value that the reference makes up and the copy repeats is a difference.
		tests.Replay = func(t variables.Token) bool { return own.MadeUp(t) && slices.Contains(known.Shapes, t.Shape) }
	}
	return tests
}

var namesFormToken = regexp.MustCompile(`(?i)[cx]srf|(authenticity|verification|\b)_?token|nonce|sesskey`)

// formTokens returns the tokens that guard forms. They last as long as a storage state's session, so its passes do not show that they are made up.
func formTokens(passes []*pass.Result) map[variables.Token]bool {
	tokens := map[variables.Token]bool{}
	note := replacing(func(t variables.Token) string {
		if redact.IsStandIn(t.Text) {
			tokens[t] = true
		}
		return ""
	})
	for _, result := range passes {
		evidence.Walk(result.Checkpoints, func(n *evidence.Node) {
			if attributes := string(n.Bags[evidence.DOM]); namesFormToken.MatchString(attributes) {
				note(attributes)
			}
		})
	}
	return tokens
}

// nameVariables puts a name in place of each made-up value. passes has the reference's, then the copy's, then any controls.
func (found *Evidence) nameVariables(passes []*pass.Result, o *Options) {
	live, sides := len(found.Live), len(found.Live)+len(found.Replay)
	tests := found.madeUpBy(passes[:live], passes[live:sides])
	var ofSession map[variables.Token]bool
	if found.Setup.StorageState+found.Setup.AgainstStorageState != "" {
		ofSession = formTokens([]*pass.Result{passes[0], passes[live]})
	}
	if tests == nil && len(ofSession) == 0 {
		return
	}
	e := comparison{live: slices.Clone(passes[:1]), rules: found.Setup.Rules}
	for i, result := range passes {
		name := replacing(variables.Names(func(t variables.Token) bool {
			if ofSession[t] || tests == nil {
				return ofSession[t]
			}
			if i >= live && i < sides {
				return tests.Replay(t)
			}
			return tests.Live(t)
		}))
		// Only what is compared decides the numbers, or a token in an attribute that one side alone has would shift them.
		e.eachCompared(result, o.Compare, func(text string) { name(text) })
		passes[i] = result.ReplacingUnseen(name)
	}
}

// eachCompared goes through the texts of a pass in an order that does not depend on its tokens.
func (e comparison) eachCompared(result *pass.Result, mode Comparison, visit func(string)) {
	viewer, site, seen := newViewer(mode, nil), e.siteOf(result), map[*evidence.Node]bool{}
	var walk func(*evidence.Node)
	walk = func(n *evidence.Node) {
		if !seen[n] {
			seen[n] = true
			visit(string(n.Bags[evidence.DOM]))
			for _, child := range n.Children {
				walk(child)
			}
		}
	}
	blank := replacing(func(t variables.Token) string { return t.Shape })
	for step, checkpoint := range result.Checkpoints {
		visit(checkpoint.URL)
		if checkpoint.Root != nil {
			walk(viewer.Of(checkpoint.Root, site))
		}
		var events [][2]string
		for _, text := range eventsAt(result, step, mode) {
			events = append(events, [2]string{blank(text), text})
		}
		slices.SortStableFunc(events, func(a, b [2]string) int { return strings.Compare(a[0], b[0]) })
		for _, event := range events {
			visit(event[1])
		}
	}
}

func eventsAt(result *pass.Result, step int, mode Comparison) (texts []string) {
	checkpoint := result.Checkpoints[step]
	for _, fact := range checkpoint.Facts {
		if fact.Shown || mode != Visible {
			texts = append(texts, strings.Join([]string{fact.Kind, fact.Target, fact.Property, fact.Value}, " "))
		}
	}
	if mode == Visible {
		return texts
	}
	request := func(address string, all ...archive.Sent) {
		parts := []string{result.Local(address)}
		for _, sent := range all {
			for _, field := range sent.Fields {
				parts = append(parts, field.Path, field.Value)
			}
		}
		texts = append(texts, strings.Join(parts, " "))
	}
	for _, held := range checkpoint.Held {
		request(held.URL, held.Sent)
	}
	for _, record := range result.Traffic {
		if record.Step == step && !isAsset(record) && slices.Contains([]string{"document", "fetch", "xhr", "ping", "eventsource", "websocket", "image"}, record.Resource) {
			request(record.URL, record.Sent...)
		}
	}
	return append(texts, checkpoint.Errors...)
}
