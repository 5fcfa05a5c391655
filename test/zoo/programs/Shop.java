// A small service under its own steady load. See ../cases.js.
// Usage: java Shop PORT BEHAVIOUR SECONDS ORDER_BYTES [client_java|micrometer|opentelemetry]
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ExecutorService;
import java.util.function.IntConsumer;
import java.util.zip.Deflater;
import sun.misc.Unsafe;

public class Shop {
  record Order(int id, byte[] items) {}

  static class Prices {
    final List<IntConsumer> listeners = new ArrayList<>();
  }

  static final int PER_SECOND = 20;
  static final Map<Integer, Object> ORDERS = new HashMap<>();
  static final ThreadLocal<List<Order>> AUDIT = ThreadLocal.withInitial(ArrayList::new);
  static final Prices PRICES = new Prices();
  static final Random RANDOM = new Random();
  static final int COLLECT_EVERY = PER_SECOND * Integer.getInteger("shop.collectSeconds", 1_000_000);
  static volatile byte[] reply;

  static void serve(int id, int requests, int size, String behaviour, Unsafe unsafe) {
    Order order = new Order(id, new byte[size]);
    for (int part = 0; part < 32; part++) reply = new byte[8 << 10];
    if (id % COLLECT_EVERY == 0) System.gc();
    switch (behaviour) {
      case "steady" -> {}
      case "cache" -> ORDERS.put(id % (requests / 5), order);
      case "sawtooth" -> {
        if (ORDERS.size() >= requests / 10) ORDERS.clear();
        ORDERS.put(id, order);
      }
      case "warm-up" -> ORDERS.put(RANDOM.nextInt(requests / 6), order);
      case "map" -> ORDERS.put(id, order);
      case "thread-local" -> AUDIT.get().add(order);
      case "listeners" -> PRICES.listeners.add(price -> order.items()[0] = (byte) price);
      case "stale-gauge" -> {
        // One collection at the start sets the gauge of the live heap, and a roomy heap needs no other.
        if (id == 1) System.gc();
        if (id < 1.2 * requests) ORDERS.put(id, new byte[4 * size]);
      }
      case "malloc" -> unsafe.setMemory(unsafe.allocateMemory(2 * size), 2 * size, (byte) 1);
      case "deflaters" -> {
        if (id % 5 == 0) ORDERS.put(id, new Deflater());
      }
      case "buffers" -> ORDERS.put(id, ByteBuffer.allocateDirect(size));
      case "threads" -> {
        if (id % 20 != 0) return;
        ExecutorService executor = Executors.newFixedThreadPool(1);
        executor.execute(() -> {});
      }
      default -> throw new IllegalArgumentException(behaviour);
    }
  }

  public static void main(String[] args) throws Exception {
    int requests = PER_SECOND * Integer.parseInt(args[2]);
    var field = Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    Unsafe unsafe = (Unsafe) field.get(null);
    new MetricsPage(args.length > 4 ? args[4] : "client_java").serve(Integer.parseInt(args[0]));
    long start = System.currentTimeMillis();
    for (int id = 1; id < 2 * requests; id++) {
      serve(id, requests, Integer.parseInt(args[3]), args[1], unsafe);
      Thread.sleep(Math.max(0, start + 1000L * id / PER_SECOND - System.currentTimeMillis()));
    }
    System.exit(0);
  }
}
