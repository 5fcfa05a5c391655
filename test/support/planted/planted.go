// Writes its own profiles to the folder it is given: before a leak, after it, and after more work that leaks nothing.
// It holds under 100 MiB, and ends within a second.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
)

var kept, cache [][]byte

func makeSlice[T any](length int) []T { return make([]T, length) }

// Small enough to be inlined.
func remember() { kept = append(kept, makeSlice[byte](32<<10)) }

func descend(depth int) {
	if depth == 0 {
		remember()
		return
	}
	descend(depth - 1)
}

//go:noinline
func fillCache() {
	cache = nil
	for range 256 {
		cache = append(cache, make([]byte, 32<<10))
	}
}

func awaitReply(started chan<- bool, reply <-chan bool) {
	started <- true
	<-reply
}

func save(moment string) {
	runtime.GC()
	runtime.GC()
	for _, form := range []struct {
		name, ending string
		debug        int
	}{{"heap", "pb.gz", 0}, {"heap", "txt", 1}, {"goroutine", "pb.gz", 0}, {"goroutine", "txt", 1}, {"goroutine", "full.txt", 2}} {
		file, err := os.Create(filepath.Join(os.Args[1], fmt.Sprintf("%s.%s.%s", moment, form.name, form.ending)))
		if err == nil {
			err = pprof.Lookup(form.name).WriteTo(file, form.debug)
		}
		if err != nil || file.Close() != nil {
			panic(err)
		}
	}
}

func main() {
	fillCache()
	save("before")

	cache = nil
	started := make(chan bool)
	for index := range 1500 {
		descend(index % 5)
		pprof.Do(context.Background(), pprof.Labels("shard", fmt.Sprint(index%3)), func(context.Context) {
			go awaitReply(started, make(chan bool))
		})
		<-started
	}
	save("after")

	for range 20 {
		fillCache()
	}
	save("steady")
	runtime.KeepAlive(kept)
}
