package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Find describes what is at path, or returns nil if nothing is. A link that
// leads nowhere, at path or above it, is an error: something was meant to be there.
func Find(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return info, err
	}
	if target, err := os.Readlink(path); err == nil {
		return nil, fmt.Errorf("%s is a link to %s, which does not exist; repair or remove the link", path, target)
	}
	if parent := filepath.Dir(path); parent != path {
		_, err := Find(parent)
		return nil, err
	}
	return nil, nil
}
