// Package visit looks at live pages for the crawl and the page tests, and touches nothing on them.
package visit

import (
	"context"
	_ "embed"
	"encoding/json"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
)

// visitMs is the page time that a visit gives a page before it is read.
const visitMs = 3000

//go:embed page/visit.js
var visitScript string

// Visitor looks at pages one after another in one browser, and keeps no archive.
type Visitor struct {
	options capture.Options
	pool    chromium.Pool
}

// Page is what a page showed three seconds of page time after it loaded. Nothing on it was touched.
type Page struct {
	// URL is where the page ended up, and Status the status of its document.
	URL    string
	Status int
	Title  string
	// Text is the visible text, and Links the absolute addresses of the links.
	Text          string
	Links         []string
	ConsoleErrors []string
	// Screenshot is the viewport, as a PNG.
	Screenshot []byte
}

// NewVisitor makes a visitor. Its browser starts with the first visit, and ends with Close.
func NewVisitor(options capture.Options) *Visitor { return &Visitor{options: options} }

// Visit opens url in a fresh profile. A page with an error status is a result, not an error.
func (v *Visitor) Visit(ctx context.Context, url string) (*Page, error) {
	address, err := settings.ParseURL(url)
	if err != nil {
		return nil, err
	}
	setup, err := pass.NewSetup(v.options, nil)
	if err != nil {
		return nil, err
	}
	visit := &Page{}
	result, err := pass.Run(chromium.WithFallbackPool(ctx, &v.pool), pass.Spec{
		Source: pass.Source{URL: address}, Setup: setup,
		Journey: drive.RecordedJourney([]archive.Action{{N: 1, Do: explore.Wait, WaitMs: visitMs}}),
		Then: func(ctx context.Context, page *drive.Page) error {
			visit.Status = page.Status()
			value, err := page.Eval(ctx, visitScript)
			if err != nil {
				return err
			}
			return json.Unmarshal(value, visit)
		},
	})
	if err != nil {
		return nil, err
	}
	hidden, secrets := pass.WithoutSecrets(setup.Rules, result)
	result = hidden[0]
	visit.URL, visit.Title, visit.Text = result.DocumentURL, secrets.Replace(visit.Title), secrets.Replace(visit.Text)
	for _, checkpoint := range result.Checkpoints {
		visit.ConsoleErrors, visit.Screenshot = append(visit.ConsoleErrors, checkpoint.Errors...), checkpoint.Screenshot
	}
	return visit, result.Stopped
}

// Close ends the visitor's browser.
func (v *Visitor) Close() { v.pool.Close() }
