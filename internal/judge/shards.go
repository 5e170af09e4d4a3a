package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/sys/shard"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

const shardVersion = 1

// ShardReport is the JSON of one shard of a check: its report, and what a merge needs besides.
type ShardReport struct {
	*Report
	Version int         `json:"version"`
	Counts  shardCounts `json:"forMerge"`
}

// shardCounts stand behind the figures of coverage, which cannot be added up themselves.
type shardCounts struct {
	// Verdict is that on the shard's own journeys, whatever their coverage.
	Verdict     Verdict            `json:"verdict"`
	MinCoverage map[string]int     `json:"minCoverage,omitempty"`
	Scrolled    int                `json:"scrolled"`
	Scrollable  int                `json:"scrollable"`
	Controls    int                `json:"controls"`
	Operated    int                `json:"operated"`
	Unfinished  bool               `json:"unfinished"`
	Interacted  bool               `json:"interacted"`
	Settled     int                `json:"settled"`
	Moving      int                `json:"moving"`
	Stable      int                `json:"stable"`
	Handlers    map[string]Handler `json:"handlers"`
	Code        source.Tally       `json:"code"`
}

// AsShard adds to a merged report of journeys what MergeShards needs.
func AsShard(r *Report) ShardReport {
	x := r.exercised
	code := cmp.Or(x.code, &source.Coverage{}).Tally()
	for _, script := range code {
		for i := range script.Unrun {
			script.Unrun[i].Excerpt = x.withoutSecrets(script.Unrun[i].Excerpt)
		}
	}
	return ShardReport{Report: r, Version: shardVersion, Counts: shardCounts{
		Verdict: r.ofJourneys, MinCoverage: r.minCoverage, Scrolled: x.reach.Scrolled, Scrollable: x.reach.Scrollable, Controls: x.reach.Controls, Operated: x.reach.Operated,
		Unfinished: x.unfinished, Interacted: x.interacted, Settled: x.settled, Moving: x.moving, Stable: x.stable, Handlers: x.handlers, Code: code,
	}}
}

var shardFormat = shard.Format[ShardReport]{
	Command: "clonegate check --shard I/N --json", Version: shardVersion,
	Whole: func(s *ShardReport) bool {
		return s.Report != nil && s.Plan != "" && s.share().Valid() && Worst(s.Verdict, s.Counts.Verdict) != NoVerdict
	},
	Differ: func(a, b *ShardReport) string {
		if a.Plan != b.Plan || a.Compare != b.Compare || a.share().Total != b.share().Total || fmt.Sprint(a.Counts.MinCoverage) != fmt.Sprint(b.Counts.MinCoverage) {
			return "baselines or flags"
		}
		return ""
	},
	Parts: func(s *ShardReport) []string { return []string{"shard " + s.share().String()} },
}

func (s *ShardReport) share() shard.Shard {
	share, _ := shard.Parse(s.Shard)
	return share
}

// own is the shard's report without what only stood for the other shards' work.
func (s *ShardReport) own() *Report {
	r, c := *s.Report, s.Counts
	r.Unobserved = slices.DeleteFunc(slices.Clone(r.Unobserved), func(f Field) bool {
		return f.Journey == "" && (f.Target == OtherShards || strings.HasPrefix(f.Target, coverageOf))
	})
	r.Verdict = c.Verdict
	if len(r.Unobserved)+len(r.Unstable) > 0 {
		r.Verdict = Worst(r.Verdict, Incomplete)
	}
	if len(r.Residual) > 0 || s.Verdict == Fail {
		r.Verdict = Fail
	}
	if len(r.Journeys) == 1 {
		r.Journeys[0].Verdict = r.Verdict
	}
	r.exercised = exercise{unfinished: c.Unfinished, interacted: c.Interacted, settled: c.Settled, moving: c.Moving, stable: c.Stable, handlers: c.Handlers}
	reach := &r.exercised.reach
	reach.Scrolled, reach.Scrollable, reach.Controls, reach.Operated = c.Scrolled, c.Scrollable, c.Controls, c.Operated
	return &r
}

// MergeShards joins the files in which a check's shards have left their ShardReport. A missing shard rules out a PASS.
func MergeShards(terms wording.Terms, paths ...string) (*Report, error) {
	shards, err := shardFormat.Read(paths)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(shards, func(a, b *ShardReport) int { return a.share().Index - b.share().Index })
	var reports []*Report
	code := source.Tally{}
	for _, s := range shards {
		reports = append(reports, s.own())
		code.Merge(s.Counts.Code)
	}
	first := shards[0]
	o := &Options{Values: settings.Values{Compare: first.Compare}, terms: terms}
	all := Merge(reports, o)
	all.Journeys = inTurns(reports)
	for _, r := range reports {
		all.Accept = cmp.Or(all.Accept, r.Accept)
	}
	all.Causes = mergeCauses(reports, all.Journeys)
	all.exercised.fillWith(all, code.Measure)
	o.MinCoverage = first.Counts.MinCoverage
	all.requireCoverage(o)
	var missing []string
	for index := 1; index <= first.share().Total; index++ {
		if !slices.ContainsFunc(shards, func(s *ShardReport) bool { return s.share().Index == index }) {
			missing = append(missing, shard.Shard{Index: index, Total: first.share().Total}.String())
		}
	}
	if len(missing) > 0 {
		all.Withhold(Interaction, OtherShards, fmt.Sprintf("no report was given for shard %.300s; check that each job ran and uploaded its own", strings.Join(missing, ", ")))
	}
	return all, nil
}

// inTurns puts the journeys back in the baseline's order, from which the shards took them in turns.
func inTurns(reports []*Report) []Journey {
	journeys := []Journey{}
	for turn := 0; ; turn++ {
		before := len(journeys)
		for _, r := range reports {
			if turn < len(r.Journeys) {
				journeys = append(journeys, r.Journeys[turn])
			}
		}
		if len(journeys) == before {
			return journeys
		}
	}
}

// mergeCauses makes one of the causes with the same id or the same change. It keeps the id of the one that shows soonest, as a whole check would.
func mergeCauses(reports []*Report, journeys []Journey) []Cause {
	var found []Cause
	for _, r := range reports {
		found = append(found, r.Causes...)
	}
	order := func(c Cause) int {
		return slices.IndexFunc(journeys, func(j Journey) bool { return j.Name == c.Lead.Journey })
	}
	slices.SortStableFunc(found, func(a, b Cause) int { return cmp.Or(a.Lead.Step-b.Lead.Step, order(a)-order(b)) })
	causes := []Cause{}
	for _, c := range found {
		at := slices.IndexFunc(causes, c.isSame)
		if at < 0 {
			causes = append(causes, c)
			continue
		}
		known := &causes[at]
		known.Fields, known.Pages = union(known.Fields, c.Fields, identical), union(known.Pages, c.Pages, identical)
		if known.Source == nil || !known.Source.Proven && c.Source != nil && c.Source.Proven {
			known.Source = c.Source
		}
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Or(len(b.Pages)-len(a.Pages), len(b.Fields)-len(a.Fields)) })
	return causes
}

// isSame takes only a proven line for a sign, since two causes may be suspected of one.
func (c Cause) isSame(other Cause) bool {
	a, b := c.Source, other.Source
	return c.ID == other.ID || a != nil && b != nil && a.Proven && b.Proven && a.Place == b.Place && a.From == b.From && a.To == b.To
}
