package cart

import (
	"os"
	"strconv"
	"testing"
	"time"
)

func TestFree(t *testing.T) {
	if os.Getenv("MCP_AUTH_TOKEN") != "" {
		t.Fatal("the server's token reached a repo's code")
	}
	// A file named hang keeps the test running, for the client to cancel.
	if _, err := os.Stat("hang"); err == nil {
		_ = os.WriteFile("pid", []byte(strconv.Itoa(os.Getpid())), 0o600)
		time.Sleep(5 * time.Minute)
	}
	if !Free(50) {
		t.Fatal("an order of 50 must ship free")
	}
}
