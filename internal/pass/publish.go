package pass

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/traffic"
)

// Entries returns the pass's traffic as an archive holds it.
func (r *Result) Entries() []archive.Entry {
	var entries []archive.Entry
	for _, record := range r.Traffic {
		if !record.Repeat {
			entries = append(entries, record.Entry)
		}
	}
	return entries
}

// Misses returns each request that the archive could not answer, once.
func (r *Result) Misses() []archive.Miss {
	misses, seen := []archive.Miss{}, map[string]bool{}
	for _, record := range r.Traffic {
		if miss := record.Miss; miss != nil && !seen[miss.Method+miss.URL] {
			seen[miss.Method+miss.URL] = true
			misses = append(misses, *miss)
		}
	}
	return misses
}

// NotCovered returns, as "METHOD URL", each read under a seal that no stored response answered.
func (r *Result) NotCovered() (requests []string) {
	for _, record := range r.Traffic {
		if record.NotCovered {
			requests = append(requests, record.Method+" "+redact.URL(record.URL))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(requests)))
}

// Publish seals what a recording pass left in store, with the passes of the further journeys.
func (r *Result) Publish(store *archive.Writer, setup *Setup, further ...*Result) (*archive.Archive, error) {
	secrets := redact.NewSecrets(nil)
	for _, result := range append([]*Result{r}, further...) {
		if errors.Is(result.Stopped, drive.ErrCrashed) {
			return nil, fmt.Errorf("%w, so nothing was kept; %s", result.Stopped, crashAdvice)
		}
		secrets.Add(result.Secrets)
	}
	records := archive.Records{
		URL: r.Address,
		Environment: archive.Environment{
			Requested: setup.Requested, Observed: r.settings, Replay: r.Used, Browser: r.Browser, Clock: "virtual",
			OnlyHosts: setup.OnlyHosts, BlockHosts: setup.BlockHosts, LoggedIn: setup.StorageState+setup.User != "", User: setup.User,
		},
		Capabilities:  r.capabilities(),
		Normalization: archive.Normalization{VolatileQueryKeys: setup.Rules.VolatileQueryKeys, VolatileBodyFields: setup.Rules.VolatileBodyFields, KeptCookies: setup.Rules.KeptCookies, Salt: setup.Rules.Salt},
		Targets:       r.Targets,
		Transcript: archive.Transcript{
			Driven: true, Interact: setup.Intent.Interact, Actions: r.Actions, Refusals: r.Refusals, Held: r.Held, Dialogs: r.Dialogs,
			AllowedRequests: setup.AllowRequests, Disposable: setup.Disposable, NotCovered: r.NotCovered(), Reach: r.Reach, Dropped: r.Dropped,
		},
		Termination: r.Termination(setup.Budgets),
		Checkpoints: archive.Checkpoints{DocumentURL: r.DocumentURL},
	}
	if setup.storage != nil {
		records.Environment.StorageState = setup.storage.ForArchive(r.asked(), r.Secrets, setup.Rules)
	}
	if setup.RealClock {
		records.Environment.Clock = "real"
	}
	for _, checkpoint := range r.Checkpoints {
		records.Checkpoints.Moments = append(records.Checkpoints.Moments, checkpoint.Checkpoint)
	}
	records.Checkpoints.DocumentSHA256 = r.document(setup.Rules).Body.SHA256
	entries, transcript := r.Entries(), &records.Transcript
	transcript.Toured = true
	for i, result := range further {
		entries = append(entries, newEntries(entries, result.Entries(), i+1, setup.Rules)...)
		transcript.Journeys = append(transcript.Journeys, archive.Journey{Name: result.Name, Variant: result.Variant, Conditions: result.Conditions, Steps: result.Actions})
		transcript.Reach.Controls, transcript.Reach.Operated = max(transcript.Reach.Controls, result.Reach.Controls), max(transcript.Reach.Operated, result.Reach.Operated)
		if result.Stopped != nil && r.Stopped == nil {
			records.Termination = result.Termination(setup.Budgets)
		}
	}
	store.Know(secrets)
	return store.Publish(records, entries)
}

// newEntries numbers a further journey's entries, and leaves out those for an address that has given the same answer each time.
func newEntries(known, more []archive.Entry, journey int, rules redact.Rules) (fresh []archive.Entry) {
	answers, isKnown := map[string]map[string]bool{}, map[string]bool{}
	for i, entry := range slices.Concat(known, more) {
		key := rules.Key(entry.Method, entry.URL)
		if answers[key] == nil {
			answers[key], isKnown[key] = map[string]bool{}, i < len(known)
		}
		answers[key][fmt.Sprint(entry.RequestDigest, entry.Outcome, entry.Status, entry.Body, entry.Messages)] = true
	}
	for _, entry := range more {
		if key := rules.Key(entry.Method, entry.URL); !isKnown[key] || len(answers[key]) > 1 {
			entry.Journey = journey
			fresh = append(fresh, entry)
		}
	}
	return fresh
}

// capabilities says what the page was seen to use. A drive that ended early cannot say that something is absent.
func (r *Result) capabilities() archive.Capabilities {
	finding := func(seen bool) archive.Finding {
		switch {
		case seen:
			return archive.Present
		case r.Stopped != nil:
			return archive.Undetermined
		}
		return archive.Absent
	}
	return archive.Capabilities{
		ServiceWorker:     finding(slices.ContainsFunc(r.Targets, func(t archive.Target) bool { return t.Kind == "service-worker" })),
		WebSocket:         finding(slices.ContainsFunc(r.Traffic, func(t traffic.Record) bool { return t.Resource == "websocket" })),
		ClosedShadowRoot:  finding(r.ClosedShadowRoot),
		DeclaredSourceMap: finding(r.DeclaresMap),
	}
}

// Termination says how the pass ended.
func (r *Result) Termination(budgets archive.Budgets) archive.Termination {
	t := archive.Termination{Outcome: archive.Complete, Reason: "quiet", Budgets: budgets, Spent: r.Spent}
	for _, record := range r.Traffic {
		switch request := record.Method + " " + record.URL; {
		case traffic.FetchedByUs(record.Resource), record.NotCovered:
		case record.OurFault != "":
			t.Failed, t.Lost = append(t.Failed, request), append(t.Lost, request)
		case record.Outcome == archive.Failed || record.Outcome == archive.Cut:
			t.Failed = append(t.Failed, request)
		case record.Outcome == archive.Unanswered || stalled(record):
			t.Unanswered = append(t.Unanswered, request)
			t.Outcome, t.Reason = archive.Incomplete, "unanswered-requests"
		}
	}
	if len(t.Lost) > 0 {
		t.Outcome, t.Reason = archive.Incomplete, "lost-requests"
	}
	if budget := (*drive.BudgetError)(nil); errors.As(r.Stopped, &budget) {
		t.Outcome, t.Reason = archive.Incomplete, "budget-"+budget.Budget
	} else if r.Landing.Obstacle != "" {
		t.Outcome, t.Reason = archive.Incomplete, string(r.Landing.Obstacle)
	}
	return t
}

// LoggedInWarning goes with every archive that was captured from a storage state.
const LoggedInWarning = "this page was signed in: the archive holds no credentials, but it does hold what the page showed of its user, so check it before you share it"
