package archive

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
)

// gitAttributes stops git from converting the line endings of a committed archive.
const gitAttributes = "# These files are sealed by their hashes, so git must keep every byte.\n* -text\n"

// Publish redacts records and entries, seals them with the bodies that the entries name, and moves
// the archive into place. It does not change its arguments. After an error nothing is left on disk.
func (w *Writer) Publish(records Records, entries []Entry) (*Archive, error) {
	records.Transcript.Held = slices.Clone(records.Transcript.Held)
	for i := range records.Transcript.Held {
		records.Transcript.Held[i].Sent = Sent{}
	}
	records, entries, err := w.replaceSecrets(records, entries)
	w.life.Lock()
	defer w.life.Unlock()
	if w.finished {
		return nil, errFinished
	}
	defer w.finish()
	if err := cmp.Or(w.failure, err); err != nil {
		return nil, err
	}
	records, entries = redactRecords(records), redactEntries(records.Normalization, entries)
	if err := checkMerges(records, entries); err != nil {
		return nil, err
	}
	documents, seal, err := w.encode(records, entries)
	if err != nil {
		return nil, err
	}
	// Reading it back as Open does keeps a capture from publishing what no replay would accept.
	archive, err := decode(seal, documents)
	if err != nil {
		return nil, fmt.Errorf("the archive %s would be invalid, so it was not published: %w", w.dir, err)
	}
	if err := w.write(documents, seal); err != nil {
		return nil, w.explain(err)
	}
	if err := renameExclusive(w.staging, w.root); err != nil {
		return nil, w.explain(err)
	}
	w.published = true
	_ = flush(filepath.Dir(w.root)) // the archive is whole whether or not its name survives a power cut
	archive.Dir, archive.root = w.dir, seal.bodiesRoot(w.root)
	return archive, nil
}

// encode returns the JSON files by name, and the seal over them and the bodies in use.
func (w *Writer) encode(records Records, entries []Entry) (map[string][]byte, *seal, error) {
	stamp := stamp{Version: formatVersion, RunID: rand.Text()}
	documents, err := encodeRecords(stamp, records)
	if err != nil {
		return nil, nil, err
	}
	if documents[harFile], err = marshal(encodeHAR(stamp, records, entries)); err != nil {
		return nil, nil, err
	}
	files := map[string]sealedFile{}
	for name, content := range documents {
		files[name] = sealedFile{Path: name, Size: int64(len(content)), SHA256: hashOf(content)}
	}
	for _, entry := range entries {
		if size, stored := w.bodies[entry.Body.SHA256]; stored {
			files[entry.Body.path()] = sealedFile{Path: entry.Body.path(), Size: size, SHA256: entry.Body.SHA256}
		}
	}
	s := &seal{stamp: stamp, Tool: software(), InSite: w.site != ""}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		s.Files = append(s.Files, files[path])
	}
	if err := s.check(); err != nil {
		return nil, nil, fmt.Errorf("the archive %s was not published: %w", w.dir, err)
	}
	return documents, s, nil
}

func (w *Writer) write(documents map[string][]byte, s *seal) error {
	sealed := s.byPath()
	for sum := range w.bodies {
		if path := (Body{SHA256: sum}).path(); sealed[path].Path == "" {
			if err := os.Remove(filepath.Join(w.staging, path)); err != nil {
				return err
			}
		}
	}
	if err := os.RemoveAll(filepath.Join(w.staging, incomingDir)); err != nil {
		return err
	}
	put := func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(w.staging, name), content, 0o600)
	}
	for name, content := range documents {
		if err := put(name, content); err != nil {
			return err
		}
	}
	content, err := marshal(s)
	if err != nil {
		return err
	}
	if err := errors.Join(put(".gitattributes", []byte(gitAttributes)), put(sealFile, content)); err != nil {
		return err
	}
	if err := w.settle(s); err != nil || !s.InSite {
		return err
	}
	return w.shareBodies(s)
}

// settle checks that each staged file is whole and makes it durable. Flushes that run side by side
// share the file system's journal commits.
func (w *Writer) settle(s *seal) error {
	var group errgroup.Group
	group.SetLimit(32)
	for _, file := range s.Files {
		group.Go(func() error {
			path := filepath.Join(w.staging, file.Path)
			if info, err := os.Lstat(path); err != nil || info.Size() != file.Size {
				return fmt.Errorf("another program changed %s while it was staged", file.Path)
			}
			return flush(path)
		})
	}
	for _, name := range []string{sealFile, bodiesDir, "."} {
		group.Go(func() error { return flush(filepath.Join(w.staging, name)) })
	}
	return group.Wait()
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
