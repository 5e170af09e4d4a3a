package pass

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/variables"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/explore/search"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/traffic"
)

// counted is an address with a plain number, which a reset gives out again.
var counted = regexp.MustCompile(`/\d+(/|$)`)

// Visit lets a search take journeys, with no digests and no screenshots.
func Visit(ctx context.Context, spec Spec) search.Visit {
	// gone holds the kinds of address whose ids did not outlast a reset. Each visit would show new ones to try.
	var gone sync.Map
	return func(journey archive.Journey, use func(search.Session) error) error {
		kind := variables.Replace(journey.Start, func(t variables.Token) string { return t.Shape })
		if _, isGone := gone.Load(kind); isGone {
			return search.ErrDeadEnd
		}
		var failure error
		spec := spec.Planning(journey, func(ctx context.Context, p *Planner) error {
			if p.status == http.StatusNotFound && kind != journey.Start && spec.Setup.Resets() && !counted.MatchString(journey.Start) {
				gone.Store(kind, true)
			}
			s := &session{ctx: ctx, planner: p, setup: spec.Setup}
			if failure = s.look(archive.Action{}); failure == nil {
				failure = use(s)
			}
			return nil
		})
		spec.Unread, spec.Coverage = true, true
		// Only the app's own address must load. Any other may be a route that only its script knows.
		spec.Reference = journey.Start == ""
		_, err := Run(ctx, spec)
		if failure != nil && !drive.Stops(failure) && !errors.Is(failure, drive.ErrHung) {
			return failure
		}
		if (failure != nil || err != nil && !spec.Reference) && ctx.Err() == nil && !isFatal(err) {
			return search.ErrDeadEnd
		}
		return err
	}
}

// session is a search's hold on one page.
type session struct {
	ctx     context.Context
	planner *Planner
	setup   *Setup
	sight   search.Sight
	// hinted is how many files had been served when the hints were read.
	hinted int
	hints  source.Hints
}

func (s *session) Sight() search.Sight { return s.sight }

func (s *session) Describe(c explore.Candidate) (*archive.Control, error) {
	return s.planner.finder.Describe(s.ctx, c.Frame, c.ID)
}

// Take returns the step as it must be stored. One that turns out to be flagged is marked as declined, and has done nothing.
func (s *session) Take(step archive.Action) (archive.Action, error) {
	if err := s.planner.Take(s.ctx, step); err != nil {
		return step, err
	}
	return s.planner.last, s.look(step)
}

func (s *session) look(step archive.Action) error {
	p := s.planner
	glance, err := p.finder.Glance(s.ctx)
	if err != nil {
		return err
	}
	controls, err := p.finder.Controls(s.ctx)
	if err != nil {
		return err
	}
	window, err := p.finder.Scroller(s.ctx, "", 0)
	if err != nil {
		return err
	}
	if len(p.code.files) != s.hinted {
		s.hinted, s.hints = len(p.code.files), p.Hints()
	}
	checkpoint := p.run.Checkpoints[len(p.run.Checkpoints)-1]
	s.sight = search.Sight{
		Address: p.within(glance.URL), Controls: controls, Parts: glance.Parts, Looks: glance.Looks, Stored: glance.Stored, Window: window, Keys: s.hints.Keys, Reads: s.hints.Reads, Drawing: glance.Timers.Drawing,
		Vocabulary: explore.Vocabulary{Shown: glance.Words, Words: s.hints.Words, Numbers: s.hints.Numbers, Lengths: s.hints.Lengths}, Blocks: p.code.blocks, Bounds: p.code.bounds,
		Requests: p.Requests(), Performed: checkpoint.Outcome == evidence.Performed, Asked: asks(checkpoint), Wrote: s.sight.Wrote || p.wrote(), Unanswered: slices.ContainsFunc(p.exchanges, func(r traffic.Record) bool { return r.NotCovered && r.Resource != "image" }),
	}
	if step.Do == "" && p.status >= 400 {
		s.sight.Address = ""
	}
	if !glance.Timers.Drawing || glance.Timers.NextMs <= maxDrawingMs {
		s.sight.NextTimerMs = glance.Timers.NextMs
	}
	s.sight.Sizes, s.sight.Preferences = explore.ConditionsFor(slices.Concat(glance.Queries, s.hints.Queries), s.setup.Settings)
	_, s.sight.AskedByScript = explore.ConditionsFor(slices.Concat(glance.Asked, s.hints.Asked), s.setup.Settings)
	for _, held := range checkpoint.Held {
		s.sight.Sent = append(s.sight.Sent, held.Method+" "+local(p.code.origin, held.URL))
		s.sight.AwaitsAnswer = s.sight.AwaitsAnswer || held.Kind == explore.Request
	}
	for _, c := range controls {
		if address := p.within(c.Facts.Href); address != "" && explore.Refuse(explore.Click, "", c.Facts).IsPlainLink() && isPage(address) {
			s.sight.Links = append(s.sight.Links, address)
		}
	}
	return nil
}

// isPage is false for a file that a browser would save or only show, and for an address that holds a secret.
func isPage(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || redact.URL(address) != address {
		return false
	}
	return !slices.Contains(strings.Fields(".pdf .zip .gz .tar .dmg .exe .png .jpg .jpeg .gif .svg .webp .mp3 .mp4 .webm .csv .xml .json .txt .rss .atom .js .css"), strings.ToLower(path.Ext(parsed.Path)))
}
