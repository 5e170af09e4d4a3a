package pass

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/clonegate/clonegate/archive"
)

// scratchStore holds, for a pass that records nothing, the bodies that are too large for memory.
type scratchStore struct {
	once   sync.Once
	dir    string
	writer *archive.Writer
	err    error
}

func (s *scratchStore) open() (*archive.Writer, error) {
	s.once.Do(func() {
		if s.dir, s.err = os.MkdirTemp("", "clonegate-bodies-"); s.err == nil {
			s.writer, s.err = archive.Stage(filepath.Join(s.dir, "bodies"))
		}
	})
	return s.writer, s.err
}

func (s *scratchStore) remove() {
	if s.writer != nil {
		s.writer.Discard()
	}
	if s.dir != "" {
		os.RemoveAll(s.dir)
	}
}
