package gatetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	ginkgotypes "github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/matchers"
)

// Viewport is the size of a window, in CSS pixels.
type Viewport struct{ Width, Height int }

// Common viewports. Only the size differs: none has a touch screen.
var (
	Phone   = Viewport{390, 844}
	Tablet  = Viewport{820, 1180}
	Desktop = Viewport{1280, 720}
)

// String gives the size as 1280x720.
func (v Viewport) String() string { return fmt.Sprintf("%dx%d", v.Width, v.Height) }

// Table lists pages and viewports for DescribePages.
// With neither Reference nor Goldens, each page is compared with its own replay.
type Table struct {
	// Site returns the URL that the paths are under. It is called in each spec, so the server may start in BeforeSuite.
	Site func() string
	// Reference returns the URL of the original that Site is held against.
	Reference func() string
	// Goldens is the directory of golden archives that Site is held against, named like cart-390x844.archive.
	Goldens string
	Pages   []Row
	// Viewports are those of every page. Without any, the options decide.
	Viewports []Viewport
	// Options are for every check.
	Options []gate.Option
}

// Row is one page of a Table.
type Row struct {
	// Path is put after the site's URL. In a table with no Site, it is a whole URL.
	Path string
	// Name names the specs and the goldens. The default is Path.
	Name string
	// Options come after the table's.
	Options []gate.Option
	// Should is what is expected of the report. The default is BeEquivalent().
	Should types.GomegaMatcher
}

// Paths makes a plain Row of each path.
func Paths(paths ...string) []Row {
	rows := make([]Row, len(paths))
	for i, path := range paths {
		rows[i].Path = path
	}
	return rows
}

// DescribePages is a container with one spec for each page at each viewport, such as "/cart at 390x844".
// The decorators, such as a Label or a SpecTimeout, go on every spec.
func DescribePages(text string, table Table, decorators ...any) bool {
	ginkgo.GinkgoHelper()
	where := ginkgotypes.NewCodeLocation(0)
	return ginkgo.Describe(text, where, func() {
		it := func(text string, body func(ginkgo.SpecContext)) {
			ginkgo.It(text, slices.Concat(decorators, []any{where, body})...)
		}
		if err := table.validate(); err != nil {
			it("is a usable table", func(ctx ginkgo.SpecContext) { hostOf(ctx).fail(err) })
			return
		}
		for _, cell := range table.cells() {
			it(cell.text, func(ctx ginkgo.SpecContext) {
				gomega.NewGomega(ginkgo.Fail).Expect(table.check(ctx, cell)).To(cmp.Or(cell.Should, matchers.BeEquivalent()))
			})
		}
	})
}

// cell is a page at one viewport.
type cell struct {
	Row
	text, golden string
}

func (t Table) cells() (cells []cell) {
	for _, row := range t.Pages {
		name := cmp.Or(row.Name, row.Path)
		stem := cmp.Or(slug(name), "index")
		row.Options = slices.Concat(t.Options, row.Options)
		if len(t.Viewports) == 0 {
			cells = append(cells, cell{row, name, stem + ".archive"})
		}
		for _, v := range t.Viewports {
			sized := row
			sized.Options = append(slices.Clone(row.Options), gate.Viewport(v.Width, v.Height))
			cells = append(cells, cell{sized, fmt.Sprintf("%s at %s", name, v), fmt.Sprintf("%s-%s.archive", stem, v)})
		}
	}
	return cells
}

func (t Table) validate() error {
	switch {
	case len(t.Pages) == 0:
		return errors.New("the table has no pages, so it would check nothing")
	case t.Reference != nil && t.Goldens != "":
		return errors.New("the table has both a Reference and Goldens; give one")
	case t.Reference != nil && t.Site == nil:
		return errors.New("the table has a Reference but no Site to hold against it")
	}
	owners := map[string]string{}
	for _, c := range t.cells() {
		if other, taken := owners[c.golden]; taken && t.Goldens != "" {
			return fmt.Errorf("%q and %q would share the golden %s; give one of them a Name", other, c.text, c.golden)
		}
		owners[c.golden] = c.text
	}
	return nil
}

func (t Table) check(ctx context.Context, c cell) *gate.Report {
	under := func(site func() string) string {
		if site == nil {
			return c.Path
		}
		return strings.TrimSuffix(site(), "/") + "/" + strings.TrimPrefix(c.Path, "/")
	}
	switch {
	case t.Goldens != "":
		return CheckGolden(ctx, under(t.Site), filepath.Join(t.Goldens, c.golden), c.Options...)
	case t.Reference != nil:
		return Check(ctx, under(t.Reference), append(slices.Clone(c.Options), gate.Against(under(t.Site)))...)
	}
	return Check(ctx, under(t.Site), c.Options...)
}
