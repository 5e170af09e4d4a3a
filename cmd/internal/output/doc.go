// Package output writes the results that only the programs print.
package output
