// A small service under its own steady load. See ../cases.js.
// Its page holds .NET's own figures, under the names that two client libraries give them. Neither library is used.
// Usage: dotnet Shop.dll PORT BEHAVIOUR SECONDS ORDER_BYTES [prometheus-net|opentelemetry]
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Net;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

record Order(int Id, byte[] Items);

static class Shop
{
    const int PerSecond = 20;
    static readonly Dictionary<int, object> Orders = new();
    static event Action<int> PriceChanged;
    static volatile byte[] reply;

    static void Serve(int id, int requests, int size, string behaviour)
    {
        var order = new Order(id, new byte[size]);
        for (var part = 0; part < 8; part++) reply = new byte[8 << 10];
        switch (behaviour)
        {
            case "cache": Orders[id % (requests / 5)] = order; break;
            case "sawtooth" when Orders.Count >= requests / 10: Orders.Clear(); break;
            case "sawtooth" or "map": Orders[id] = order; break;
            case "warm-up": Orders[Random.Shared.Next(requests / 6)] = order; break;
            case "listeners": PriceChanged += price => order.Items[0] = (byte)price; break;
            case "malloc": Marshal.Copy(new byte[2 * size], 0, Marshal.AllocHGlobal(2 * size), 2 * size); break;
            case "descriptors" when id % 20 == 0: Orders[id] = File.OpenHandle("/dev/null"); break;
            case "threads" when id % 20 == 0: new Thread(() => Thread.Sleep(Timeout.Infinite)) { IsBackground = true }.Start(); break;
        }
    }

    static IEnumerable<string> AsPrometheusNet()
    {
        using var process = Process.GetCurrentProcess();
        for (var generation = 0; generation <= 2; generation++)
            yield return $"dotnet_collection_count_total{{generation=\"{generation}\"}} {GC.CollectionCount(generation)}";
        yield return $"dotnet_total_memory_bytes {GC.GetTotalMemory(false)}";
        yield return $"process_working_set_bytes {process.WorkingSet64}";
        yield return $"process_num_threads {process.Threads.Count}";
        yield return $"process_open_handles {process.HandleCount}";
        yield return $"process_start_time_seconds {new DateTimeOffset(process.StartTime).ToUnixTimeSeconds()}";
    }

    static IEnumerable<string> AsOpenTelemetry()
    {
        string[] names = ["gen0", "gen1", "gen2", "loh", "poh"];
        // A collection counts for its oldest generation only.
        for (var generation = 0; generation <= 2; generation++)
        {
            var count = GC.CollectionCount(generation) - (generation < 2 ? GC.CollectionCount(generation + 1) : 0);
            yield return $"dotnet_gc_collections_total{{gc_heap_generation=\"{names[generation]}\"}} {count}";
        }
        var last = GC.GetGCMemoryInfo();
        for (var generation = 0; generation < names.Length; generation++)
            yield return $"dotnet_gc_last_collection_heap_size_bytes{{gc_heap_generation=\"{names[generation]}\"}} {last.GenerationInfo[generation].SizeAfterBytes}";
        yield return $"dotnet_gc_last_collection_memory_committed_size_bytes {last.TotalCommittedBytes}";
        yield return $"dotnet_process_memory_working_set_bytes {Environment.WorkingSet}";
    }

    static void Main(string[] args)
    {
        var listener = new HttpListener { Prefixes = { $"http://127.0.0.1:{args[0]}/" } };
        listener.Start();
        new Thread(() =>
        {
            while (true)
            {
                var response = listener.GetContext().Response;
                var lines = args is [.., "opentelemetry"] ? AsOpenTelemetry() : AsPrometheusNet();
                response.Close(Encoding.UTF8.GetBytes(string.Join('\n', lines) + '\n'), false);
            }
        }) { IsBackground = true }.Start();
        var (requests, clock) = (PerSecond * int.Parse(args[2]), Stopwatch.StartNew());
        for (var id = 1; id < 2 * requests; id++)
        {
            Serve(id, requests, int.Parse(args[3]), args[1]);
            Thread.Sleep((int)Math.Max(0, 1000L * id / PerSecond - clock.ElapsedMilliseconds));
        }
    }
}
