package pass

import (
	"cmp"
	"fmt"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/settings"
)

// Archived verifies the archive in dir, and describes a pass that repeats its drive with its settings and takes no screenshots.
func Archived(dir string) (Spec, error) { return ArchivedPage(dir, "") }

// ArchivedPage is Archived for the page of a site that has an address, or for the first.
func ArchivedPage(dir, address string) (Spec, error) {
	site, err := archive.OpenSite(dir)
	if err != nil {
		return Spec{}, err
	}
	page, err := site.Find(cmp.Or(address, site.Pages[0].URL))
	if err != nil {
		return Spec{}, err
	}
	a, err := site.OpenLinked(page)
	if err != nil {
		return Spec{}, err
	}
	setup, err := NewSetup(settings.Driving{}, a)
	if err != nil {
		return Spec{}, fmt.Errorf("%s: %w", dir, err)
	}
	// No server is reached, and the archive has the answers to what was written.
	setup.Disposable = a.Transcript.Disposable
	return Spec{Source: Source{Archive: a}, Setup: setup, NoScreenshots: true}, nil
}
