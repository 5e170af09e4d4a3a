package archive

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Integrity is how an archive's files compare with its seal. Paths are relative, with forward slashes.
type Integrity struct {
	OK         bool     `json:"ok"`
	Mismatched []string `json:"mismatched"`
	Missing    []string `json:"missing"`
	Extra      []string `json:"extra"`
	// Causes says, for a mismatched file, what seems to have happened to it.
	Causes map[string]string `json:"causes,omitempty"`
}

// litter reports whether a file is one that systems and tools leave in any directory. None is ever read.
func litter(name string) bool {
	return strings.HasPrefix(name, "._") || slices.Contains(
		[]string{".ds_store", "thumbs.db", "desktop.ini", ".directory", ".gitattributes", ".gitignore", ".gitkeep"},
		strings.ToLower(name))
}

// verify hashes every sealed file. It returns the content of the JSON files too,
// so that the bytes which are parsed are the bytes which were hashed.
func verify(dir string, s *seal) (Integrity, map[string][]byte, error) {
	integrity := Integrity{Mismatched: []string{}, Missing: []string{}, Causes: map[string]string{}}
	present, extra, err := survey(dir, s.byPath())
	if err != nil {
		return integrity, nil, err
	}
	contents, causes := make([][]byte, len(s.Files)), make([]string, len(s.Files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range s.Files {
		home := dir
		if s.InSite && file.isBody() {
			home = s.bodiesRoot(dir)
			_, err := os.Lstat(filepath.Join(home, file.Path))
			present[file.Path] = err == nil
		}
		if present[file.Path] {
			group.Go(func() (err error) {
				contents[i], causes[i], err = verifyFile(home, file)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return integrity, nil, err
	}
	documents := map[string][]byte{}
	for i, file := range s.Files {
		switch {
		case !present[file.Path]:
			integrity.Missing = append(integrity.Missing, file.Path)
		case causes[i] != "":
			integrity.Mismatched = append(integrity.Mismatched, file.Path)
			integrity.Causes[file.Path] = causes[i]
		case !file.isBody():
			documents[file.Path] = contents[i]
		}
	}
	integrity.Extra = extra
	integrity.OK = len(integrity.Mismatched)+len(integrity.Missing)+len(extra) == 0
	return integrity, documents, nil
}

// survey lists the directory, and refuses links and special files. It enters no directory but bodies.
func survey(dir string, sealed map[string]sealedFile) (present map[string]bool, extra []string, err error) {
	present, extra = map[string]bool{}, []string{}
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		_, listed := sealed[path]
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (path == "." || path == bodiesDir):
		case entry.IsDir() && !listed:
			extra = append(extra, path+"/")
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return notRegular(path, entry.Type())
		case listed:
			present[path] = true
		case path != sealFile && !litter(entry.Name()):
			extra = append(extra, path)
		}
		return nil
	})
	return present, extra, err
}

// verifyFile returns the cause of a mismatch, or else the content of a file that is not a body.
func verifyFile(dir string, want sealedFile) (content []byte, cause string, err error) {
	file, size, err := openRegular(filepath.Join(dir, want.Path))
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	if size != want.Size {
		return nil, diagnose(file, size, want), nil
	}
	sum := sha256.New()
	if want.isBody() {
		_, err = io.CopyN(sum, file, size)
	} else {
		content = make([]byte, size)
		_, err = io.ReadFull(io.TeeReader(file, sum), content)
	}
	if err != nil {
		return nil, "", fmt.Errorf("reading %s: %w", want.Path, err)
	}
	if hex.EncodeToString(sum.Sum(nil)) != want.SHA256 {
		return nil, "its content was altered", nil
	}
	return content, "", nil
}

// diagnose says why a file has the wrong size, naming git where git is the likely cause.
func diagnose(file io.Reader, size int64, want sealedFile) string {
	if size <= maxRecordBytes {
		content, _ := io.ReadAll(io.LimitReader(file, size))
		unix := bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
		switch {
		case bytes.HasPrefix(content, []byte("version https://git-lfs.")):
			return "it is a Git LFS pointer; run git lfs pull"
		case hashOf(unix) == want.SHA256, hashOf(bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))) == want.SHA256:
			return `its line endings were converted, as git's core.autocrlf does; commit the archive with its .gitattributes ("* -text") and check it out again`
		}
	}
	if size < want.Size {
		return fmt.Sprintf("it was truncated or altered: %d bytes instead of %d", size, want.Size)
	}
	return fmt.Sprintf("it has grown: %d bytes instead of %d", size, want.Size)
}

// summary names the first fault, and counts the rest.
func (i Integrity) summary() string {
	var first string
	switch {
	case len(i.Mismatched) > 0:
		first = fmt.Sprintf("%s does not match its hash (%s)", i.Mismatched[0], i.Causes[i.Mismatched[0]])
	case len(i.Missing) > 0:
		first = i.Missing[0] + " is missing"
	default:
		first = fmt.Sprintf("%q is not part of it", i.Extra[0])
	}
	if more := len(i.Mismatched) + len(i.Missing) + len(i.Extra) - 1; more > 0 {
		return fmt.Sprintf("%s, and %d more", first, more)
	}
	return first
}
