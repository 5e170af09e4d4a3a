package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"os"
	"path/filepath"
	"sync"
)

// bodyBuffer is how much of a body waits in memory. A smaller body costs one write, and a repeat of it none.
const bodyBuffer = 64 << 10

var errBodyEnded = errors.New("the body has been committed or aborted")

// BodyWriter streams one body into an archive. End it with Commit or Abort.
type BodyWriter struct {
	archive *Writer

	mu      sync.Mutex
	sum     hash.Hash
	size    int64
	pending []byte
	file    *os.File
	err     error
}

// NewBody begins a body. Any number may be under way at once.
func (w *Writer) NewBody() (*BodyWriter, error) {
	w.life.RLock()
	defer w.life.RUnlock()
	if w.finished {
		return nil, errFinished
	}
	return &BodyWriter{archive: w, sum: sha256.New()}, nil
}

// Write appends to the body.
func (b *BodyWriter) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.err != nil {
		return 0, b.err
	}
	if len(b.pending)+len(p) <= bodyBuffer {
		b.pending = append(b.pending, p...)
	} else if err := b.onDisk(func() error { return b.spill(p) }); err != nil {
		return 0, err
	}
	b.sum.Write(p)
	b.size += int64(len(p))
	return len(p), nil
}

// Commit stores the body under its hash. An empty body is the zero Body.
func (b *BodyWriter) Commit() (Body, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.end(errBodyEnded)
	if b.err != nil || b.size == 0 {
		return Body{}, b.err
	}
	body := Body{SHA256: hex.EncodeToString(b.sum.Sum(nil)), Size: b.size}
	if err := b.onDisk(func() error { return b.store(body) }); err != nil {
		return Body{}, err
	}
	return body, nil
}

// Abort drops the body. It does nothing after Commit, so it can be deferred.
func (b *BodyWriter) Abort() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.end(errBodyEnded)
}

// onDisk runs change while the staging directory is certain to stay where it is.
func (b *BodyWriter) onDisk(change func() error) error {
	b.archive.life.RLock()
	defer b.archive.life.RUnlock()
	if b.archive.finished {
		b.end(errFinished)
	} else if err := change(); err != nil {
		b.end(b.archive.fail(err))
	}
	return b.err
}

func (b *BodyWriter) spill(more []byte) (err error) {
	if b.file == nil {
		if b.file, err = os.CreateTemp(filepath.Join(b.archive.staging, incomingDir), ""); err != nil {
			return err
		}
	}
	for _, chunk := range [][]byte{b.pending, more} {
		if len(chunk) == 0 {
			continue
		}
		if _, err := b.file.Write(chunk); err != nil {
			return err
		}
	}
	b.pending = b.pending[:0]
	return nil
}

func (b *BodyWriter) store(body Body) error {
	w := b.archive
	w.mu.Lock()
	_, stored := w.bodies[body.SHA256]
	w.mu.Unlock()
	if stored {
		return nil
	}
	if err := b.spill(nil); err != nil {
		return err
	}
	if err := b.file.Close(); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, stored := w.bodies[body.SHA256]; stored {
		return nil
	}
	if err := os.Rename(b.file.Name(), filepath.Join(w.staging, body.path())); err != nil {
		return err
	}
	w.bodies[body.SHA256], b.file = body.Size, nil
	return nil
}

func (b *BodyWriter) end(reason error) {
	if b.file != nil {
		b.file.Close()
		_ = os.Remove(b.file.Name())
	}
	b.file, b.pending = nil, nil
	if b.err == nil {
		b.err = reason
	}
}
