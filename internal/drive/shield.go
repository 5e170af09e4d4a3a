package drive

import (
	"context"
	"fmt"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
)

// shield is the driver's side of shield.js, which keeps the pointer and the focus from flagged controls.
type shield struct {
	Pointer bool `json:"pointer"`
	Focus   bool `json:"focus"`
	// objection is why an event of this step was dropped, and overFlagged is set while the pointer lies on such a control.
	objection   *explore.Objection
	overFlagged bool
	// styled are the protocol's ids of the elements that are drawn as if they had the pointer or the focus.
	styled []int
}

// judgeIntercepted applies the refusal rules to the events that documents have kept waiting. It is false if there were none.
func (p *Page) judgeIntercepted(ctx context.Context) (judged bool, err error) {
	for _, r := range p.readable() {
		if p.virtual() && !r.status.Intercepted || p.topIsLeaving() {
			continue
		}
		judged, r.status.Intercepted = true, false
		var facts []explore.Facts
		err := p.call(ctx, r, &facts, "interceptedFacts")
		allowed := make([]bool, len(facts))
		for i, f := range facts {
			// A frame's own document judges what is in it.
			f.IsFrame = false
			objection := explore.Refuse(explore.Hover, "", f)
			if allowed[i] = objection == nil; !allowed[i] {
				p.shield.objection = objection
			}
		}
		pointerRefused := false
		if err == nil && len(facts) > 0 {
			err = p.call(ctx, r, &pointerRefused, "releaseIntercepted", allowed)
		}
		if err != nil && !p.survives(r, err) {
			return judged, err
		}
		p.shield.overFlagged = p.shield.overFlagged || pointerRefused
	}
	return judged, nil
}

// withdrawPointer takes the pointer off the page if a flagged control has come to lie under it.
func (p *Page) withdrawPointer(ctx context.Context) error {
	if _, err := p.judgeIntercepted(ctx); err != nil || !p.shield.overFlagged || p.topIsLeaving() {
		return err
	}
	p.shield.overFlagged = false
	return p.mouse(ctx, "mouseMoved", offPage, nil)
}

// forcedStates are the pseudo-classes that an action would give its element, and those around it.
var forcedStates = map[string]struct{ own, around []string }{
	explore.Hover: {[]string{"hover"}, []string{"hover"}},
	explore.Focus: {[]string{"focus", "focus-visible", "focus-within"}, []string{"focus-within"}},
}

// showStyle draws the control that was aimed at as if it had the pointer or the focus. The page gets no event.
func (p *Page) showStyle(ctx context.Context, r *realm, do string) error {
	p.session.Post("DOM.getDocument", cdp.Params{"depth": 0})
	for states := forcedStates[do].own; ; states = forcedStates[do].around {
		var found struct {
			Result struct{ ObjectID string }
			NodeID int
		}
		expression := fmt.Sprintf("__clonegate.aimedLineage(%t)[%d]", do == explore.Focus, len(p.shield.styled))
		if err := p.wait(ctx, r.session.Post("Runtime.evaluate", cdp.Params{"expression": expression, "contextId": r.contextID}), &found); err != nil || found.Result.ObjectID == "" {
			return err
		}
		if err := p.wait(ctx, p.session.Post("DOM.requestNode", cdp.Params{"objectId": found.Result.ObjectID}), &found); err != nil {
			return err
		}
		p.shield.styled = append(p.shield.styled, found.NodeID)
		p.session.Post("CSS.forcePseudoState", cdp.Params{"nodeId": found.NodeID, "forcedPseudoClasses": states})
	}
}

// hideStyle undoes showStyle.
func (p *Page) hideStyle() {
	for _, id := range p.shield.styled {
		p.session.Post("CSS.forcePseudoState", cdp.Params{"nodeId": id, "forcedPseudoClasses": []string{}})
	}
	p.shield.styled = nil
}
