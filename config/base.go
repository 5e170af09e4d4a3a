package config

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/procgroup"
	"github.com/clonegate/clonegate/internal/sys/tempdir"
	"github.com/clonegate/clonegate/internal/sys/version"
)

// baseLife is how long the baseline of a merge base is kept without being used.
const baseLife = 30 * 24 * time.Hour

// Base is the baseline of the commit at which HEAD left another branch.
type Base struct {
	Commit, Baseline string
}

// RecordBase builds, starts and records the merge base of HEAD and ref, in a checkout of its own, unless the cache has it.
// The file's settings apply, and then the options. The user's checkout is only read.
func (f *File) RecordBase(ctx context.Context, ref string, options ...gate.Option) (Base, error) {
	if f.WebServer == nil {
		return Base{}, errors.New("a merge base has to be built and started, and no config says how; write one with `clonegate init`, or give it a webServer")
	}
	dir := filepath.Dir(f.path)
	commit, err := mergeBase(ctx, dir, ref)
	if err != nil {
		return Base{}, err
	}
	inRepo, err := git(ctx, dir, "rev-parse", "--show-prefix")
	cache, noCache := os.UserCacheDir()
	if err := cmp.Or(err, noCache); err != nil {
		return Base{}, err
	}
	page := f.Shared
	page.Apply(options...)
	key := sha256.Sum256(fmt.Appendln(nil, inRepo, f.digest, version.String(), page.Disposable, page.User, page.StorageState, page.OnlyHosts, page.BlockHosts, page.AllowRequests, page.ResetURL, page.ResetCommand))
	cache = filepath.Join(cache, "clonegate", "bases")
	base := Base{commit, filepath.Join(cache, fmt.Sprintf("%.12s-%.6x", commit, key))}
	_ = os.Chtimes(base.Baseline, time.Time{}, time.Now())
	prune(cache)
	if _, err := baseline.Open(base.Baseline); err == nil {
		return base, nil
	}
	if err := cmp.Or(os.MkdirAll(cache, 0o700), f.record(ctx, base, inRepo, page)); err != nil {
		return Base{}, fmt.Errorf("in the merge base %.12s: %w", commit, err)
	}
	return base, nil
}

func (f *File) record(ctx context.Context, base Base, inRepo string, page Page) error {
	checkout, remove, err := tempdir.Make("clonegate-base-")
	if err != nil {
		return err
	}
	defer remove()
	// A worktree would be entered in the user's repository, and stay there after a kill.
	root, err := git(ctx, filepath.Dir(f.path), "rev-parse", "--show-toplevel")
	if err == nil {
		_, err = git(ctx, checkout, "clone", "--quiet", "--shared", "--no-checkout", root, ".")
	}
	if err == nil {
		_, err = git(ctx, checkout, "checkout", "--quiet", "--detach", base.Commit)
	}
	if err != nil {
		return err
	}
	dir := filepath.Join(checkout, inRepo)
	if _, err := os.Stat(dir); err != nil {
		return fmt.Errorf("there is no folder %s yet, and so nothing to hold the app to", inRepo)
	}
	if err := runToEnd(ctx, f.WebServer.Install, dir, ""); err != nil {
		return err
	}
	url, stop, err := f.WebServer.start(ctx, dir, cmp.Or(page.Against, page.Target))
	if err != nil {
		return err
	}
	defer stop()
	_, err = baseline.Record(ctx, url, base.Baseline, page.For(settings.Record)...)
	return err
}

// mergeBase also looks for ref on origin, since a CI job's checkout has no other local branch.
func mergeBase(ctx context.Context, dir, ref string) (string, error) {
	if _, err := git(ctx, dir, "rev-parse", "--verify", "HEAD"); err != nil {
		return "", fmt.Errorf("a merge base needs a git repository with a commit: %w", err)
	}
	for _, name := range []string{ref, "origin/" + ref} {
		if commit, err := git(ctx, dir, "merge-base", "--end-of-options", "HEAD", name); err == nil {
			return commit, nil
		}
	}
	return "", fmt.Errorf("git finds no commit that HEAD shares with %.80q; check the name, and fetch that branch with its history (on GitHub Actions, fetch-depth: 0)", ref)
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd, output, said := exec.Command("git", args...), &strings.Builder{}, &procgroup.Tail{}
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, said
	// Inside a hook these name the user's repository, which the new checkout's commands would then change.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	if err := procgroup.Run(ctx, cmd); err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(display.Plain(strings.TrimSpace(said.String())), err.Error()))
	}
	return strings.TrimSpace(output.String()), nil
}

func prune(cache string) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > baseLife {
			os.RemoveAll(filepath.Join(cache, entry.Name()))
		}
	}
}
