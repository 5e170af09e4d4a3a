package extract_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/fixtures"
	. "github.com/clonegate/clonegate/matchers"
)

var _ = Describe("The motion fixture", Ordered, ContinueOnFailure, func() {
	var graph *extract.Graph
	manifest, err := fixtures.ManifestOf(fixtures.Motion)
	if err != nil {
		panic(err)
	}
	at := func(source fixtures.Source) types.GomegaMatcher { return servedAt(source.File, source.Line) }

	BeforeAll(func(ctx SpecContext) {
		sites, err := fixtures.Start(fixtures.Options{})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(sites.Close)
		graph = extracted(ctx, captured(ctx, sites.Motion, capture.Options{}), extract.Options{})
	})

	for _, effect := range manifest.Effects {
		It("has its "+effect.Mechanism+" on "+effect.Target, func() {
			place := And(at(effect.Source), HaveField("Site.Origin.Excerpt", ContainSubstring(effect.Source.Excerpt)))
			if effect.ServedAs != "" {
				place = And(servedAt(effect.ServedAs, 1), writtenAt(effect.Source.File, effect.Source.Line))
			}
			conditions := []types.GomegaMatcher{
				place, HaveField("Within", effect.Within), HaveField("Trigger", effect.Trigger), HaveField("Library", effect.Library),
				HaveField("Timing.DurationMs", effect.DurationMs), HaveField("Timing.Endless", effect.Endless),
				HaveField("Easing", effect.Easing), HaveField("Measured", effect.Measured), HaveField("Name", HavePrefix(effect.Name)),
			}
			if s := effect.ScrollTrigger; s != nil {
				conditions = append(conditions, HaveField("ScrollTrigger", And(HaveField("Trigger", s.Trigger), HaveField("Start", s.Start), HaveField("End", s.End),
					HaveField("Scrub", s.Scrub), HaveField("Pin", s.Pin), HaveField("ToggleActions", s.ToggleActions))))
			}
			Expect(graph).To(HaveBehaviour(extract.Mechanism(effect.Mechanism), effect.Target, conditions...))
			if effect.Context != nil {
				Expect(graph.Observed.CanvasContexts).To(ContainElement(And(HaveField("Target", effect.Target), at(*effect.Context))))
			}
		})
	}

	It("has nothing else", func() {
		Expect(inventory(graph)).To(HaveLen(len(manifest.Effects)))
		Expect(graph.Unrepresented).To(BeEmpty())
	})

	It("has its shaders and listeners", func() {
		Expect(graph.Observed.Shaders).To(HaveLen(len(manifest.Shaders)))
		for _, shader := range manifest.Shaders {
			Expect(graph.Observed.Shaders).To(ContainElement(And(HaveField("Type", shader.Type), HaveField("Source", ContainSubstring(shader.Contains)), at(shader.Source))))
		}
		for _, listener := range manifest.Listeners {
			Expect(graph.Observed.Listeners).To(ContainElement(And(HaveField("Target", listener.Target), HaveField("Event", listener.Event), at(listener.Source))))
		}
	})
})
