package gate

import (
	"fmt"

	"github.com/clonegate/clonegate/internal/landing"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
)

// landingOf returns where a side's first pass landed, unless another pass met an obstacle.
func landingOf(passes []*pass.Result) landing.Landing {
	for _, result := range passes {
		if result.Landing.Obstacle != "" {
			return result.Landing
		}
	}
	return passes[0].Landing
}

// judgeLandings rules out a PASS if a side never showed the page. Without the reference's, no difference is proven either.
func (l *ledger) judgeLandings(e evidence) {
	reference, other := landingOf(e.live), landingOf(e.replay)
	l.checkpoint = "the load"
	if reference.Obstacle != "" {
		l.missed(DOM, "the page asked for", reference.Obstacle.Explain(), 1)
		l.doubt = fmt.Sprintf("the %s side never showed the page", e.names.Live)
	} else if other.Obstacle != "" {
		l.missed(DOM, "the page asked for", fmt.Sprintf("on the %s, %s", e.names.Replay, other.Obstacle.Explain()), 1)
	}
}

func sideOf(name string, passes []*pass.Result) Side {
	arrived := landingOf(passes)
	side := Side{Name: name, URL: redact.URL(passes[0].Address), Obstacle: string(arrived.Obstacle)}
	if landed := redact.URL(arrived.URL); landed != side.URL {
		side.Landed = landed
	}
	return side
}
