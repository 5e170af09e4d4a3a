package judge

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	g "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

var _ = g.Describe("Shards of a check", func() {
	const code = "one('s3cr3t-t0ken-value');\ntwo();\nsix();\nten();"
	// shardOf has one journey, which ran all of code but a part.
	shardOf := func(share, unrun string, edit func(journey *Report)) *Report {
		file, coverage, start := source.NewFile("/app.js", source.Script, code, nil), &source.Coverage{}, strings.Index(code, unrun)
		coverage.Add([]source.Run{{ID: "1", Ranges: []source.Range{{End: len(code), Count: 1}, {Start: start, End: start + len(unrun)}}}}, func(string) *source.File { return file })
		journey := &Report{Verdict: Pass, Compared: 10, Journeys: []Journey{{Name: share, Verdict: Pass}}, exercised: exercise{code: coverage, stable: 10}}
		if edit != nil {
			edit(journey)
		}
		r := Merge([]*Report{journey}, &Options{Values: settings.Values{MinCoverage: map[string]int{"code": 70}}})
		r.Shard, r.Plan, r.Causes = share, "a", journey.Causes
		r.Withhold(Interaction, OtherShards, "merge them")
		return r
	}
	merge := func(shards ...*Report) (*Report, error) {
		var paths []string
		for _, r := range shards {
			data, err := json.Marshal(AsShard(r))
			Expect(err).NotTo(HaveOccurred())
			paths = append(paths, filepath.Join(g.GinkgoT().TempDir(), "shard.json"))
			Expect(os.WriteFile(paths[len(paths)-1], data, 0o600)).To(Succeed())
		}
		return MergeShards(wording.Terms{}, paths...)
	}
	first := func() *Report { return shardOf("1/2", "two();\nsix();", nil) }

	g.It("pass together, on the code that any of them ran", func() {
		Expect(first().Coverage.Code).To(Equal(52))
		Expect(merge(shardOf("2/2", "six();\nten();", nil), first())).To(And(
			HaveField("Verdict", Pass), HaveField("Unobserved", BeEmpty()), HaveField("Compared", 20), HaveField("Shard", ""), HaveField("Coverage.Code", 76),
			HaveField("CodeNotRun", ConsistOf(And(HaveField("Place.Line", 3), HaveField("EndLine", 3)))),
			HaveField("Journeys", Equal([]Journey{{Name: "1/2", Verdict: Pass}, {Name: "2/2", Verdict: Pass}})),
		))
	})

	g.It("are held to the least coverage together", func() {
		Expect(merge(first(), shardOf("2/2", "two();\nsix();", nil))).To(And(HaveField("Verdict", Incomplete), HaveField("Unobserved", ConsistOf(HaveField("Target", "coverage of code")))))
	})

	g.It("give no PASS while one is missing", func() {
		Expect(merge(shardOf("1/2", "ten();", nil))).To(And(HaveField("Verdict", Incomplete), HaveField("Unobserved", ConsistOf(HaveField("Note", ContainSubstring("shard 2/2"))))))
	})

	g.It("keep what one left open", func() {
		Expect(merge(first(), shardOf("2/2", "ten();", func(r *Report) { r.Verdict = Incomplete }))).To(HaveField("Verdict", Incomplete))
	})

	g.It("are refused twice, or from other runs", func() {
		other := shardOf("2/2", "ten();", nil)
		other.Plan = "b"
		Expect(merge(first(), first())).Error().To(MatchError(ContainSubstring("shard 1/2 is in both")))
		Expect(merge(first(), other)).Error().To(MatchError(ContainSubstring("different baselines or flags")))
		Expect(merge(first(), shardOf("2/3", "ten();", nil))).Error().To(MatchError(ContainSubstring("different baselines or flags")))
		Expect(merge(shardOf("", "ten();", nil))).Error().To(MatchError(ContainSubstring("not a shard's report")))
	})

	g.It("make one cause of a proven change, under the id that shows soonest", func() {
		failing := func(id string, step int) func(*Report) {
			return func(r *Report) {
				lead := Field{Field: "text:#" + id, Step: step}
				r.Verdict, r.Residual = Fail, []Field{lead}
				r.Causes = []Cause{{ID: id, Lead: lead, Fields: []string{lead.Field}, Source: &Source{Place: source.Place{File: "app.js", Line: 2}, Proven: true}}}
			}
		}
		Expect(merge(shardOf("1/2", "ten();", failing("late", 9)), shardOf("2/2", "ten();", failing("soon", 2)))).To(And(
			HaveField("Verdict", Fail), HaveField("Causes", ConsistOf(And(HaveField("ID", "soon"), HaveField("Fields", HaveLen(2))))),
		))
	})

	g.It("quote no secret in code that did not run", func() {
		secrets := redact.NewSecrets(nil)
		secrets.LearnPassword("s3cr3t-t0ken-value")
		r := shardOf("1/1", "one(", func(r *Report) { r.exercised.secrets = []*redact.Secrets{secrets} })
		Expect(json.Marshal(AsShard(r))).To(And(ContainSubstring("one('"), Not(ContainSubstring("s3cr3t"))))
	})

	g.It("are read as the first release wrote them", func() {
		Expect(MergeShards(wording.Terms{}, "testdata/shard-v1.json")).To(And(HaveField("Verdict", Pass), HaveField("Coverage.Code", 75)))
	})
})
