package archive

import (
	"bytes"
	"maps"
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
			entry, err := (&importer{writer: writer, beside: os.DirFS(source)}).entry(foreign)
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

// FuzzRecords checks that any record file which is accepted can be inspected and written again.
func FuzzRecords(f *testing.F) {
	s, _, documents, err := load("testdata/v1.archive")
	if err != nil {
		f.Fatal(err)
	}
	records := documentsOf(&Records{})
	for i, record := range records {
		f.Add(uint(i), documents[record.name])
	}
	f.Fuzz(func(t *testing.T, which uint, content []byte) {
		forged := maps.Clone(documents)
		forged[records[which%uint(len(records))].name] = content
		a, err := decode(s, forged)
		if err != nil {
			return
		}
		a.counts()
		a.gaps()
		if _, err := encodeRecords(s.stamp, redactRecords(a.Records)); err != nil {
			t.Error(err)
		}
	})
}

// FuzzImport checks that an import gives an archive that opens, or else leaves nothing.
func FuzzImport(f *testing.F) {
	f.Add([]byte(`{"log": {"pages": [{"id": "p"}], "entries": [
{"pageref": "p", "startedDateTime": "2024-05-06T07:00:00Z", "request": {"method": "GET", "url": "http://a.test/?t=1"}, "response": {"status": 302, "headers": [{"name": "Location", "value": "/b"}]}},
{"startedDateTime": "2024-05-06T07:00:01Z", "request": {"method": "GET", "url": "http://a.test/b"}, "response": {"status": 200, "content": {"mimeType": "text/html", "text": "hi"}}},
{"request": {"method": "GET", "url": "http://a.test/b"}, "response": {"status": 304}}]}}`))
	f.Fuzz(func(t *testing.T, har []byte) {
		dir := t.TempDir()
		source, out := filepath.Join(dir, "a.har"), filepath.Join(dir, "out")
		if err := os.WriteFile(source, har, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Import(t.Context(), source, out, ImportOptions{VolatileQueryKeys: []string{"t"}}); err != nil {
			if files, _ := os.ReadDir(dir); len(files) != 1 {
				t.Errorf("the refusal %q left %v", err, files)
			}
		} else if _, err := Open(out); err != nil {
			t.Error(err)
		}
	})
}
