package archive

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/redact"
)

// Inspection says whether an archive is intact and what it lacks.
// If a JSON file fails its hash, only Archive, Complete, Integrity and Version are filled in.
type Inspection struct {
	Archive string `json:"archive"`
	// Complete means that the archive is intact, its capture ran to the end, and no response lacks its body.
	Complete  bool      `json:"complete"`
	Integrity Integrity `json:"integrity"`
	Version   int       `json:"version"`

	URL               string       `json:"url,omitempty"`
	Termination       Termination  `json:"termination,omitzero"`
	Environment       Environment  `json:"environment,omitzero"`
	Capabilities      Capabilities `json:"capabilities,omitzero"`
	VolatileQueryKeys []string     `json:"volatileQueryKeys,omitzero"`
	KeptCookies       []string     `json:"keptCookies,omitzero"`
	Counts            Counts       `json:"counts,omitzero"`
	Gaps              []Gap        `json:"gaps,omitzero"`
}

// Counts is the size of an archive.
type Counts struct {
	Pages    int `json:"pages"`
	Entries  int `json:"entries"`
	Answered int `json:"answered"`
	Origins  int `json:"origins"`
	// Bodies and BodyBytes count a body once, however many entries share it.
	Bodies    int   `json:"bodies"`
	BodyBytes int64 `json:"bodyBytes"`
	Targets   int   `json:"targets"`
	Actions   int   `json:"actions"`
	Refusals  int   `json:"refusals"`
	Dialogs   int   `json:"dialogs"`
}

// Gap is something that an archive does not hold, or does not know.
type Gap struct {
	// Kind is the Outcome of an entry, or one of the Gap constants.
	Kind string `json:"kind"`
	// Subject is "METHOD URL" for an entry, and else the name of the budget, capability or cookie.
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
}

// The kinds of Gap that are not the Outcome of an entry.
const (
	GapBudget       = "budget"         // the capture was stopped early
	GapCrawl        = "crawl"          // links that a crawl did not get to
	GapPage         = "page"           // a page of a crawl that failed or was cut short
	GapHeld         = "held"           // a request that was kept from leaving the machine
	GapCookie       = "blanked-cookie" // a cookie that scripts can read, and whose value is gone
	GapUndetermined = "undetermined"   // a capability that could not be checked
	GapDropped      = "dropped"        // transcript rows beyond its bound
)

// ExitCode is 0 for a complete archive, 1 when its hashes fail, and 2 when it is intact but incomplete.
func (i *Inspection) ExitCode() int {
	switch {
	case !i.Integrity.OK:
		return 1
	case !i.Complete:
		return 2
	}
	return 0
}

// Inspect checks every hash of the archive in dir and lists its gaps. Altered, missing and extra files
// are findings. An error means that dir is not an archive, is unsafe to read, or has a newer format.
func Inspect(dir string) (*Inspection, error) {
	if isCrawl(dir) {
		return inspectCrawl(dir)
	}
	inspection, _, err := inspect(dir)
	return inspection, err
}

// inspect also returns the archive, unless one of its JSON files is damaged.
func inspect(dir string) (*Inspection, *Archive, error) {
	s, integrity, documents, err := load(dir)
	if err != nil {
		return nil, nil, err
	}
	inspection := &Inspection{Archive: dir, Integrity: integrity, Version: s.Version}
	if slices.ContainsFunc(s.Files, func(file sealedFile) bool { return !file.isBody() && documents[file.Path] == nil }) {
		return inspection, nil, nil
	}
	a, err := decode(s, documents)
	if err != nil {
		return nil, nil, unreadable(dir, err)
	}
	inspection.Complete = integrity.OK && a.complete()
	inspection.URL, inspection.Termination = a.URL, a.Termination
	inspection.Environment, inspection.Capabilities = a.Environment, a.Capabilities
	inspection.VolatileQueryKeys, inspection.KeptCookies = a.Normalization.VolatileQueryKeys, a.Normalization.KeptCookies
	inspection.Counts, inspection.Gaps = a.counts(), a.gaps()
	return inspection, a, nil
}

func (a *Archive) complete() bool {
	return a.Termination.Outcome == Complete && !slices.ContainsFunc(a.Entries, func(e Entry) bool { return e.Outcome == Bodyless })
}

func (a *Archive) counts() Counts {
	counted := newCounter()
	counted.add(a)
	counted.Pages = max(len(a.Pages), 1)
	return counted.Counts
}

// counter adds up archives that may share origins and bodies.
type counter struct {
	Counts
	origins map[string]bool
	bodies  map[Body]bool
}

func newCounter() *counter { return &counter{origins: map[string]bool{}, bodies: map[Body]bool{}} }

