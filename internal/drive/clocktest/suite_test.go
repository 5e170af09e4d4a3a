package clocktest_test

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestClock(t *testing.T) {
	testsite.Slow(t)
	gatetest.RunSpecs(t, "the virtual clock")
}

const epoch = 1_600_000_000_000

// visit is one pass over a page whose script pushes to `log`.
type visit struct {
	body, script string
	config       testsite.Config
	seed         uint32
	realClock    bool
	unread       bool
	// waits are the page times between checkpoints.
	waits []int64
	// then are the actions after them.
	then []archive.Action
	// finally, if set, gets the page at the end.
	finally func(*drive.Page)
}

func (v visit) run(ctx context.Context) (log []any, result *pass.Result) {
	GinkgoHelper()
	if v.config.Files == nil {
		v.config.Files = map[string]string{}
	}
	v.config.Files["/"] = testsite.Page("<script>log = []; note = what => log.push(what + '@' + performance.now())</script>"+v.body, v.script)
	address, err := settings.ParseURL(testsite.Serve(GinkgoTB(), v.config).URL)
	Expect(err).NotTo(HaveOccurred())
	setup, err := pass.NewSetup(settings.Driving{AllowPrivateNetwork: true, RealClock: v.realClock, Settings: archive.Settings{Epoch: epoch, Seed: v.seed}}, nil)
	Expect(err).NotTo(HaveOccurred())
	var actions []archive.Action
	for i, ms := range v.waits {
		actions = append(actions, archive.Action{N: i + 1, Do: explore.Wait, WaitMs: ms})
	}
	actions = append(actions, v.then...)
	result, err = pass.Run(gatetest.Context(ctx), pass.Spec{
		Source: pass.Source{URL: address}, Setup: setup, Journey: drive.RecordedJourney(actions), Unread: v.unread,
		Then: func(ctx context.Context, page *drive.Page) error {
			value, err := page.Eval(ctx, "log")
			if err != nil {
				return err
			}
			if v.finally != nil {
				v.finally(page)
			}
			return json.Unmarshal(value, &log)
		},
	})
	Expect(err).NotTo(HaveOccurred())
	for _, checkpoint := range result.Checkpoints {
		Expect(checkpoint.Unread).To(BeEmpty())
		Expect(checkpoint.Errors).To(BeEmpty())
	}
	return log, result
}

// logOf gives a page one second of page time.
func logOf(ctx context.Context, body, script string) []any {
	GinkgoHelper()
	log, _ := visit{body: body, script: script, waits: []int64{1000}}.run(ctx)
	return log
}

// slowly makes real time pass between checkpoints: more than half a blink of the caret.
var slowly = testsite.Config{Latency: testsite.Latency{Min: 280 * time.Millisecond, Max: 281 * time.Millisecond}}
