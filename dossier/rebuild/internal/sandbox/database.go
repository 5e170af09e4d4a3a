package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

// Database says how to run a throwaway database.
type Database struct {
	// Start runs a server in the foreground, on DB_PORT and with its files under DB_DIR.
	Start string `json:"start"`
	// Reset empties it before each start of the app. Without it, the server is started again in an empty folder.
	Reset string `json:"reset,omitempty"`
}

type runningDatabase struct {
	process   *procgroup.Process
	dir, port string
}

func (d *runningDatabase) stop() {
	if d.process != nil {
		d.process.Stop()
	}
	_ = os.RemoveAll(d.dir)
	*d = runningDatabase{}
}

// emptyDatabase leaves the throwaway database running and without data.
func (w *Workspace) emptyDatabase(ctx context.Context) error {
	config, db := w.config.Database, &w.database
	if config == nil {
		return nil
	}
	if config.Reset == "" || db.process == nil {
		if err := w.startDatabase(ctx); err != nil {
			return err
		}
	}
	err := errors.New("it did not listen on DB_PORT")
	for deadline := time.Now().Add(w.patience()); err != nil && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		select {
		case <-db.process.Done():
			return fmt.Errorf("the database's start command ended; it must run the server in the foreground%s", w.output("database.log"))
		default:
		}
		if connection, refused := net.Dial("tcp", "127.0.0.1:"+db.port); refused == nil {
			_ = connection.Close()
			return w.resetDatabase(ctx)
		}
	}
	return fmt.Errorf("the database did not start: %w%s", err, w.output("database.log"))
}

func (w *Workspace) startDatabase(ctx context.Context) error {
	db := &w.database
	db.stop()
	port, err := freePort()
	if err != nil {
		return err
	}
	if db.dir, err = os.MkdirTemp("", "clonegate-database-"); err != nil {
		return err
	}
	if os.Geteuid() == 0 { // PostgreSQL will not run as root, so the command must be able to become someone else.
		_ = os.Chmod(db.dir, 0o777|os.ModeSticky)
	}
	db.port = strconv.Itoa(port)
	db.process, err = w.run(ctx, startUnconfined, w.config.Database.Start, db.dir, append(BareEnviron(), "DB_PORT="+db.port, "DB_DIR="+db.dir, "HOME="+db.dir), "database.log")
	return err
}

// resetDatabase runs the command as the app is run, so that a migration finds no real database. A server may listen before it is ready.
func (w *Workspace) resetDatabase(ctx context.Context) error {
	for tries := 1; w.config.Database.Reset != ""; tries++ {
		process, err := w.run(ctx, w.start, w.config.Database.Reset, w.Dir, w.environ(0), "reset.log")
		if err != nil || process.Wait() == nil {
			return err
		} else if tries == 6 {
			return fmt.Errorf("the database's reset command failed%s", w.output("reset.log"))
		}
		time.Sleep(time.Duration(tries) * 200 * time.Millisecond)
	}
	return nil
}
