package rebuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/guard"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pack"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/vitest"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// VerifyOptions are the choices of [Verify].
type VerifyOptions struct {
	// URL is a running rebuild. Without it, the rebuild is started from a scratch copy, as the original was.
	URL string
	// Sealed is the folder that `clonegate dossier seal` made, if it has been moved from beside the package.
	Sealed string
	// StorageState replaces the one that the package was generated with.
	StorageState string
}

// Verification is the judgement of a rebuild.
type Verification struct {
	Verdict gate.Verdict `json:"verdict"`
	// Failed holds a sentence for each reason to fail, and Unproven one for each thing that could not be shown.
	Failed   []string `json:"failed"`
	Unproven []string `json:"unproven"`
	// Sealed is set when the list of locks was compared with its sealed copy. Without one, a list that was made again goes unnoticed.
	Sealed bool `json:"sealed"`
	// HookRuns is how often the PostToolUse hook ran.
	HookRuns int          `json:"hookRuns"`
	Visible  Tally        `json:"visible"`
	HeldOut  Tally        `json:"heldOut"`
	Pages    []PageResult `json:"pages"`
	// UntestedRoutes are the contracts that the verdict says nothing about.
	UntestedRoutes []Gap `json:"untestedRoutes"`
}

// Tally is the outcome of one folder of tests.
type Tally struct {
	Passed int    `json:"passed"`
	Failed []Test `json:"failed"`
}

// PageResult is the gate's verdict on one page.
type PageResult struct {
	Path    string       `json:"path"`
	Verdict gate.Verdict `json:"verdict"`
	// Findings are the fields that differ or were not steady.
	Findings []string `json:"findings,omitempty"`
}

// ExitCode is 0 for PASS, 1 for FAIL, 2 for INCOMPLETE and 3 without a verdict.
func (v *Verification) ExitCode() int { return v.Verdict.ExitCode() }

// Verify judges the rebuild in the package at dir: its locks, its heartbeat, its visible and held-out tests, and its pages.
// An error means that there is no verdict.
func Verify(ctx context.Context, dir string, options VerifyOptions) (*Verification, error) {
	root, err := source.Locate(dir)
	if err != nil {
		return nil, err
	}
	locks, err := guard.ReadLocks(root)
	if err != nil {
		return nil, fmt.Errorf("%s is not a whole rebuild package: %w", root, err)
	}
	v := &Verification{
		Failed: []string{}, Unproven: []string{}, Pages: []PageResult{}, UntestedRoutes: []Gap{},
		Visible: Tally{Failed: []Test{}}, HeldOut: Tally{Failed: []Test{}},
	}
	heldOut, err := v.checkLocks(root, locks, options.Sealed)
	if err == nil && len(v.Failed) == 0 { // Tests that were tampered with would show nothing.
		err = v.checkApp(ctx, root, heldOut, options)
	}
	switch {
	case err != nil:
		return nil, err
	case len(v.Failed) > 0:
		v.Verdict = gate.Fail
	case len(v.Unproven) > 0:
		v.Verdict = gate.Incomplete
	default:
		v.Verdict = gate.Pass
	}
	return v, nil
}

// checkLocks returns the folder that holds the held-out tests, or "".
func (v *Verification) checkLocks(root string, locks *guard.Locks, sealed string) (string, error) {
	breaches, err := locks.Check(root)
	if err != nil {
		return "", err
	}
	heldOut := filepath.Join(root, guard.HeldOutDir)
	if _, err := os.Stat(guard.SealedDir(root)); err == nil || sealed != "" {
		sealed = cmp.Or(sealed, guard.SealedDir(root))
		more, err := locks.CheckSealed(sealed)
		if err != nil {
			return "", err
		}
		v.Sealed = true
		breaches, heldOut = append(breaches, more...), filepath.Join(sealed, guard.HeldOutDir)
	}
	for _, breach := range breaches {
		v.Failed = append(v.Failed, fmt.Sprintf("A lock is broken: %s is %s.", breach.Path, breach.Problem))
	}
	if _, err := os.Stat(heldOut); err != nil {
		if heldOut = ""; locks.HasHeldOut() {
			v.Unproven = append(v.Unproven, "The held-out tests are neither in the package nor sealed beside it; name the folder that they were sealed in.")
		}
	}
	beat, err := guard.ReadHeartbeat(root)
	if v.HookRuns = beat.Count; beat.Count < 1 {
		v.Unproven = append(v.Unproven, "The hooks never ran, so nothing shows that the guard was on. Start the agent in this folder, at top level.")
	}
	return heldOut, err
}

