// Package ledger counts what a user spends, in one file that all their processes share.
//
// The file's first line is a Book: the totals of recent days and sessions, and the windows of allowances. Each
// later line is an Entry, such as one request's charge. A writer appends under a lock, and now and then replaces
// the file with one whose first line sums it all up, so it stays small. A reader takes no lock, and parses only
// the lines that are new to it.
//
// Nothing is guessed. A file with a line that cannot be read is an error until the user mends or removes it, and
// is never written to.
package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"pi-auto/internal/files"
)

const (
	version = 1
	// mostEntries is how many lines may follow the first before they are summed up.
	mostEntries = 250
	sizeLimit   = 16 * files.MiB
)

// blank is written to find out whether an entry would fit. JSON ignores it, should it be left behind.
var blank = bytes.Repeat([]byte{' '}, 512)

type firstLine struct {
	Version int `json:"version"`
	Book
}

// A Ledger is one process's view of the file. It is not safe for concurrent use.
type Ledger struct {
	path string
	view view
	// unwritten are entries that the file did not take, and refusal is why it last took nothing.
	unwritten []Entry
	refusal   error
	// written is set while the last write has succeeded.
	written bool
}

// At returns the ledger in that file, which need not exist.
func At(path string) *Ledger { return &Ledger{path: path} }

// Read returns the book, which is valid until the next call. It fails if the last write did.
func (l *Ledger) Read() (*Book, error) {
	err := l.view.update(l.path)
	if _, damaged := errors.AsType[*damage](err); damaged {
		// It may only be a line that is being written.
		err = files.Locked(l.path, func() error { return l.view.update(l.path) })
	}
	if err != nil {
		return nil, l.explain("read", err)
	}
	return &l.view.book, l.refusal
}

// Add records an entry. If that fails, nothing has changed.
func (l *Ledger) Add(entry Entry) error {
	if err := entry.check(); err != nil {
		return err
	}
	return l.write(func() error { return l.appendEntry(&entry) })
}

// Charge is Add for money that is already spent. If it fails, the entry is kept and goes in with the next write.
func (l *Ledger) Charge(entry Entry) error {
	if err := entry.check(); err != nil {
		return err
	}
	l.unwritten = append(l.unwritten, entry)
	return l.write(func() error { return nil })
}

// Prepare finds out whether a charge could be written now, for Read to report. It also notes a clock that has
// gone back.
func (l *Ledger) Prepare(now time.Time) {
	_ = l.write(func() error {
		if l.view.book.aheadOf(now) {
			return l.appendEntry(&Entry{At: now, Rewound: true})
		}
		return l.appendText(blank, false)
	})
}

// Settle is Prepare for when there is reason to doubt: at first, after a failure, or with a clock that is behind.
func (l *Ledger) Settle(now time.Time) {
	if !l.written || l.view.book.aheadOf(now) {
		l.Prepare(now)
	}
}

// write runs change under the lock, on a file that is whole and has all earlier charges.
func (l *Ledger) write(change func() error) error {
	err := files.Locked(l.path, func() error {
		if err := l.view.update(l.path); err != nil {
			return err
		}
		if l.view.lines == 0 || l.view.lines > mostEntries {
			// Summing up can wait: Windows refuses it while another process reads.
			if err := l.sumUp(); err != nil && l.view.lines == 0 {
				return err
			}
		}
		for ; len(l.unwritten) > 0; l.unwritten = l.unwritten[1:] {
			if err := l.appendEntry(&l.unwritten[0]); err != nil {
				return err
			}
		}
		return change()
	})
	l.written, l.refusal = err == nil, l.explain("written", err)
	return l.refusal
}

func (l *Ledger) sumUp() error {
	first := firstLine{version, l.view.book}
	first.Days = append([]day{}, first.Days...)
	text, err := json.Marshal(first)
	if err != nil {
		return err
	}
	return files.Write(l.path, append(text, '\n'))
}

func (l *Ledger) appendEntry(entry *Entry) error {
	if l.view.ids[entry.ID] {
		return nil
	}
	text, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	return l.appendText(append(text, '\n'), true)
}

// appendText leaves the file as it was, unless all of the text fits and is to be kept.
func (l *Ledger) appendText(text []byte, keep bool) error {
	// Windows cannot shorten a file that is open for appending.
	file, err := os.OpenFile(l.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return errors.Join(err, file.Close())
	}
	if _, err = file.WriteAt(text, info.Size()); err != nil || !keep {
		return errors.Join(err, file.Truncate(info.Size()), file.Close())
	}
	// From here on no process's death can lose the line. Only a power cut could, and no request waits for the disk.
	go func() { _, _ = file.Sync(), file.Close() }()
	return nil
}

func (l *Ledger) explain(verb string, err error) error {
	if _, damaged := errors.AsType[*damage](err); err == nil || damaged {
		return err
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s cannot be %s (%w). Check its permissions and the room on its disk", l.path, verb, err)
}
