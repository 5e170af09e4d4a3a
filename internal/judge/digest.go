package judge

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
)

// Summary stands for what one checkpoint of a pass would be compared by.
type Summary struct {
	// Digest is equal for two checkpoints only if comparing them would find no difference.
	Digest string
	// Shows lists some of the texts that were not on the page at the checkpoint before.
	Shows []string
}

const maxShown, maxShownLength = 6, 80

// Summarise judges a pass against itself, and notes each reading on the way. The report is what a pass with the same digests deserves.
func Summarise(found Evidence, o *Options) ([]Summary, *Report, error) {
	found.Live, found.Replay = found.Replay[:1], found.Replay[:1]
	notes := &summariser{hashes: map[int]*xxhash.Digest{}, texts: map[int][]string{}}
	report, err := found.judge(o, notes)
	if err != nil {
		return nil, nil, err
	}
	summaries := make([]Summary, len(found.Live[0].Checkpoints))
	for i := range summaries {
		summaries[i].Digest = fmt.Sprintf("%016x", notes.at(i).Sum64())
		for _, text := range notes.texts[i] {
			if len(summaries[i].Shows) < maxShown && !slices.Contains(notes.texts[i-1], text) {
				summaries[i].Shows = append(summaries[i].Shows, fmt.Sprintf("%.*s", maxShownLength, text))
			}
		}
	}
	return summaries, report, nil
}

// summariser hears of all that is compared. A nil one ignores it.
type summariser struct {
	hashes map[int]*xxhash.Digest
	texts  map[int][]string
}

func (s *summariser) at(moment int) *xxhash.Digest {
	if s.hashes[moment] == nil {
		s.hashes[moment] = xxhash.New()
	}
	return s.hashes[moment]
}

func (s *summariser) noteReading(moment int, r reading) {
	if s != nil {
		_, _ = fmt.Fprintf(s.at(moment), "%q %q\n", r.name(), r.values[0])
	}
}

func (s *summariser) notePage(moment int, checkpoint evidence.Checkpoint) {
	if s == nil {
		return
	}
	_, _ = fmt.Fprintln(s.at(moment), checkpoint.Root.Hash, xxhash.Sum64(checkpoint.Screenshot))
	evidence.Walk([]evidence.Checkpoint{checkpoint}, func(n *evidence.Node) {
		if text := n.Bags[evidence.Text].Get(""); text != "" {
			s.texts[moment] = append(s.texts[moment], text)
		}
	})
}

// Until returns the evidence up to a step.
func (found Evidence) Until(step int) Evidence {
	for _, side := range []*[]*pass.Result{&found.Live, &found.Replay} {
		*side = slices.Clone(*side)
		for i, result := range *side {
			cut := *result
			cut.Actions, cut.Checkpoints = cut.Actions[:min(step, len(cut.Actions))], cut.Checkpoints[:min(step+1, len(cut.Checkpoints))]
			(*side)[i] = &cut
		}
	}
	found.Controls = nil
	return found
}
