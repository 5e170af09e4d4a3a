package curve_test

import (
	"fmt"
	"math"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/extract/internal/curve"
)

func TestCurve(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "curve")
}

// sampled plays f from time 0 as a frame loop does, and leaves out the writes that change nothing.
func sampled(f curve.Func, duration, firstFrame float64, format string) (samples []curve.Sample) {
	for at := firstFrame; at < duration+16; at += 16 {
		value := fmt.Sprintf(format, 300-200*f(min(1, at/duration)))
		if len(samples) == 0 || samples[len(samples)-1].Value != value {
			samples = append(samples, curve.Sample{At: at + 5000, Value: value})
		}
	}
	return samples
}

func outCubic(t float64) float64 { return 1 - (1-t)*(1-t)*(1-t) }

var _ = Describe("Measure", func() {
	DescribeTable("finds the duration and the curve", func(f curve.Func, duration, firstFrame float64, format, name string) {
		Expect(curve.Measure(sampled(f, duration, firstFrame, format))).To(And(HaveField("Name", name), HaveField("DurationMs", duration)))
	},
		Entry("of a straight line", curve.Parse("linear"), 1000.0, 0.0, "%gpx", "linear"),
		Entry("that end between two frames", outCubic, 450.0, 0.0, "%.2fpx", "easeOutCubic"),
		Entry("that began before the first frame", outCubic, 600.0, 16.0, "%gpx", "easeOutCubic"),
		Entry("of whole pixels, which stop early", outCubic, 1200.0, 0.0, "%.0fpx", "easeOutCubic"),
		Entry("of the number that moves in a transform", curve.Parse("ease-in-out"), 800.0, 0.0, "translate3d(0px, %gpx, 0px)", "ease-in-out"),
		Entry("of jQuery's swing", func(t float64) float64 { return 0.5 - math.Cos(t*math.Pi)/2 }, 400.0, 0.0, "%g", "easeInOutSine"),
	)

	It("gives no name to a curve that is not a customary one", func() {
		bounce := func(t float64) float64 { return 1 - math.Abs(math.Cos(2.5*math.Pi*t))*(1-t) }
		m := curve.Measure(sampled(bounce, 800, 0, "%g"))
		Expect(m).To(And(HaveField("Name", ""), HaveField("DurationMs", 800.0)))
		Expect(curve.Parse(m.Easing)(0.4)).To(BeNumerically("~", bounce(0.4), 0.05))
	})

	It("gives no easing to a motion that comes back", func() {
		m := curve.Measure(sampled(func(t float64) float64 { return math.Sin(math.Pi * t) }, 800, 0, "%.3f"))
		Expect(m).To(And(HaveField("Easing", ""), HaveField("Points", Not(BeEmpty()))))
	})

	It("gives only a duration to values without numbers", func() {
		Expect(curve.Measure([]curve.Sample{{At: 0, Value: "red"}, {At: 50, Value: "blue"}})).To(Equal(curve.Measurement{DurationMs: 50}))
	})
})

var _ = DescribeTable("Parse, a quarter of the way", func(easing string, want float64) {
	Expect(curve.Parse(easing)(0.25)).To(BeNumerically("~", want, 0.002))
},
	Entry(nil, "ease", 0.409),
	Entry(nil, "cubic-bezier(0.333, 1, 0.667, 1)", outCubic(0.25)),
	Entry(nil, "steps(3)", 0.0),
	Entry(nil, "steps(3, start)", 0.333),
	Entry(nil, "steps(3, jump-both)", 0.25),
	Entry(nil, "linear(0 0%, 0.8 50%, 1 100%)", 0.4),
)

func FuzzCurves(f *testing.F) {
	f.Add("linear(0 0%, 1 100%)", "1e308px", "#ff0000")
	f.Fuzz(func(t *testing.T, easing, from, to string) {
		m := curve.Measure([]curve.Sample{{At: 0, Value: from}, {At: 16, Value: easing}, {At: 32, Value: to}})
		for _, point := range append(curve.Plot(curve.Parse(easing)), m.Points...) {
			if sum := point[0] + point[1]; math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Errorf("JSON cannot hold the point %v", point)
			}
		}
	})
}
