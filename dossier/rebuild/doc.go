// Package rebuild turns an app's dossier into a locked package from which a coding agent
// rebuilds the app, and judges the result.
//
// [Generate] runs the app from a scratch copy, records tests from what it does, and keeps those
// that notice when its code is broken. [Verify] holds a finished rebuild against the package.
//
// Both run the app's own code, which needs Node 20 or later. The tests cover what could be
// derived and observed, and the result lists what could not.
package rebuild
