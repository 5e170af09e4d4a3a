package drive

import "github.com/clonegate/clonegate/archive"

// While a realm runs, its time is ahead of Page.now. What the browser reports meanwhile is dated once the run is over.

// atPageTime calls use with the page time of an event, now or at the end of the run that caused it. p.mu is held, then too.
func (p *Page) atPageTime(use func(now int64)) {
	if p.running {
		p.undated = append(p.undated, use)
		return
	}
	use(p.now)
}

func (p *Page) setRunning(running bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, use := range p.undated {
		use(p.now)
	}
	p.running, p.undated = running, nil
	if running {
		p.guard.departures = nil
	}
}

func (p *Page) came(kind, url string, parent int) *archive.Target {
	target := p.log.addTarget(kind, url, parent, p.now)
	p.atPageTime(func(now int64) { target.CameMs = now })
	return target
}

func (p *Page) went(target *archive.Target) {
	p.atPageTime(func(now int64) { target.WentMs = &now })
}
