package drive_test

import (
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/drive"
)

func TestEachModuleComesOnceAfterItsImports(t *testing.T) {
	joined := drive.JoinModules(fstest.MapFS{
		"page/main.js":  {Data: []byte("import { base } from './base.js';\r\nimport { clock } from './clock.js';\r\nmain;\r\n")},
		"page/clock.js": {Data: []byte("import { base } from './base.js';\nexport clock;\n")},
		"page/base.js":  {Data: []byte("export base;\n")},
	}, "page/main.js")
	NewWithT(t).Expect(strings.Fields(joined)).To(Equal([]string{"base;", "clock;", "main;"}))
}
