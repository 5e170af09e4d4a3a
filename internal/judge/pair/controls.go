package pair

import (
	"context"

	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
)

// ControlPass takes an extra pass, to be held against a side's plain ones. The clock's takes only the load, on the real clock and with no hooks.
func ControlPass(ctx context.Context, kind judge.Control, spec pass.Spec, plain []*pass.Result) *judge.ControlPass {
	if kind == judge.ClockControl {
		spec.Plain, spec.StreamTimes, spec.Journey = true, nil, drive.RecordedJourney(judge.LoadOf(plain[0].Actions))
	}
	result, err := pass.Run(ctx, spec)
	// One that breaks down leaves a gap, and must not cost the other passes their evidence.
	if err != nil {
		result = &pass.Result{Address: spec.Address(), Stopped: err, Secrets: redact.NewSecrets(nil)}
	}
	return &judge.ControlPass{Kind: kind, Plain: plain, Result: result}
}
