package warc

import (
	"archive/zip"
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	dataFile  = "archive/data.warc.gz"
	pagesFile = "pages/pages.jsonl"
	// maxPageLine is large because a line may hold a page's whole text.
	maxPageLine = 64 << 20
)

// Page is a line of a WACZ's list of pages.
type Page struct {
	ID    string    `json:"id"`
	URL   string    `json:"url"`
	Date  time.Time `json:"ts"`
	Title string    `json:"title,omitempty"`
}

// Capture is a line of the index: a response, and where it stands.
type Capture struct {
	Method, URL, MediaType, Digest string
	Status                         int
	Date                           time.Time
	Written
}

// Contents is what a package says about its WARC.
type Contents struct {
	Pages    []Page
	Captures []Capture
}

type resource struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	Hash  string `json:"hash"`
	Bytes int64  `json:"bytes"`
}

// WritePackage writes a WACZ 1.1.1 around the records that fill writes.
func WritePackage(to io.Writer, software string, fill func(*Writer) (Contents, error)) error {
	p := &packer{zip: zip.NewWriter(to), created: time.Now().UTC().Truncate(time.Second)}
	var contents Contents
	p.add(dataFile, func(file io.Writer) (err error) {
		contents, err = fill(NewWriter(file, true))
		return err
	})
	if p.err != nil {
		return p.err
	}
	p.add("indexes/index.cdx", func(file io.Writer) error { return writeIndex(file, contents.Captures) })
	p.add(pagesFile, func(file io.Writer) error {
		lines := []any{map[string]string{"format": "json-pages-1.0", "id": "pages", "title": "All Pages"}}
		for _, page := range contents.Pages {
			lines = append(lines, page)
		}
		return writeLines(file, lines...)
	})
	manifest := map[string]any{
		"profile": "data-package", "wacz_version": "1.1.1", "software": software, "created": p.created, "resources": p.resources,
		"mainPageUrl": contents.Pages[0].URL, "mainPageDate": contents.Pages[0].Date,
	}
	sealed := p.add("datapackage.json", func(file io.Writer) error { return writeLines(file, manifest) })
	p.add("datapackage-digest.json", func(file io.Writer) error {
		return writeLines(file, map[string]string{"path": sealed.Path, "hash": sealed.Hash})
	})
	return errors.Join(p.err, p.zip.Close())
}

// packer keeps its first error, and adds nothing after it.
type packer struct {
	zip       *zip.Writer
	created   time.Time
	resources []resource
	err       error
}

// add stores a file as it is, so that a player can fetch a range of it.
func (p *packer) add(name string, write func(io.Writer) error) resource {
	if p.err != nil {
		return resource{}
	}
	file, err := p.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: p.created})
	sum := sha256.New()
	counted := &counter{to: io.MultiWriter(file, sum)}
	if err == nil {
		err = write(counted)
	}
	added := resource{path.Base(name), name, fmt.Sprintf("sha256:%x", sum.Sum(nil)), counted.size}
	p.resources, p.err = append(p.resources, added), err
	return added
}

func writeLines(to io.Writer, values ...any) error {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return nil
}

// writeIndex writes CDXJ, which players search by halves, so its lines are sorted.
func writeIndex(to io.Writer, captures []Capture) error {
	lines := make([]string, len(captures))
	for i, c := range captures {
		fields := map[string]string{
			"url": c.URL, "mime": c.MediaType, "status": strconv.Itoa(c.Status), "digest": c.Digest, "filename": path.Base(dataFile),
			"offset": strconv.FormatInt(c.Offset, 10), "length": strconv.FormatInt(c.Length, 10),
		}
		address := c.URL
		if c.Method != "GET" {
			fields["method"] = c.Method
			address += map[bool]string{true: "&", false: "?"}[strings.Contains(address, "?")] + "__wb_method=" + c.Method
		}
		var line strings.Builder
		fmt.Fprintf(&line, "%s %s ", sortKey(address), c.Date.UTC().Format("20060102150405"))
		if err := writeLines(&line, fields); err != nil {
			return err
		}
		lines[i] = line.String()
	}
	slices.Sort(lines)
	_, err := io.WriteString(to, strings.Join(lines, ""))
	return err
}

var urlParts = regexp.MustCompile(`^\w+://(?:www\d*\.)?(\[[^\]]*\]|[^/?#:]*)(:\d+)?([^?#]*)(?:\?([^#]*))?`)

// sortKey is the SURT of an address, as in "com,example)/path?a=1&b=2".
func sortKey(address string) string {
	parts := urlParts.FindStringSubmatch(strings.ToLower(address))
	if parts == nil {
		return address
	}
	labels := strings.Split(parts[1], ".")
	if _, err := netip.ParseAddr(strings.Trim(parts[1], "[]")); err != nil || len(labels) == 4 {
		slices.Reverse(labels)
	}
	key := strings.Join(labels, ",") + parts[2] + ")/" + strings.Trim(escapedOnce(parts[3]), "/")
	if parts[4] != "" {
		key += "?" + strings.Join(slices.Sorted(strings.SplitSeq(escapedOnce(parts[4]), "&")), "&")
	}
	return key
}

var escape = regexp.MustCompile(`%[0-9a-f]{2}`)

// escapedOnce undoes all escapes, nested ones too, and then escapes only what a key cannot hold.
func escapedOnce(text string) string {
	for escape.MatchString(text) {
		text = escape.ReplaceAllStringFunc(text, func(code string) string {
			plain, _ := url.PathUnescape(code)
			return plain
		})
	}
	var out strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c > '~' || c == '#' || c == '%' {
			fmt.Fprintf(&out, "%%%02x", c)
		} else {
			out.WriteByte(c)
		}
	}
	return strings.ToLower(out.String())
}

// ReadPages returns the addresses that a WACZ lists as its pages, the seeds first.
func ReadPages(files fs.FS, limit int) (addresses []string, err error) {
	for _, name := range []string{pagesFile, "pages/extraPages.jsonl"} {
		file, err := files.Open(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		defer file.Close()
		lines := bufio.NewScanner(io.LimitReader(file, MaxRecord))
		lines.Buffer(nil, maxPageLine)
		for n := 1; lines.Scan(); n++ {
			var page struct{ URL string }
			line := bytes.Trim(lines.Bytes(), "\uFEFF \t")
			if err := json.Unmarshal(line, &page); err != nil && len(line) > 0 {
				return nil, fmt.Errorf("line %d of %s is not a JSON object", n, name)
			}
			if n > limit {
				return nil, fmt.Errorf("%s has more than the limit of %d lines", name, limit)
			}
			if page.URL != "" {
				addresses = append(addresses, page.URL)
			}
		}
		if err := lines.Err(); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", name, err)
		}
	}
	return addresses, nil
}
