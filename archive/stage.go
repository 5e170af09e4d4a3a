package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

const (
	stagingPrefix = ".clonegate-staging-"
	// incomingDir holds the bodies that are still arriving.
	incomingDir = "incoming"
)

var (
	stagingName = regexp.MustCompile(`^` + regexp.QuoteMeta(stagingPrefix) + `(\d+)-\d+$`)
	errFinished = errors.New("the archive has been published or discarded")
)

// Writer builds an archive in a hidden directory beside its destination. It is safe for concurrent use.
type Writer struct {
	dir, root, staging string
	// site is the directory of the crawl that the archive is a page of, if it is one.
	site string
	// parents are the directories that Stage made, outermost first.
	parents []string
	claim   io.Closer
	known   *redact.Secrets

	// life is held for reading while files are added, and for writing by Publish and Discard.
	life                sync.RWMutex
	finished, published bool

	mu     sync.Mutex
	bodies map[string]int64
	// failure is the first write that failed. Publish returns it, lest a full disk pass for a network fault.
	failure error
}

// Stage begins an archive that Publish will put at dir, which must not exist, nor lie in another archive.
// It makes missing parents, and clears away what killed captures left beside dir.
func Stage(dir string) (*Writer, error) {
	if dir == "" {
		return nil, wording.Errorf("no directory was named for the archive; give one with %v", wording.Setting("out"))
	}
	w := &Writer{dir: dir}
	if err := w.begin(); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *Writer) begin() (err error) {
	if w.root, err = filepath.Abs(w.dir); err != nil {
		return err
	}
	w.bodies = map[string]int64{}
	if _, err := os.Lstat(w.root); err == nil {
		return w.explain(fs.ErrExist)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return w.explain(err)
	}
	if err := w.makeStaging(); err != nil {
		w.Discard()
		return w.explain(err)
	}
	return nil
}

func (w *Writer) makeStaging() (err error) {
	// A site's pages are staged at its top, where there are few names to look through.
	parent := cmp.Or(w.site, filepath.Dir(w.root))
	if err := checkOutsideArchives(parent); err != nil && w.site == "" {
		return err
	}
	if err := w.makeParents(parent); err != nil {
		return err
	}
	sweep(parent)
	if w.staging, err = os.MkdirTemp(parent, fmt.Sprintf("%s%d-", stagingPrefix, os.Getpid())); err != nil {
		return err
	}
	w.claim, _ = claim(w.staging)
	return errors.Join(os.Mkdir(filepath.Join(w.staging, bodiesDir), 0o700), os.Mkdir(filepath.Join(w.staging, incomingDir), 0o700))
}

func (w *Writer) makeParents(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := w.makeParents(filepath.Dir(dir)); err != nil {
		return err
	}
	err := os.Mkdir(dir, 0o777)
	if err == nil {
		w.parents = append(w.parents, dir)
	} else if errors.Is(err, fs.ErrExist) {
		return nil // another capture made it meanwhile
	}
	return err
}

// sweep removes the staging directories in parent whose process has gone.
func sweep(parent string) {
	siblings, _ := os.ReadDir(parent)
	for _, sibling := range siblings {
		name := stagingName.FindStringSubmatch(sibling.Name())
		if name == nil || !sibling.IsDir() {
			continue
		}
		pid, _ := strconv.Atoi(name[1])
		path := filepath.Join(parent, sibling.Name())
		held, err := claim(path)
		if errors.Is(err, errClaimed) {
			continue
		}
		// A process id may be reused, and a directory is unclaimed for an instant after it is made.
		info, statErr := sibling.Info()
		unclaimedForLong := err == nil && statErr == nil && time.Since(info.ModTime()) > time.Minute
		if unclaimedForLong || !running(pid) {
			_ = os.RemoveAll(path)
		}
		if held != nil {
			held.Close()
		}
	}
}

// Discard removes all that Stage made. It does nothing after Publish, so it can be deferred.
func (w *Writer) Discard() {
	w.life.Lock()
	defer w.life.Unlock()
	w.finish()
}

func (w *Writer) finish() {
	if w.finished {
		return
	}
	w.finished = true
	if !w.published {
		_ = os.RemoveAll(w.staging)
		for _, parent := range slices.Backward(w.parents) {
			_ = os.Remove(parent)
		}
	}
	if w.claim != nil {
		w.claim.Close()
	}
}

// OpenBody opens a body that was committed to this writer.
func (w *Writer) OpenBody(body Body) (io.ReadSeekCloser, error) {
	w.life.RLock()
	defer w.life.RUnlock()
	switch {
	case w.published:
		return openBody(cmp.Or(w.site, w.root), body)
	case w.finished:
		return nil, errFinished
	}
	return openBody(w.staging, body)
}

// explain words a file system error for the user, who never chose the staging directory's name.
func (w *Writer) explain(err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s already exists, and an archive never replaces anything; remove it or choose another folder", w.dir)
	case diskFull(err):
		return fmt.Errorf("cannot write the archive %s: the disk is full (%w); free some space or choose another folder", w.dir, err)
	}
	return fmt.Errorf("cannot write the archive %s: %w; choose a place inside a directory that you can write to", w.dir, err)
}

// fail records a failed write and returns it explained.
func (w *Writer) fail(err error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failure == nil {
		w.failure = w.explain(err)
	}
	return w.failure
}
