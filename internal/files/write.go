package files

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

const lockWait = 5 * time.Second

// Write replaces a file in one step. A new file is private to the user.
func Write(path string, data []byte) error {
	info, err := Find(path)
	if err != nil {
		return err
	}
	// People link their configs into a dotfiles repository; keep the link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// A rename would replace a device such as /dev/null, or a read-only file.
	if info != nil && (!info.Mode().IsRegular() || info.Mode().Perm()&0o200 == 0) {
		return fmt.Errorf("%s was left as it was: not a regular, writable file", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return fmt.Errorf("%s was left as it was: %w", path, err)
	}
	return nil
}

// WriteJSON is Write for an indented JSON value.
func WriteJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return Write(path, append(data, '\n'))
}

// Locked runs change while no other process that uses Locked changes path.
func Locked(path string, change func() error) error {
	if _, err := Find(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", path, err)
	}
	defer lock.Close()
	return change()
}
