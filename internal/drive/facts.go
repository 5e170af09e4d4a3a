package drive

import (
	"context"
	"errors"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/facts"
)

func newFactStore(config Config) *facts.Store {
	store := facts.NewStore(config.URL)
	if config.Storage == nil {
		return store
	}
	for _, cookie := range config.Storage.Cookies {
		store.SavedCookie(cookie.Name, cookie.Value)
	}
	for _, origin := range config.Storage.Origins {
		for _, item := range origin.LocalStorage {
			store.SavedItem(item.Name, item.Value)
		}
	}
	return store
}

// readFacts returns what the page has beside its tree. mayObject has an entry for each of leaving's beforeunload handlers.
func (o *Observer) readFacts(ctx context.Context, leaving *realm, mayObject []bool) ([]evidence.Fact, error) {
	all := o.log.facts.Take(func(address string) (facts.File, bool) {
		return o.config.Proxy.FetchLinkedFile(ctx, address, o.config.Settings.UserAgent)
	})
	guard, err := o.readLeaveGuard(ctx, leaving, mayObject)
	return append(all, guard...), err
}

// readLeaveGuard learns whether the browser would ask before leaving. The engine stops a handler before it changes anything.
func (o *Observer) readLeaveGuard(ctx context.Context, r *realm, mayObject []bool) (guard []evidence.Fact, err error) {
	const target = "leaving the page"
	for i := range mayObject {
		objects := false
		err := o.value(ctx, r.EvaluateWithoutEffects(callText("objectsToLeaving", i)), &objects)
		_, stopped := errors.AsType[*ProbeError](err)
		switch {
		case objects:
			return []evidence.Fact{{Kind: facts.Browser, Target: target, Value: "asks first", Shown: true}}, nil
		case stopped && mayObject[i]:
			guard = []evidence.Fact{facts.Unknown(facts.Browser, target)}
		case err != nil && !stopped && !errors.Is(err, errGone):
			return nil, err
		}
	}
	return guard, nil
}

// StoredHash returns one hash of the top document's local and session storage, and of the cookies and IndexedDB records that it wrote.
func (o *Observer) StoredHash(ctx context.Context) (hash string, err error) {
	if top := o.targets.top(); top != nil && !o.targets.topIsLeaving() {
		err = o.call(ctx, top, &hash, "storedHash")
	}
	return hash, err
}
