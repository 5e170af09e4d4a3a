package sandbox

import (
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/internal/repotest"
	"github.com/clonegate/clonegate/dossier/internal/source"
)

var _ = Describe("an app's writes", func() {
	var top, root, outside string

	BeforeEach(func() {
		top, _ = filepath.EvalSymlinks(repotest.New(GinkgoT(), "-- real.json --\nrows\n-- app/node_modules/store/rows.json --\nrows\n"))
		root, outside = filepath.Join(top, "app"), filepath.Join(top, "real.json")
	})

	// run starts an app that does something first, in a function that may fail.
	run := func(ctx SpecContext, code string) *Workspace {
		GinkgoHelper()
		repotest.Write(GinkgoT(), root, fmt.Sprintf(`-- app.js --
const fs = require('fs'), { execSync } = require('child_process'), real = %q;
(async () => { %s })().catch(() => {}).then(() => require('http').createServer().listen(process.env.PORT));`, outside, code))
		app, err := Open(ctx, root, &source.Package{}, Config{})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(app.Close)
		Expect(app.Start(ctx)).To(Succeed())
		return app
	}

	DescribeTable("outside its copy are denied and named", func(ctx SpecContext, code string) {
		before, _ := os.Stat(outside)
		app := run(ctx, code)
		Expect(os.ReadFile(outside)).To(BeEquivalentTo("rows\n"))
		Expect(os.Stat(outside)).To(HaveField("Mode()", before.Mode()))
		Expect(app.Denied().Writes).To(ConsistOf(outside))
		Expect(app.Denied().Sentences()).To(ConsistOf(And(ContainSubstring(outside), ContainSubstring(ConfigFile))))
	},
		Entry("at once", "fs.writeFileSync(real, '')"),
		Entry("by a promise", "await require('fs/promises').rm(real)"),
		Entry("by a stream", "await require('events').once(fs.createWriteStream(real), 'open')"),
		Entry("by a rename over the file", "fs.writeFileSync('new', ''); await require('util').promisify(fs.rename)('new', real)"),
		Entry("through a symlink", "fs.symlinkSync(real, 'link'); fs.truncateSync('link')"),
		Entry("through a hard link", "fs.linkSync(real, 'link'); fs.writeFileSync('link', '')"),
		Entry("to a file's mode", "fs.chmodSync(real, 0o400)"),
	)

	It("are denied to native code and to other programs too", func(ctx SpecContext) {
		app := run(ctx, "execSync(`: > ${real}`, { stdio: 'inherit', env: {} })")
		Expect(app.Start(ctx)).To(Succeed())
		Expect(app.Denied().Sentences()).To(ConsistOf(ContainSubstring(outside)))
		run(ctx, "execSync(`ln ${real} link && echo x > link; mv ${real} moved; rm -f ${real}; mkdir ${real}.d`)")
		// Without the preload, Node's own native code stands for an addon such as SQLite.
		run(ctx, "execSync(`${process.execPath} -e 'fs.truncateSync(process.argv[1])' ${real}`, { env: {} })")
		Expect(os.ReadFile(outside)).To(BeEquivalentTo("rows\n"))
		Expect(outside + ".d").NotTo(BeADirectory())
		Expect(os.WriteFile(outside, nil, 0o644)).To(Succeed(), "clonegate itself must stay free")
	})

	It("to its dependencies change only the copy", func(ctx SpecContext) {
		app := run(ctx, "fs.writeFileSync('node_modules/store/rows.json', 'none')")
		Expect(os.ReadFile(filepath.Join(app.Dir, "node_modules/store/rows.json"))).To(BeEquivalentTo("none"))
		Expect(os.ReadFile(filepath.Join(root, "node_modules/store/rows.json"))).To(BeEquivalentTo("rows\n"))
	})

	It("through a link in its dependencies are denied", func(ctx SpecContext) {
		Expect(os.Symlink(top, filepath.Join(root, "node_modules/linked"))).To(Succeed())
		Expect(run(ctx, "fs.writeFileSync('node_modules/linked/real.json', '')").Denied().Writes).To(ConsistOf(outside))
	})

	It("to its copy, its home and its temporary folder are free", func(ctx SpecContext) {
		app := run(ctx, `const os = require('os');
			fs.mkdirSync(require('path').dirname(real), { recursive: true });
			fs.writeFileSync('/dev/null', '');
			fs.writeFileSync(os.tmpdir() + '/a', 'moved');
			fs.renameSync(os.tmpdir() + '/a', os.homedir() + '/a');
			execSync('mv ~/a a > /dev/null');`)
		Expect(os.ReadFile(filepath.Join(app.Dir, "a"))).To(BeEquivalentTo("moved"))
		Expect(app.Denied().Sentences()).To(BeEmpty())
	})

	Context("where the system does not deny them", func() {
		BeforeEach(func() {
			GinkgoT().Setenv(unconfinedVariable, "")
			startBySystem = startUnconfined
			DeferCleanup(func() { startBySystem = startConfined })
		})

		It("are denied by Node", func(ctx SpecContext) {
			app := run(ctx, "fs.writeFileSync('own', 'kept'); try { fs.writeFileSync(real, '') } catch {}; execSync(`: > ${real}`)")
			Expect(os.ReadFile(outside)).To(BeEquivalentTo("rows\n"))
			Expect(os.ReadFile(filepath.Join(app.Dir, "own"))).To(BeEquivalentTo("kept"))
			Expect(app.Denied().Writes).To(ConsistOf(outside))
		})

		It("keep a command that is more than Node from running", func(ctx SpecContext) {
			Expect(provenStarter(ctx, "MODE=test node seed.js && node app.js", root)).NotTo(BeNil())
			for _, command := range []string{"rm -f /data/rows && node app.js", "node app.js > /data/log", "NODE_OPTIONS= node app.js", "next dev"} {
				Expect(provenStarter(ctx, command, root)).Error().To(And(MatchError(ErrUnconfined), MatchError(ContainSubstring(unconfinedVariable))))
			}
			GinkgoT().Setenv(unconfinedVariable, "1")
			Expect(provenStarter(ctx, "next dev", root)).NotTo(BeNil())
		})
	})
})
