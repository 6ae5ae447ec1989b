//go:build unix

package main

import (
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A timing is the median time of a command, and the most memory that it used.
type timing struct {
	time.Duration
	megabytes int64
}

// sideBySide runs the commands in turn, so that a busy moment weighs on all alike.
func sideBySide(rounds int, commands ...[]string) []timing {
	timings, times := make([]timing, len(commands)), make([][]time.Duration, len(commands))
	for range rounds {
		for i, words := range commands {
			command := exec.Command(words[0], words[1:]...)
			start := time.Now()
			if err := command.Run(); err != nil {
				log.Fatal(words, ": ", err)
			}
			times[i] = append(times[i], time.Since(start))
			timings[i].megabytes = max(timings[i].megabytes, peakBytes(command.ProcessState)/1e6)
		}
	}
	for i := range timings {
		slices.Sort(times[i])
		timings[i].Duration = times[i][rounds/2].Round(10 * time.Microsecond)
	}
	return timings
}

func peakBytes(process *os.ProcessState) int64 {
	peak := process.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}

func ratio(a, b timing) float64 { return a.Seconds() / b.Seconds() }
