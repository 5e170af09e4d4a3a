package mutate

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

// git runs in the module's root, and never refreshes the index.
func (w *workspace) git(ctx context.Context, args ...string) (string, error) {
	return gitIn(ctx, w.module.Root, args...)
}

func gitIn(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"--no-optional-locks", "-c", "diff.autoRefreshIndex=false"}, args...)...)
	cmd.Dir = dir
	out, err := toolchain.Output(ctx, cmd)
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(out), nil
}

func (w *workspace) commit(ctx context.Context, revision string) (string, error) {
	hash, err := w.git(ctx, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%q is not a commit of a git repository here (a shallow clone may need `git fetch --unshallow`): %w", revision, err)
	}
	return strings.TrimSpace(hash), nil
}

// revision is empty outside a git repository.
func (w *workspace) revision(ctx context.Context) string {
	hash, _ := w.commit(ctx, "HEAD")
	return hash
}

// changedSince lists what differs from the point where HEAD left revision, committed or not, by absolute path.
// It covers the whole repository, since go.work or a replaced module may lie outside this one.
func (w *workspace) changedSince(ctx context.Context, revision string) ([]string, error) {
	base, err := w.mergeBase(ctx, revision)
	if err != nil {
		return nil, err
	}
	return w.changedBetween(ctx, base, "")
}

func (w *workspace) mergeBase(ctx context.Context, revision string) (string, error) {
	hash, err := w.commit(ctx, revision)
	if err != nil {
		return "", err
	}
	base, err := w.git(ctx, "merge-base", hash, "HEAD")
	if err != nil {
		return "", fmt.Errorf("%q and HEAD share no history here (a shallow clone may need `git fetch --unshallow`): %w", revision, err)
	}
	return strings.TrimSpace(base), nil
}

// commit is one of a range.
type commit struct {
	hash, subject string
	parents       int
}

// commitsIn lists the commits of A..B, from the oldest. Either end may be left out for HEAD.
func (w *workspace) commitsIn(ctx context.Context, span string) (commits []commit, err error) {
	from, to, isRange := strings.Cut(span, "..")
	if !isRange || strings.HasPrefix(to, ".") {
		return nil, fmt.Errorf("%q is not a range of commits; write A..B, with two dots", span)
	}
	if from, err = w.commit(ctx, cmp.Or(from, "HEAD")); err != nil {
		return nil, err
	}
	if to, err = w.commit(ctx, cmp.Or(to, "HEAD")); err != nil {
		return nil, err
	}
	log, err := w.git(ctx, "log", "-z", "--reverse", "--topo-order", "--no-show-signature", "--format=%H %P%n%s", from+".."+to, "--")
	for _, record := range strings.FieldsFunc(log, func(r rune) bool { return r == 0 }) {
		line, subject, _ := strings.Cut(record, "\n")
		hashes := strings.Fields(line)
		commits = append(commits, commit{hashes[0], subject, len(hashes) - 1})
	}
	if len(commits) == 0 && err == nil {
		err = fmt.Errorf("%s holds no commit; put the older one first, as in v1.0.0..HEAD", span)
	}
	return commits, err
}

// repository returns the top directory of the working tree.
func (w *workspace) repository(ctx context.Context) (string, error) {
	top, err := w.git(ctx, "rev-parse", "--show-toplevel")
	return toolchain.Real(filepath.FromSlash(strings.TrimSuffix(top, "\n"))), err
}

// changedBetween is changedFiles for the whole repository, by absolute path.
func (w *workspace) changedBetween(ctx context.Context, from, to string) ([]string, error) {
	top, err := w.repository(ctx)
	if err != nil {
		return nil, err
	}
	files, err := changedFiles(ctx, top, from, to)
	for i, file := range files {
		files[i] = filepath.Join(top, filepath.FromSlash(file))
	}
	return files, err
}

// changedFiles names, from dir, the files in it that differ between two commits.
// An empty `to` is the working tree, with its untracked files.
func changedFiles(ctx context.Context, dir, from, to string) ([]string, error) {
	args := []string{"diff", "--numstat", "--no-ext-diff", "--no-renames", "--ignore-submodules=none", "--relative", "-z", from}
	untracked := ""
	var err error
	if to != "" {
		args = append(args, to)
	} else if untracked, err = gitIn(ctx, dir, "ls-files", "--others", "--exclude-standard", "-z"); err != nil {
		return nil, err
	}
	changed, err := gitIn(ctx, dir, append(args, "--")...)
	var files []string
	// With --numstat git compares contents, so a file that was only touched is left out.
	for line := range strings.SplitSeq(changed, "\x00") {
		if fields := strings.SplitN(line, "\t", 3); len(fields) == 3 {
			files = append(files, fields[2])
		}
	}
	return append(files, strings.FieldsFunc(untracked, func(r rune) bool { return r == 0 })...), err
}
