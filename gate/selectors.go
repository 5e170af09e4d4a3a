package gate

import (
	"context"
	"fmt"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// selectorError is a selector that the browser cannot read.
type selectorError struct{ owner, selector string }

func (e *selectorError) Error() string {
	return fmt.Sprintf("%s has the selector %q, which is not valid CSS; try it with document.querySelector in a browser's console", e.owner, e.selector)
}

// checkSelectors asks the browser, before the page loads, because only it knows which selectors it reads.
func (r *run) checkSelectors(ctx context.Context, session *cdp.Session) error {
	var suspects []*selectorError
	for i, step := range r.Steps {
		if step.On != nil {
			suspects = append(suspects, &selectorError{fmt.Sprintf("step %d", i+1), step.On.Selector})
		}
	}
	for _, suspect := range suspects {
		valid, err := session.ReadsSelector(ctx, suspect.selector)
		if err != nil {
			return err
		}
		if !valid {
			return suspect
		}
	}
	return nil
}
