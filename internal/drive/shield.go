package drive

import (
	"context"
	"fmt"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
)

// shield is the driver's side of shield.js, which keeps the pointer and the focus from flagged controls.
type shield struct {
	*tab
	targets *targets
	poller  *poller

	// objection is why an event of this step was dropped, and overFlagged is set while the pointer lies on such a control.
	objection   *explore.Objection
	overFlagged bool
	// styled are the elements that are drawn as if they had the pointer or the focus.
	styled []cdp.NodeID
}

// judgeIntercepted applies the refusal rules to the events that documents have kept waiting. It is false if there were none.
func (s *shield) judgeIntercepted(ctx context.Context) (judged bool, err error) {
	for _, r := range s.targets.readable() {
		if s.virtual() && !r.status.Intercepted || s.targets.topIsLeaving() {
			continue
		}
		judged, r.status.Intercepted = true, false
		var facts []explore.Facts
		err := s.call(ctx, r, &facts, "interceptedFacts")
		allowed := make([]bool, len(facts))
		for i, f := range facts {
			// A frame's own document judges what is in it.
			f.IsFrame = false
			objection := explore.Refuse(explore.Hover, "", f)
			if allowed[i] = s.config.Proxy.SendRules().Permits(objection); !allowed[i] {
				s.objection = objection
			}
		}
		pointerRefused := false
		if err == nil && len(facts) > 0 {
			err = s.call(ctx, r, &pointerRefused, "releaseIntercepted", allowed)
		}
		if err != nil && !s.targets.survives(r, err) {
			return judged, err
		}
		s.overFlagged = s.overFlagged || pointerRefused
	}
	return judged, nil
}

// forcedStates are the pseudo-classes that an action would give its element, and those around it.
var forcedStates = map[string]struct{ own, around []string }{
	explore.Hover: {[]string{"hover"}, []string{"hover"}},
	explore.Focus: {[]string{"focus", "focus-visible", "focus-within"}, []string{"focus-within"}},
}

// showStyle draws the control that was aimed at as if it had the pointer or the focus. The page gets no event.
func (s *shield) showStyle(ctx context.Context, r *realm, do string) (err error) {
	s.styled, err = answer(ctx, s.tab, func(ctx context.Context) ([]cdp.NodeID, error) {
		return r.Nodes(ctx, func(i int) string { return fmt.Sprintf("__clonegate.aimedLineage(%t)[%d]", do == explore.Focus, i) })
	})
	states := forcedStates[do].own
	for _, node := range s.styled {
		s.session.ForceStates(node, states...)
		states = forcedStates[do].around
	}
	return err
}

// hideStyle undoes showStyle.
func (s *shield) hideStyle() {
	for _, node := range s.styled {
		s.session.ForceStates(node)
	}
	s.styled = nil
}
