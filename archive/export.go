package archive

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/clonegate/clonegate/archive/internal/warc"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/version"
)

// ExportResult describes a file that Export wrote.
type ExportResult struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
	Pages int    `json:"pages"`
	// Responses counts the response and revisit records.
	Responses int `json:"responses"`
	// Warnings say what other players will not be able to show.
	Warnings []string `json:"warnings"`
}

// Export writes the archive or site in dir as a .wacz, .warc.gz or .warc file, which must not exist.
// The file appears whole or not at all.
func Export(ctx context.Context, dir, file string) (*ExportResult, error) {
	if err := checkExportName(file); err != nil {
		return nil, err
	}
	site, err := OpenSite(dir)
	if err != nil {
		return nil, err
	}
	// The staging directory is cleared away even after a kill.
	staged, err := Stage(file)
	if err != nil {
		return nil, err
	}
	defer staged.Discard()
	out := &exporter{site: site, result: ExportResult{File: file, Warnings: []string{}}}
	draft := filepath.Join(staged.staging, "export")
	if err := out.writeFile(ctx, draft, strings.ToLower(file)); err != nil {
		return nil, fmt.Errorf("cannot export %s: %w", dir, err)
	}
	if err := renameExclusive(draft, file); err != nil {
		return nil, staged.explain(err)
	}
	return &out.result, nil
}

func checkExportName(file string) error {
	name := strings.ToLower(file)
	if !strings.HasSuffix(name, ".wacz") && !strings.HasSuffix(name, ".warc") && !strings.HasSuffix(name, ".warc.gz") {
		return fmt.Errorf("cannot tell the format from the name %q; give -o a name that ends in .wacz, .warc.gz or .warc", file)
	}
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s already exists, and an export never replaces anything; remove it or give -o another name", file)
	}
	return nil
}

func (x *exporter) writeFile(ctx context.Context, path, name string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewWriter(file)
	fill := func(to *warc.Writer) (warc.Contents, error) { return x.writeSite(ctx, to) }
	if strings.HasSuffix(name, ".wacz") {
		err = warc.WritePackage(buffered, software(), fill)
	} else {
		_, err = fill(warc.NewWriter(buffered, strings.HasSuffix(name, ".gz")))
	}
	if err := errors.Join(err, buffered.Flush(), file.Sync()); err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	x.result.Bytes = info.Size()
	return nil
}

func software() string { return "clonegate " + version.String() }

func (x *exporter) writeSite(ctx context.Context, to *warc.Writer) (warc.Contents, error) {
	x.to, x.originals, x.written = to, map[Body]original{}, map[string]bool{}
	for i, page := range x.site.Pages {
		if err := ctx.Err(); err != nil {
			return x.contents, err
		}
		progress.Report(ctx, "exporting page %d of %d", i+1, len(x.site.Pages))
		a, err := x.site.Open(page)
		if err != nil {
			return x.contents, err
		}
		if i == 0 {
			err = x.writeOpening(a)
		}
		// The pages of an import share one list of entries.
		if err == nil && (i == 0 || x.site.Crawled()) {
			err = x.writeEntries(a)
		}
		if err != nil {
			return x.contents, err
		}
		x.contents.Pages = append(x.contents.Pages, warc.Page{ID: fmt.Sprint(i + 1), URL: page.URL, Date: a.started(), Title: page.Title})
	}
	x.result.Pages, x.result.Responses = len(x.contents.Pages), len(x.contents.Captures)
	if x.digested > 0 {
		x.result.Warnings = append(x.result.Warnings, fmt.Sprintf("%d requests had a body, which an archive never holds; other players match them by method and address alone", x.digested))
	}
	if x.unplayable > 0 {
		x.result.Warnings = append(x.result.Warnings, fmt.Sprintf("%d exchanges are WebSockets or have no response; only clonegate import reads those", x.unplayable))
	}
	return x.contents, nil
}
