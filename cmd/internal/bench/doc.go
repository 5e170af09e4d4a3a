// Package bench holds the benchmarks that `make bench` runs. It has no code of its own.
package bench
