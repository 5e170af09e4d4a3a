package pass

import (
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/facts"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/traffic"
)

// completeFacts adds those that only the traffic shows, and learns the secrets among all of them.
func (r *Result) completeFacts() {
	var responses []facts.Response
	for _, record := range r.Traffic {
		if !traffic.FetchedByUs(record.Resource) && !record.Repeat {
			responses = append(responses, facts.Response{Entry: record.Entry, Checkpoint: record.Step})
		}
	}
	facts.AddResponses(r.Checkpoints, responses, r.Address, r.DocumentURL)
	seen := map[evidence.Fact]bool{}
	for _, checkpoint := range r.Checkpoints {
		for _, fact := range checkpoint.Facts {
			if !seen[fact] && fact.Kind != facts.Header && fact.Property != "attributes" && fact.Property != "set by the server" {
				seen[fact] = true
				learnFact(r.Secrets, fact)
			}
		}
	}
}

// learnFact goes by the name and not the look, because the ids in an app's own data look random too.
func learnFact(secrets *redact.Secrets, fact evidence.Fact) {
	secrets.LearnElement(evidence.Pack("name", strings.TrimSpace(fact.Target+" "+fact.Property), "value", fact.Value).All)
}

// withoutSecrets returns a copy, since checkpoints share their facts.
func withoutSecrets(all []evidence.Fact, secrets *redact.Secrets) []evidence.Fact {
	all = slices.Clone(all)
	for i, fact := range all {
		all[i].Target, all[i].Property, all[i].Value = secrets.Replace(fact.Target), secrets.Replace(fact.Property), secrets.Replace(fact.Value)
	}
	return all
}
