package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// GitFiles are the files under a folder that git tracks or would add. All else counts as ignored,
// so that a file which git overlooks is left out and not let in.
type GitFiles struct {
	// Top is the folder whose rules apply: the top of the repository, or of a download that is none.
	Top string
	// listed holds the files, and the folders that they are in.
	listed map[string]bool
}

// AskGit lists the files under root, which is absolute. Rules above root apply too.
func AskGit(ctx context.Context, root string) (*GitFiles, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("git is not on PATH, and only git can say which files are ignored; install git")
	}
	top, isRepository := topOf(root)
	files := &GitFiles{Top: top, listed: map[string]bool{}}
	err := files.add(ctx, root, ".", top, isRepository)
	if err == nil && len(files.listed) == 0 && top != root {
		// An app that is ignored as a whole is no part of what lies around it.
		files.Top = root
		err = files.add(ctx, root, ".", root, false)
	}
	if err != nil {
		return nil, fmt.Errorf("git cannot say what it ignores in %s: %w", root, err)
	}
	return files, nil
}

// Ignores reports whether git ignores a file, or all that is in a folder. name has forward slashes.
func (g *GitFiles) Ignores(name string) bool { return !g.listed[name] }

// topOf finds the repository that dir is in, or else the highest folder with a .gitignore.
func topOf(dir string) (top string, isRepository bool) {
	for top = dir; ; dir = filepath.Dir(dir) {
		if isRepositoryTop(dir) {
			return dir, true
		}
		if _, err := os.Stat(filepath.Join(dir, ".gitignore")); err == nil {
			top = dir
		}
		if dir == filepath.Dir(dir) {
			return top, false
		}
	}
}

func isRepositoryTop(dir string) bool {
	_, noHead := os.Stat(filepath.Join(dir, ".git", "HEAD"))
	link, err := os.Stat(filepath.Join(dir, ".git"))
	return noHead == nil || err == nil && link.Mode().IsRegular()
}

// add lists the folder root/name under the rules of top.
func (g *GitFiles) add(ctx context.Context, root, name, top string, isRepository bool) error {
	dir := filepath.Join(root, filepath.FromSlash(name))
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules"}
	if !isRepository {
		empty, err := os.MkdirTemp("", "clonegate-git-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(empty)
		if _, err := runGit(ctx, empty, "init", "--quiet", "--template="); err != nil {
			return err
		}
		args = append([]string{"--git-dir", filepath.Join(empty, ".git"), "--work-tree", top}, args...)
	}
	output, err := runGit(ctx, dir, args...)
	if err != nil {
		return err
	}
	for file := range strings.SplitSeq(output, "\x00") {
		if file = path.Join(name, file); file == name {
			continue
		}
		for within := file; within != "." && !g.listed[within]; within = path.Dir(within) {
			g.listed[within] = true
		}
		// Git names a submodule or a nested repository, and does not look inside.
		inner := filepath.Join(root, filepath.FromSlash(file))
		if info, err := os.Lstat(inner); err == nil && info.IsDir() {
			if err := g.add(ctx, root, file, inner, isRepositoryTop(inner)); err != nil {
				return err
			}
		}
	}
	return nil
}

func runGit(ctx context.Context, dir string, args ...string) (string, error) {
	// A repository's fsmonitor is a program of its choosing. Names must be spelt as the file system has them.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=", "-c", "core.precomposeUnicode=false"}, args...)...)
	// In a git hook, these name the hook's repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &complaint
	output, err := cmd.Output()
	if err != nil {
		return "", errors.Join(ctx.Err(), fmt.Errorf("%s (%w)", bytes.TrimSpace(complaint.Bytes()), err))
	}
	return string(output), nil
}