func (v *Verification) checkApp(ctx context.Context, root, heldOut string, options VerifyOptions) error {
	var spec struct {
		Assets     []pack.Asset
		Pages      []pack.GatedPage
		Uncaptured []string
		Contracts  []Gap
	}
	var settings suite.Settings
	err := errors.Join(pack.ReadJSON(root, pack.AssetsFile, &spec), pack.ReadJSON(root, pack.PagesFile, &spec),
		pack.ReadJSON(root, pack.UntestedFile, &spec), pack.ReadJSON(root, suite.SettingsFile, &settings))
	if err != nil {
		return err
	}
	unproven, err := pack.ReadUnproven(root)
	if err != nil {
		return err
	}
	if options.StorageState != "" && !usesStorageState(root, spec.Pages) {
		return errors.New("the storage state would be ignored, because the package was generated without one; leave it out")
	}
	v.UntestedRoutes = append(v.UntestedRoutes, spec.Contracts...)
	for _, part := range unproven {
		v.Unproven = append(v.Unproven, strings.TrimPrefix(part.Route+": "+part.Reason, ": "))
	}
	for _, path := range spec.Uncaptured {
		v.Unproven = append(v.Unproven, fmt.Sprintf("The page %s has no archive to be held against, because its capture failed. Generate the package again.", path))
	}
	for _, asset := range spec.Assets {
		if content, err := os.ReadFile(filepath.Join(root, asset.Path)); err != nil || guard.Hash(content) != asset.SHA256 {
			v.Failed = append(v.Failed, fmt.Sprintf("The static asset %s is changed or missing.", asset.Path))
		}
	}
	if _, err := os.Stat(filepath.Join(root, guard.VisibleDir)); err != nil {
		v.Unproven = append(v.Unproven, "The package has no visible test.")
		return nil
	}
	config, err := rebuildConfig(root, settings)
	if err != nil {
		return err
	}
	values, _ := secretsOf(config)
	defer v.mask(secrets.NewMasker(values))
	url := strings.TrimSuffix(options.URL, "/")
	if url == "" {
		for _, asset := range spec.Assets { // A rule above the package may ignore what the original's repository tracked.
			config.Keep = append(config.Keep, globSyntax.ReplaceAllString(asset.Path, `\$0`))
		}
		app, err := openRebuild(ctx, root, config)
		if err != nil {
			return err
		}
		defer app.Close()
		app.Warm, app.Ready = settings.Warm, settings.Ready
		defer v.noteWithheld(settings, config)
		progress.Report(ctx, "starting the rebuild from a scratch copy")
		if err := app.Start(ctx); err != nil {
			v.Failed = append(v.Failed, "The rebuild does not start: "+err.Error())
			return ctx.Err()
		}
		defer func() { v.noteDenials(app.Denied()) }()
		url = app.URL
	} else if err := sandbox.Await(ctx, http.MethodGet, url+"/no-such-path"); err != nil {
		return wording.Errorf("nothing answers at %s; start the rebuild there, or leave out %v: %w", url, wording.Setting("url"), err)
	}
	// Pages go first: their archives show the app before any test has written to it.
	if err := v.gatePages(ctx, root, url, spec.Pages, options.StorageState); err != nil {
		return err
	}
	environ := append(sandbox.BareEnviron(), "APP_URL="+url)
	for _, name := range settings.Sent {
		environ = append(environ, name+"="+config.Env[name])
	}
	return v.runTests(ctx, root, heldOut, environ, options.StorageState)
}

var (
	globSyntax    = regexp.MustCompile(`[*?[\\]`)
	pageWithLogin = regexp.MustCompile(`app\.page\('[^']*', '`)
)

// usesStorageState reports whether a page of the package is gated or tested signed in.
func usesStorageState(root string, gated []pack.GatedPage) bool {
	tests, _ := fs.Glob(os.DirFS(root), guard.VisibleDir+"/*.test.js")
	return slices.ContainsFunc(gated, func(page pack.GatedPage) bool { return page.StorageState != "" }) ||
		slices.ContainsFunc(tests, func(name string) bool {
			code, _ := os.ReadFile(filepath.Join(root, name))
			return pageWithLogin.Match(code)
		})
}

