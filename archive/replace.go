package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Enclosing returns the archive, whole or damaged, that name is or lies in, or "" if there is none.
func Enclosing(name string) string {
	at, _ := filepath.Abs(name)
	for ; at != filepath.Dir(at); at = filepath.Dir(at) {
		// A link may lead into the middle of an archive.
		if real, err := filepath.EvalSymlinks(at); err == nil {
			at = real
		}
		if looksLikeArchive(at) || isCrawl(at) {
			return at
		}
	}
	return ""
}

// looksLikeArchive also accepts a damaged archive, which is just what replacing it should mend.
func looksLikeArchive(dir string) bool {
	_, noSeal := os.Stat(filepath.Join(dir, sealFile))
	_, noHAR := os.Stat(filepath.Join(dir, harFile))
	return noSeal == nil && noHAR == nil
}

// Replace has write make an archive at the path fresh, and puts that at dir if write says to keep it.
//
// Only an archive is replaced, and only the files of its format are lost. Those that an archive may
// hold beside them, such as .gitignore, are kept. Any other file is refused before write is called.
func Replace(dir string, write func(fresh string) (keep bool, err error)) error {
	// A link stays, and the archive that it leads to is replaced.
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	if _, err := filesToKeep(dir); err != nil {
		return err
	}
	parent := filepath.Dir(dir)
	if err := checkOutsideArchives(parent); err != nil {
		return fmt.Errorf("cannot write the archive %s: %w; name a path outside it", dir, err)
	}
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(parent, ".recording-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	fresh := filepath.Join(scratch, "new")
	if keep, err := write(fresh); !keep || err != nil {
		return err
	}
	// Files may have been added while write ran.
	kept, err := filesToKeep(dir)
	if err != nil {
		return err
	}
	for _, name := range kept {
		if err := copyFile(filepath.Join(dir, name), filepath.Join(fresh, name)); err != nil {
			return err
		}
	}
	return Swap(dir, fresh, scratch+"-old")
}

func checkOutsideArchives(dir string) error {
	if outer := Enclosing(dir); outer != "" {
		return fmt.Errorf("it would break the seal of the archive %s", outer)
	}
	return nil
}

// filesToKeep lists what dir holds beside the files of the format. It fails if replacing dir would lose anything else.
func filesToKeep(dir string) (kept []string, err error) {
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if !looksLikeArchive(dir) {
		return nil, fmt.Errorf("%s is not an archive, so it is not replaced; name another path, or remove it", dir)
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch regular := err == nil && entry.Type().IsRegular(); {
		case err != nil:
			return err
		case entry.IsDir() && (name == "." || name == bodiesDir), regular && isOfTheFormat(name):
		case regular && litter(entry.Name()):
			kept = append(kept, name)
		default:
			return fmt.Errorf("%s holds %q, which is no part of an archive, so it is not replaced; move that out of it", dir, name)
		}
		return nil
	})
	return kept, err
}

func isOfTheFormat(name string) bool {
	isBody := path.Dir(name) == bodiesDir && sha256Hex.MatchString(path.Base(name))
	isRecord := slices.ContainsFunc(documentsOf(&Records{}), func(d document) bool { return d.name == name })
	return isBody || isRecord || name == sealFile || name == harFile
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}

// Swap puts the folder fresh at dir. It moves what was there to old, and removes that only once fresh has its place.
func Swap(dir, fresh, old string) error {
	if err := os.Rename(dir, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(fresh, dir); err != nil {
		return errors.Join(err, os.Rename(old, dir))
	}
	return os.RemoveAll(old)
}
