package explore

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Facts say what pressing on a spot, or sending a key to an element, would reach.
type Facts struct {
	// Page is the address of the document that holds it.
	Page string
	// Href, Target and Download belong to the link around it.
	Href, Target string
	Download     bool
	// Tag, Type and FieldNames belong to the button or field around it.
	Tag, Type, FieldNames   string
	InForm, FormHasPassword bool
	// IsFrame is true for a frame's element, whose inside the facts do not cover.
	IsFrame bool
	// Wording has a line for each text or label that speaks for it.
	Wording string
	// Question is the text of the dialog or the small box that it stands in.
	Question string
}

// Objection is a reason not to act unless the network is sealed.
type Objection struct{ Rule, Evidence string }

// The rules that flag a link for where it leads.
const (
	ruleNavigation  = "navigation"
	ruleDownload    = "download"
	ruleNewContext  = "new-browsing-context"
	ruleCrossOrigin = "cross-origin"
)

// RuleDialog seals a step that accepts a dialog.
const RuleDialog = "accepted-dialog"

// IsPlainLink is true for a link within the origin whose wording and address are harmless, which a crawl may follow.
func (o *Objection) IsPlainLink() bool { return o != nil && o.Rule == ruleNavigation }

// Refuse applies the refusal rules to an action, with its key or text. It returns nil if the action needs no seal.
func Refuse(do, text string, f Facts) *Objection {
	switch do {
	case Scroll, Resize, Wait, Leave, Play, Emulate, Slow, Failing, Succeeding, OtherTab, Expect:
		return nil
	case Hover, Focus, Wheel, Type, Fill, Select, Paste:
		return refuseTouch(f)
	case Key:
		return refuseKey(text, f)
	case Compose:
		return refuseKey("Enter", f)
	}
	if objection := refuseActivation(f); do == Click && text != "" && f.Href != "" && (objection == nil || objection.IsPlainLink()) {
		return &Objection{ruleNewContext, "a link that is clicked with a key held down"}
	}
	return refuseActivation(f)
}

// refuseTouch keeps the pointer and the focus from whatever may not be pressed, because pages fetch a link as soon as either reaches it.
// A text field's wording, as in "Send a message", is about what Enter does.
func refuseTouch(f Facts) *Objection {
	if (f.Tag == "input" || f.Tag == "textarea") && (Candidate{Input: f.Type}).TakesText() {
		return cmp.Or(refuseLink(f), refuseCredential(f))
	}
	return refuseActivation(f)
}

func refuseKey(key string, f Facts) *Objection {
	if key == "Enter" && f.InForm {
		return &Objection{"form-submission", "Enter in a form"}
	}
	if key == "Enter" || key == "Space" {
		return refuseActivation(f)
	}
	return refuseTouch(f)
}

func refuseCredential(f Facts) *Objection {
	if f.Tag != "input" && f.Tag != "textarea" {
		return nil
	}
	switch _, name := findPhrase(f.FieldNames, credentialPhrases); {
	case f.Type == "password":
		return &Objection{"authentication", "a password field"}
	case f.FormHasPassword:
		return &Objection{"authentication", "a field of a form that has a password"}
	case name != "" && !slices.Contains([]string{"checkbox", "radio", "button", "submit", "image"}, f.Type):
		return &Objection{"authentication", fmt.Sprintf("a field named %q", name)}
	}
	return nil
}

// judged remembers the rules' answers, since a planner asks about every control at every step, and the search for phrases is slow.
var judged = struct {
	sync.Mutex
	byFacts map[Facts]*Objection
}{}

func refuseActivation(f Facts) *Objection {
	const remembered = 10_000
	judged.Lock()
	defer judged.Unlock()
	objection, known := judged.byFacts[f]
	if !known {
		if len(judged.byFacts)%remembered == 0 {
			judged.byFacts = map[Facts]*Objection{}
		}
		objection = judgeActivation(f)
		judged.byFacts[f] = objection
	}
	return objection
}

func judgeActivation(f Facts) *Objection {
	link := refuseLink(f)
	if link.IsPlainLink() {
		return cmp.Or(refuseControl(f), refuseAddress(f.Href), link)
	}
	return cmp.Or(link, refuseControl(f))
}

// RefuseToFollow says why a crawl must not open a link's address. One with no Page is from a sitemap, which lists it for crawlers.
// A server whose data is disposable can still sign the crawl out.
func RefuseToFollow(f Facts, disposable bool) *Objection {
	if f.Page == "" {
		return nil
	}
	objection := cmp.Or(refuseControl(Facts{Wording: f.Wording}), refuseAddress(f.Href))
	if objection != nil && disposable && objection.Rule != "authentication" {
		return nil
	}
	return objection
}

// refuseAddress flags a link such as /items/3/delete or /logout, whatever it is called.
func refuseAddress(href string) *Objection {
	address, _ := url.Parse(href)
	spelt := address.Path + " " + address.RawQuery
	if _, phrase := findPhrase(spelt, authenticationPhrases); phrase != "" {
		return &Objection{"authentication", fmt.Sprintf("a link to %s says %q", href, phrase)}
	}
	if _, phrase := findPhrase(spelt, destructivePhrases); phrase != "" || Writes(EffectiveMethod("GET", href, nil)) {
		return &Objection{"destructive-wording", fmt.Sprintf("a link to %s says %q", href, cmp.Or(phrase, "method"))}
	}
	return nil
}

func refuseControl(f Facts) *Objection {
	if f.Type == "file" {
		return &Objection{"file-picker", "an input of type file"}
	}
	if line, phrase := findPhrase(f.Wording, authenticationPhrases); phrase != "" {
		return &Objection{"authentication", fmt.Sprintf("%q says %q", line, phrase)}
	}
	if objection := refuseCredential(f); objection != nil {
		return objection
	}
	if line, phrase := findPhrase(f.Wording, destructivePhrases); phrase != "" {
		return &Objection{"destructive-wording", fmt.Sprintf("%q says %q", line, phrase)}
	}
	if line, _ := findPhrase(f.Wording, assentPhrases); line != "" {
		if question, phrase := findPhrase(f.Question, slices.Concat(destructivePhrases, authenticationPhrases)); phrase != "" {
			return &Objection{"destructive-wording", fmt.Sprintf("%q answers %q, which says %q", line, question, phrase)}
		}
	}
	if f.InForm && slices.Contains([]string{"submit", "image"}, f.Type) {
		return &Objection{"form-submission", fmt.Sprintf("a %s of type %s in a form", f.Tag, f.Type)}
	}
	if f.IsFrame {
		return &Objection{ruleNewContext, "the spot is inside a frame"}
	}
	return nil
}

func refuseLink(f Facts) *Objection {
	if f.Href == "" {
		return nil
	}
	evidence := "a link to " + f.Href
	to, err := url.Parse(f.Href)
	from, pageErr := url.Parse(f.Page)
	document, _, hasFragment := strings.Cut(f.Href, "#")
	current, _, _ := strings.Cut(f.Page, "#")
	switch {
	case f.Download:
		return &Objection{ruleDownload, evidence + " with a download attribute"}
	case strings.HasPrefix(f.Href, "javascript:"):
		return nil
	case !slices.Contains([]string{"", "_self", "_top", "_parent"}, strings.ToLower(f.Target)):
		return &Objection{ruleNewContext, fmt.Sprintf("%s with target %q", evidence, f.Target)}
	case hasFragment && document == current:
		return nil
	case err != nil || pageErr != nil || to.Scheme != from.Scheme || to.Host != from.Host:
		return &Objection{ruleCrossOrigin, evidence}
	}
	return &Objection{ruleNavigation, evidence}
}
