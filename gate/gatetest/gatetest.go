// Package gatetest runs the gate from Ginkgo specs and plain Go tests.
package gatetest

import (
	"context"
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/browser"
	"github.com/clonegate/clonegate/internal/suite"
)

var browsers browser.Pool

// RunSpecs runs the package's Ginkgo specs with Gomega's fail handler registered, and closes the shared browser afterwards.
func RunSpecs(t *testing.T, description string, args ...any) bool {
	defer browsers.Close()
	gomega.RegisterFailHandler(ginkgo.Fail)
	return ginkgo.RunSpecs(t, description, args...)
}

// Context returns ctx with the process's shared browser, for calling capture, replay or gate.Check directly.
func Context(ctx context.Context) context.Context { return browser.WithFallbackPool(ctx, &browsers) }

// Check is gate.Check on the shared browser. A check that gives no verdict fails the spec.
func Check(ctx context.Context, target string, opts ...gate.Option) *gate.Report {
	ginkgo.GinkgoHelper()
	report, err := gate.Check(Context(ctx), target, opts...)
	if err != nil {
		ginkgo.Fail(suite.NoVerdictMark + " " + err.Error())
	}
	return report
}
