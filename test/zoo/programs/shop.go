// A small service under its own steady load, on client_golang. See ../cases.js.
// Usage: shop PORT BEHAVIOUR SECONDS ORDER_BYTES
package main

import (
	"fmt"
	"log"
	"math/rand"
	"net/http"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const perSecond = 20

var (
	orders = promauto.NewCounterVec(prometheus.CounterOpts{Name: "shop_orders_total", Help: "Orders."}, []string{"customer"})
	kept   = map[int][]byte{}
	pool   []*os.File
	files  []*os.File
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Memory is resident only once it has been written to.
func touch(bytes []byte) []byte {
	for i := 0; i < len(bytes); i += 512 {
		bytes[i] = 1
	}
	return bytes
}

func serve(served, requests, size int, behaviour string) {
	order := touch(make([]byte, size))
	go func(reply []byte) {
		time.Sleep(time.Duration(rand.Intn(2000)) * time.Millisecond)
		reply[0]++
	}(touch(make([]byte, 32<<10)))
	if pool = append(pool, must(os.Open(os.DevNull))); len(pool) > 20+rand.Intn(8) {
		for _, file := range pool[:4] {
			file.Close()
		}
		pool = pool[4:]
	}
	orders.WithLabelValues(fmt.Sprint("c", rand.Intn(20))).Inc()
	switch {
	case behaviour == "cache":
		kept[served%(requests/5)] = order
	case behaviour == "sawtooth":
		if kept[served] = order; len(kept) >= requests/10 {
			kept = map[int][]byte{}
		}
	case behaviour == "warm-up":
		kept[rand.Intn(requests/6)] = order
	case behaviour == "map":
		kept[served] = order
	case behaviour == "mmap":
		touch(must(syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)))
	case behaviour == "goroutines" && served%5 == 0:
		go func() { <-make(chan int) }()
	case behaviour == "descriptors" && served%20 == 0:
		files = append(files, must(os.Open(os.DevNull)))
	case behaviour == "series" && served%5 == 0:
		orders.WithLabelValues(fmt.Sprint("guest-", served)).Inc()
	}
}

func main() {
	requests, size := perSecond*must(strconv.Atoi(os.Args[3])), must(strconv.Atoi(os.Args[4]))
	go func() { log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[1], promhttp.Handler())) }()
	for served, start := 1, time.Now(); served < 2*requests; served++ {
		serve(served, requests, size, os.Args[2])
		time.Sleep(time.Until(start.Add(time.Duration(served) * time.Second / perSecond)))
	}
}
