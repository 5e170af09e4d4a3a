package archive

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/archive/internal/warc"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// importer turns the entries of one foreign file into entries of an archive.
type importer struct {
	writer *Writer
	rules  redact.Rules
	// beside holds the files that a HAR names in "_file".
	beside fs.FS

	entries          []imported
	creator, browser string
	// firstPage is the id of a HAR's first page.
	firstPage string
	// listed are the pages that a WACZ names.
	listed []string
	// warcs is nil unless the file is a WARC or holds some.
	warcs    *warcImport
	stored   int64
	warnings []string
}

// imported is an entry on its way in, with what is needed to choose the page.
type imported struct {
	Entry
	page string
}

func (in *importer) add(ctx context.Context, entry imported) error {
	if len(in.entries) == maxEntries {
		return errTooManyEntries
	}
	if len(in.entries)%100 == 0 {
		progress.Report(ctx, "importing entry %d", len(in.entries)+1)
	}
	in.entries = append(in.entries, entry)
	return ctx.Err()
}

// readFile tells the format by the content, since downloads and mail lose a file's ending.
func (in *importer) readFile(ctx context.Context, name string) error {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("there is no such file")
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a directory; name the .har, .zip, .warc or .wacz file")
	case info.Size() > maxTotalBytes:
		return tooLarge("it", maxTotalBytes)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	root, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return err
	}
	defer root.Close()
	in.beside = root.FS()

	content := bufio.NewReader(file)
	switch head, _ := content.Peek(2); {
	case string(head) == "PK" && info.Mode().IsRegular():
		return in.readZip(ctx, file, info.Size())
	case string(head) == "PK":
		return errors.New("it is a zip, which cannot be read from a pipe; save it as a file")
	case !info.Mode().IsRegular():
		return in.readStream(ctx, content, 0, nil)
	}
	return in.readStream(ctx, content, info.Size(), func() (io.ReadCloser, error) { return os.Open(name) })
}

// readStream reads a HAR or a WARC, gzipped or not. again opens it once more, and is nil for a pipe.
func (in *importer) readStream(ctx context.Context, from io.Reader, size int64, again func() (io.ReadCloser, error)) error {
	content, err := unpacked(from)
	if err != nil {
		return err
	}
	head, _ := content.Peek(len("filedesc:"))
	switch {
	case bytes.HasPrefix(head, []byte(warc.Magic)):
		return in.readWARC(ctx, content)
	case string(head) == "filedesc:":
		return errors.New("it is an ARC file; convert it with `warcio recompress FILE out.warc.gz`, and import that")
	case bytes.HasPrefix(head, zstdMagic), bytes.HasPrefix(head, zstdDictionaryMagic):
		return errors.New("it is compressed with zstd; unpack it, and import the file inside")
	case size > maxImportBytes:
		return tooLarge("it", maxImportBytes)
	}
	// Writing bodies is slow, so a HAR is first read through for what would refuse it.
	if again != nil {
		if err := checkHAR(ctx, again); err != nil {
			return err
		}
	}
	log, err := readForeign(bounded(content, "it", maxImportBytes), func(foreign foreignEntry) error {
		entry, err := in.entry(foreign)
		if err != nil {
			return err
		}
		return in.add(ctx, imported{entry, string(foreign.Page)})
	})
	in.creator, in.browser, in.firstPage = log.Creator.String(), log.Browser.String(), log.firstPage()
	return err
}

func checkHAR(ctx context.Context, open func() (io.ReadCloser, error)) error {
	file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := unpacked(file)
	if err != nil {
		return err
	}
	_, err = readForeign(bounded(content, "it", maxImportBytes), func(foreignEntry) error { return ctx.Err() })
	return err
}

func unpacked(from io.Reader) (*bufio.Reader, error) {
	content := bufio.NewReader(from)
	if head, _ := content.Peek(len(gzipMagic)); !bytes.Equal(head, gzipMagic) {
		return content, nil
	}
	inner, err := gzip.NewReader(content)
	if err != nil {
		return nil, fmt.Errorf("its gzip header is damaged (%w); copy it again", err)
	}
	return bufio.NewReader(bounded(inner, "unpacked, it", maxTotalBytes)), nil
}

// readZip reads a WACZ, Playwright's zipped HAR, or any zip of WARCs. Nothing is unpacked to disk, so an entry's name leads nowhere.
func (in *importer) readZip(ctx context.Context, file io.ReaderAt, size int64) error {
	files, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("it is a zip that is cut short or damaged (%w); copy it again", err)
	}
	sources, err := sourcesIn(files.File)
	if err != nil {
		return err
	}
	if in.listed, err = warc.ReadPages(files, maxEntries); err != nil {
		return err
	}
	if in.beside, err = fs.Sub(files, path.Dir(sources[0].Name)); err != nil {
		return fmt.Errorf("it holds %q, which is no path inside a zip", sources[0].Name)
	}
	for _, source := range sources {
		if err := in.readZipped(ctx, source); err != nil {
			return fmt.Errorf("%s: %w", strconv.Quote(source.Name), err)
		}
	}
	return nil
}

func (in *importer) readZipped(ctx context.Context, file *zip.File) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return in.readStream(ctx, content, int64(file.UncompressedSize64), file.Open)
}

// sourcesIn returns a zip's WARCs, or else its one HAR. The zip reader holds each file to the size that is declared here.
func sourcesIn(files []*zip.File) ([]*zip.File, error) {
	var total uint64
	for _, file := range files {
		total += min(file.UncompressedSize64, maxTotalBytes+1)
		if total > maxTotalBytes {
			return nil, tooLarge("unpacked, it", maxTotalBytes)
		}
		if file.Flags&1 != 0 {
			return nil, errors.New("it is a zip with a password; unpack it, and import the file inside")
		}
	}
	ending := func(endings ...string) []*zip.File {
		return slices.DeleteFunc(slices.Clone(files), func(file *zip.File) bool {
			name := strings.ToLower(path.Base(file.Name))
			return litter(name) || !slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
		})
	}
	switch warcs, hars := ending(".warc", ".warc.gz"), ending(".har"); {
	case len(warcs) > 0:
		return warcs, nil
	case len(hars) == 1:
		return hars, nil
	case len(hars) > 1, len(ending(".wacz")) > 0:
		return nil, errors.New("it is a zip of several recordings; unpack it, and import one at a time")
	}
	return nil, errors.New("it is a zip with no .har, .warc or .warc.gz file in it")
}

// bounded fails past limit, where io.LimitReader would pass the rest off as absent.
func bounded(from io.Reader, what string, limit int64) io.Reader {
	return &boundedReader{io.LimitedReader{R: from, N: limit + 1}, tooLarge(what, limit)}
}

type boundedReader struct {
	limited io.LimitedReader
	over    error
}

func (b *boundedReader) Read(p []byte) (int, error) {
	n, err := b.limited.Read(p)
	if b.limited.N == 0 {
		return n, b.over
	}
	return n, err
}
