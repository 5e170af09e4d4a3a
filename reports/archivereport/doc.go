// Package archivereport writes what an archive holds, and its behaviour graph, as text or HTML.
package archivereport
