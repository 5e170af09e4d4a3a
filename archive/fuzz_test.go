package archive

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// FuzzImportEntries checks that whatever a foreign HAR turns into is an entry that Open accepts.
func FuzzImportEntries(f *testing.F) {
	sample, err := os.ReadFile("testdata/shop.har")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Fuzz(func(t *testing.T, har []byte) {
		source := t.TempDir()
		writer, err := Stage(filepath.Join(t.TempDir(), "a"))
		if err != nil {
			t.Fatal(err)
		}
		defer writer.Discard()
		_, _ = readForeign(bytes.NewReader(har), func(foreign foreignEntry) error {
			entry, err := importer{writer: writer, sourceDir: source}.entry(foreign)
			if err != nil {
				return err
			}
			if err := entry.check(map[string]sealedFile{entry.Body.path(): {Size: entry.Body.Size}}); err != nil {
				t.Error(err)
			}
			if _, err := marshal(encodeEntry(entry)); err != nil {
				t.Error(err)
			}
			return nil
		})
	})
}

// FuzzDecode checks that a forged seal or HAR can name no file outside its archive.
func FuzzDecode(f *testing.F) {
	_, _, documents, err := load("testdata/v1.archive")
	sealed, sealErr := os.ReadFile("testdata/v1.archive/" + sealFile)
	if err != nil || sealErr != nil {
		f.Fatal(err, sealErr)
	}
	f.Add(sealed, documents[harFile])
	f.Fuzz(func(t *testing.T, sealed, har []byte) {
		s, err := parseSeal(sealed)
		if err != nil {
			return
		}
		documents[harFile] = har
		a, err := decode(s, documents)
		if err != nil {
			return
		}
		a.counts()
		a.gaps()
		for _, entry := range a.Entries {
			if entry.Body != (Body{}) && filepath.Dir(entry.Body.path()) != bodiesDir {
				t.Errorf("an entry names %q", entry.Body.path())
			}
		}
	})
}
