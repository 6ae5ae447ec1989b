// Package parallel spreads numbered jobs over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each runs count jobs on all cores. Each worker has its own Scratch.
func Each[Scratch any](count int, job func(scratch *Scratch, i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			var scratch Scratch
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				job(&scratch, i)
			}
		})
	}
	workers.Wait()
}

// Chunks is Each for tiny jobs, which it deals out size at a time. A single chunk runs where it is.
func Chunks(count, size int, job func(i int)) {
	run := func(_ *struct{}, chunk int) {
		for i := chunk * size; i < min(count, (chunk+1)*size); i++ {
			job(i)
		}
	}
	if count <= size {
		run(nil, 0)
	} else {
		Each((count+size-1)/size, run)
	}
}
