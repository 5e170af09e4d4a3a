package gatetest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	ginkgotypes "github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/matchers"
)

// CheckBaseline holds the build at url to the baseline in dir. It takes baseline.Check's options, and reports as Check does.
func CheckBaseline(ctx context.Context, dir, url string, opts ...gate.Option) *gate.Report {
	ginkgo.GinkgoHelper()
	return hosted(ctx, url, func(ctx context.Context) (*gate.Report, error) {
		return baseline.Check(ctx, dir, append(slices.Clone(opts), gate.Against(url))...)
	})
}

// Journeys names a baseline and a build for DescribeJourneys.
type Journeys struct {
	// Baseline is its folder.
	Baseline string
	// Site returns the build's URL. It is called in each spec, so the server may start in BeforeSuite.
	Site    func() string
	Options []gate.Option
	// Should is what is expected of each report. The default is BeEquivalent().
	Should types.GomegaMatcher
}

// DescribeJourneys is a container with one spec for each journey of a baseline, named by its steps, such as "/cart: click #more, reload".
// The decorators go on every spec.
func DescribeJourneys(text string, all Journeys, decorators ...any) bool {
	ginkgo.GinkgoHelper()
	where := ginkgotypes.NewCodeLocation(0)
	return ginkgo.Describe(text, where, func() {
		it := func(text string, body func(ginkgo.SpecContext)) {
			ginkgo.It(text, slices.Concat(decorators, []any{where, body})...)
		}
		stored, err := baseline.Open(all.Baseline)
		if all.Site == nil {
			err = errors.New("DescribeJourneys needs a Site to hold to the baseline")
		}
		if err != nil {
			it("has a usable baseline", func(ctx ginkgo.SpecContext) { hostOf(ctx).fail(err) })
			return
		}
		for _, journey := range stored.Journeys() {
			it(specText(journey), func(ctx ginkgo.SpecContext) {
				report := CheckBaseline(ctx, all.Baseline, all.Site(), append(slices.Clone(all.Options), baseline.Only(journey.Name))...)
				gomega.NewGomega(ginkgo.Fail).Expect(report).To(cmp.Or(all.Should, matchers.BeEquivalent()))
			})
		}
	})
}

// specText ends with the journey's id, which keeps it apart from one that differs only in its waits or its variant.
func specText(journey gate.Journey) string {
	steps := slices.DeleteFunc(slices.Clone(journey.Steps), func(step string) bool { return strings.HasPrefix(step, "wait ") })
	return journey.Page + ": " + cmp.Or(strings.Join(steps, ", "), "load") + journey.Name[max(0, strings.LastIndex(journey.Name, " (")):]
}