func (c *counter) add(a *Archive) {
	c.Entries += len(a.Entries)
	c.Targets += len(a.Targets)
	c.Actions += len(a.Transcript.Actions)
	c.Refusals += len(a.Transcript.Refusals)
	c.Dialogs += len(a.Transcript.Dialogs)
	for _, entry := range a.Entries {
		if entry.Outcome == Answered {
			c.Answered++
		}
		if parts := strings.SplitN(redact.Rules{}.Key("", entry.URL), "/", 4); len(parts) == 4 && parts[1] == "" {
			c.origins[strings.Replace(parts[0], "ws", "http", 1)+parts[2]] = true
		}
		if entry.Body != (Body{}) && !c.bodies[entry.Body] {
			c.bodies[entry.Body] = true
			c.BodyBytes += entry.Body.Size
		}
	}
	c.Origins, c.Bodies = len(c.origins), len(c.bodies)
}

// gaps lists the gravest kinds first.
func (a *Archive) gaps() []Gap {
	gaps := slices.Concat(a.budgetGap(), a.entryGaps(), a.cookieGaps())
	for _, held := range a.Transcript.Held {
		gaps = append(gaps, Gap{GapHeld, strings.TrimSpace(held.Method + " " + held.URL), fmt.Sprintf("caused by action %d", held.Action)})
	}
	for _, capability := range []struct {
		name    string
		finding Finding
	}{
		{"serviceWorker", a.Capabilities.ServiceWorker},
		{"webSocket", a.Capabilities.WebSocket},
		{"closedShadowRoot", a.Capabilities.ClosedShadowRoot},
		{"declaredSourceMap", a.Capabilities.DeclaredSourceMap},
	} {
		if capability.finding != Present && capability.finding != Absent {
			gaps = append(gaps, Gap{Kind: GapUndetermined, Subject: capability.name})
		}
	}
	for _, request := range a.Transcript.NotCovered {
		gaps = append(gaps, Gap{GapHeld, request, "asked for under a seal, with no stored response"})
	}
	if dropped := a.Transcript.Dropped; dropped > 0 {
		gaps = append(gaps, Gap{GapDropped, "transcript.json", fmt.Sprintf("%d more refusals, held requests or dialogs", dropped)})
	}
	return append([]Gap{}, gaps...)
}

func (a *Archive) budgetGap() []Gap {
	name, stopped := strings.CutPrefix(a.Termination.Reason, "budget-")
	if !stopped {
		return nil
	}
	gap := Gap{Kind: GapBudget, Subject: name}
	limit, spent := a.Termination.Budgets, a.Termination.Spent
	used := func(spent, limit int64, unit string) string { return fmt.Sprintf("%d of %d %s", spent, limit, unit) }
	switch {
	case strings.HasPrefix(name, "wall"):
		gap.Detail = used(spent.WallMs, limit.WallMs, "ms")
	case name == "bytes":
		gap.Detail = used(spent.Bytes, limit.Bytes, "bytes")
	case name == "nodes":
		gap.Detail = used(spent.Nodes, limit.Nodes, "nodes")
	case name == "height":
		gap.Detail = used(spent.Height, limit.Height, "px")
	case name == "events":
		gap.Detail = used(spent.Events, limit.Events, "events")
	}
	return []Gap{gap}
}

// entryGaps also lists a request that termination.json knows and that never became an entry.
func (a *Archive) entryGaps() []Gap {
	var gaps []Gap
	listed := map[string]bool{}
	for _, entry := range a.Entries {
		if entry.Outcome != Answered {
			listed[entry.request()] = true
		}
	}
	terminated := map[Outcome][]string{Unanswered: a.Termination.Unanswered, Failed: a.Termination.Failed}
	for _, outcome := range []Outcome{Unanswered, Bodyless, Failed, Cut, LeftOpen} {
		for _, entry := range a.Entries {
			if entry.Outcome == outcome {
				gaps = append(gaps, Gap{string(outcome), entry.request(), entry.Error})
			}
		}
		for _, request := range terminated[outcome] {
			if !listed[request] {
				gaps = append(gaps, Gap{Kind: string(outcome), Subject: request})
			}
		}
	}
	return gaps
}

func (e Entry) request() string { return e.Method + " " + e.URL }

func (a *Archive) cookieGaps() []Gap {
	var gaps []Gap
	listed := map[string]bool{}
	for _, entry := range a.Entries {
		for _, header := range entry.Headers {
			if !strings.EqualFold(header.Name, "Set-Cookie") {
				continue
			}
			cookie, err := http.ParseSetCookie(header.Value)
			if err == nil && cookie.Value == redact.Placeholder && !cookie.HttpOnly && cookie.MaxAge >= 0 && !listed[cookie.Name] {
				listed[cookie.Name] = true
				gaps = append(gaps, Gap{Kind: GapCookie, Subject: cookie.Name})
			}
		}
	}
	return gaps
}
