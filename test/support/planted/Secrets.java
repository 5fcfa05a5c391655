// Keeps tokens as values, keys and the names of threads, and leaks until its small heap is full.
// Usage: java -Xmx48m -XX:+HeapDumpOnOutOfMemoryError Secrets.java TOKEN...
import java.util.*;

public class Secrets {
  record Login(String token, char[] copy) {}

  static final Map<String, List<Login>> BY_TOKEN = new HashMap<>();

  public static void main(String[] tokens) {
    List<String> attempts = new ArrayList<>();
    for (int round = 0; round < 1_000_000; round++) {
      String token = tokens[round % tokens.length];
      Thread.currentThread().setName(token);
      attempts.add(token.repeat(100));
      BY_TOKEN.computeIfAbsent(token, key -> new ArrayList<>()).add(new Login(token, token.repeat(20).toCharArray()));
    }
  }
}
