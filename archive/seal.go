package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// seal is commit.json.
type seal struct {
	stamp
	Tool string `json:"tool"`
	// InSite marks a page of a crawl, whose bodies are the site's.
	InSite bool         `json:"inSite,omitempty"`
	Files  []sealedFile `json:"files"`
}

// bodiesRoot is the directory that holds the bodies of the archive in dir.
func (s *seal) bodiesRoot(dir string) string {
	if s.InSite {
		return filepath.Join(dir, "..", "..")
	}
	return dir
}

type sealedFile struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

func (f sealedFile) isBody() bool { return strings.HasPrefix(f.Path, bodiesDir+"/") }

func (s *seal) byPath() map[string]sealedFile {
	files := make(map[string]sealedFile, len(s.Files))
	for _, file := range s.Files {
		files[file.Path] = file
	}
	return files
}

func readSeal(dir string) (*seal, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such directory; clonegate capture and clonegate import make archives")
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, errors.New("it is a file, and an archive is a directory; clonegate import makes one from a HAR, WARC or WACZ file")
	}
	path := filepath.Join(dir, sealFile)
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("it has no %s, so it is not an archive, or was not copied whole", sealFile)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, notRegular(sealFile, info.Mode())
	case info.Size() > maxRecordBytes:
		return nil, tooLarge(sealFile, maxRecordBytes)
	}
	file, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, size))
	if err != nil {
		return nil, err
	}
	return parseSeal(content)
}

func parseSeal(content []byte) (*seal, error) {
	var s seal
	// The version is read alone first, because a newer seal may have another shape.
	if err := unmarshal(sealFile, content, &s.stamp); err != nil {
		return nil, err
	}
	if err := s.checkVersion(sealFile); err != nil {
		return nil, err
	}
	if err := unmarshal(sealFile, content, &s); err != nil {
		return nil, err
	}
	return &s, s.check()
}

// check admits only the paths that the format defines, so none can lead out of the archive.
func (s *seal) check() error {
	names := []string{harFile}
	for _, document := range documentsOf(&Records{}) {
		names = append(names, document.name)
	}
	listed := map[string]bool{}
	var total int64
	for _, file := range s.Files {
		limit := int64(maxRecordBytes)
		switch {
		case !sha256Hex.MatchString(file.SHA256), file.Size < 0:
			return fmt.Errorf("%s has no valid hash and size for %q", sealFile, file.Path)
		case listed[file.Path]:
			return fmt.Errorf("%s lists %q twice", sealFile, file.Path)
		case !filepath.IsLocal(file.Path):
			return fmt.Errorf("%s lists %q, which is outside the archive", sealFile, file.Path)
		case file.Path == Body{SHA256: file.SHA256}.path():
			limit = maxTotalBytes
		case file.Path == harFile:
			limit = maxHARBytes
		case !slices.Contains(names, file.Path):
			return fmt.Errorf("%s lists %q, which is neither a record nor a body named by its hash", sealFile, file.Path)
		}
		if file.Size > limit {
			return tooLarge(file.Path, limit)
		}
		if total += file.Size; total > maxTotalBytes {
			return tooLarge("the archive", maxTotalBytes)
		}
		listed[file.Path] = true
	}
	for _, name := range names {
		if !listed[name] {
			return fmt.Errorf("%s does not list %s, which every archive has", sealFile, name)
		}
	}
	return nil
}

func tooLarge(what string, limit int64) error {
	return fmt.Errorf("%s is larger than the limit of %d MiB", what, limit>>20)
}

func notRegular(path string, mode fs.FileMode) error {
	kind := "a special file"
	switch {
	case mode&fs.ModeSymlink != 0:
		kind = "a link"
	case mode.IsDir():
		kind = "a directory"
	}
	return fmt.Errorf("%q is %s, and an archive holds only regular files; copy the files themselves", path, kind)
}
