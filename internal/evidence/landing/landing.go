// Package landing says where a pass arrived, and whether a sign-in page or a bot check stood in place of the page it asked for.
package landing

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Obstacle is what was shown in place of a page.
type Obstacle string

// The obstacles. Each is also the reason of an incomplete archive.
const (
	SignIn   Obstacle = "sign-in-page"
	BotCheck Obstacle = "bot-check"
	// SignedOut is what an app shows, other than a sign-in page, once it has turned a storage state down.
	SignedOut Obstacle = "signed-out"
)

// Visit is what a pass asked for and what it saw.
type Visit struct {
	Asked string
	// SignedIn is true if the pass started from a storage state, or replays one that did.
	SignedIn bool
	// Unauthorized is true if the page asked its own site for data, and was only ever answered 401.
	Unauthorized bool
	// Checkpoints has one for the load, and then one for each of Actions.
	Checkpoints []evidence.Checkpoint
	Actions     []archive.Action
	// HeadersOf gives the response headers of the document at an address.
	HeadersOf func(address string) []archive.Header
}

// Landing is where a pass was once the page had loaded.
type Landing struct {
	// URL is empty if that is where it was sent.
	URL string
	// Obstacle is empty if there was none, or if scripted steps got past it.
	Obstacle Obstacle
}

// Of judges a visit.
func Of(v Visit) Landing {
	loaded, stepped := v.moments()
	if loaded == nil {
		return Landing{}
	}
	var l Landing
	if loaded.URL != v.Asked {
		l.URL = loaded.URL
	}
	if v.obstacleAt(stepped) != "" {
		l.Obstacle = v.obstacleAt(loaded)
	}
	return l
}

// Explain says what an obstacle means, and how to get past it.
func (o Obstacle) Explain(terms wording.Terms) string {
	switch o {
	case SignedOut:
		return terms.Sprintf("the site did not accept the sign-in; sign in again, and give a fresh %v", settings.StorageState)
	case BotCheck:
		return terms.Sprintf("a bot check stood in place of the page; have the site let this machine through, or pass the check yourself and give %v", settings.StorageState)
	}
	return terms.Sprintf("a sign-in page stood in place of the page; sign in and give a fresh %v, or ask for the sign-in page by its own address", settings.StorageState)
}

// moments returns the last checkpoint that could be read of the load, and the same of the load and the scripted steps.
func (v Visit) moments() (loaded, stepped *evidence.Checkpoint) {
	for i := range v.Checkpoints[:min(len(v.Checkpoints), len(v.Actions)+1)] {
		scripted := i > 0 && v.Actions[i-1].Scripted
		loading := i == 0 || !scripted && v.Actions[i-1].Do == "wait" && loaded == stepped
		if !scripted && !loading {
			break
		}
		if v.Checkpoints[i].Root == nil {
			continue
		}
		stepped = &v.Checkpoints[i]
		if loading {
			loaded = stepped
		}
	}
	return loaded, stepped
}

func (v Visit) obstacleAt(checkpoint *evidence.Checkpoint) Obstacle {
	address := cmp.Or(checkpoint.URL, v.Asked)
	asked, landed := parse(v.Asked), parse(address)
	page, moved := outlineOf(checkpoint.Root), !samePage(asked, landed)
	switch {
	case !namesBotCheck(asked) && (page.isBotCheck() || slices.ContainsFunc(v.HeadersOf(address), announcesChallenge)):
		return BotCheck
	case namesSignIn(asked):
		return ""
	case (moved || v.SignedIn) && page.isSignIn(moved && suggestsSignIn(landed), v.SignedIn):
		return SignIn
	case moved && v.SignedIn && len(route(asked)) > 0 && page.isSignedOut():
		// Many apps send a lapsed session to their front page, which only links to the sign-in.
		return SignedOut
	case v.SignedIn && v.Unauthorized && (page.isSignedOut() || page.main().isSparse() && !page.says(signOutWords, link, button)):
		return SignedOut
	}
	return ""
}

// announcesChallenge knows the headers with which Cloudflare, AWS and Vercel mark their challenge pages.
func announcesChallenge(h archive.Header) bool {
	return slices.Contains([]string{"cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated"}, strings.ToLower(h.Name)) &&
		slices.Contains([]string{"challenge", "captcha"}, strings.ToLower(h.Value))
}

func parse(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil {
		return &url.URL{}
	}
	return parsed
}
