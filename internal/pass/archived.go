package pass

import (
	"fmt"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/settings"
)

// Archived verifies the archive in dir, and describes a pass that repeats its drive with its settings and takes no screenshots.
func Archived(dir string) (Spec, error) {
	a, err := archive.Open(dir)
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
