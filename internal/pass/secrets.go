package pass

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
)

// learnGiven takes the secrets that the user gave, which the page may show without ever sending them.
func (spec Spec) learnGiven(secrets *redact.Secrets) {
	if spec.URL != nil {
		secrets.LearnURL(spec.URL.String())
	}
	if state := spec.givenState(); state != nil {
		state.Teach(secrets)
	}
}

// StoredState returns what a replay of a page needs of the storage state, with no credential in it, or nil.
func (s *Setup) StoredState(page *url.URL) json.RawMessage {
	if s.storage == nil {
		return nil
	}
	secrets := redact.NewSecrets(s.Rules.KeptCookies)
	s.storage.Teach(secrets)
	return s.storage.ForArchive([]*url.URL{page}, secrets, s.Rules)
}

// WithStandIns gives each step that types a secret the text that is stored, and that a replay types.
func WithStandIns(steps []archive.Action) ([]archive.Action, error) {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if step.Env == "" {
			continue
		}
		secrets := redact.NewSecrets(nil)
		value, err := secretReader(secrets)(step.Env)
		if err != nil {
			return nil, err
		}
		steps[i].Text = secrets.Replace(value)
		if steps[i].Text == value {
			steps[i].Text = redact.MaskPassword(value)
		}
	}
	return steps, nil
}

// secretReader returns what reads a step's secret from the environment, and tells secrets of it.
func secretReader(secrets *redact.Secrets) func(variable string) (string, error) {
	return func(variable string) (string, error) {
		value, err := settings.Secret(variable)
		if err != nil {
			return "", fatal{fmt.Errorf("a secret cannot be typed: %w", err)}
		}
		secrets.LearnPassword(value)
		return value, nil
	}
}

// learnObserved takes the secrets that scripts put into the page, and those that steps typed.
func (r *Result) learnObserved() {
	evidence.Walk(r.Checkpoints, func(n *evidence.Node) {
		r.Secrets.LearnElement(n.Bags[evidence.DOM].All)
		r.Secrets.LearnText(string(n.Bags[evidence.Text]))
	})
	for _, checkpoint := range r.Checkpoints {
		for _, text := range slices.Concat(checkpoint.Errors, checkpoint.Dialogs) {
			r.Secrets.LearnText(text)
		}
	}
	for _, held := range r.Held {
		r.Secrets.LearnURL(held.URL)
	}
	r.Actions = slices.Clone(r.Actions)
	for i, action := range r.Actions {
		if r.typesSecret(action) {
			r.Secrets.LearnPassword(action.Text)
			r.Actions[i].Text, r.Actions[i].Masked = redact.MaskPassword(action.Text), true
		}
	}
}

// typesSecret goes by the step's selector, and by whether a password field grew by what was typed.
func (r *Result) typesSecret(action archive.Action) bool {
	if action.Do != explore.Type && action.Do != explore.Fill || action.Env != "" || !action.Scripted || action.On == nil {
		return false
	}
	if redact.NamesCredential(action.On.Selector) {
		return true
	}
	if action.N >= len(r.Checkpoints) {
		return false
	}
	hidden := func(at int) (values []string) {
		evidence.Walk(r.Checkpoints[at:at+1], func(n *evidence.Node) {
			if value := n.Bags[evidence.DOM].Get(":value"); strings.HasPrefix(value, "•") {
				values = append(values, value)
			}
		})
		return values
	}
	typed, after := strings.Repeat("•", len(utf16.Encode([]rune(action.Text)))), hidden(action.N)
	return !slices.Equal(hidden(action.N-1), after) && slices.ContainsFunc(after, func(value string) bool { return strings.HasSuffix(value, typed) })
}

// WithoutSecrets returns copies of results, in all of which each secret that any of them met has its stand-in.
// Screenshots stay as they are, and Node.ShowsSecret says where they hold one.
func WithoutSecrets(rules redact.Rules, results ...*Result) (copies []*Result, secrets *redact.Secrets) {
	secrets = redact.NewSecrets(nil)
	for _, result := range results {
		secrets.Add(result.Secrets)
	}
	for _, result := range results {
		hidden := result.clone()
		hidden.Secrets = secrets
		if !secrets.Empty() {
			hidden.replace(secrets, rules)
		}
		hidden.hideSent(secrets, rules)
		copies = append(copies, hidden)
	}
	return copies, secrets
}

// clone copies all that is changed in place when secrets are hidden.
func (r *Result) clone() *Result {
	c := *r
	c.Checkpoints, c.Traffic, c.Handlers, c.Refusals = slices.Clone(r.Checkpoints), slices.Clone(r.Traffic), slices.Clone(r.Handlers), slices.Clone(r.Refusals)
	for i := range c.Checkpoints {
		at := &c.Checkpoints[i]
		at.Errors, at.Dialogs, at.Held, at.Facts = slices.Clone(at.Errors), slices.Clone(at.Dialogs), slices.Clone(at.Held), slices.Clone(at.Facts)
	}
	for i := range c.Traffic {
		record := &c.Traffic[i]
		record.Sent = slices.Clone(record.Sent)
		if record.Miss != nil {
			record.Miss = new(*record.Miss)
		}
	}
	return &c
}

// hideSent goes by names too, so it has work even if no secret is known.
func (r *Result) hideSent(secrets *redact.Secrets, rules redact.Rules) {
	for _, checkpoint := range r.Checkpoints {
		for i, held := range checkpoint.Held {
			checkpoint.Held[i].Sent = evidence.WithoutSecrets(held.Sent, secrets, rules)
		}
	}
	for _, record := range r.Traffic {
		for i, sent := range record.Sent {
			record.Sent[i] = evidence.WithoutSecrets(sent, secrets, rules)
		}
	}
}

func (r *Result) replace(secrets *redact.Secrets, rules redact.Rules) {
	replace := func(texts ...*string) {
		for _, text := range texts {
			*text = secrets.Replace(*text)
		}
	}
	replace(&r.Address, &r.DocumentURL, &r.Landing.URL)
	trees := evidence.NewReplacer(secrets.Replace)
	for i := range r.Checkpoints {
		c := &r.Checkpoints[i]
		c.Root, c.Facts = trees.Tree(c.Root), withoutSecrets(c.Facts, secrets)
		replace(&c.Name, &c.URL, &c.Unread, &c.Outcome)
		for k := range c.Errors {
			replace(&c.Errors[k])
		}
		for k := range c.Dialogs {
			replace(&c.Dialogs[k])
		}
		for k := range c.Held {
			replace(&c.Held[k].URL)
		}
	}
	for i := range r.Traffic {
		record := &r.Traffic[i]
		record.Entry = record.Without(secrets, rules)
		if record.Miss != nil {
			replace(&record.Miss.URL, &record.Miss.Nearest)
		}
	}
	for i := range r.Handlers {
		replace(&r.Handlers[i].Target)
	}
	for i := range r.Refusals {
		replace(&r.Refusals[i].Control, &r.Refusals[i].Evidence)
	}
}
