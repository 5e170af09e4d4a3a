package judge

import (
	"cmp"
	"fmt"
	"net/url"

	"github.com/clonegate/clonegate/internal/evidence/landing"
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
func (l *ledger) judgeLandings(e comparison) {
	reference, other := landingOf(e.live), landingOf(e.replay)
	l.checkpoint = "the load"
	if reference.Obstacle != "" {
		l.missed(DOM, "the page asked for", reference.Obstacle.Explain(l.terms), 1)
		l.doubt = fmt.Sprintf("the %s side never showed the page", e.names.Live)
	} else if other.Obstacle != "" {
		l.missed(DOM, "the page asked for", fmt.Sprintf("on the %s, %s", e.names.Replay, other.Obstacle.Explain(l.terms)), 1)
	} else if final := finalHost(e.live[0]); final == finalHost(e.replay[0]) && host(e.live[0].Address) != host(e.replay[0].Address) {
		l.missed(DOM, "the page asked for", fmt.Sprintf("a redirect took both sides to %s, so one site was compared with itself; give addresses that stay on their own sites", final), 1)
	}
}

func finalHost(result *pass.Result) string { return host(cmp.Or(result.Landing.URL, result.Address)) }

func host(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Host
}

func sideOf(name string, passes []*pass.Result) Side {
	arrived := landingOf(passes)
	side := Side{Name: name, URL: redact.URL(passes[0].Address), Obstacle: string(arrived.Obstacle)}
	if landed := redact.URL(arrived.URL); landed != side.URL {
		side.Landed = landed
	}
	return side
}
