package doctor_test

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/cmd/internal/doctor"
)

func TestABareMachineIsToldWhatToInstall(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("PATH", t.TempDir())
	t.Setenv("CLONEGATE_BROWSER", filepath.Join(t.TempDir(), "chromium"))
	report := doctor.Examine(t.Context(), false)
	g.Expect(report.Ready).To(BeFalse())
	for name, advice := range map[string]string{"Chromium": "CLONEGATE_BROWSER", "Node": "install Node 20", "Go": "install Go"} {
		g.Expect(report.Checks).To(ContainElement(And(HaveField("Name", name), HaveField("Found", false), HaveField("Detail", ContainSubstring(advice)))))
	}
}
