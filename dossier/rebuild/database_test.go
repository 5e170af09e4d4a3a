package rebuild_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/repotest"
	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/gate"
)

// needProgram puts the databases that scripts/setup.sh installs on PATH.
func needProgram(name string) {
	GinkgoHelper()
	installed, _ := filepath.Abs("../../.tools/databases/bin")
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	GinkgoT().Setenv("PATH", strings.Join(append([]string{os.Getenv("PATH"), installed}, debian...), ":"))
	Expect(exec.LookPath(name)).NotTo(BeEmpty(), "run make setup")
}

func withConfig(config map[string]any) map[string]string {
	text, _ := json.Marshal(config)
	return map[string]string{".dossier/config.json": string(text)}
}

var _ = Describe("an app with a real database", func() {
	It("raises cases from what it does in MongoDB, and is then proven but for its bugs", func(ctx SpecContext) {
		needProgram("mongod")
		app := ingested(ctx, "mongo-diary", withConfig(map[string]any{"database": map[string]string{
			"start": "mongod --dbpath $DB_DIR --port $DB_PORT --bind_ip 127.0.0.1 --nounixsocket",
		}}))
		install(app, "mongoose", "bcryptjs")
		Expect(rebuild.Generate(ctx, app, rebuild.Options{})).Error().To(MatchError(ContainSubstring("3 of the cases are still open")))
		Expect(rebuild.OutputDir(app)).NotTo(BeADirectory())
		state, _ := dossier.Load(app)
		Expect(state.Open()).To(ConsistOf(
			HaveField("Title", "GET /entries/:id answers bad input with a server error"),
			HaveField("Title", "GET /entries/:id lets one account reach another's data"),
			HaveField("Title", HavePrefix("DELETE /entries/:id needs no credentials"))))
		for _, c := range state.Open() {
			Expect(dossier.Resolve(app, c.ID, dossier.Bug, "")).Error().NotTo(HaveOccurred())
		}

		result, err := rebuild.Generate(ctx, app, rebuild.Options{})
		Expect(err).NotTo(HaveOccurred())
		Expect(result).To(And(HaveField("Unproven", BeEmpty()), HaveField("UnrunnableTests", BeEmpty()), HaveField("UntestedRoutes", ConsistOf(HaveField("Route", "DELETE /entries/:id")))))
		Expect(read(result.OutputDir, "tests/visible/get-entries-id.test.js")).To(And(
			ContainSubstring("a plain request answers 200"), Not(ContainSubstring("answers 500")), Not(ContainSubstring("another person"))))
		Expect(read(result.OutputDir, "tests/visible/post-entries.test.js")).To(ContainSubstring("words of length 81 answers 400"))
	})

	It("is signed in to with the user's account, and its rebuild passes in PostgreSQL without the password", func(ctx SpecContext) {
		needProgram("initdb")
		start := `sh -c 'initdb -U postgres -A trust --no-sync data && exec postgres -D data -p $DB_PORT -k . -F -c dynamic_shared_memory_type=mmap'`
		if os.Geteuid() == 0 {
			start = "setpriv --reuid 65534 --regid 65534 --clear-groups " + start
		}
		app := ingested(ctx, "postgres-stock", withConfig(map[string]any{
			"database": map[string]string{"start": start, "reset": `psql -h 127.0.0.1 -p $DB_PORT -U postgres -c 'drop table if exists crates'`},
			"env":      map[string]string{"DATABASE_URL": "postgres://postgres@127.0.0.1:$DB_PORT/postgres", "ACCOUNT_1_PASSWORD": "pipit-4711"},
			"accounts": []map[string]string{{"user": "keeper", "password": "pipit-4711"}},
		}))
		install(app, "pg")
		result, err := rebuild.Generate(ctx, app, rebuild.Options{})
		Expect(err).NotTo(HaveOccurred())
		Expect(result).To(And(HaveField("Complete", true), HaveField("UnrunnableTests", BeEmpty())))
		pkg := result.OutputDir
		expectNowhereIn(pkg, "pipit")
		Expect(read(pkg, "spec/contracts/post-crates.md")).To(ContainSubstring("a length of 37 is treated unlike 38"))

		install(pkg, "pg")
		repotest.Write(GinkgoT(), pkg, "-- server.js --\n"+strings.Replace(read(app, "server.js"), "app.listen(process.env.PORT);", "", 1)+
			"setTimeout(() => db.query('select 1').then(() => app.listen(process.env.PORT)), 1000);")
		Expect(rebuild.AfterTool(ctx, pkg)).To(HaveField("Tests", And(HaveField("Tests", HaveLen(result.VisibleTests)), HaveField("Failures()", BeEmpty()))))
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{})).To(HaveField("Verdict", gate.Pass))
	})
})
