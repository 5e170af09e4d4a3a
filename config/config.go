// Package config reads clonegate.yaml, and gates all of its pages for one verdict.
//
// The format is described in docs/config.md.
package config

import (
	"bytes"
	"crypto/sha256"
	"os"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/textfile"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

const (
	formatVersion = 1
	maxFileBytes  = 1 << 20
	maxGates      = 2000
)

// File is a clonegate.yaml that has been read and checked.
type File struct {
	// Shared holds the settings at the top of the file, and Pages each page's, the shared ones included.
	Shared Page
	Pages  []Page
	// WebServer is nil if the app is started by someone else.
	WebServer *WebServer

	path   string
	digest [sha256.Size]byte
}

// Page says what to gate, and how.
type Page struct {
	Name string
	// Path, if set, is added to Target and to Against.
	Target, Path string
	// Allow has the allow entries that stand in the file.
	Allow []Entry
	// Values has a field for each setting. The page is gated once in each of its Viewports.
	settings.Values
}

// Entry is an allow entry, and where it stands in the file.
type Entry struct {
	gate.Allow
	Line int `json:"line"`
}

// Load reads a file. An error about its content names the line.
func Load(path string) (*File, error) {
	data, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	file, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	// Two checkouts of one file may differ in these.
	file.path, file.digest = path, sha256.Sum256(bytes.ReplaceAll(data, []byte("\r"), nil))
	return file, nil
}

// For returns the settings for one target: those of the first page that has it, or else the shared ones.
func (f *File) For(target string) Page {
	page, _ := f.pageOf(target)
	if against := page.address(page.Against); against != "" {
		page.Apply(gate.Against(against))
	}
	page.Target, page.Path = target, ""
	return page
}

// One is For with options that win over the file. It refuses a file that does not settle on one copy and one viewport for target.
func (f *File) One(target string, options ...gate.Option) (Page, error) {
	page := f.For(target)
	page.Apply(options...)
	switch {
	case given(options).Against == "" && !f.covers(target):
		return Page{}, wording.Errorf("the against in %s is for another target; add %v, or list this page in the file", f.path, settings.Against)
	case len(page.Viewports) > 1:
		return Page{}, wording.Errorf("one target is gated in one viewport, and %s lists %d; choose one with %v, or gate the whole file", f.path, len(page.Viewports), settings.Viewports)
	}
	return page, nil
}

func given(options []gate.Option) (v settings.Values) {
	v.Apply(options...)
	return v
}

// covers is false if the file names copies only for other targets.
func (f *File) covers(target string) bool {
	page, found := f.pageOf(target)
	if found || page.Target == "" && len(f.Pages) == 0 {
		return true
	}
	return page.Against == "" && !slices.ContainsFunc(f.Pages, func(p Page) bool { return p.Against != "" })
}

// pageOf takes an address under the file's target as a page with a path.
func (f *File) pageOf(target string) (page Page, found bool) {
	if at := slices.IndexFunc(f.Pages, func(p Page) bool { return sameTarget(p.address(p.Target), target) }); at >= 0 {
		return f.Pages[at], true
	}
	page = f.Shared
	path, under := strings.CutPrefix(target, strings.TrimSuffix(page.Target, "/")+"/")
	if under && isBaseURL(page.Target) && isBaseURL(page.Against) {
		page.Path = "/" + path
		return page, true
	}
	return page, sameTarget(page.Target, target)
}

// isBaseURL is true for a URL that a path can be added to.
func isBaseURL(target string) bool {
	return strings.Contains(target, "://") && !strings.ContainsAny(target, "?#")
}

func sameTarget(a, b string) bool {
	if first, err := settings.ParseURL(a); err == nil {
		second, err := settings.ParseURL(b)
		return err == nil && *first == *second
	}
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func (p Page) address(base string) string {
	if p.Path == "" || base == "" {
		return base
	}
	return strings.TrimSuffix(base, "/") + p.Path
}

// Options gives gate.Check the page's settings, with the first of its viewports.
func (p Page) Options() []gate.Option {
	options := p.For(settings.Gate)
	if p.Against != "" {
		options = append(options, gate.Against(p.address(p.Against)))
	}
	return options
}
