// Package specs is a Ginkgo suite for mutate's tests to patch.
package specs

func free(total int) bool { return total >= 50 }

func price() int { return 25 }

func setUp() bool { return true }

func wait(done <-chan struct{}) {}
