// The JVM's own figures, under the names that three client libraries give them. None of the libraries is used.
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.UnixOperatingSystemMXBean;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

class MetricsPage {
  record Collection(String collector, String action, String cause) {}

  private final String client;
  private final Map<Collection, Long> collections = new ConcurrentHashMap<>();
  private final Map<String, Long> samples = new TreeMap<>();
  private volatile long liveDataBytes;

  MetricsPage(String client) {
    this.client = client;
    for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector).addNotificationListener(
          (news, ignored) -> note(GarbageCollectionNotificationInfo.from((CompositeData) news.getUserData())), null, null);
    }
  }

  void serve(int port) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
    server.createContext("/", exchange -> {
      byte[] body = text().getBytes();
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
      exchange.close();
    });
    server.start();
  }

  /** Micrometer sets its gauge after a collection of the old generation, or one that made it smaller. */
  private void note(GarbageCollectionNotificationInfo info) {
    collections.merge(new Collection(info.getGcName(), info.getGcAction(), info.getGcCause()), 1L, Long::sum);
    info.getGcInfo().getMemoryUsageAfterGc().forEach((pool, after) -> {
      if (!pool.matches(".*Old Gen|Tenured Gen|ZHeap") || after.getUsed() == 0) return;
      boolean shrank = after.getUsed() < info.getGcInfo().getMemoryUsageBeforeGc().get(pool).getUsed();
      if (shrank || info.getGcAction().matches("end of (major GC|GC cycle)")) liveDataBytes = after.getUsed();
    });
  }

  private void add(String name, long value, String... labels) {
    StringBuilder series = new StringBuilder(name).append('{');
    for (int at = 0; at < labels.length; at += 2)
      series.append(at > 0 ? "," : "").append(labels[at]).append("=\"").append(labels[at + 1]).append('"');
    samples.merge(series.append('}').toString(), value, Long::sum);
  }

  private String text() throws IOException {
    samples.clear();
    switch (client) {
      case "client_java" -> asClientJava();
      case "micrometer" -> asMicrometer();
      case "opentelemetry" -> asOpenTelemetry();
      default -> throw new IllegalArgumentException(client);
    }
    StringBuilder text = new StringBuilder();
    samples.forEach((series, value) -> text.append(series).append(' ').append(value).append('\n'));
    return text.toString();
  }

  private static long openFiles() {
    return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
  }

  private void asClientJava() throws IOException {
    var memory = ManagementFactory.getMemoryMXBean();
    Map.of("heap", memory.getHeapMemoryUsage(), "nonheap", memory.getNonHeapMemoryUsage()).forEach((area, usage) -> {
      add("jvm_memory_used_bytes", usage.getUsed(), "area", area);
      add("jvm_memory_committed_bytes", usage.getCommitted(), "area", area);
      add("jvm_memory_max_bytes", usage.getMax(), "area", area);
    });
    for (var pool : ManagementFactory.getMemoryPoolMXBeans()) {
      add("jvm_memory_pool_used_bytes", pool.getUsage().getUsed(), "pool", pool.getName());
      add("jvm_memory_pool_committed_bytes", pool.getUsage().getCommitted(), "pool", pool.getName());
      if (pool.getCollectionUsage() != null)
        add("jvm_memory_pool_collection_used_bytes", pool.getCollectionUsage().getUsed(), "pool", pool.getName());
    }
    for (var pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class))
      add("jvm_buffer_pool_used_bytes", pool.getMemoryUsed(), "pool", pool.getName());
    for (var collector : ManagementFactory.getGarbageCollectorMXBeans())
      add("jvm_gc_collection_seconds_count", collector.getCollectionCount(), "gc", collector.getName());
    add("jvm_threads_current", ManagementFactory.getThreadMXBean().getThreadCount());
    add("process_open_fds", openFiles());
    add("process_start_time_seconds", ManagementFactory.getRuntimeMXBean().getStartTime() / 1000);
    for (String line : Files.readAllLines(Path.of("/proc/self/status")))
      if (line.startsWith("VmRSS:")) add("process_resident_memory_bytes", 1024 * Long.parseLong(line.replaceAll("\\D", "")));
  }

  /** Like the real one, it has no resident memory. */
  private void asMicrometer() {
    for (var pool : ManagementFactory.getMemoryPoolMXBeans()) {
      String[] labels = {"area", pool.getType() == MemoryType.HEAP ? "heap" : "nonheap", "id", pool.getName()};
      add("jvm_memory_used_bytes", pool.getUsage().getUsed(), labels);
      add("jvm_memory_committed_bytes", pool.getUsage().getCommitted(), labels);
      add("jvm_memory_max_bytes", pool.getUsage().getMax(), labels);
    }
    for (var pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class))
      add("jvm_buffer_memory_used_bytes", pool.getMemoryUsed(), "id", pool.getName());
    collections.forEach((kind, count) -> add(
        kind.action().equals("end of GC cycle") ? "jvm_gc_concurrent_phase_time_seconds_count" : "jvm_gc_pause_seconds_count",
        count, "action", kind.action(), "cause", kind.cause(), "gc", kind.collector()));
    add("jvm_gc_live_data_size_bytes", liveDataBytes);
    add("jvm_threads_live_threads", ManagementFactory.getThreadMXBean().getThreadCount());
    add("process_files_open_files", openFiles());
    add("process_start_time_seconds", ManagementFactory.getRuntimeMXBean().getStartTime() / 1000);
  }

  /** The stable metrics of its semantic conventions, which have no resident memory and no start time. */
  private void asOpenTelemetry() {
    for (var pool : ManagementFactory.getMemoryPoolMXBeans()) {
      String type = pool.getType() == MemoryType.HEAP ? "heap" : "non_heap";
      String[] labels = {"jvm_memory_pool_name", pool.getName(), "jvm_memory_type", type};
      add("jvm_memory_used_bytes", pool.getUsage().getUsed(), labels);
      add("jvm_memory_committed_bytes", pool.getUsage().getCommitted(), labels);
      if (pool.getUsage().getMax() >= 0) add("jvm_memory_limit_bytes", pool.getUsage().getMax(), labels);
      if (pool.getCollectionUsage() != null)
        add("jvm_memory_used_after_last_gc_bytes", pool.getCollectionUsage().getUsed(), labels);
    }
    collections.forEach((kind, count) ->
        add("jvm_gc_duration_seconds_count", count, "jvm_gc_action", kind.action(), "jvm_gc_name", kind.collector()));
    var threads = ManagementFactory.getThreadMXBean();
    add("jvm_thread_count", threads.getDaemonThreadCount(), "jvm_thread_daemon", "true");
    add("jvm_thread_count", threads.getThreadCount() - threads.getDaemonThreadCount(), "jvm_thread_daemon", "false");
  }
}
