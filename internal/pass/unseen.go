package pass

import "github.com/clonegate/clonegate/internal/evidence"

// ReplacingUnseen returns a copy in which replace has been applied to all that is compared, but for what a visitor can read.
func (r *Result) ReplacingUnseen(replace func(string) string) *Result {
	c := r.clone()
	apply := func(texts ...*string) {
		for _, text := range texts {
			*text = replace(*text)
		}
	}
	apply(&c.Landing.URL)
	trees := evidence.NewUnseenReplacer(replace)
	for i := range c.Checkpoints {
		at := &c.Checkpoints[i]
		at.Root = trees.Tree(at.Root)
		apply(&at.URL)
		for k := range at.Facts {
			apply(&at.Facts[k].Target, &at.Facts[k].Property, &at.Facts[k].Value)
		}
		for k := range at.Errors {
			apply(&at.Errors[k])
		}
		for k := range at.Held {
			apply(&at.Held[k].URL)
			at.Held[k].Sent = evidence.ReplaceSent(at.Held[k].Sent, replace)
		}
	}
	for i := range c.Traffic {
		record := &c.Traffic[i]
		// A journey that has been cut short keeps the traffic of its later steps.
		if record.Step > len(c.Actions) {
			continue
		}
		apply(&record.URL)
		for k, sent := range record.Sent {
			record.Sent[k] = evidence.ReplaceSent(sent, replace)
		}
	}
	return c
}
