package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pi-auto/internal/testkit"
)

// A sandbox is a folder in which the binary sees only made-up inputs and a fixed clock and zone.
// It holds a copy of examples and of testdata/inputs.
type sandbox struct {
	t   *testing.T
	dir string
	// config and pool are the files that each command is given. pool may be empty.
	config, pool string
}

func newSandbox(t *testing.T, config string) *sandbox {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Check(t, err)
	testkit.Check(t, os.CopyFS(dir, os.DirFS(examples)))
	testkit.Check(t, os.CopyFS(dir, os.DirFS("testdata/inputs")))
	s := &sandbox{t, dir, "model-router.json", "pool.json"}
	s.succeed("datasets", "import", "table.csv", "--name", "made-up", "--date", "2026-11-01")
	s.config = config
	return s
}

// A result is all that a command showed.
type result struct {
	stdout, stderr string
	code           int
}

// String gives stdout alone for a quiet success.
func (r result) String() string {
	text := r.stdout
	if r.stderr != "" {
		text += "-- stderr --\n" + r.stderr
	}
	if r.code != 0 {
		text += fmt.Sprintf("-- exit code %d --\n", r.code)
	}
	return text
}

func (s *sandbox) run(args ...string) result {
	s.t.Helper()
	// A flag in args comes later, and so wins.
	common := []string{"--config=" + s.config, "--at=2026-12-01T09:30:00Z"}
	if s.pool != "" {
		common = append(common, "--models="+s.pool)
	}
	command := exec.Command("pi-auto", append(common, args...)...) // TestMain puts it on the path
	command.Dir = s.dir
	command.Env = []string{
		"TZ=UTC", "HOME=" + s.dir, "USERPROFILE=" + s.dir, "PI_CODING_AGENT_DIR=" + filepath.Join(s.dir, "agent"),
		"GORACE=" + os.Getenv("GORACE"), "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
	}
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		testkit.Check(s.t, err)
	}
	return result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// succeed returns the stdout of a command that must not fail.
func (s *sandbox) succeed(args ...string) string {
	s.t.Helper()
	r := s.run(args...)
	if r.code != 0 {
		s.t.Fatalf("pi-auto %q:\n%s", args, r)
	}
	return r.stdout
}

func (s *sandbox) write(name, text string) { testkit.Write(s.t, filepath.Join(s.dir, name), text) }

func (s *sandbox) read(name string) string { return testkit.Read(s.t, filepath.Join(s.dir, name)) }

// golden compares text with a file in testdata/golden, leaving out what differs between machines.
func (s *sandbox) golden(name, text string) {
	s.t.Helper()
	text = testkit.RoundFloats(strings.ReplaceAll(text, s.dir, "$WORK"))
	testkit.Golden(s.t, filepath.Join("testdata", "golden", name), text)
}

// shows holds a command's whole output to the golden file of that name.
func (s *sandbox) shows(name string, args ...string) {
	s.t.Helper()
	s.golden(name, s.run(args...).String())
}

// showsBoth holds a command's text to NAME.txt and its JSON to NAME.json.
func (s *sandbox) showsBoth(name string, args ...string) {
	s.t.Helper()
	s.shows(name+".txt", args...)
	s.shows(name+".json", append(args, "--json")...)
}

// wrote holds a file that a command made to the golden file of the same name.
func (s *sandbox) wrote(name string) {
	s.t.Helper()
	s.golden(name, s.read(name))
}
