package pages

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/dossier/internal/visit"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/internal/settings/storagestate"
)

// Driving returns how a page of the app at origin is loaded: from that host alone, and logged in if
// storageState is given. done removes the copy of the storage state that was moved to origin.
func Driving(origin, storageState string) (options capture.Options, done func(), err error) {
	address, err := url.Parse(origin)
	if err != nil {
		return options, nil, err
	}
	options = capture.Options{AllowPrivateNetwork: true, OnlyHosts: []string{address.Hostname()}}
	if storageState == "" {
		return options, func() {}, nil
	}
	state, err := storagestate.Read(storageState)
	if err != nil {
		return options, nil, err
	}
	moved, err := os.CreateTemp("", "clonegate-login-*.json")
	if err != nil {
		return options, nil, err
	}
	defer moved.Close()
	options.StorageState = moved.Name()
	return options, func() { _ = os.Remove(moved.Name()) }, json.NewEncoder(moved).Encode(state.MovedTo(address))
}

const maxScripted = 200

// Capture takes the page's screenshot, and seals its archive at a path under root.
func (p *Page) Capture(ctx context.Context, origin, root, archive string) error {
	options, done, err := Driving(origin, p.StorageState)
	if err != nil {
		return err
	}
	defer done()
	visitor := visit.NewVisitor(options)
	seen, err := visitor.Visit(ctx, origin+p.Path)
	if visitor.Close(); err != nil {
		return err
	}
	dir := filepath.Join(root, archive)
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	if _, err := capture.Page(ctx, origin+p.Path, dir, options); err != nil {
		return err
	}
	p.Screenshot, p.Archive = seen.Screenshot, archive
	outline := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }
	sent := outline(strings.Join(read(scenario.Spell(p.Test.Runs[0].Responses[p.Test.Steps[0]].Body)).lines, ""))
	for line := range strings.Lines(seen.Text) {
		if !strings.Contains(sent, outline(line)) && len(p.Scripted) < maxScripted {
			p.Scripted = append(p.Scripted, strings.TrimSpace(line))
		}
	}
	return nil
}
