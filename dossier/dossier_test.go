package dossier_test

import (
	"context"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/repotest"
)

func TestDossier(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "dossier")
}

// ingest writes the files of a txtar archive, and reads them as a repo.
func ingest(archive string) *dossier.State {
	GinkgoHelper()
	return reingest(repotest.New(GinkgoT(), archive), "")
}

func reingest(dir, changes string) *dossier.State {
	GinkgoHelper()
	repotest.Write(GinkgoT(), dir, changes)
	Expect(dossier.Ingest(context.Background(), dir)).NotTo(BeNil())
	return load(dir)
}

func load(dir string) *dossier.State {
	GinkgoHelper()
	state, err := dossier.Load(dir)
	Expect(err).NotTo(HaveOccurred())
	return state
}

// app is an Express app whose own lines start at 2.
func app(lines string) string {
	return "-- app.js --\nconst app = require('express')();\n" + lines + "\n"
}
