//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A timing is a command's median time on the clock and on all cores together, and the most memory that it used.
type timing struct {
	clock, cpu time.Duration
	megabytes  int64
}

func (t timing) String() string {
	return fmt.Sprintf("%v (CPU %v, %d MB)", t.clock, t.cpu, t.megabytes)
}

// sideBySide runs the commands in turn, so that a busy moment weighs on all alike.
func sideBySide(rounds int, commands ...[]string) []timing {
	timings := make([]timing, len(commands))
	clock, cpu := make([][]time.Duration, len(commands)), make([][]time.Duration, len(commands))
	for range rounds {
		for i, words := range commands {
			command := exec.Command(words[0], words[1:]...)
			start := time.Now()
			if err := command.Run(); err != nil {
				log.Fatal(words, ": ", err)
			}
			clock[i] = append(clock[i], time.Since(start))
			cpu[i] = append(cpu[i], command.ProcessState.UserTime()+command.ProcessState.SystemTime())
			timings[i].megabytes = max(timings[i].megabytes, peakBytes(command.ProcessState)/1e6)
		}
	}
	for i := range timings {
		timings[i].clock, timings[i].cpu = median(clock[i]), median(cpu[i])
	}
	return timings
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2].Round(10 * time.Microsecond)
}

func peakBytes(process *os.ProcessState) int64 {
	peak := process.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}

func ratio(a, b timing) string {
	return fmt.Sprintf("%.2fx (CPU %.2fx)", a.clock.Seconds()/b.clock.Seconds(), a.cpu.Seconds()/b.cpu.Seconds())
}
