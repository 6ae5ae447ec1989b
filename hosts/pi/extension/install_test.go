package extension

import (
	"os"
	"path/filepath"
	"testing"

	"pi-auto/hosts/pi"
	"pi-auto/internal/testkit"
)

func TestTheVersionIsThePackages(t *testing.T) {
	testkit.Mentions(t, testkit.Read(t, "../../../package.json"), `"version": "`+Version+`"`)
}

func TestAProgramFromGoRunIsCopied(t *testing.T) {
	folder := pi.Folder{Dir: t.TempDir()}
	installed, err := Install(
		folder,
		testkit.Write(t, filepath.Join(t.TempDir(), "go-build123", "exe", "pi-auto"), "program"),
	)
	testkit.Check(t, err)
	testkit.Equal(t, folder.Path("pi-auto", "bin", "pi-auto"), installed.Binary)
	testkit.Equal(t, "program", testkit.Read(t, installed.Binary))
}

func TestAReceiptOfVersionOneIsObeyed(t *testing.T) {
	folder := pi.Folder{Dir: t.TempDir()}
	old := testkit.Write(t, folder.Path(extensionDir, "old.ts"), "")
	const receipt = `{"version": 1, "binary": "/gone", "files": ["extensions/pi-auto/old.ts"]}`
	testkit.Write(t, folder.Path(extensionDir, "installed.json"), receipt)
	_, err := Install(folder, "/new")
	testkit.Check(t, err)
	_, err = os.Stat(old)
	testkit.Equal(t, true, os.IsNotExist(err))
}
