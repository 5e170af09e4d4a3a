package clocktest_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/testsite"
)

var _ = It("turns a panic in a pass into an error", func(ctx SpecContext) {
	address, _ := settings.ParseURL(testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": "page"}}).URL)
	setup, _ := pass.NewSetup(settings.Driving{AllowPrivateNetwork: true}, nil)
	Expect(pass.Run(gatetest.Context(ctx), pass.Spec{
		Source: pass.Source{URL: address}, Setup: setup, Journey: drive.RecordedJourney(nil),
		Then: func(context.Context, *drive.Page) error { panic("oops") },
	})).Error().To(MatchError(ContainSubstring("internal error, please report it: oops")))
})
