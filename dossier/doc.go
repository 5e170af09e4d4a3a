// Package dossier reads an Express or Next.js app's repo, and asks about what nobody decided.
//
// [Ingest] and [Crawl] gather evidence. A comment that states intent, a marker, a smell, a flagged
// bug or a disagreement between source and site opens a case. A case closes by itself only when its
// evidence agrees and includes a person's expressed intent; every other case waits for [Resolve].
//
// Ingest executes nothing, so a route whose path is known only at run time is listed as unresolved.
// State lives in the repo's .dossier folder. Reading source needs a build with cgo.
package dossier
