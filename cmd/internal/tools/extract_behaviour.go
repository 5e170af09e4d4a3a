package tools

import (
	"context"

	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/reports/archivereport"
)

type extractInput struct {
	Archive string `json:"archive" jsonschema:"the archive's folder"`
}

func init() {
	register(definition[extractInput, *extract.Graph]{
		name: "extract_behaviour", title: "Find a page's effects and their code", command: "clonegate extract",
		description: "Use this after capture_page, when a page's motion is to be understood or rebuilt. It replays the archive and gives each effect's " +
			"mechanism, target, timing, easing and trigger, with the line of code that makes it, through source maps. " +
			"unrepresented lists what moved or was declared and has no node. To narrow it, give filter a mechanism, a selector or a file's name. " +
			"Next: build the copy, then check_equivalence with the archive as target and the copy as against.",
		hints: Hints{ReadOnly: true, Idempotent: true}, paging: withView,
		needs: func(in extractInput) Needs { return Needs{Browser: true, Paths: []string{in.Archive}} },
		run: func(ctx context.Context, in extractInput) (*extract.Graph, error) {
			return extract.Run(ctx, in.Archive, extract.Options{})
		},
		summarize: archivereport.ExtractText,
	})
}
