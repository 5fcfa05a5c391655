// A small service under its own steady load: shop PORT LEAK SECONDS. See ../shops.js.
package main

import (
	"fmt"
	"log"
	"math/rand"
	"net/http"
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

var (
	orders = promauto.NewCounterVec(prometheus.CounterOpts{Name: "shop_orders_total", Help: "Orders."}, []string{"customer"})
	cache  = map[int][]byte{}
	pool   []*os.File
	kept   []any
)

func newOrder(size int) []byte {
	order := make([]byte, size)
	for i := 0; i < size; i += 512 {
		order[i] = 1
	}
	return order
}

func open() *os.File {
	file, err := os.Open(os.DevNull)
	if err != nil {
		log.Fatal(err)
	}
	return file
}

func serve(served int, leak string) {
	order := newOrder(8 << 10)
	cache[served] = order
	delete(cache, served-600)
	go func(reply []byte) {
		time.Sleep(time.Duration(rand.Intn(2000)) * time.Millisecond)
		reply[0]++
	}(newOrder(32 << 10))
	if pool = append(pool, open()); len(pool) > 20+rand.Intn(8) {
		for _, file := range pool[:4] {
			file.Close()
		}
		pool = pool[4:]
	}
	orders.WithLabelValues(fmt.Sprint("c", rand.Intn(100))).Inc()
	switch {
	case leak == "heap":
		kept = append(kept, order)
	case leak == "goroutines" && served%5 == 0:
		go func() { <-make(chan int) }()
	case leak == "descriptors" && served%20 == 0:
		kept = append(kept, open())
	case leak == "series" && served%5 == 0:
		orders.WithLabelValues(fmt.Sprint("guest-", served)).Inc()
	}
}

func main() {
	life, err := time.ParseDuration(os.Args[3] + "s")
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[1], promhttp.Handler())) }()
	for served, end := 1, time.Now().Add(life); time.Now().Before(end); served++ {
		serve(served, os.Args[2])
		time.Sleep(40 * time.Millisecond)
	}
}
