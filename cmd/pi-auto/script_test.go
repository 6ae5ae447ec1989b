package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pi-auto/internal/testkit"
	"pi-auto/pi/catalog"
	"pi-auto/test/madeup"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pi-auto": main}) }

var (
	examples, _ = filepath.Abs("../../examples")
	// Under it each of the made-up models has a mode of its own.
	bandsConfig, _ = filepath.Abs("testdata/inputs/bands.json")
)

// setUp gives a script an empty agent folder. $POOL, $CONFIG and $SESSIONS are the made-up ones.
func setUp(env *testscript.Env) error {
	env.Setenv("PI_CODING_AGENT_DIR", filepath.Join(env.WorkDir, "agent"))
	env.Setenv("TZ", "UTC")
	env.Setenv("POOL", filepath.Join(examples, "pool.json"))
	env.Setenv("CONFIG", bandsConfig)
	env.Setenv("SESSIONS", filepath.Join(examples, "sessions"))
	return nil
}

func TestScripts(t *testing.T) {
	commands := map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "write": write}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: setUp, Cmds: commands})
}

// exits CODE ARGS... runs pi-auto and requires that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	failure, failed := errors.AsType[*exec.ExitError](ts.Exec("pi-auto", args[1:]...))
	if !failed || strconv.Itoa(failure.ExitCode()) != args[0] {
		ts.Fatalf("want exit code %s, got %v", args[0], failure)
	}
}

// write FILE TEXT writes a Go string literal's bytes.
func write(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}

func TestTheSampleSessionsAreTheGenerators(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, model := range catalog.Models(catalog.IsMaker) {
		if model.Key() != "openai/gpt-5.5" {
			continue
		}
		for day := range 10 {
			s := madeup.NewSession(fmt.Sprint("m", day), madeup.Morning.AddDate(0, 0, day), model).Work(random, 50)
			testkit.Golden(t, filepath.Join(examples, "sessions", fmt.Sprintf("made-up-%d.jsonl", day)), s.String())
		}
		return
	}
	t.Fatal("the samples' model has left the catalogue")
}
