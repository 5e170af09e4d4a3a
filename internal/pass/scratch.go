package pass

import (
	"path/filepath"
	"sync"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/sys/tempdir"
)

// scratchStore holds, for a pass that records nothing, the bodies that are too large for memory.
type scratchStore struct {
	once      sync.Once
	removeDir func()
	writer    *archive.Writer
	err       error
}

func (s *scratchStore) open() (*archive.Writer, error) {
	s.once.Do(func() {
		var dir string
		if dir, s.removeDir, s.err = tempdir.Make("clonegate-bodies-"); s.err == nil {
			s.writer, s.err = archive.Stage(filepath.Join(dir, "bodies"))
		}
	})
	return s.writer, s.err
}

func (s *scratchStore) remove() {
	if s.writer != nil {
		s.writer.Discard()
	}
	if s.removeDir != nil {
		s.removeDir()
	}
}