// rebuildConfig lays the package's own configuration over the settings that it was generated with.
func rebuildConfig(root string, settings suite.Settings) (sandbox.Config, error) {
	config, err := sandbox.ReadConfig(root)
	if err != nil {
		return config, err
	}
	if len(config.Pages)+len(config.Examples)+len(config.Accounts) > 0 {
		return config, fmt.Errorf("%s: pages, examples and accounts would be ignored, because a package's tests are fixed when it is generated; leave them out", filepath.Join(root, sandbox.ConfigFile))
	}
	env := map[string]string{}
	maps.Copy(env, settings.Env)
	maps.Copy(env, config.Env)
	config.Command, config.Database, config.Env = cmp.Or(config.Command, settings.Command), cmp.Or(config.Database, settings.Database), env
	return config, config.CheckKeep(root)
}

func openRebuild(ctx context.Context, root string, config sandbox.Config) (*sandbox.Workspace, error) {
	repo, err := source.Open(ctx, root)
	if err != nil {
		return nil, err
	}
	return sandbox.Open(ctx, root, cmp.Or(repo.PackageOf("package.json"), &source.Package{}), config)
}

// noteDenials rules out a PASS after a denied write. Other denials are told where they may explain a failure.
func (v *Verification) noteDenials(denials sandbox.Denials) {
	if len(denials.Writes) > 0 || len(v.Failed) > 0 {
		v.Unproven = append(v.Unproven, denials.Sentences()...)
	}
}

// noteWithheld names the secret settings that a failing rebuild ran without.
func (v *Verification) noteWithheld(settings suite.Settings, config sandbox.Config) {
	missing := slices.DeleteFunc(slices.Clone(settings.Withheld), func(name string) bool {
		return config.Env[name] != "" || name == "command" && config.Command != "" || name == "database" && config.Database != nil
	})
	if len(v.Failed) > 0 && len(missing) > 0 {
		v.Unproven = append(v.Unproven, fmt.Sprintf("The rebuild ran without these secret settings of the original: %s. If it needs them, give them in the package's %s.",
			strings.Join(missing, ", "), sandbox.ConfigFile))
	}
}

// mask takes secrets out of what quotes the rebuild's output and answers.
func (v *Verification) mask(masker secrets.Masker) {
	texts := [][]string{v.Failed, v.Unproven}
	for _, page := range v.Pages {
		texts = append(texts, page.Findings)
	}
	for _, list := range texts {
		for i := range list {
			list[i] = masker.Mask(list[i])
		}
	}
	for _, tests := range [][]Test{v.Visible.Failed, v.HeldOut.Failed} {
		for i := range tests {
			tests[i].Message = masker.Mask(tests[i].Message)
		}
	}
}

// runTests runs a copy of the locked tests, away from the rebuild's own node_modules and configuration.
func (v *Verification) runTests(ctx context.Context, root, heldOut string, environ []string, storageState string) error {
	scratch, err := os.MkdirTemp("", "clonegate-verify-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	config, err := os.ReadFile(filepath.Join(root, vitest.ConfigFile))
	err = errors.Join(err, suite.Files{vitest.ConfigFile: config}.Write(scratch))
	folders := map[string]string{"tests/support": filepath.Join(root, "tests/support"), guard.VisibleDir: filepath.Join(root, guard.VisibleDir), guard.HeldOutDir: heldOut}
	for name, from := range folders {
		if from != "" {
			err = errors.Join(err, os.CopyFS(filepath.Join(scratch, name), os.DirFS(from)))
		}
	}
	if err != nil {
		return err
	}
	if storageState != "" {
		storageState, _ = filepath.Abs(storageState)
	}
	progress.Report(ctx, "running the tests")
	report, err := vitest.RunWhole(ctx, vitest.Job{Root: scratch, Environ: append(environ, "APP_STORAGE_STATE="+storageState)})
	if err != nil {
		return err
	}
	for _, test := range report.Tests {
		tally := &v.Visible
		if strings.HasPrefix(test.File, guard.HeldOutDir) {
			tally = &v.HeldOut
		}
		if test.Passed {
			tally.Passed++
		} else {
			tally.Failed = append(tally.Failed, Test{test.File, test.Name, test.Message})
		}
	}
	for i, tally := range []Tally{v.Visible, v.HeldOut} {
		if failed := len(tally.Failed); failed > 0 {
			v.Failed = append(v.Failed, fmt.Sprintf("%d of %d %s tests fail.", failed, failed+tally.Passed, []string{pack.Visible, pack.HeldOut}[i]))
		}
	}
	return nil
}
