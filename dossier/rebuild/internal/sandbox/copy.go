package sandbox

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

var needless = []string{".git", ".hg", ".dossier", ".next", ".turbo", ".vercel", ".claude", ".nyc_output"}

// copySource makes the scratch copy's own files those of the app again. It keeps installed
// dependencies and Next.js's compiled modules, and removes whatever else an earlier run wrote.
func (w *Workspace) copySource(ctx context.Context) error {
	w.withheld = nil
	if err := clearTree(w.Dir); err != nil {
		return err
	}
	return filepath.WalkDir(w.root, func(from string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrPermission) {
			return nil
		} else if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		name, _ := filepath.Rel(w.root, from)
		to := filepath.Join(w.Dir, name)
		switch {
		case name == ".":
			return nil
		case entry.Name() == "node_modules":
			if _, err := os.Lstat(to); err != nil {
				if err := w.copyDependencies(ctx, from, to); err != nil {
					return err
				}
			}
			return skip(entry)
		case slices.Contains(needless, entry.Name()), w.withholds(name, entry):
			return skip(entry)
		case entry.IsDir():
			return os.MkdirAll(to, 0o755)
		case entry.Type().IsRegular():
			return copyFile(from, to)
		case entry.Type()&fs.ModeSymlink != 0:
			// A link that leaves the app would lead back to real files.
			if target, err := filepath.EvalSymlinks(from); err == nil {
				if inside, err := filepath.Rel(w.root, target); err == nil && filepath.IsLocal(inside) {
					return os.Symlink(filepath.Join(w.Dir, inside), to)
				}
			}
		}
		return nil
	})
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func clearTree(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		child := filepath.Join(dir, entry.Name())
		switch {
		case entry.Name() == "node_modules":
		case entry.Name() == ".next":
			err = errors.Join(err, os.RemoveAll(filepath.Join(child, "cache", "fetch-cache")))
		case entry.IsDir():
			err = errors.Join(err, clearTree(child))
			_ = os.Remove(child) // It stays if it holds dependencies.
		default:
			err = errors.Join(err, os.Remove(child))
		}
	}
	return err
}

// copyDependencies makes real copies. A write to a hard link would change the user's own file, and
// through a symlink a library that looks for .env beside its real path would find the real one.
func (w *Workspace) copyDependencies(ctx context.Context, from, to string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return nil //nolint:nilerr // A dangling link is missing dependencies, which Open reports.
	}
	return filepath.WalkDir(from, func(file string, entry fs.DirEntry, err error) error {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		name, _ := filepath.Rel(from, file)
		copied := filepath.Join(to, name)
		switch {
		case name == ".cache" || name == ".vite":
			return skip(entry)
		case entry.IsDir():
			return os.MkdirAll(copied, 0o755)
		case entry.Type()&fs.ModeSymlink != 0:
			target, err := os.Readlink(file)
			if err != nil {
				return err
			}
			if !filepath.IsAbs(target) && !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
				target = filepath.Join(filepath.Dir(file), target)
			}
			// A workspace package or a file: dependency must run from the copy too.
			if inside, err := filepath.Rel(w.root, target); err == nil && filepath.IsLocal(inside) {
				target = filepath.Join(w.Dir, inside)
			}
			return os.Symlink(target, copied)
		case !entry.Type().IsRegular():
			return nil
		}
		return copyFile(file, copied)
	})
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	// Compilers' caches go by the time of change.
	return errors.Join(err, out.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
