// Package repospec holds the specs about the repository as a whole: which way imports point,
// that nothing a release promised is gone, and that the corpus reaches every package.
package repospec
