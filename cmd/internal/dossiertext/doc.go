// Package dossiertext writes the dossier's and the rebuild's results as text.
// It stands apart from package render so that a suite which imports the matchers compiles no C.
package dossiertext
