package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"

	"github.com/dustin/go-humanize/english"

	"pi-auto/hosts/logs"
	"pi-auto/transcript"
)

// readSessions reads the chosen agents' logs at paths, or else in those agents' own folders.
func (a *app) readSessions(paths []string, chosen agentChoice, how logs.Options) (corpus *logs.Corpus, err error) {
	if len(paths) == 0 {
		if paths, err = a.ownLogDirs(chosen); err != nil {
			return nil, err
		}
	}
	// Every format is known, so that another agent's log is not reported as nobody's.
	for _, agent := range agents {
		how.Formats = append(how.Formats, agent.Format)
	}
	// Reading makes much garbage and keeps little, so the collector would run all
	// the time. This untouched block, which takes no memory, spaces its runs out.
	defer runtime.KeepAlive(make([]byte, 8<<20))
	if corpus, err = logs.ReadAll(paths, how, a.progressBar("Reading")); err != nil || chosen == everyAgent {
		return corpus, err
	}
	unwanted := func(s *transcript.Session) bool { return s.Agent != chosen.String() }
	if corpus.Sessions = slices.DeleteFunc(corpus.Sessions, unwanted); len(corpus.Sessions) == 0 {
		return nil, fmt.Errorf("%w that %s wrote", &logs.NoSessions{Paths: paths}, chosen.agents()[0].Title)
	}
	return corpus, nil
}

// ownLogDirs returns the chosen agents' folders that exist.
func (a *app) ownLogDirs(chosen agentChoice) ([]string, error) {
	var all []string
	for _, agent := range chosen.agents() {
		dirs, err := agent.logDirs(a)
		if err != nil {
			return nil, err
		}
		all = append(all, dirs...)
	}
	present := slices.DeleteFunc(slices.Clone(all), func(dir string) bool {
		_, err := os.Stat(dir)
		return errors.Is(err, fs.ErrNotExist)
	})
	if len(present) == 0 {
		return nil, fmt.Errorf("%w; give the PATH of some", &logs.NoSessions{Paths: all})
	}
	return present, nil
}

func foundNone(err error) bool {
	_, none := errors.AsType[*logs.NoSessions](err)
	return none
}

// readToReplay is readSessions, except that Pi's own folder goes before the others': a replay has one pool.
func (a *app) readToReplay(paths []string, chosen agentChoice) (*logs.Corpus, error) {
	if len(paths) > 0 || chosen != everyAgent {
		return a.readSessions(paths, chosen, logs.Options{})
	}
	corpus, err := a.readSessions(nil, onlyPi, logs.Options{})
	if !foundNone(err) {
		return corpus, err
	}
	if corpus, err = a.readSessions(nil, everyAgent, logs.Options{}); err != nil {
		return nil, err
	}
	var titles []string
	for _, agent := range agentsIn(corpus) {
		titles = append(titles, agent.Title)
	}
	if len(titles) > 0 {
		a.say("note: Pi has no sessions, so these are the sessions of " + english.WordSeries(titles, "and"))
	}
	return corpus, nil
}

func agentsIn(corpus *logs.Corpus) []agent {
	return slices.DeleteFunc(slices.Clone(agents), func(agent agent) bool { return !corpus.Has(agent.Agent) })
}
