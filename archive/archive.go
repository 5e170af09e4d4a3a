// Package archive is clonegate's format for a recorded page: a directory with a HAR 1.2 file,
// content-addressed bodies, records of the capture, and a seal that lists each file's SHA-256.
//
// [Stage] and [Writer.Publish] write one, whole or not at all, and without credentials. [Open]
// verifies and reads one, [Inspect] says what it lacks, and [Import] makes one from a HAR, WARC or WACZ.
// [Export] writes the last two. [OpenSite] lists the pages of an archive that has several.
// The seal detects damage; it is not a signature.
package archive

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
)

// formatVersion is written into every file. Raise it when an older reader would misread an archive.
const formatVersion = 1

const (
	sealFile  = "commit.json"
	harFile   = "network.har"
	bodiesDir = "bodies"
)

// The limits of an archive, which hold for writing and for reading.
const (
	maxEntries     = 200_000
	maxRecordItems = 1_000_000
	maxHARItems    = 10_000_000
	maxRecordBytes = 64 << 20
	maxHARBytes    = 512 << 20
	maxTotalBytes  = 16 << 30
)

var errTooManyEntries = fmt.Errorf("it has more than the limit of %d entries", maxEntries)

var sha256Hex = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Archive is a verified archive. Its records and entries are redacted.
type Archive struct {
	// Dir is the directory as it was named to Open or Stage.
	Dir string
	// RunID is the random name that all files of one capture share.
	RunID string
	Records
	Entries []Entry

	// root holds the directory of bodies. It is absolute, so that a change of working directory does no harm.
	root string
	// open, if set, gives the bodies of an archive that has no folder.
	open func(Body) (io.ReadSeekCloser, error)
}

// Assemble makes an archive that can be replayed from parts that are kept elsewhere.
func Assemble(records Records, entries []Entry, open func(Body) (io.ReadSeekCloser, error)) *Archive {
	return &Archive{Records: records, Entries: entries, open: open}
}

// HAR returns the path of network.har.
func (a *Archive) HAR() string { return filepath.Join(a.Dir, harFile) }

// OpenBody opens the body of one of the archive's entries.
func (a *Archive) OpenBody(body Body) (io.ReadSeekCloser, error) {
	if a.open != nil {
		return a.open(body)
	}
	return openBody(a.root, body)
}

// path is the body's file inside an archive, with forward slashes.
func (b Body) path() string { return bodiesDir + "/" + b.SHA256 }

type emptyBody struct{ io.ReadSeeker }

func (emptyBody) Close() error { return nil }

func openBody(root string, body Body) (io.ReadSeekCloser, error) {
	if body == (Body{}) {
		return emptyBody{strings.NewReader("")}, nil
	}
	if !sha256Hex.MatchString(body.SHA256) {
		return nil, fmt.Errorf("%q does not name a body", body.SHA256)
	}
	file, size, err := openRegular(filepath.Join(root, body.path()))
	if err != nil {
		return nil, err
	}
	if size != body.Size {
		file.Close()
		return nil, fmt.Errorf("%s has %d bytes instead of %d: it changed while the archive was in use", body.path(), size, body.Size)
	}
	return file, nil
}
