package dossier_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/repotest"
)

// BenchmarkIngest reads 5,000 files of about 2 kB: 500 routers with their services, and 4,000 components.
func BenchmarkIngest(b *testing.B) {
	var repo, imports, mounts strings.Builder
	for i := range 500 {
		fmt.Fprintf(&imports, "import r%[1]d from './routes/r%[1]d.js';\n", i)
		fmt.Fprintf(&mounts, "app.use('/r%[1]d', r%[1]d);\n", i)
		fmt.Fprintf(&repo, "-- src/routes/r%[1]d.ts --\nimport { Router } from 'express';\nimport * as service from '../services/s%[1]d';\nconst router = Router();\n", i)
		for j := range 4 {
			fmt.Fprintf(&repo, "router.get('/v%[1]d/:id', async (req: Request, res: Response) => {\n  const found = await service.find%[1]d(req.params.id);\n"+
				"  if (!found) return res.status(404).json({ error: 'not found' });\n  res.json(found);\n});\n", j)
		}
		fmt.Fprintf(&repo, "export default router;\n-- src/services/s%d.ts --\n// TODO: cache this\n", i)
		for j := range 10 {
			fmt.Fprintf(&repo, "/** Finds one record by its id. */\nexport async function find%d(id: string): Promise<Row | undefined> {\n"+
				"  const rows = await db.query({ where: { id }, take: 1 });\n  return rows.map((row) => ({ ...row, seen: true }))[0];\n}\n", j)
		}
	}
	for i := range 4000 {
		fmt.Fprintf(&repo, "-- src/ui/g%d/C%d.tsx --\nimport { useState } from 'react';\n", i/50, i)
		for j := range 5 {
			fmt.Fprintf(&repo, "// Shows the items, and the one that is chosen.\nexport function List%d({ items, title }: Props) {\n  const [chosen, choose] = useState<string>('');\n"+
				"  return (\n    <section className=\"flex flex-col gap-4 rounded-lg p-6\">\n      <h2>{title}</h2>\n"+
				"      {items.map((item) => <button key={item.id} onClick={() => choose(item.id)}>{item.id === chosen ? 'Chosen' : item.name}</button>)}\n    </section>\n  );\n}\n", j)
		}
	}
	dir := repotest.New(b, "-- src/app.ts --\nimport express from 'express';\n"+imports.String()+"const app = express();\n"+mounts.String()+repo.String())
	b.SetBytes(int64(repo.Len()))
	for b.Loop() {
		if result, err := dossier.Ingest(b.Context(), dir); err != nil || result.Routes != 2000 {
			b.Fatal(result, err)
		}
	}
}
