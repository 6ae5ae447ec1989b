package datasets

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
)

const storedVersion = 1

type storedEdition struct {
	Version int    `json:"version"`
	Source  string `json:"source"`
	Date    string `json:"date"`
	Rows    []Row  `json:"rows"`
}

// Open returns the library of the editions now stored in dir. It shares with l
// those whose files have not changed, since a session asks on every turn.
func (l Library) Open(dir string) (Library, error) {
	if info, err := files.Find(dir); info == nil {
		return Library{}, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Library{}, err
	}
	var library Library
	for _, entry := range entries {
		name, isEdition := strings.CutSuffix(entry.Name(), ".json")
		if !isEdition || strings.HasPrefix(name, ".") {
			continue
		}
		edition, err := l.readEdition(filepath.Join(dir, entry.Name()), name)
		if err != nil {
			return Library{}, fmt.Errorf("%w; import the table again with --replace, or delete the file", err)
		}
		library.Imported = append(library.Imported, edition)
	}
	return library, nil
}

func (l Library) readEdition(path, name string) (*Edition, error) {
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	for _, known := range l.Imported {
		if known.Name == name && os.SameFile(known.file, file) && known.file.ModTime().Equal(file.ModTime()) &&
			known.file.Size() == file.Size() {
			return known, nil
		}
	}
	text, _, err := files.ReadIfPresent(path, ImportLimit)
	if err != nil {
		return nil, err
	}
	var stored storedEdition
	if err := jsonc.Unmarshal(path, text, &stored); err != nil {
		return nil, err
	}
	source := SourceNamed(stored.Source)
	if stored.Version != storedVersion || source == nil || len(stored.Rows) == 0 {
		return nil, fmt.Errorf("%s: not an edition in format %d", path, storedVersion)
	}
	for i, row := range stored.Rows {
		stored.Rows[i] = row.plausible()
	}
	edition := source.NewEdition(name, stored.Date, stored.Rows)
	edition.file = file
	return edition, nil
}

// Store saves an imported edition in dir, and returns its path. It replaces one
// of the same name only when told to.
func Store(dir string, edition *Edition, replace bool) (string, error) {
	name := edition.Name
	if name == "" || len(name) > 64 || name[0] == '.' ||
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-_") != "" {
		return "", fmt.Errorf(
			"the edition's name %.70q must be at most 64 lower-case letters, digits, dots, dashes and underscores",
			name,
		)
	}
	if _, _, err := (Library{}).SourceOf(name); err == nil {
		return "", fmt.Errorf("the name %q is taken by a bundled table", name)
	}
	path := filepath.Join(dir, name+".json")
	return path, files.Locked(dir, func() error {
		if _, err := os.Stat(path); err == nil && !replace {
			return fmt.Errorf("an edition named %q is stored already; give another --name, or --replace", name)
		}
		return files.WriteJSON(path, storedEdition{storedVersion, edition.Source.Name, edition.Date, edition.Rows})
	})
}
