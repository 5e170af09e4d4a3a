package rebuild

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pack"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pages"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// withPages adds the tests of the pages, as a fresh start of the app shows them.
func (s *study) withPages(ctx context.Context, app *sandbox.Workspace, tests []*scenario.Scenario) ([]*scenario.Scenario, error) {
	if !slices.ContainsFunc(s.state.Evidence.Routes, func(route dossier.Route) bool { return route.Kind == dossier.KindPage }) {
		return tests, nil
	}
	if err := app.Start(ctx); err != nil {
		return nil, err
	}
	s.pages = pages.Find(ctx, app.URL, s.routes, s.config.Pages, s.login)
	if s.login.File != "" && !slices.ContainsFunc(s.pages, func(page *pages.Page) bool { return page.StorageState != "" }) {
		return nil, refusal{errLoginIgnored}
	}
	for _, page := range s.pages {
		tests = append(tests, page.Test)
	}
	return tests, s.capturePages(ctx, app.URL)
}

// capturePages archives the first address of each page route, before any test has written to the app.
func (s *study) capturePages(ctx context.Context, origin string) error {
	var names pack.Names
	for _, page := range s.pages {
		subject := page.Route.Path
		if page.LoggedIn {
			subject += " logged in"
		}
		dir := "spec/pages/" + names.Of("page "+subject)
		if !page.Shown || page.Test.HeldOut || slices.ContainsFunc(s.pages, func(other *pages.Page) bool { return other.Archive == dir+"/archive" }) {
			continue
		}
		progress.Report(ctx, "capturing %s", page.Path)
		if err := page.Capture(ctx, origin, s.staging, dir+"/archive"); err != nil {
			s.skipped[page.Route.Name()] = "It could not be captured: " + err.Error()
		} else if s.showsConfigSecret(filepath.Join(s.staging, dir)) {
			s.skipped[page.Route.Name()] = "It shows a secret of " + sandbox.ConfigFile + ", so it has no archive."
			page.Archive, page.Screenshot, page.Scripted = "", nil, nil
			if err := os.RemoveAll(filepath.Join(s.staging, dir)); err != nil {
				return err
			}
		}
	}
	return nil
}

// askVision leaves the page as it was measured when the model cannot be asked or answers badly.
func (s *study) askVision(ctx context.Context, page *pages.Page) {
	if s.vision == nil || page.Screenshot == nil || len(page.Texts) == 0 {
		return
	}
	progress.Report(ctx, "asking the vision model about %s", page.Path)
	var texts []string
	for _, text := range page.Texts {
		texts = append(texts, s.masker.Mask(text.Text))
	}
	source, _ := s.repo.Read(page.Route.File)
	dynamic, err := s.vision.Dynamic(ctx, page.Screenshot, texts, s.masker.Mask(string(source)))
	if err != nil {
		s.fallbacks = append(s.fallbacks, Gap{"GET " + page.Path, err.Error()})
	}
	page.Reclassify(dynamic)
}

// skippedPages lists the page routes that have no archive.
func (s *study) skippedPages(failure string) []Gap {
	skipped := []Gap{}
	for _, route := range s.routes {
		captured := slices.ContainsFunc(s.pages, func(page *pages.Page) bool { return page.Route == route && page.Archive != "" })
		if route.Kind != dossier.KindPage || captured {
			continue
		}
		reason := cmp.Or(s.skipped[route.Name()], strings.Join(route.Notes, " "), failure,
			"It redirects or refuses. If it is behind a login, give a storage state.")
		if route.Unpinned {
			reason = "Its behaviour was decided to be a bug, so it is not pinned."
		}
		skipped = append(skipped, Gap{route.Name(), reason})
	}
	return skipped
}
